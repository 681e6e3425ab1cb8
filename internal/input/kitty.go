package input

import (
	"strconv"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// The flags of the kitty keyboard protocol: https://sw.kovidgoyal.net/kitty/keyboard-protocol/
const (
	kittyDisambiguate = 1 << iota
	kittyEventTypes
	kittyAlternateKeys
	kittyAllKeys
	kittyText
)

// kittyEvent is one report. Zero fields are left out of it.
type kittyEvent struct {
	key     csiKey
	shifted rune
	mods    modifiers
	release bool
	text    rune
}

func (k Key) appendKitty(dst []byte, modes screen.Modes) []byte {
	flags := modes.KittyFlags
	allKeys := flags&kittyAllKeys != 0
	event := kittyEvent{key: k.kittyCode(), mods: k.held()}
	text := k.typed()
	if k.named != nil {
		text = k.named.char
	} else if flags&kittyAlternateKeys != 0 && text != event.key.number {
		event.shifted = text
	}
	// These stay usable at a shell prompt after a program has died with its flags set.
	shellKey := k.named == enterKey || k.named == tabKey || k.named == backspaceKey
	// Event types alone leave a press as it is, unless it already was a sequence.
	ambiguous := flags&kittyDisambiguate == 0 && (k.named == nil || k.named.kind == controlKey)

	switch {
	case !allKeys && k.IsText():
		dst = utf8.AppendRune(dst, text)
	case !allKeys && (ambiguous || shellKey && k.mods == 0):
		dst = k.appendXterm(dst, modes)
	default:
		press := event
		if flags&kittyText != 0 && k.IsText() {
			press.text = text
		}
		dst = press.appendTo(dst)
	}
	if flags&kittyEventTypes != 0 && (allKeys || !shellKey) {
		event.release = true
		dst = event.appendTo(dst)
	}
	return dst
}

func (k Key) kittyCode() csiKey {
	switch {
	case k.named == nil:
		return csiKey{unshifted(k.char), 'u'}
	case k.named.kitty != csiKey{}:
		return k.named.kitty
	}
	return k.named.xterm
}

func (e kittyEvent) appendTo(dst []byte) []byte {
	hasModifiers := e.mods != 0 || e.release
	dst = append(dst, esc, '[')
	if e.key.number != 1 || hasModifiers {
		dst = strconv.AppendInt(dst, int64(e.key.number), 10)
	}
	if e.shifted != 0 {
		dst = strconv.AppendInt(append(dst, ':'), int64(e.shifted), 10)
	}
	if hasModifiers || e.text != 0 {
		dst = append(dst, ';')
	}
	if hasModifiers {
		dst = strconv.AppendInt(dst, int64(e.mods.parameter()), 10)
	}
	if e.release {
		dst = append(dst, ":3"...)
	}
	if e.text != 0 {
		dst = strconv.AppendInt(append(dst, ';'), int64(e.text), 10)
	}
	return append(dst, e.key.final)
}
