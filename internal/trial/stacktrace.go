package trial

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
		{"a Python traceback", "Traceback (most recent call last)",
			regexp.MustCompile(`(?s)Traceback \(most recent call last\).*?(?:File "[^"]+", line \d+|\S+:\d+)`)},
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

// NewText is the end of what the program has written since the last input.
func (p *Program) NewText() string {
	const mostSearched = 64 << 10
	text, _ := p.StreamText(min(p.OutputSinceInput().Text, mostSearched))
	return string(text)
}

// PrintedTrace says whether there is a stack trace in NewText.
func (p *Program) PrintedTrace() bool {
	_, trace := findTrace(p.NewText())
	return trace != ""
}

// CrashReport finds a stack trace that followed the last input, unless the program is only displaying it.
func (p *Program) CrashReport(ctx context.Context) Fault {
	trace, text := findTrace(p.NewText())
	if text == "" || slices.Contains(p.displayed, text) {
		return Fault{}
	}
	if p.namesFileWith(text) || p.redraws(ctx, trace.marker) {
		p.displayed = append(p.displayed, text)
		return Fault{}
	}
	return Fault{Kind: Traced, Description: "printed " + trace.kind, marker: trace.marker}
}

// namesFileWith says whether a file in the command holds a text, apart from blanks.
func (p *Program) namesFileWith(text string) bool {
	const mostRead = 64 << 20
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	words, _ := shell.Split(strings.NewReplacer("|", " ", ";", " ", "<", " ", ">", " ", "&", " ").Replace(p.Spec.Command))
	return slices.ContainsFunc(words, func(word string) bool {
		content, _ := files.ReadText(session.Resolve(p.Spec.Dir, word), mostRead)
		return strings.Contains(squeezed(content), squeezed(text))
	})
}

// redraws says whether a text is part of a full-screen program's picture, which it draws again after a resize.
// What a runtime has printed over that picture is not.
func (p *Program) redraws(ctx context.Context, marker string) bool {
	if _, exited := p.Exit(); exited || !p.Screen().Modes.AltScreen {
		return false
	}
	drawn := false
	p.jiggle(ctx, func() { drawn = drawn || strings.Contains(p.NewText(), strings.TrimSpace(marker)) })
	return drawn
}
