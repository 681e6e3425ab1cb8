package wire

import "github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"

// The attach route is a WebSocket of JSON messages. The client sends a Hello and then Events, and the daemon Frames.

// Size is that of a person's terminal.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Hello says what to show.
type Hello struct {
	// Session is an ID or a unique prefix of one, or empty for the only session. It is ignored if Command is set.
	Session string `json:"session,omitempty"`
	// Command is launched as a control session. If the connection ends while it runs, the session is closed.
	Command  string  `json:"command,omitempty"`
	Caller   *Caller `json:"caller,omitempty"`
	ReadOnly bool    `json:"read_only,omitempty"`
	Size     Size    `json:"size"`
	// Leader is the process that the person's terminal was opened for, as getsid gives it.
	Leader int `json:"leader,omitempty"`
	// Vocabulary words the error, if there is nothing to show.
	Vocabulary fault.Vocabulary `json:"vocabulary"`
}

// Event is something that happened at the person's terminal.
type Event struct {
	Input []byte `json:"input,omitempty"`
	Size  *Size  `json:"size,omitempty"`
	// Drawn answers a frame. The next one waits for that, so that a slow terminal gets the newest screen and no backlog.
	Drawn bool `json:"drawn,omitempty"`
}

// Frame is output for the person's terminal.
type Frame struct {
	Draw []byte `json:"draw,omitempty"`
	// Restore undoes all that the frames so far have set. The client holds it ready, in case no further frame comes.
	Restore []byte `json:"restore,omitempty"`
	End     *End   `json:"end,omitempty"`
}

// End is why a frame is the last.
type End struct {
	// Error says why there is nothing to show, and Reason otherwise what became of the program.
	Error  string `json:"error,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Closed says that the session was removed, where the program would have gone on.
	Closed bool `json:"closed,omitempty"`
	// Status is the program's, as a shell gives it.
	Status int `json:"status"`
}
