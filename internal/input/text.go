package input

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// The escapes of one letter, and what each stands for.
const (
	escapeLetters = `rte\`
	escapedBytes  = "\r\t\x1b\\"
)

// DecodeText decodes the escapes in text to type, and splits it at each Enter: a newline, real or written \n.
func DecodeText(keys string) []string {
	var parts []string
	var part []byte
	for keys != "" {
		size := 1
		switch {
		case keys[0] == '\n':
			parts, part = append(parts, string(part)), part[:0]
		case strings.HasPrefix(keys, `\n`):
			parts, part, size = append(parts, string(part)), part[:0], 2
		case keys[0] == '\\' && len(keys) > 1:
			part, size = appendEscape(part, keys)
		default:
			part = append(part, keys[0])
		}
		keys = keys[size:]
	}
	return append(parts, string(part))
}

// appendEscape decodes the escape at the start of text and says how long it was. A stray backslash stands for itself.
func appendEscape(dst []byte, text string) ([]byte, int) {
	if i := strings.IndexByte(escapeLetters, text[1]); i >= 0 {
		return append(dst, escapedBytes[i]), 2
	}
	if value, ok := hexEscape(text, `\x`, 2); ok {
		return append(dst, byte(value)), 4
	}
	if char, ok := hexEscape(text, `\u`, 4); ok {
		if !utf16.IsSurrogate(char) {
			return utf8.AppendRune(dst, char), 6
		}
		low, _ := hexEscape(text[6:], `\u`, 4)
		if char = utf16.DecodeRune(char, low); char != utf8.RuneError {
			return utf8.AppendRune(dst, char), 12
		}
	}
	return append(dst, '\\'), 1
}

func hexEscape(text, prefix string, digits int) (rune, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	value, err := strconv.ParseUint(text[:digits], 16, 16)
	return rune(value), err == nil
}

// EscapeText writes text so that DecodeText gives it back as one part.
func EscapeText(text string) string {
	var escaped []byte
	for text != "" {
		char, size := utf8.DecodeRuneInString(text)
		switch i := strings.IndexByte(escapedBytes, text[0]); {
		case i >= 0:
			escaped = append(escaped, '\\', escapeLetters[i])
		case size == 1 && (char == utf8.RuneError || unicode.IsControl(char)):
			escaped = fmt.Appendf(escaped, `\x%02x`, text[0])
		case unicode.IsControl(char):
			escaped = fmt.Appendf(escaped, `\u%04x`, char)
		default:
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
	return string(escaped)
}

// EscapeLines is EscapeText for text in which a newline is Enter.
func EscapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = EscapeText(line)
	}
	return strings.Join(lines, "\n")
}

// EncodeText gives the bytes for typing text: the text itself, unless the program wants every key as an escape code.
// Even then, other control bytes than tab, CR and DEL pass as they are, and so does all from the first ESC on,
// which is a sequence that the caller has spelt out.
func EncodeText(text string, modes screen.Modes) []byte {
	if modes.KittyFlags&kittyAllKeys == 0 {
		return []byte(text)
	}
	var encoded []byte
	for text != "" && text[0] != esc {
		char, size := utf8.DecodeRuneInString(text)
		if key, ok := keyForChar(char); ok && key.mods == 0 && char != '\n' && utf8.ValidString(text[:size]) {
			encoded = key.appendTo(encoded, modes)
		} else {
			encoded = append(encoded, text[:size]...)
		}
		text = text[size:]
	}
	return append(encoded, text...)
}

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	pasteEndC1 = "\u009b201~"
)

// Paste gives the bytes for pasting text: newlines as CR, and in brackets if the program asked for them.
func Paste(text string, modes screen.Modes) []byte {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\r"), "\n", "\r")
	if !modes.BracketedPaste {
		return []byte(text)
	}
	pasted := append(make([]byte, 0, len(pasteStart)+len(text)+len(pasteEnd)), pasteStart...)
	for i := range len(text) {
		pasted = append(pasted, text[i])
		// Checking the output catches an end marker that only forms once another inside it is gone.
		if text[i] == '~' {
			pasted = bytes.TrimSuffix(bytes.TrimSuffix(pasted, []byte(pasteEnd)), []byte(pasteEndC1))
		}
	}
	return append(pasted, pasteEnd...)
}
