package input

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// MaxPresses is the most keys that one call may press.
const MaxPresses = 10000

// ParseKeys reads key names, each with an optional repeat count as in "down*3".
func ParseKeys(names []string) ([]Key, error) {
	var keys []Key
	for _, repeated := range names {
		name, count := cutRepeat(repeated)
		if count == 0 {
			return nil, fmt.Errorf("key %.40q is repeated 0 times; the least is 1", repeated)
		}
		if count > MaxPresses-len(keys) {
			return nil, fmt.Errorf("more than the limit of %d pressed keys; split them over several calls", MaxPresses)
		}
		key, err := ParseKey(name)
		if err != nil {
			return nil, err
		}
		for range count {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func cutRepeat(repeated string) (name string, count int) {
	star := strings.LastIndexByte(repeated, '*')
	if star <= 0 {
		return repeated, 1
	}
	// Out of range, ParseUint gives its largest value, which is past the limit too.
	n, err := strconv.ParseUint(strings.TrimSpace(repeated[star+1:]), 10, 31)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return repeated, 1
	}
	return repeated[:star], int(n)
}

// ParseKey reads one key name. The error for an unknown name suggests a known one that is near.
func ParseKey(name string) (Key, error) {
	key, ok := FindKey(name)
	if !ok {
		return Key{}, unknownKey(name)
	}
	return key, nil
}

// FindKey is ParseKey for a word that may well be text, where looking for a suggestion would be wasted.
func FindKey(name string) (Key, bool) {
	mods, base := cutModifiers(unwrap(name))
	key, ok := lookUp(base)
	if !ok || mods != 0 && key.named != nil && key.named.kind == focusEvent {
		return Key{}, false
	}
	return key.with(mods), true
}

// Ctrl is key with ctrl held, whether or not its name already says so.
func Ctrl(key string) (Key, error) {
	parsed, err := ParseKey(key)
	if err != nil {
		return Key{}, err
	}
	return parsed.with(ctrl), nil
}

// IsKeyName reports whether a command-line argument names a key, where it could also be text to type:
// it is a capitalised name such as Enter, F5 or Down*3, or has a modifier, as C-c and ctrl+c do.
func IsKeyName(arg string) bool {
	name, _ := cutRepeat(arg)
	key, ok := FindKey(name)
	if !ok || name != strings.TrimSpace(name) {
		return false
	}
	bare := unwrap(name)
	if mods, _ := cutModifiers(bare); mods&super != 0 || key.named != nil && key.named.kind == focusEvent {
		// Scripts type these as text.
		return false
	} else if mods != 0 {
		// "^a", "a-z", "A-Z" and "s-1" are more likely text.
		if bare[0] == '^' {
			return bare[1] < 'a'
		}
		return bare[1] != '-' || strings.IndexByte("CMS", bare[0]) >= 0
	}
	return len(name) > 1 && 'A' <= name[0] && name[0] <= 'Z' && (key.named != nil || key.char == ' ')
}

// with adds modifiers. People write Ctrl+C for ctrl+c, so only an explicit shift makes a capital there.
func (k Key) with(mods modifiers) Key {
	k.mods |= mods
	if k.mods&(ctrl|shift) != 0 && unicode.IsUpper(k.char) {
		k.char = unshifted(k.char)
	}
	return k
}

// unwrap removes blanks and the angle brackets of vim's notation from around a name.
func unwrap(name string) string {
	if trimmed := strings.Trim(name, " "); trimmed != "" {
		name = trimmed
	}
	if len(name) > 3 && name[0] == '<' && name[len(name)-1] == '>' {
		return name[1 : len(name)-1]
	}
	return name
}

func cutModifiers(name string) (mods modifiers, base string) {
	if len(name) == 2 && name[0] == '^' && '?' <= name[1] && name[1] < del {
		return ctrl, name[1:]
	}
	for {
		end := strings.IndexAny(name, "+-")
		if end <= 0 || end == len(name)-1 || end == 1 && name[end] == '+' {
			return mods, name
		}
		mod, ok := lookUpModifier(name[:end])
		if !ok {
			return mods, name
		}
		mods |= mod
		name = unwrap(name[end+1:])
	}
}

func lookUpModifier(name string) (modifiers, bool) {
	name = strings.TrimSpace(name)
	for _, known := range modifierNames {
		if strings.EqualFold(name, known.name) {
			return known.mod, true
		}
	}
	return 0, false
}

func lookUp(name string) (Key, bool) {
	if char, size := utf8.DecodeRuneInString(name); size == len(name) && name != "" && utf8.ValidString(name) {
		return keyForChar(char)
	}
	folded := fold(name)
	for i := range namedKeys {
		if fold(namedKeys[i].name) == folded {
			return Key{named: &namedKeys[i]}, true
		}
	}
	for _, known := range aliases {
		if known.alias == folded {
			return FindKey(known.name)
		}
	}
	return Key{}, false
}

// keyForChar finds the key that sends char.
func keyForChar(char rune) (Key, bool) {
	switch {
	case char == '\r', char == '\n':
		return Enter(), true
	case char == '\t':
		return Key{named: tabKey}, true
	case char == del:
		return Key{named: backspaceKey}, true
	case char == esc:
		return Key{named: escKey}, true
	case char < ' ':
		return Key{char: char + '@'}.with(ctrl), true
	}
	return Key{char: char}, !unicode.IsControl(char)
}

// fold makes "Page Down", "page_down" and "page-down" one name.
func fold(name string) string {
	last := len(name) - 1
	if last > 0 && (name[0] == '-' || name[last] == '-') {
		return name
	}
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// listedKeys splits a name such as "down, down enter" that is several keys in one, or returns nil.
func listedKeys(name string) []string {
	const maxListed = 20
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ',' || r == ' ' })
	if len(parts) < 2 || len(parts) > maxListed {
		return nil
	}
	if _, err := ParseKeys(parts); err != nil {
		return nil
	}
	return parts
}

func unknownKey(name string) error {
	mods, base := cutModifiers(unwrap(name))
	if _, known := lookUp(base); known {
		return fmt.Errorf("key %.40q: a change of focus has no modifiers", name)
	}
	if parts := listedKeys(name); parts != nil {
		return fmt.Errorf(`%.40q is several keys; give each on its own, as in [%q, %q]`, name, parts[0], parts[1])
	}
	if end := strings.IndexAny(base, "+-"); end > 1 && !strings.Contains(base[:end], "*") {
		if _, ok := lookUp(base[end+1:]); ok {
			return fmt.Errorf("key %.40q: %w", name, unknownModifier(base[:end]))
		}
	}
	known := make([]string, 0, len(namedKeys)+len(aliases))
	for i := range namedKeys {
		known = append(known, namedKeys[i].name)
	}
	for _, alias := range aliases {
		known = append(known, alias.alias)
	}
	var advice string
	if nearest := fault.Nearest(base, known); nearest != "" {
		key, _ := lookUp(nearest)
		advice = fmt.Sprintf("; did you mean %q?", key.with(mods))
	}
	return fmt.Errorf("unknown key %.40q%s (a key is one name or one character, not text to type)", name, advice)
}

func unknownModifier(name string) error {
	return fmt.Errorf("unknown modifier %.40q%s The modifiers are ctrl, alt, shift and super",
		name, cmp.Or(fault.DidYouMean(name, []string{"ctrl", "alt", "shift", "super"}), "."))
}
