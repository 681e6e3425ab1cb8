package tui

import (
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A result is a report laid out for the panel. That can take a while, and is done off the interface's goroutine.
type result struct {
	report  *inspector.Report
	heading ui.Line
	lines   []ui.Line
	// text is what a copy holds.
	text string
}

func newResult(report *inspector.Report) *result {
	sections := indented(inspector.Sections(report.Kind, report.Result))
	if report.Detached {
		sections = []inspector.Section{{Text: inspector.TaskText(report.Task)}}
	}
	r := &result{report: report, heading: verdict(report), text: inspector.Text(sections)}
	for _, warning := range report.Warnings {
		r.lines = append(r.lines, ui.Text(ui.Caution, "! "+warning))
	}
	for _, round := range inspector.Rounds(report.Outcome) {
		r.lines = append(r.lines, ui.Text(ui.Literal, plain.Clip(round, 1000)))
	}
	if report.Detached {
		r.lines = append(r.lines, ui.Text(ui.Dim, "The Tasks tab follows it."))
	} else if task := report.Task; task != nil {
		r.lines = append(r.lines, ui.Text(ui.Literal, "task "+plain.Clip(task.ID, 200)+": "+string(task.Status)))
	}
	if report.BadOutput != nil {
		r.lines = append(r.lines, errorLines(report.BadOutput)...)
	}
	if report.Err != nil {
		r.lines, r.text = append(r.lines, errorLines(report.Err)...), inspector.Join("\n", report.Err.Error(), r.text)
	} else if r.text == "" {
		r.lines = append(r.lines, ui.Text(ui.Dim, "The result is empty."))
	}
	if refusal, ok := errors.AsType[*client.Refusal](report.Err); ok {
		for _, page := range refusal.Pages() {
			r.lines = slices.Concat(r.lines, []ui.Line{nil}, addressLines(page.URL), ui.Lines(ui.Plain, plain.Clip(page.Message, 20_000)))
			r.text = inspector.Join("\n", r.text, page.Message, page.URL)
		}
	}
	r.lines = append(r.lines, sectionLines(sections)...)
	return r
}

func verdict(report *inspector.Report) ui.Line {
	heading := ui.Text(ui.Good, "✓ Result")
	switch {
	case report.Detached:
		heading = ui.Text(ui.Good, "✓ Task started")
	case errors.Is(report.Err, errCancelled) && report.Kind == client.TaskResult:
		heading = ui.Text(ui.Caution, "No longer followed")
	case errors.Is(report.Err, errCancelled):
		heading = ui.Text(ui.Caution, "Cancelled")
	case report.ToolError:
		heading = ui.Text(ui.Bad, "✗ Tool error")
	case report.Failed():
		heading = ui.Text(ui.Bad, "✗ Failed")
	}
	facts := report.Elapsed.Round(100 * time.Microsecond).String()
	if report.Elapsed >= time.Second {
		facts = report.Elapsed.Round(100 * time.Millisecond).String()
	}
	if report.Cached {
		facts = "cached"
	}
	if report.Rounds > 1 {
		facts += " · " + plain.Count(report.Rounds, "round")
	}
	return heading.Add(ui.Dim, " · "+facts)
}

// latest returns the last wanted entry on a shelf after a moment, or nil.
func latest(journal *client.Journal, shelf client.Shelf, since time.Time, wanted func(*client.Entry) bool) *client.Entry {
	entries, _ := journal.Entries(shelf)
	for _, entry := range slices.Backward(entries) {
		if entry.Time.Before(since) {
			break
		}
		if wanted(entry) {
			return entry
		}
	}
	return nil
}

// pickerScreen copies one field of a result.
type pickerScreen struct {
	app    *app
	values []inspector.Value
	list   ui.List
}

func (s *pickerScreen) title() ui.Line { return ui.Text(ui.Bold, "Copy a field of the result") }

func (s *pickerScreen) view(width, height int) []ui.Line {
	column := 0
	for _, value := range s.values {
		column = max(column, min(len(value.Path), width/2))
	}
	return append([]ui.Line{ui.Rule(nil, s.list.Position(len(s.values)), width)},
		s.list.View(len(s.values), width, height-1, true, func(i int) ui.Line {
			path := ui.Text(ui.Accent, plain.Clip(s.values[i].Path, 200))
			return path.Fit(max(column, path.Width())+2).Add(ui.Plain, plain.Clip(s.values[i].Text, 4*width))
		})...)
}

func (s *pickerScreen) help() []ui.Key {
	return keys("Enter", "copy", "↑↓", "select", "Esc", "back", "q", "quit")
}

func (s *pickerScreen) key(key tea.KeyPressMsg) bool {
	if name := key.String(); name != "enter" && name != "c" && name != "ctrl+c" {
		return s.list.Key(name, len(s.values))
	}
	value := s.values[s.list.Cursor]
	s.app.remove(s)
	s.app.copy(plain.Clip(value.Path, 60), value.Text)
	return true
}
