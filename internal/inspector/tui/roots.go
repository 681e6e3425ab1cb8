package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// rootsScreen edits the folders that the server is told of. Each change takes effect at once.
type rootsScreen struct {
	app     *app
	session *client.Session
	list    ui.List
	// editor is set while the root at editing, or a new one after the last, is being typed.
	editor  *ui.Editor
	editing int
}

func (s *rootsScreen) title() ui.Line { return ui.Text(ui.Bold, "Roots") }

func (s *rootsScreen) view(width, height int) []ui.Line {
	about := "Folders that the server may use. It is notified of each change."
	if s.session.Server.Stateless() {
		about = "Folders that the server may use. Changes answer its later input requests."
	}
	roots := s.session.Roots()
	rows := append(ui.Text(ui.Dim, about).Wrap(width), ui.Rule(nil, s.list.Position(len(roots)), width))
	if len(roots) == 0 {
		rows = append(rows, ui.Text(ui.Dim, "No roots."))
	}
	rows = append(rows, s.list.View(len(roots), width, min(len(roots), height-len(rows)-2), true, func(i int) ui.Line {
		return ui.Text(ui.Bold, roots[i].Name).Fit(16).Add(ui.Plain, " "+roots[i].URI)
	})...)
	if s.editor != nil {
		rows = append(rows, nil, ui.Text(ui.Heading, "▸ Root  ").Join(s.editor.Row(min(width, wideScreen)-8, true)))
	}
	return rows
}

func (s *rootsScreen) help() []ui.Key {
	if s.editor != nil {
		return keys("Enter", "save", "Esc", "discard")
	}
	return keys("a", "add", "Enter", "edit", "x", "remove", "↑↓", "select", "Esc", "back", "q", "quit")
}

func (s *rootsScreen) key(key tea.KeyPressMsg) bool {
	switch name, roots := key.String(), s.session.Roots(); {
	case s.editor != nil && name == "enter":
		s.save(roots)
	case s.editor != nil && name == "esc":
		s.editor = nil
	case s.editor != nil:
		return s.editor.Key(key)
	case name == "a" || (name == "enter" && len(roots) == 0):
		s.editor, s.editing = &ui.Editor{}, len(roots)
	case len(roots) == 0:
		return false
	case name == "enter" || name == "e":
		s.editor, s.editing = &ui.Editor{}, s.list.Cursor
		s.editor.Set(roots[s.editing].String())
	case name == "x" || name == "d" || name == "delete":
		s.apply(slices.Delete(roots, s.list.Cursor, s.list.Cursor+1))
	default:
		return s.list.Key(name, len(roots))
	}
	return true
}

func (s *rootsScreen) save(roots []client.Root) {
	root, err := client.ParseRoot(strings.TrimSpace(s.editor.Text()))
	if err != nil {
		s.app.complain(err.Error())
		return
	}
	s.editor, s.list.Cursor = nil, s.editing
	s.apply(slices.Replace(roots, s.editing, min(s.editing+1, len(roots)), root))
}

func (s *rootsScreen) apply(roots []client.Root) {
	s.session.SetRoots(roots)
	s.list.Clamp(len(roots))
	// They also hold after reconnecting.
	s.app.config.Options.Roots = roots
	s.app.say("Roots updated")
}

func (s *rootsScreen) paste(text string) {
	if s.editor != nil {
		s.editor.Insert(text)
	}
}

func (s *rootsScreen) hint() string {
	if s.editor != nil {
		return "Write name=path, or only the path."
	}
	return ""
}
