package input

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestTextIsTypedByCharactersAndWholeSequences(t *testing.T) {
	for _, want := range [][]string{
		{"j", "j", "\x1b[1;5A", "e\u0301", "👩‍💻", "\xff", "\x1bOP", "\x1bx", "\x1b\x1b[A", "\x1b"},
		{"\x1b[200~a\x1b[Ab\x1b[201~", "c", "\x1b[M !!", "\x1b]11;rgb:0/0/0\x1b\\", "\x1b[[A", "\x1b["},
	} {
		var got []string
		for _, stroke := range Keystrokes(strings.Join(want, ""), screen.Modes{}) {
			got = append(got, string(stroke))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzKeystrokesAreTheBytesOfTheText(f *testing.F) {
	f.Add("aB\x1b[Ac\t\xff", uint8(kittyAllKeys))
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		modes := screen.Modes{KittyFlags: flags}
		if got, want := slices.Concat(Keystrokes(text, modes)...), EncodeText(text, modes); !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestSuperAndFocus(t *testing.T) {
	for _, c := range []struct {
		name  string
		modes screen.Modes
		want  string
	}{
		{"super+k", screen.Modes{KittyFlags: 1}, "\x1b[107;9u"},
		{"super+shift+up", screen.Modes{}, "\x1b[1;10A"},
		{"super+k", screen.Modes{ModifyOtherKeys: 2}, "\x1b[27;9;107~"},
		{"super+k", screen.Modes{}, "k"},
		{"focus_out", screen.Modes{FocusEvents: true, KittyFlags: 15}, "\x1b[O"},
		{"focus_in", screen.Modes{}, ""},
	} {
		if key, err := ParseKey(c.name); err != nil || string(key.Encode(c.modes)) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, key.Encode(c.modes), err, c.want)
		}
	}
	if _, err := ParseKey("ctrl+focus_in"); err == nil {
		t.Error("a change of focus took a modifier")
	}
}
