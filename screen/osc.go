package screen

import (
	"bytes"
	"encoding/base64"
	"maps"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxTitleBytes = 4096
	maxTitleStack = 10
	maxVars       = 256
	maxVarName    = 256
	maxVarsBytes  = 1 << 20
)

// published is what a program tells the terminal apart from the screen.
type published struct {
	title         string
	titles        []string
	bells, clears int
	clipboard     *string
	shellMark     ShellMark
	vars          map[string]string
	varsBytes     int
	varsShared    bool // a snapshot holds vars
	palette       *Palette
	extra         map[int]RGB // the colours that can be set and queried but draw nothing, by slot
}

func (t *terminal) osc(data []byte, terminator string) {
	t.lastChar = 0
	number, rest, hasArgument := bytes.Cut(data, []byte(";"))
	command, err := strconv.ParseUint(string(number), 10, 16)
	if err != nil {
		return
	}
	switch command {
	case 0, 2:
		if hasArgument {
			t.title = printable(rest[:min(len(rest), maxTitleBytes)])
		}
	case 8:
		t.setLink(rest)
	case 52:
		t.useClipboard(rest, terminator)
	case 133:
		t.readShellMark(rest)
	case 1337:
		if assignment, ok := bytes.CutPrefix(rest, []byte("SetUserVar=")); ok {
			t.setVar(assignment)
		}
	default:
		t.colorCommand(int(command), rest, terminator)
	}
}

func (t *terminal) stackTitle(push bool) {
	if push {
		t.titles = append(t.titles[max(len(t.titles)+1-maxTitleStack, 0):], t.title)
	} else if last := len(t.titles) - 1; last >= 0 {
		t.title, t.titles = t.titles[last], t.titles[:last]
	}
}

// printable returns valid UTF-8 without control characters.
func printable(text []byte) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return -1
		}
		return char
	}, string(text))
}

func (t *terminal) setLink(argument []byte) {
	_, target, ok := bytes.Cut(argument, []byte(";"))
	if t.pen.link = 0; ok && len(target) <= maxLinkBytes {
		t.pen.link = t.internLink(printable(target))
	}
}

func (t *terminal) internLink(target string) linkID {
	t.links.sweep(t.pen.link, t.main.rows, t.alt.rows)
	return t.links.intern(target)
}

// decodeBase64 takes text with or without its padding.
func decodeBase64(encoded []byte) (string, bool) {
	decoded, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(encoded, "="))
	return string(decoded), err == nil
}

// useClipboard is OSC 52. All selections are one, and as in xterm, what is not base64 clears it.
func (t *terminal) useClipboard(argument []byte, terminator string) {
	selections, encoded, ok := bytes.Cut(argument, []byte(";"))
	if !ok || len(bytes.Trim(selections, "cpqs01234567")) > 0 {
		return
	}
	if string(encoded) != "?" {
		text, ok := decodeBase64(encoded)
		if !ok {
			text = ""
		}
		t.clipboard = &text
		return
	}
	if !t.canReply() {
		return
	}
	if len(selections) == 0 {
		selections = []byte("s0")
	}
	var text []byte
	if t.clipboard != nil {
		text = []byte(*t.clipboard)
	}
	t.reply("\x1b]52;%s;%s%s", selections, base64.StdEncoding.EncodeToString(text), terminator)
}

// setVar is OSC 1337 SetUserVar. One that would pass a limit is ignored.
func (t *terminal) setVar(assignment []byte) {
	rawName, encoded, ok := bytes.Cut(assignment, []byte("="))
	if !ok || len(rawName) == 0 || len(rawName) > maxVarName {
		return
	}
	name := printable(rawName)
	value, ok := decodeBase64(encoded)
	old, exists := t.vars[name]
	size := t.varsBytes + len(value) - len(old)
	if !ok || size > maxVarsBytes || !exists && len(t.vars) == maxVars {
		return
	}
	if t.varsShared || t.vars == nil {
		vars := make(map[string]string, len(t.vars)+1)
		maps.Copy(vars, t.vars)
		t.vars, t.varsShared = vars, false
	}
	t.vars[name], t.varsBytes = value, size
}
