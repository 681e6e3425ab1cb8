package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const (
	// From wideScreen columns, panels stand side by side.
	wideScreen          = 120
	minWidth, minHeight = 40, 12
	maxStatusRows       = 3
)

func (a *app) View() tea.View {
	view := tea.NewView(ui.Render(a.frame(), a.width, a.height))
	view.AltScreen = true
	return view
}

// frame is the title, the top screen, the status and the keys, with a column of margin at each side.
func (a *app) frame() []ui.Line {
	if a.width < minWidth || a.height < minHeight {
		return ui.Text(ui.Caution, "The inspector needs 40x12.").Wrap(a.width)
	}
	top, width := a.top(), a.width-2
	status := a.status
	if field, ok := top.(typist); ok && status == nil {
		status = ui.Text(ui.Dim, field.hint()).Clip(width)
	}
	helpRows := 2
	if a.width >= 160 {
		helpRows = 1
	}
	foot := append(ui.Excerpt([]ui.Line{status}, width, maxStatusRows), ui.Help(top.help(), width, helpRows)...)
	head := []ui.Line{ui.Spread(ui.Text(ui.Selected, " inspect ").Add(ui.Plain, " ").Join(top.title()), a.serverLabel(), width), nil}
	height := a.height - len(head) - len(foot)
	return ui.Indent(1, slices.Concat(head, ui.Fill(top.view(width, height), height), foot))
}

func (a *app) serverLabel() ui.Line {
	session := a.session()
	switch {
	case session == nil:
		return nil
	case session.Err() != nil:
		return ui.Text(ui.Bad, "✗ disconnected")
	}
	return ui.Text(ui.Good, "● ").Add(ui.Dim, inspector.Join(" · ", string(session.Target.Transport), plain.Clip(session.Server.Protocol, 20)))
}

// keys builds help entries from names and actions in turn.
func keys(namesAndActions ...string) []ui.Key {
	var all []ui.Key
	for pair := range slices.Chunk(namesAndActions, 2) {
		all = append(all, ui.Key{Name: pair[0], Action: pair[1]})
	}
	return all
}
