package tui

import (
	"encoding/json"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// maxShownBytes bounds the text that is laid out for the screen. A copy has all of it.
const maxShownBytes = 1 << 20

// A reader shows a text, and copies it.
type reader struct {
	app        *app
	name, text string
	heading    ui.Line
	pager      ui.Pager
}

func newReader(a *app, name, heading, text string, lines []ui.Line) *reader {
	r := &reader{app: a, name: name, text: text, heading: ui.Text(ui.Bold, heading)}
	r.pager.Set(lines)
	return r
}

// readJSON opens a reader on a value, once that is laid out.
func (a *app) readJSON(name, heading string, raw json.RawMessage) {
	a.background(func() update {
		sections := indented([]inspector.Section{{Text: string(raw)}})
		r := newReader(a, name, heading, sections[0].Text, sectionLines(sections))
		return func() { a.push(r) }
	})
}

// indented lays out the sections that are JSON.
func indented(sections []inspector.Section) []inspector.Section {
	for i, section := range sections {
		if section.IsJSON() {
			sections[i].Text = plain.JSON(rawjson.Indent([]byte(section.Text)))
		}
	}
	return sections
}

func sectionLines(sections []inspector.Section) []ui.Line {
	var lines []ui.Line
	room := maxShownBytes
	for _, section := range sections {
		if section.Heading != "" {
			lines = append(lines, ui.Text(ui.Dim, "── ").Add(ui.Heading, plain.Clip(section.Heading, 500)).Add(ui.Dim, " ──"))
		}
		if text := plain.Clip(section.Text, room); section.IsJSON() {
			lines = append(lines, ui.JSON(text)...)
		} else {
			lines = append(lines, ui.Lines(ui.Plain, text)...)
		}
		if room -= len(section.Heading) + len(section.Text); room < 0 {
			return append(lines, ui.Text(ui.Caution, fmt.Sprintf("Only the first %d MiB is shown. A copy has all of it.", maxShownBytes>>20)))
		}
	}
	return lines
}

func (r *reader) title() ui.Line { return ui.Text(ui.Bold, r.name) }

func (r *reader) view(width, height int) []ui.Line { return r.pager.Box(r.heading, width, height) }

func (r *reader) help() []ui.Key {
	if r.text == "" {
		return keys("↑↓", "scroll", "Esc", "back", "q", "quit")
	}
	return keys("↑↓", "scroll", "c", "copy", "Esc", "back", "q", "quit")
}

func (r *reader) key(key tea.KeyPressMsg) bool {
	switch name := key.String(); {
	case (name == "c" || name == "ctrl+c") && r.text != "":
		r.app.copy("text", r.text)
	case name == "enter":
		r.app.remove(r.app.top())
	default:
		return r.pager.Key(name)
	}
	return true
}
