package cli

import (
	"bytes"
	"fmt"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// detachKeys holds each way in which a terminal may send the keys that detach, since the program picks the encoding.
type detachKeys [][]byte

// newDetachKeys takes key names.
func newDetachKeys(names ...string) (detachKeys, error) {
	var keys detachKeys
	for _, name := range names {
		key, err := input.ParseKey(name)
		if err != nil {
			return nil, err
		}
		if plain := key.Encode(screen.Modes{}); key.IsText() || string(plain) == "\x1b" {
			return nil, fmt.Errorf("%q would also be found in ordinary input; use a key such as ctrl+] or f12", name)
		}
		for _, modes := range [...]screen.Modes{{}, {AppCursor: true}, {ModifyOtherKeys: 2}, {KittyFlags: 1}} {
			keys = append(keys, key.Encode(modes))
		}
		keys = append(keys, kittyVariants(keys[len(keys)-1])...)
	}
	return keys, nil
}

// kittyVariants adds what the kitty protocol may also report: the lock keys as modifiers, and that this is a press.
func kittyVariants(encoded []byte) (variants [][]byte) {
	const capsLock, numLock = 64, 128
	var code, modifiers int
	if _, err := fmt.Sscanf(string(encoded), "\x1b[%d;%du", &code, &modifiers); err != nil {
		return nil
	}
	for _, locks := range [...]int{0, capsLock, numLock, capsLock + numLock} {
		for _, event := range [...]string{"", ":1"} {
			variants = append(variants, fmt.Appendf(nil, "\x1b[%d;%d%su", code, modifiers+locks, event))
		}
	}
	return variants
}

// cut gives the input before the first of the keys. A terminal writes a key at once, so a read has all of it.
func (keys detachKeys) cut(input []byte) (before []byte, found bool) {
	for _, key := range keys {
		if i := bytes.Index(input, key); i >= 0 && len(key) > 0 {
			input, found = input[:i], true
		}
	}
	return input, found
}
