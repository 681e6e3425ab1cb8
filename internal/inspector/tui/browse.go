package tui

import (
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const (
	eventsTab = 3
	// tasksTab is there only for a server that offers tasks.
	tasksTab = 4
)

// browseScreen is the main screen of a connection: its lists and its events.
type browseScreen struct {
	app       *app
	link      *link
	session   *client.Session
	reconnect func(client.Target)
	tab       int
	catalogs  [eventsTab]*catalog
	events    feed
	tasks     taskList
	received  int
	lost      bool
}

func newBrowseScreen(a *app, l *link, reconnect func(client.Target)) *browseScreen {
	s := &browseScreen{app: a, link: l, session: l.session, reconnect: reconnect, events: feed{app: a}}
	for i, kind := range []client.Kind{client.Tool, client.Resource, client.Prompt} {
		s.catalogs[i] = &catalog{app: a, session: l.session, kind: kind, subscribed: map[string]bool{}}
		s.catalogs[i].load()
	}
	s.tasks = taskList{app: a, session: l.session, tools: s.catalogs[0], refused: map[string]error{}}
	s.refresh()
	return s
}

func (s *browseScreen) refresh() {
	var entries []*client.Entry
	entries, s.received = s.link.journal.Entries(client.Notifications)
	s.events.show(entries)
	s.tasks.show()
	for _, c := range s.catalogs {
		// A change during a fetch stays noted until that ends.
		if c.cancel == nil {
			if _, stale := s.link.stale.LoadAndDelete(c.kind); stale {
				c.load()
			}
		}
	}
	if lost, ok := errors.AsType[*client.ConnectionError](s.session.Err()); ok && !s.lost {
		s.lost = true
		s.app.complain("Connection lost: " + lost.Reason)
	}
}

func (s *browseScreen) poll() {
	if s.tab == tasksTab {
		s.tasks.poll()
	}
}

func (s *browseScreen) tabs() int {
	if s.session.Server.Tasks.Calls || s.session.Server.Tasks.List {
		return tasksTab + 1
	}
	return tasksTab
}

func (s *browseScreen) close() {
	s.app.say("Disconnected from " + plain.Clip(s.session.Server.Name, 100) + ". Ctrl+E still exports the session.")
	s.link.session = nil
	s.link.end(client.ErrClosed)
}

func (s *browseScreen) title() ui.Line {
	return ui.Text(ui.Bold, plain.Clip(s.session.Server.Name, 200)).Add(ui.Dim, " "+plain.Clip(s.session.Server.Version, 40))
}

// catalog is nil on the Events and Tasks tabs.
func (s *browseScreen) catalog() *catalog {
	if s.tab >= eventsTab {
		return nil
	}
	return s.catalogs[s.tab]
}

func (s *browseScreen) view(width, height int) []ui.Line {
	names := []string{"Tools", "Resources", "Prompts", fmt.Sprintf("Events (%d)", s.received), fmt.Sprintf("Tasks (%d)", len(s.tasks.tasks))}[:s.tabs()]
	for i, c := range s.catalogs {
		if c.served != "" {
			names[i] += fmt.Sprintf(" (%d)", len(c.items))
		}
	}
	var loss []ui.Line
	if s.lost {
		lines := ui.Excerpt(errorLines(s.session.Err()), width-4, height/2-2)
		loss = ui.Box(ui.Text(ui.Bad, "Connection lost"), ui.Text(ui.Accent, "r reconnects"), lines, width, len(lines)+2)
	}
	height -= 1 + len(loss)
	rows := []ui.Line{ui.Tabs(names, s.tab, width)}
	if c := s.catalog(); c != nil {
		return slices.Concat(rows, ui.Fill(c.view(width, height), height), loss)
	}
	if s.tab == tasksTab {
		return slices.Concat(rows, ui.Fill(s.tasks.view(width, height), height), loss)
	}
	var note ui.Line
	if s.session.LogLevel() == "" && s.session.Server.Logging {
		note = ui.Text(ui.Dim, "--server-log-level asks for the server's log")
	}
	return slices.Concat(rows, s.events.view(note, "No notifications yet.", width, height), loss)
}

func (s *browseScreen) help() []ui.Key {
	own := keys("Enter", "details", "↑↓", "select")
	if c := s.catalog(); c != nil && c.filtering {
		return keys("Enter", "keep the filter", "Esc", "clear it", "↑↓", "select")
	} else if c != nil {
		own = c.help()
	} else if s.tab == tasksTab {
		own = s.tasks.help()
	}
	return append(own, keys("Tab", "switch", "R", "roots", "d", "disconnect", "Ctrl+E", "export", "Ctrl+D", "debug", "?", "help", "q", "quit")...)
}

func (s *browseScreen) key(key tea.KeyPressMsg) bool {
	switch name, c := key.String(), s.catalog(); {
	case name == "r" && s.lost && (c == nil || !c.filtering):
		s.app.remove(s)
		s.app.status = nil
		s.reconnect(s.session.Target)
	case c != nil && c.key(key):
	case s.tab == eventsTab && s.events.key(name):
	case s.tab == tasksTab && s.tasks.key(name):
	case ui.SwitchTab(name, &s.tab, s.tabs()):
	case name == "d":
		s.app.remove(s)
	case name == "esc":
		s.app.run(tea.Quit)
	default:
		return false
	}
	return true
}
