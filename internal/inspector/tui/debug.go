package tui

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const (
	logTab = iota
	messagesTab
	notificationsTab
	serverTab
)

// debugScreen shows what lies under the other screens: the log, the wire, the notifications and the handshake.
type debugScreen struct {
	app       *app
	journal   *client.Journal
	tab       int
	feeds     [serverTab]feed
	handshake ui.Pager

	hidden map[client.Topic]bool
	// threshold is the place, among the log levels, of the least one shown.
	threshold int
	paused    bool
	// notifications are those received, up to any pause, before the filters.
	notifications []*client.Entry
}

func newDebugScreen(a *app, l *link) *debugScreen {
	s := &debugScreen{app: a, journal: l.journal, hidden: map[client.Topic]bool{}}
	for i := range s.feeds {
		s.feeds[i].app = a
	}
	lines := candidate{Target: l.target}.details()
	if l.handshake != nil {
		lines = append(append(lines, nil), sectionLines(indented([]inspector.Section{{Text: string(l.handshake)}}))...)
	}
	s.handshake.Set(lines)
	s.refresh()
	return s
}

func (s *debugScreen) refresh() {
	if !s.paused {
		log, _ := s.journal.Entries(client.Log)
		messages, _ := s.journal.Entries(client.Messages)
		s.notifications, _ = s.journal.Entries(client.Notifications)
		s.feeds[logTab].show(log)
		s.feeds[messagesTab].show(messages)
	}
	levels := client.LogLevels()
	s.feeds[notificationsTab].show(slices.DeleteFunc(slices.Clone(s.notifications), func(entry *client.Entry) bool {
		return s.hidden[entry.Topic()] || slices.Contains(levels[:s.threshold], entry.Level)
	}))
}

func (s *debugScreen) title() ui.Line { return ui.Text(ui.Bold, "Debug") }

func (s *debugScreen) view(width, height int) []ui.Line {
	rows := []ui.Line{ui.Tabs([]string{"Log", "Messages", "Notifications", "Server"}, s.tab, width)}
	note := ui.Text(ui.Good, "live")
	if s.paused {
		note = ui.Text(ui.Caution, "paused")
	}
	switch s.tab {
	case serverTab:
		return append(rows, s.handshake.Box(ui.Text(ui.Bold, "Handshake"), width, height-1)...)
	case notificationsTab:
		note = note.Add(ui.Dim, " · log level ≥ "+client.LogLevels()[s.threshold])
		return slices.Concat(rows, s.feeds[s.tab].view(note, "No notifications to show.", width, height-2), []ui.Line{s.filterRow().Clip(width)})
	}
	return append(rows, s.feeds[s.tab].view(note, "Nothing yet.", width, height-1)...)
}

func (s *debugScreen) filterRow() ui.Line {
	var row ui.Line
	for i, topic := range client.Topics() {
		mark, style := "✓", ui.Good
		if s.hidden[topic] {
			mark, style = "✗", ui.Dim
		}
		row = row.Add(ui.Accent, strconv.Itoa(i+1)).Add(style, mark+string(topic)+"  ")
	}
	return row
}

func (s *debugScreen) help() []ui.Key {
	own := keys("Enter", "details", "↑↓", "select", "p", "pause")
	switch s.tab {
	case serverTab:
		own = keys("↑↓", "scroll")
	case notificationsTab:
		own = append(own, keys("1-7", "filter by type", "l/L", "raise/lower the level")...)
	}
	return append(own, keys("Tab", "switch", "Ctrl+E", "export", "Esc", "back", "q", "quit")...)
}

func (s *debugScreen) key(key tea.KeyPressMsg) bool {
	name, topics, levels := key.String(), client.Topics(), len(client.LogLevels())
	switch number, _ := strconv.Atoi(name); {
	case ui.SwitchTab(name, &s.tab, serverTab+1):
	case s.tab == serverTab:
		return s.handshake.Key(name)
	case name == "p" || name == "space":
		s.paused = !s.paused
	case s.tab == notificationsTab && number >= 1 && number <= len(topics):
		s.hidden[topics[number-1]] = !s.hidden[topics[number-1]]
	case s.tab == notificationsTab && name == "l":
		s.threshold = (s.threshold + 1) % levels
	case s.tab == notificationsTab && name == "L":
		s.threshold = (s.threshold + levels - 1) % levels
	default:
		return s.feeds[s.tab].key(name)
	}
	s.refresh()
	return true
}
