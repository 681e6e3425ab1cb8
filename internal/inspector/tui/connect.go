package tui

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/config"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/replay"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const (
	savedTab = iota
	discoveryTab
	manualTab
)

// A candidate is a saved or discovered server.
type candidate struct {
	client.Target
	// tag stands after the name, and origin in the details.
	tag, origin string
	problem     error
}

// A roster is a tab of candidates.
type roster struct {
	candidates []candidate
	list       ui.List
	detail     detailPane
	empty      ui.Line
}

// connectScreen picks the server. Nothing runs before Enter.
type connectScreen struct {
	app     *app
	tab     int
	rosters [manualTab]roster
	manual  *manualForm
	// connecting is the handshake under way, and failure is how the last one ended.
	connecting *link
	failure    *ui.Pager
}

func newConnectScreen(a *app) *connectScreen {
	s := &connectScreen{app: a}
	s.manual = newManualForm(s.connect)
	s.showSaved(config.Saved())
	s.rosters[discoveryTab].empty = ui.Text(ui.Dim, "Looking…")
	a.background(func() update {
		workspace, _ := os.Getwd()
		found := config.Discover(workspace)
		return func() { s.showFound(found) }
	})
	return s
}

func (s *connectScreen) showSaved(connections []config.Connection, err error) {
	r := &s.rosters[savedTab]
	r.detail.forget()
	r.candidates, r.empty = nil, ui.Text(ui.Dim, "Nothing is saved yet. Press Tab to pick a server from your hosts' configuration, or to type a command or URL.")
	if err != nil {
		r.empty = ui.Text(ui.Bad, "The saved connections cannot be read, and are left as they are: "+err.Error())
	}
	for _, c := range connections {
		r.candidates = append(r.candidates, candidate{c.Target, string(c.Transport), "last used " + c.LastUsed.Local().Format("2006-01-02 15:04"), nil})
	}
}

func (s *connectScreen) showFound(found []config.Found) {
	r := &s.rosters[discoveryTab]
	r.empty = ui.Text(ui.Dim, "No servers are configured for Claude Desktop, Claude Code, VS Code or Cursor, or in .mcp-tui-test.json.")
	for _, f := range found {
		r.candidates = append(r.candidates, candidate{f.Target, f.Host, f.Path, f.Problem})
	}
}

// changeSaved edits the saved connections in the background, and shows them again.
func (s *connectScreen) changeSaved(change func() error) {
	s.app.beforeExit(func() update {
		changeErr := change()
		connections, err := config.Saved()
		return func() {
			if s.showSaved(connections, err); changeErr != nil {
				s.app.complain("The saved connections were not changed: " + changeErr.Error())
			}
		}
	})
}

func (s *connectScreen) edit(target client.Target) {
	s.tab = manualTab
	s.manual.load(target)
}

func (s *connectScreen) connect(target client.Target) {
	s.failure = nil
	s.connecting = s.app.connect(target, func(l *link, err error) {
		s.connecting = nil
		if err != nil {
			s.failure = &ui.Pager{}
			s.failure.Set(errorLines(err))
			return
		}
		saved := l.session.Target
		saved.Name = cmp.Or(saved.Name, plain.Clip(l.session.Server.Name, 100))
		s.rosters[savedTab].list.Cursor = 0
		s.changeSaved(func() error { return config.Save(saved) })
		// A question that came early stays on top.
		s.app.screens = slices.Insert(s.app.screens, 1, screen(newBrowseScreen(s.app, l, s.connect)))
	})
}

// errorLines gives an error's first line in red, and the rest, such as a server's stderr, plainly.
func errorLines(err error) []ui.Line {
	first, rest, _ := strings.Cut(plain.Clip(err.Error(), maxShownBytes), "\n")
	return append(ui.Lines(ui.Bad, "✗ "+first), ui.Lines(ui.Plain, rest)...)
}

func (s *connectScreen) title() ui.Line { return ui.Text(ui.Bold, "Connect to an MCP server") }

func (s *connectScreen) view(width, height int) []ui.Line {
	names := []string{
		fmt.Sprintf("Saved (%d)", len(s.rosters[savedTab].candidates)),
		fmt.Sprintf("Discovery (%d)", len(s.rosters[discoveryTab].candidates)), "Manual",
	}
	head := []ui.Line{ui.Tabs(names, s.tab, width), ui.Rule(nil, nil, width)}
	height -= len(head)
	switch {
	case s.connecting != nil:
		lines := []ui.Line{ui.Text(ui.Caution, "Connecting to ").Add(ui.Bold, s.connecting.target.Address()), nil}
		for _, line := range s.connecting.journal.Lines(client.Stderr, max(1, height-4)) {
			lines = append(lines, ui.Text(ui.Dim, line).Clip(width))
		}
		return append(head, ui.Excerpt(lines, width, height)...)
	case s.failure != nil:
		return append(head, s.failure.Box(ui.Text(ui.Bad, "Connection failed"), width, height)...)
	case s.tab == manualTab:
		return append(head, s.manual.View(min(width, wideScreen), height)...)
	}
	return append(head, s.rosters[s.tab].view(width, height)...)
}

func (r *roster) view(width, height int) []ui.Line {
	if len(r.candidates) == 0 {
		return r.empty.Wrap(width)
	}
	list := func(width, height int) []ui.Line {
		return r.list.View(len(r.candidates), width, height, true, func(i int) ui.Line {
			c := r.candidates[i]
			row := ui.Text(ui.Bold, c.Name).Fit(20).Add(ui.Plain, " ").Join(ui.Text(ui.Accent, c.tag).Fit(15))
			if c.problem != nil {
				row = row.Add(ui.Bad, "✗ ")
			}
			return row.Add(ui.Dim, c.Address())
		})
	}
	r.detail.show(strconv.Itoa(r.list.Cursor), r.selected().details)
	return r.detail.with(width, height, len(r.candidates), list)
}

func (r *roster) selected() candidate {
	r.list.Clamp(len(r.candidates))
	return r.candidates[r.list.Cursor]
}

func (c candidate) details() []ui.Line {
	var lines []ui.Line
	add := func(name string, style ui.Style, value string) {
		if value != "" {
			lines = append(lines, ui.Text(ui.Dim, name).Fit(9).Add(style, value))
		}
	}
	if c.problem != nil {
		add("Problem", ui.Bad, c.problem.Error())
	}
	add("Runs", ui.Bold, c.Command)
	add("URL", ui.Bold, c.URL)
	for _, entry := range c.Env {
		add("Env", ui.Plain, replay.Masked(entry))
	}
	for _, header := range c.Headers {
		add("Header", ui.Plain, replay.Masked(header))
	}
	add("Client", ui.Plain, c.ClientID)
	add("In", ui.Plain, c.Dir)
	add("Over", ui.Plain, inspector.Join(", protocol ", string(c.Transport), c.Protocol))
	add("Source", ui.Plain, c.origin)
	return lines
}

func (s *connectScreen) typing() bool {
	return s.tab == manualTab && s.connecting == nil && s.failure == nil
}

func (s *connectScreen) help() []ui.Key {
	switch {
	case s.connecting != nil:
		return keys("Esc", "cancel", "Ctrl+D", "debug", "q", "quit")
	case s.failure != nil:
		return keys("Esc", "back", "r", "try again", "↑↓", "scroll", "Ctrl+D", "debug", "q", "quit")
	case s.tab == manualTab:
		return append(s.manual.Help(), keys("Tab", "switch", "Esc", "quit")...)
	case len(s.rosters[s.tab].candidates) == 0:
		return keys("Tab", "switch", "q", "quit")
	case s.tab == savedTab:
		return keys("Enter", "connect", "↑↓", "select", "Tab", "switch", "i", "details", "e", "edit", "x", "forget", "q", "quit")
	}
	return keys("Enter", "connect", "↑↓", "select", "Tab", "switch", "i", "details", "e", "edit", "q", "quit")
}

func (s *connectScreen) key(key tea.KeyPressMsg) bool {
	switch name := key.String(); {
	case s.connecting != nil && name == "esc":
		s.connecting.end(errCancelled)
		s.connecting = nil
		s.app.complain("Connection cancelled")
	case s.connecting != nil:
		return false
	case s.failure != nil && name == "r":
		s.connect(s.app.link.target)
	case s.failure != nil && (name == "esc" || name == "enter" || name == "b" || name == "tab"):
		s.failure = nil
	case s.failure != nil:
		return s.failure.Key(name)
	case s.tab == manualTab && name != "tab" && name != "shift+tab":
		return s.manual.Key(key)
	case ui.SwitchTab(name, &s.tab, manualTab+1):
	default:
		return s.rosterKey(name)
	}
	return true
}

func (s *connectScreen) rosterKey(name string) bool {
	r := &s.rosters[s.tab]
	if len(r.candidates) == 0 {
		return false
	}
	switch c := r.selected(); {
	case name == "enter" && c.problem != nil:
		s.app.complain("Cannot connect: " + c.problem.Error() + ". Press e to edit it.")
	case name == "enter":
		s.connect(c.Target)
	case name == "i":
		s.app.push(newReader(s.app, "Server", c.Name, "", c.details()))
	case name == "e":
		s.edit(c.Target)
	case (name == "x" || name == "delete") && s.tab == savedTab:
		s.changeSaved(func() error { return config.Forget(c.Target) })
	case name == "x" || name == "delete":
		s.app.cannot("Only a saved connection can be forgotten. This one is in " + c.origin + ".")
	default:
		return r.detail.key(name) || r.list.Key(name, len(r.candidates))
	}
	return true
}

func (s *connectScreen) paste(text string) {
	if s.typing() {
		s.manual.Paste(text)
	}
}

func (s *connectScreen) hint() string {
	if s.typing() {
		return s.manual.Hint()
	}
	return ""
}
