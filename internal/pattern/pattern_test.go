package pattern

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheShortcutNeverChangesAMatch(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "b", "ab", "(a|bc)", "(ab)+", "c*", "b?", "^", "$", "|", ".", `\s`, "(?i:A)", "(|b)"})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "pattern"), "")
		text := []byte(rapid.StringMatching(`[abcA\n ]{0,12}`).Draw(t, "text"))
		p, err := Compile("pattern", source, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := p.Find(text, nil), p.Regexp().FindSubmatchIndex(text); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRefusedMatchesAreSkipped(t *testing.T) {
	p, _ := Compile("pattern", "x", Options{})
	got := p.Find([]byte(strings.Repeat("x", 100)), func(start, _ int) bool { return start >= 70 })
	if !slices.Equal(got, []int{70, 71}) {
		t.Errorf("got %v", got)
	}
}

func TestSpansLines(t *testing.T) {
	for source, want := range map[string]bool{`^a.*b$`: false, `\d+`: false, `a\s+b`: true, `a\nb`: true, `[^x]`: true, `(?s).`: true, `\Aa`: true} {
		if p, _ := Compile("pattern", source, Options{}); p.SpansLines() != want {
			t.Errorf("%s: got %v", source, !want)
		}
	}
}

func TestTheFirstCharacterOnlyGivesContext(t *testing.T) {
	for source, want := range map[string][]int{`^b`: {4, 5}, `\bb`: {4, 5}, `.+`: {1, 3}, `a`: nil, `(x)|\Qbc`: {1, 3, -1, -1}} {
		p, _ := Compile("pattern", source, Options{})
		if got := p.FindAfterFirst([]byte("abc\nb")); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}
