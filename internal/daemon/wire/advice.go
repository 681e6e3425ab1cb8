package wire

import "strings"

// Terms are what a front end calls the remedies that the sessions' errors give as tools and arguments.
type Terms struct {
	// Launch, Close and Choose stand for launch_tui, close_session and session_id.
	Launch, Close, Choose string
}

// Reword puts the advice in a message into these terms.
func (t Terms) Reword(message string) string {
	return strings.NewReplacer(
		"; start one with launch_tui", "; start one with "+t.Launch,
		"; close one with close_session", "; close one with "+t.Close,
		"; give one as session_id", "; give one as "+t.Choose,
		"or start the server with a higher --max-sessions", "or start the daemon with a higher MCP_TUI_MAX_SESSIONS",
	).Replace(message)
}
