package input

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestDecodeText(t *testing.T) {
	for keys, want := range map[string][]string{
		"":                   {""},
		`a\tb\d;\n`:          {"a\tb\\d;", ""},
		"a\n\nb":             {"a", "", "b"},
		`\r\e\x0a\xff\u00e9`: {"\r\x1b\n\xffé"},
		`\\n\`:               {`\n\`},
		`\x4\xzz\u12\x+1`:    {`\x4\xzz\u12\x+1`},
		`\ud83d\ude42\ud83d`: {`🙂\ud83d`},
		"\\\n":               {`\`, ""},
	} {
		if got := DecodeText(keys); !slices.Equal(got, want) {
			t.Errorf("DecodeText(%q) = %q, want %q", keys, got, want)
		}
	}
}

func TestTextIsEncodedOnlyWhenAllKeysAreReported(t *testing.T) {
	const text = "aB\t\x03\xff\x1b[A"
	for flags, want := range map[uint8]string{0: text, 7: text, 8: "\x1b[97u\x1b[98;2u\x1b[9u\x03\xff\x1b[A"} {
		if got := string(EncodeText(text, screen.Modes{KittyFlags: flags, ModifyOtherKeys: 2})); got != want {
			t.Errorf("flags %d: got %q, want %q", flags, got, want)
		}
	}
}

func TestPaste(t *testing.T) {
	for _, test := range []struct {
		text      string
		bracketed bool
		want      string
	}{
		{"a\nb\r\nc\\n", false, "a\rb\rc\\n"},
		{"a\nb", true, "\x1b[200~a\rb\x1b[201~"},
		{"a\x1b[20\x1b[201~1~b\u009b201~", true, "\x1b[200~ab\x1b[201~"},
	} {
		if got := string(Paste(test.text, screen.Modes{BracketedPaste: test.bracketed})); got != test.want {
			t.Errorf("Paste(%q) = %q, want %q", test.text, got, test.want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"a\n\\n\\", "\xff\u0085\ufffd", `\ud83d\u`, "\x1b[2\x1b[201~01~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if size := len(strings.Join(DecodeText(text), "\n")); size > len(text) {
			t.Fatalf("%q decodes to %d bytes", text, size)
		}
		escaped := EscapeText(text)
		if got := DecodeText(escaped); !slices.Equal(got, []string{text}) || !utf8.ValidString(escaped) {
			t.Fatalf("%q is escaped as %q, which decodes to %q", text, escaped, got)
		}
		pasted := string(Paste(text, screen.Modes{BracketedPaste: true}))
		if strings.Index(pasted, pasteEnd) != len(pasted)-len(pasteEnd) {
			t.Fatalf("%q ends the bracket early: %q", text, pasted)
		}
	})
}
