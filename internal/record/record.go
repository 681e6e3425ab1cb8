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
	// HiddenInput is where a password was typed. It has no data.
	HiddenInput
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

// Look is the tool of a Call that stands for a person taking in the screen.
const Look = "look"

// Call is a tool call and the screen after it. Result and Screen are nil once they were dropped for room.
type Call struct {
	At                time.Duration
	Tool              string
	Arguments, Result json.RawMessage
	Failed            bool
	Screen            *screen.Snapshot
	// Serial orders the calls of several sessions, whose clocks may run at different speeds.
	Serial uint64
	// Reason says why the call's waits for the program ended when they did, if it had any.
	Reason string
	// Source is the file and line at which a test made the call, if one did.
	Source string
	// ByHand marks a call that stands for what a person did or saw.
	ByHand bool
	// Events is how many events the session had had by then.
	Events int
	// Logs has the lines that came since the call before. They are dropped with the screen.
	Logs []Log
	// Comparison is set for a snapshot that differed. It is dropped with the screen.
	Comparison *Comparison
}

// Comparison is a snapshot file and a screen, as they were compared.
type Comparison struct {
	Expected, Actual *screen.Snapshot
	Differing        []Cells
}

// Cells is a stretch of a row.
type Cells struct{ Row, Col, Width int }

// Recording is a copy of all that is kept of a session.
type Recording struct {
	SessionID, Command string
	Emulator           screen.Kind
	Terminal           screen.Options
	Started            time.Time
	// Width and Height are the size at the first event that is kept.
	Width, Height int
	Events        []Event
	Calls         []Call
	// EventsDropped says that the oldest events went for room, and FirstEvent how many. The calls have a limit of their own.
	EventsDropped bool
	FirstEvent    int
	// DetailsDropped says that the oldest calls lost their results and screens, and CallsDropped that whole calls went too.
	DetailsDropped, CallsDropped bool
}

// PlaysFrom is the time at which a replay starts. A viewer should not sit through that of the events which were dropped.
func (r *Recording) PlaysFrom() time.Duration {
	if r.EventsDropped && len(r.Events) > 0 {
		return r.Events[0].At
	}
	return 0
}
