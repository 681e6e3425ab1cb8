package input

import (
	"fmt"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Encode gives the bytes that a terminal in these modes sends when the key is pressed and released.
func (k Key) Encode(modes screen.Modes) []byte {
	return k.appendTo(nil, modes)
}

func (k Key) appendTo(dst []byte, modes screen.Modes) []byte {
	if k.named != nil && k.named.kind == focusEvent {
		if modes.FocusEvents {
			dst = append(dst, esc, '[', k.named.xterm.final)
		}
		return dst
	}
	// The other two flags only add to the sequences that these three cause.
	if modes.KittyFlags&(kittyDisambiguate|kittyEventTypes|kittyAllKeys) != 0 {
		return k.appendKitty(dst, modes)
	}
	return k.appendXterm(dst, modes)
}

func (k Key) appendXterm(dst []byte, modes screen.Modes) []byte {
	if k.named == nil {
		return k.appendCharacter(dst, modes)
	}
	code := k.named.xterm
	switch k.named.kind {
	case controlKey:
		return k.appendControl(dst, modes)
	case keypadKey:
		return k.appendKeypad(dst, modes)
	case shiftedFunctionKey:
		k.mods |= shift
	}
	switch {
	case k.mods != 0:
		return fmt.Appendf(dst, "\x1b[%d;%d%c", code.number, k.mods.parameter(), code.final)
	case code.final == '~':
		return fmt.Appendf(dst, "\x1b[%d~", code.number)
	case k.named.kind == cursorKey && !modes.AppCursor:
		return append(dst, esc, '[', code.final)
	}
	return append(dst, esc, 'O', code.final)
}

func (k Key) appendKeypad(dst []byte, modes screen.Modes) []byte {
	switch {
	case !modes.AppKeypad:
		twin, _ := keyForChar(k.named.char)
		if twin.named == nil {
			// The keypad has no second level.
			k.mods &^= shift
		}
		return twin.with(k.mods).appendXterm(dst, modes)
	case k.mods != 0:
		return fmt.Appendf(dst, "\x1bO%d%c", k.mods.parameter(), k.named.xterm.final)
	}
	return append(dst, esc, 'O', k.named.xterm.final)
}

func (k Key) appendControl(dst []byte, modes screen.Modes) []byte {
	char := k.named.char
	if k.named == backspaceKey && modes.BackarrowSendsBS != (k.mods&ctrl != 0) {
		char = '\b'
	}
	switch {
	case k.isModifiedControl(modes.ModifyOtherKeys):
		return appendOtherKey(dst, k.mods, char)
	case k.named == tabKey && k.mods&shift != 0:
		return append(dst, "\x1b[Z"...)
	}
	dst = append(appendAltPrefix(dst, k.mods), byte(char))
	if k.named == enterKey && modes.Newline {
		dst = append(dst, '\n')
	}
	return dst
}

// isModifiedControl reports whether modifyOtherKeys at this level takes over a control key.
func (k Key) isModifiedControl(level uint8) bool {
	switch {
	case level == 0, k.mods == 0, k.named == tabKey && k.mods == shift, k.named == backspaceKey && k.mods == ctrl:
		return false
	case k.mods&super != 0:
		return true
	case level == 1:
		return k.named == enterKey && k.mods != alt || k.named == tabKey && k.mods&(ctrl|shift) == ctrl
	}
	return true
}

func (k Key) appendCharacter(dst []byte, modes screen.Modes) []byte {
	char := k.typed()
	if k.isModifiedCharacter(modes.ModifyOtherKeys) {
		return appendOtherKey(dst, k.held(), char)
	}
	if control, ok := controlFor(char); ok && k.mods&ctrl != 0 {
		char = control
	}
	return utf8.AppendRune(appendAltPrefix(dst, k.mods), char)
}

// isModifiedCharacter reports whether modifyOtherKeys at this level takes over a character key.
func (k Key) isModifiedCharacter(level uint8) bool {
	char := k.typed()
	switch {
	case level == 0, k.mods == 0:
		return false
	case k.mods&super != 0:
		return true
	case level == 1:
		_, wellKnown := controlFor(char)
		return k.mods&ctrl != 0 && (!wellKnown || char == '?')
	}
	return k.mods != shift || char == ' ' || '@' <= char && char < del
}

// controlFor gives the control character that X11 makes of ctrl with char.
func controlFor(char rune) (rune, bool) {
	switch {
	case '@' <= char && char < del, char == ' ':
		return char & 0x1f, true
	case char == '2':
		return 0, true
	case '3' <= char && char <= '7':
		return char - '3' + esc, true
	case char == '8', char == '?':
		return del, true
	case char == '/':
		return 0x1f, true
	}
	return 0, false
}

func appendAltPrefix(dst []byte, mods modifiers) []byte {
	if mods&alt != 0 {
		return append(dst, esc)
	}
	return dst
}

func appendOtherKey(dst []byte, mods modifiers, char rune) []byte {
	return fmt.Appendf(dst, "\x1b[27;%d;%d~", mods.parameter(), char)
}
