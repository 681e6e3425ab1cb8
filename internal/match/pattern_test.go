package match

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFindOffersTheMatchesThatRegexpFinds(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "ab", "(a|bc)", "(ab)+", "c*", "b?", "^", "$", "|", ".", `\s`, `\b`, `\A`, "×", "(?i:A)", "(|b)"})
	character := rapid.SampledFrom([]string{"a", "b", "c", "A", "\n", " ", "×", "\xc3", "\x97"})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pattern"), "")
		text := []byte(strings.Join(rapid.SliceOfN(character, 0, 12).Draw(t, "text"), ""))
		p, err := Compile("pattern", source, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if rapid.Bool().Draw(t, "through the reader") {
			p = p.Until(func() bool { return false })
			p.states = stepsBetweenChecks
		}
		for refuse, want := range append(p.regexp.FindAllSubmatchIndex(text, -1), nil) {
			got := p.Find(text, 0, func(int, int) bool { refuse--; return refuse < 0 })
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestAStoppedSearchFindsNothingAtThePlaceWhereItStopped(t *testing.T) {
	p, _ := Compile("pattern", `x{100}$`, Options{})
	text := []byte(strings.Repeat("x", 50_000))
	if p.Until(func() bool { return true }).Matches(text) || !p.Until(func() bool { return false }).Matches(text) {
		t.Error("only the search that is not stopped should match")
	}
}

func TestTheLimitsOnComplexity(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("(", levels) + "a" + strings.Repeat(")", levels) }
	for source, refused := range map[string]bool{
		strings.Repeat("a.", maxBytes/2): false, strings.Repeat(".{1000}", 30): false, nested(maxDepth - 1): false,
		strings.Repeat(".{1000}", 100): true, nested(maxDepth): true,
	} {
		p, err := Compile("pattern", source, Options{})
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "too complex") {
			t.Errorf("%.20s: got %v", source, err)
		} else if !refused && p.shifted() == nil {
			t.Errorf("%.20s cannot be resumed", source)
		}
	}
}

func TestSpansLines(t *testing.T) {
	for source, want := range map[string]bool{`^a.*b$`: false, `\d+`: false, `a\s+b`: true, `a\nb`: true, `[^x]`: true, `(?s).`: true, `\Aa`: true} {
		if p, _ := Compile("pattern", source, Options{}); p.SpansLines() != want {
			t.Errorf("%s: got %v", source, !want)
		}
	}
}

func TestTheTextBeforeTheStartOnlyGivesContext(t *testing.T) {
	for source, want := range map[string][]int{`^b`: {4, 5}, `\bb`: {4, 5}, `.+`: {1, 3}, `a`: nil, `(x)|\Qbc`: {1, 3, -1, -1}} {
		p, _ := Compile("pattern", source, Options{})
		if got := p.Find([]byte("abc\nb"), 1, nil); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}
