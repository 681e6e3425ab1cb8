package scenario

import (
	"crypto/rand"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
)

// Annotations writes the workflow commands by which GitHub Actions shows a message at a line of a file.
type Annotations struct {
	out       io.Writer
	workspace string
}

// NewAnnotations writes nothing anywhere but on GitHub Actions.
func NewAnnotations(out io.Writer, getenv func(string) string) Annotations {
	if getenv("GITHUB_ACTIONS") != "true" {
		out = io.Discard
	}
	return Annotations{out, scenariofile.Folder(filepath.Join(getenv("GITHUB_WORKSPACE"), "_"))}
}

// Suspend keeps what is printed until resume, such as a program's output in a failure, from being taken for commands.
func (a Annotations) Suspend() (resume func()) {
	token := rand.Text()
	fmt.Fprintf(a.out, "::stop-commands::%s\n", token)
	return func() { fmt.Fprintf(a.out, "::%s::\n", token) }
}

// Mistakes annotates each *Mistake that an error holds.
func (a Annotations) Mistakes(err error) {
	switch err := err.(type) { //nolint:errorlint // this unwraps
	case *Mistake:
		a.write("error", "A mistake in a scenario", err, err.Message+err.includes())
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			a.Mistakes(part)
		}
	}
}

// Results annotates the failures and warnings.
func (a Annotations) Results(tallies []*Tally) {
	for _, t := range tallies {
		if f := t.Failure; f != nil {
			message := strings.TrimSpace(f.Message + f.includes() + "\n" + t.DescribeRuns())
			if f.Screen != nil {
				message += "\n" + render.Framed(f.Screen)
			}
			if f.Logs != "" {
				message += "\n" + f.Logs
			}
			a.write("error", t.Title(), &f.Mistake, message)
		}
		for _, warning := range t.Warnings {
			a.write("warning", t.Title(), warning, warning.Message)
		}
	}
}

func (a Annotations) write(level, title string, at *Mistake, message string) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	property := func(text string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(text)) }
	// GitHub finds a file only by its path in the repository.
	path, err := filepath.Rel(a.workspace, identityOf(at.Path))
	if err != nil || !filepath.IsLocal(path) {
		path = at.Path
	}
	fmt.Fprintf(a.out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", level, property(path), at.Line, at.Column, property(title), data(message))
}
