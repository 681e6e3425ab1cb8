package explore

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// stackTrace is how a runtime reports a crash.
type stackTrace struct {
	// kind follows "printed". marker is in every such report, and far cheaper to look for than whole.
	kind, marker string
	whole        *regexp.Regexp
}

var stackTraces = sync.OnceValue(func() []stackTrace {
	return []stackTrace{
		{"a Python traceback", "Traceback (most recent call last)", regexp.MustCompile(`(?s)Traceback \(most recent call last\).*?(?:File "[^"]+", line \d+|\S+:\d+)`)},
		{"a Go panic", "goroutine ", regexp.MustCompile(`(?s)(?:panic:|fatal error:).*?goroutine \d+ [^\n]*\[`)},
		{"a Rust panic", "panicked at", regexp.MustCompile(`thread '[^\n]*panicked at [^\n]*:\d+`)},
		{"a Node stack trace", "    at ", regexp.MustCompile(`Error\b[^\n]*\n(?:[^\n]*\n){0,5}?    at [^\n]*:\d+:\d+`)},
		// Ink catches the error, and draws it.
		{"a Node stack trace", " ERROR ", regexp.MustCompile(`(?s) ERROR .*?\n *-[^\n]*\.[cm]?[jt]sx?:\d+:\d+`)},
	}
})

// findTrace gives the report up to its first frame, or "".
func findTrace(output string) (stackTrace, string) {
	for _, trace := range stackTraces() {
		if !strings.Contains(output, trace.marker) {
			continue
		}
		if text := trace.whole.FindString(output); text != "" {
			return trace, text
		}
	}
	return stackTrace{}, ""
}

func (p *program) newText() string {
	const mostSearched = 64 << 10
	text, _ := p.session.StreamText(min(p.session.OutputSinceInput().Text, mostSearched))
	return string(text)
}

// crashReport finds a stack trace that followed the last input, unless the program is only displaying it.
func (p *program) crashReport(ctx context.Context) fault {
	trace, text := findTrace(p.newText())
	if text == "" || slices.Contains(p.displayed, text) {
		return fault{}
	}
	if p.namesFileWith(text) || p.redraws(ctx, trace.marker) {
		p.displayed = append(p.displayed, text)
		return fault{}
	}
	return fault{kind: traced, description: "printed " + trace.kind, marker: trace.marker}
}

// namesFileWith says whether a file in the command holds a text, apart from blanks.
func (p *program) namesFileWith(text string) bool {
	const mostRead = 64 << 20
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	words, _ := shell.Split(strings.NewReplacer("|", " ", ";", " ", "<", " ", ">", " ", "&", " ").Replace(p.session.Spec.Command))
	return slices.ContainsFunc(words, func(word string) bool {
		content, _ := files.ReadText(session.Resolve(p.session.Spec.Dir, word), mostRead)
		return strings.Contains(squeezed(content), squeezed(text))
	})
}

// redraws says whether a text is part of a full-screen program's picture, which it draws again after a resize.
// What a runtime has printed over that picture is not.
func (p *program) redraws(ctx context.Context, marker string) bool {
	before := p.session.Screen()
	if _, exited := p.session.Exit(); exited || !before.Modes.AltScreen {
		return false
	}
	drawn := false
	for _, size := range [...]action{{kind: resizeTo, x: before.Width + 1, y: before.Height + 1}, {kind: resizeTo, x: before.Width, y: before.Height}} {
		_, _ = p.call(ctx, size.step())
		drawn = drawn || strings.Contains(p.newText(), strings.TrimSpace(marker))
	}
	return drawn
}
