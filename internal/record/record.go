// Package record keeps what happened in a session, within a fixed amount of memory.
package record

import (
	"encoding/json"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// EventKind says what an Event holds.
type EventKind uint8

// The kinds of event.
const (
	Output EventKind = iota
	Input
	Resize
)

// Event is something that passed through the terminal. Output may be split anywhere, also inside a character.
type Event struct {
	At            time.Duration
	Kind          EventKind
	Data          []byte
	Width, Height int
}

// Hidden stands in a Call's arguments for text that was typed at a password prompt.
const Hidden = "‹hidden›"

// Call is a tool call and the screen after it. Result and Screen are nil once they were dropped for room.
type Call struct {
	At                time.Duration
	Tool              string
	Arguments, Result json.RawMessage
	Failed            bool
	Screen            *screen.Snapshot
}

// Recording is a copy of all that is kept of a session.
type Recording struct {
	SessionID, Command string
	Emulator           screen.Kind
	Started            time.Time
	// Width and Height are the size at the first event that is kept.
	Width, Height int
	Events        []Event
	Calls         []Call
	// Truncated says that anything was dropped, and CallsDropped that whole calls were.
	Truncated, CallsDropped bool
}
