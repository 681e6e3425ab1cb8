// Package input turns key names, typed text, pastes and mouse actions into the bytes that a terminal sends for them,
// given the modes that the program has set. docs/internals/input.md is its reference.
package input

import (
	"strings"
	"unicode"
)

// modifiers has the bits of the modifier parameter in key sequences, which is one more than their sum.
type modifiers uint8

const (
	shift modifiers = 1 << iota
	alt
	ctrl
	super
)

func (m modifiers) parameter() int { return int(m) + 1 }

// Key is one key with its modifiers.
type Key struct {
	named *namedKey // nil for a character
	char  rune
	mods  modifiers
}

// Enter is the Enter key.
func Enter() Key { return Key{named: enterKey} }

// String gives the canonical name, which ParseKey reads back.
func (k Key) String() string {
	var name strings.Builder
	if k.mods&super != 0 {
		name.WriteString("super+")
	}
	if k.mods&ctrl != 0 {
		name.WriteString("ctrl+")
	}
	if k.mods&alt != 0 {
		name.WriteString("alt+")
	}
	if k.mods&shift != 0 {
		name.WriteString("shift+")
	}
	switch {
	case k.named != nil:
		name.WriteString(k.named.name)
	case k.char == ' ':
		name.WriteString("space")
	default:
		name.WriteRune(k.char)
	}
	return name.String()
}

// Word is the name in the form that IsKeyName takes, for any key that has one.
func (k Key) Word() string {
	name := k.String()
	return strings.ToUpper(name[:1]) + name[1:]
}

// IsText reports whether the key types a printable character.
func (k Key) IsText() bool {
	return k.mods&^shift == 0 && (k.named == nil || k.named.kind == keypadKey && k.named.char != '\r')
}

// The two levels of the US layout, which stands in for the keyboard wherever a protocol tells of physical keys.
const (
	lowerLevel = "`1234567890-=[]\\;',./"
	upperLevel = "~!@#$%^&*()_+{}|:\"<>?"
)

func shifted(char rune) rune {
	if i := strings.IndexRune(lowerLevel, char); i >= 0 {
		return rune(upperLevel[i])
	}
	return unicode.ToUpper(char)
}

func unshifted(char rune) rune {
	if i := strings.IndexRune(upperLevel, char); i >= 0 {
		return rune(lowerLevel[i])
	}
	// Some capitals, such as the Kelvin sign, are not what shift makes of their small letter.
	if lower := unicode.ToLower(char); unicode.ToUpper(lower) == char {
		return lower
	}
	return char
}

// typed is the character that a character key gives, before ctrl and alt act on it.
func (k Key) typed() rune {
	if k.mods&shift != 0 {
		return shifted(k.char)
	}
	return k.char
}

// held adds the shift that it takes to type a character such as "A" or "?".
func (k Key) held() modifiers {
	if k.named == nil && unshifted(k.char) != k.char {
		return k.mods | shift
	}
	return k.mods
}
