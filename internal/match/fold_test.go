package match

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestFoldingComposesAndKeepsTheWayBack(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"e", "é", "\u0301", "\u0323", "ü", "\u00a0", "\u202f", " ", "\n", "─", "中", "\u1112", "\u1161", "\u11ab", "하", "\u212b", "\u0958", "か", "\u3099", "12345678",
	})
	spaces := strings.NewReplacer("\u00a0", " ", "\u202f", " ")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 10).Draw(t, "text"), "")
		f := fold([]byte(text), 0)
		if want := norm.NFC.String(spaces.Replace(text)); string(f.text) != want {
			t.Fatalf("got %+q, want %+q", f.text, want)
		}
		for offset, char := range string(f.text) {
			if start, end := f.original(offset, offset+len(string(char))); !strings.ContainsRune(foldString(text[start:end]), char) {
				t.Fatalf("%+q came from %+q", char, text[start:end])
			}
		}
	})
}

func TestWhatIsNotLookedUpNeverComposes(t *testing.T) {
	for char := range rune(0x20000) {
		if neverComposes(char) && (!norm.NFC.IsNormalString(string(char)) || !norm.NFC.PropertiesString(string(char)).BoundaryBefore()) {
			t.Fatalf("%U does", char)
		}
	}
}

func TestPatternsAreFoldedHoweverTheyAreWritten(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`a\x{a0}b`, "a b", "a b"},
		{`a[_\x{a0}]b`, "a b", "a b"},
		{`^a\sb$`, "x\na\u00a0b", "a\u00a0b"},
		{`\S+`, "a b", "a"},
		{`\S+`, "a\u00a0b", "a"},
		{`^e\x{301}$`, "x\né", "é"},
		{"e\u0301+", "éé", "éé"},
		{"[e\u0301]", "eé", "é"},
		{`^.$`, "e\u0301", "e\u0301"},
		{"(?i)É x", "e\u0301\u00a0X", "e\u0301\u00a0X"},
		{"\\s\u0307", " \u0307", " \u0307"},
	} {
		p, err := Compile("pattern", c.pattern, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if at := p.Find([]byte(c.text), 0, nil); at == nil || c.text[at[0]:at[1]] != c.want {
			t.Errorf("%+q in %+q: got %v", c.pattern, c.text, at)
		}
	}
}

func BenchmarkFold(b *testing.B) {
	for name, line := range map[string]string{"ascii": "the quick brown fox\n", "boxes": "│ the quick ───── │\n", "cyrillic": "съешь же ещё этих\n"} {
		text := []byte(strings.Repeat(line, 3000))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				fold(text, 0)
			}
		})
	}
}
