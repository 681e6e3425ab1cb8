package match

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func firstMatch(t *testing.T, pattern, text string) string {
	t.Helper()
	p, err := Compile("pattern", pattern, Options{})
	if err != nil {
		t.Fatal(err)
	}
	at := p.Find([]byte(text), 0, nil)
	if at == nil {
		return "no match"
	}
	return text[at[0]:at[1]]
}

func TestWordsOfEveryScript(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`\bОшибка\b`, "│Ошибка записи", "Ошибка"},
		{`\bшибка\b`, "Ошибка", "no match"},
		{`\bcaf\b`, "café", "no match"},
		{`caf\B.`, "café", "café"},
		{`(?i)\bÉTÉ\b`, "l'e\u0301te\u0301.", "e\u0301te\u0301"},
		{`^\w+ \w+$`, "हिन्दी 漢字_2", "हिन्दी 漢字_2"},
		{`\W+`, "añ─ ño", "─ "},
		{`[\w-]+`, "«über-all»", "über-all"},
		{`[^\W\d]+`, "1ñu2", "ñu"},
		{`[^\w]`, "ñ!", "!"},
		{`[]\w]+`, " ]ñ", "]ñ"},
		{`[^]\w]`, "]ñ!", "!"},
		{`[[:digit:]\w]+`, " 1ñ", "1ñ"},
		{`[[]\w`, "[ñ", "[ñ"},
		{`\[\w\]`, "[ñ]", "[ñ]"},
		{`\\w`, `\ñ \w`, `\w`},
		{`\Q[\w\E\w`, `[\wñ`, `[\wñ`},
		{`[0-9A-Za-z_]+`, "añ", "a"},
	} {
		if got := firstMatch(t, c.pattern, c.text); got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.pattern, c.text, got, c.want)
		}
	}
}

func TestEveryCharacterIsAWordCharacterOrNot(t *testing.T) {
	word, _ := Compile("", `[\w]`, Options{})
	other, _ := Compile("", `[\W]`, Options{})
	for char := rune(0); char <= unicode.MaxRune; char += 1 + char/2000 {
		if text := string(char); word.regexp.MatchString(text) != isWordChar(char) || other.regexp.MatchString(text) == isWordChar(char) {
			t.Fatalf("%U", char)
		}
	}
}

// Writing ж for x, in both the pattern and the text, must change nothing but the offsets.
func TestBoundariesInOtherScriptsAreThoseOfRegexp(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"x", "y", "(x|xy)", "(xy?)+", "(x*)*", "x*?", ".*", ".+?", "x{2,3}", "^", "$", "|", `\s`, `\b`, `\B`, `(\b|y)`, `\A`, `\z`, `\w`, "(?i:X)",
	})
	character := rapid.SampledFrom([]string{"x", "x", "y", "\n", " ", "-"})
	cyrillic := strings.NewReplacer("x", "ж", "X", "Ж")
	all := func(t *rapid.T, source, text string) (matches [][]int) {
		p, err := Compile("pattern", source, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for count := 0; ; count++ {
			refuse := count
			match := p.Find([]byte(text), 0, func(int, int) bool { refuse--; return refuse < 0 })
			if match == nil {
				return matches
			}
			for i, offset := range match {
				match[i] -= strings.Count(text[:max(offset, 0)], "ж")
			}
			matches = append(matches, match)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pattern"), "") + `(?:\b|\B)`
		text := strings.Join(rapid.SliceOfN(character, 0, 12).Draw(t, "text"), "")
		got, want := all(t, cyrillic.Replace(source), cyrillic.Replace(text)), all(t, source, text)
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestASearchByBoundariesCanBeStopped(t *testing.T) {
	p, _ := Compile("pattern", `ж{100}\b`, Options{})
	text := []byte(strings.Repeat("ж", 30_000))
	if p.Until(func() bool { return true }).Matches(text) || !p.Matches(text[:400]) {
		t.Error("only the search that is not stopped should match")
	}
}

func BenchmarkCompileWords(b *testing.B) {
	for b.Loop() {
		p, _ := Compile("pattern", `\b\w+ \w+\b`, Options{})
		p.Find([]byte("a b c"), 1, nil)
	}
}
