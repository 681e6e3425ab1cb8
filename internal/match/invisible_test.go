package match

import (
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestInvisibleCharactersNeitherHideTextNorAreNeeded(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`open a\.txt today`, "open \u2068a.txt\u2069 today", "open \u2068a.txt\u2069 today"},
		{`^a\.txt$`, "\u202a\u200fa.txt\u202c", "a.txt\u202c"},
		{`\bError\b`, "Er\u200bror", "Er\u200bror"},
		{`\bror`, "Er\u200bror", "no match"},
		{"⚠ low", "⚠\ufe0f low", "⚠\ufe0f low"},
		{"⚠\ufe0f low", "⚠ low", "⚠ low"},
		{"^.$", "葛\U000e0100", "葛\U000e0100"},
		{`a\x{200b}+b`, "ab", "ab"},
		{`a[\x{2066}-\x{2069}]b`, "ab", "ab"},
		{"👩👧", "👩\u200d👧", "no match"},
	} {
		if got := firstMatch(t, c.pattern, c.text); got != c.want {
			t.Errorf("%+q in %+q: got %+q, want %+q", c.pattern, c.text, got, c.want)
		}
	}
	if start, end, found := Index([]byte("x \u2068a\u200bb\u2069!"), "\u200eab"); !found || start != 5 || end != 13 {
		t.Errorf("plain text is at %d to %d, %v", start, end, found)
	}
}

func TestAPatternOfOnlyInvisibleCharactersIsRefused(t *testing.T) {
	for _, source := range []string{"\u200b", `\x{fe0f}+`, `[\x{200e}\x{200f}]`} {
		if _, err := Compile("absent", source, Options{}); err == nil || !strings.Contains(err.Error(), "only for invisible") {
			t.Errorf("%+q: got %v", source, err)
		}
	}
}

func TestInvisibleCharactersDoNotMoveALocator(t *testing.T) {
	emulator, _ := screen.New(screen.Builtin, 30, 3)
	emulator.Feed([]byte("open \u2068a.txt\u2069 \u200e  \u200b\r\n"))
	p, _ := Compile("pattern", `a\.txt$`, Options{})
	matches, _ := Locator{Pattern: p}.All(emulator.Snapshot())
	if found := First(matches, 2); len(found) != 1 || found[0].Col != 5 || found[0].Width != 5 {
		t.Errorf("got %+v", found)
	}
	if !IsBlank(" \u2068") {
		t.Error("a space with an isolate is not blank")
	}
}
