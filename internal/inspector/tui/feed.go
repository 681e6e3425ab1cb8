package tui

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A feed lists entries of the journal. With the cursor on the newest, it follows those that arrive.
type feed struct {
	app     *app
	entries []*client.Entry
	list    ui.List
}

func (f *feed) show(entries []*client.Entry) {
	if f.list.Cursor >= len(f.entries)-1 {
		f.list.Cursor = len(entries) - 1
	} else {
		f.list.Cursor, _ = slices.BinarySearchFunc(entries, f.entries[f.list.Cursor].Seq, func(e *client.Entry, seq int) int { return e.Seq - seq })
	}
	f.entries = entries
	f.list.Clamp(len(entries))
}

// view is a rule with a note in it, and then the entries.
func (f *feed) view(note ui.Line, empty string, width, height int) []ui.Line {
	rows := []ui.Line{ui.Rule(note, f.list.Position(len(f.entries)), width)}
	if len(f.entries) == 0 {
		return ui.Fill(append(rows, ui.Text(ui.Dim, empty)), height)
	}
	return append(rows, f.list.View(len(f.entries), width, height-1, false, func(i int) ui.Line { return entryRow(f.entries[i]) })...)
}

func entryRow(entry *client.Entry) ui.Line {
	row := ui.Text(ui.Dim, entry.Time.Format("15:04:05.000")+" ")
	switch {
	case entry.IsNotification():
		return row.Join(ui.Text(notificationStyle(entry), string(entry.Topic())).Fit(13)).Add(ui.Plain, entry.Text)
	case entry.Source == client.Note:
		return row.Add(ui.Accent, "note    ").Add(ui.Plain, entry.Text)
	case entry.Message == nil:
		return row.Add(ui.Caution, string(entry.Source)+"  ").Add(ui.Plain, entry.Text)
	}
	arrow, style := "→ ", ui.Accent
	if entry.Source == client.Received {
		arrow, style = "← ", ui.Good
	}
	return row.Add(style, arrow+plain.Clip(inspector.Join(" ", entry.Method, entry.ID), 200)).Add(ui.Dim, " "+payload(entry))
}

// payload is the start of a message's parameters, result or error. A long message is not parsed for it.
func payload(entry *client.Entry) string {
	const shown, parsed = 400, 16 << 10
	if len(entry.Message) > parsed {
		return plain.Clip(string(entry.Message[:shown+1]), shown)
	}
	message, _ := rawjson.AsObject(entry.Message)
	if failure := message.Get("error"); failure != nil {
		return "error " + plain.Clip(string(failure), shown)
	}
	body, _ := rawjson.AsObject(slices.Concat(message.Get("params"), message.Get("result")))
	return plain.Clip(string(body.Without("_meta").Raw()), shown)
}

func notificationStyle(entry *client.Entry) ui.Style {
	switch rank, warning := slices.Index(client.LogLevels(), entry.Level), slices.Index(client.LogLevels(), "warning"); {
	case rank > warning:
		return ui.Bad
	case rank == warning, entry.Topic() == client.Cancelled:
		return ui.Caution
	case entry.Topic() == client.Progress:
		return ui.Good
	case entry.Topic() == client.Logging:
		return ui.Accent
	}
	return ui.Literal
}

func (f *feed) key(name string) bool {
	if name != "enter" || len(f.entries) == 0 {
		return f.list.Key(name, len(f.entries))
	}
	entry := f.entries[f.list.Cursor]
	heading := inspector.Join(" · ", entry.Time.Format("15:04:05.000"), string(entry.Source), plain.Clip(entry.Method, 200))
	if entry.Message != nil {
		f.app.readJSON("Message", heading, entry.Message)
	} else {
		f.app.push(newReader(f.app, "Log entry", heading, entry.Text, ui.Lines(ui.Plain, entry.Text)))
	}
	return true
}
