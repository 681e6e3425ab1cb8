package wire

import (
	"encoding/json"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Launch is the arguments of launch_tui that the command line and GraphQL give.
type Launch struct {
	Command    string `json:"command"`
	Cwd        string `json:"cwd,omitempty"`
	Dimensions string `json:"dimensions,omitempty"`
}

// Call launches the program.
func (l Launch) Call() Call { return NewCall("launch_tui", "", l) }

// Capture is the arguments of capture_screen that they give.
type Capture struct {
	UseBuffer   bool `json:"use_buffer"`
	IncludeANSI bool `json:"include_ansi,omitempty"`
	Scrollback  int  `json:"scrollback,omitempty"`
}

// Keys is the arguments of send_keys that they give.
type Keys struct {
	Keys    *string  `json:"keys,omitempty"`
	Press   []string `json:"press,omitempty"`
	Expect  *string  `json:"expect,omitempty"`
	Timeout *float64 `json:"timeout,omitempty"`
}

// KeysFor gives the fewest calls that press each word that names a key, and type every other word exactly.
func KeysFor(words []string, literal bool) []Keys {
	var calls []Keys
	for _, word := range words {
		press := !literal && input.IsKeyName(word)
		// A call types first and presses afterwards.
		if len(calls) == 0 || !press && len(calls[len(calls)-1].Press) > 0 {
			calls = append(calls, Keys{})
		}
		switch last := &calls[len(calls)-1]; {
		case press:
			last.Press = append(last.Press, word)
		case last.Keys == nil:
			last.Keys = new(input.EscapeText(word))
		default:
			*last.Keys += input.EscapeText(word)
		}
	}
	return calls
}

// Listed is what they read of a session in list_sessions, and of get_status.
type Listed struct {
	SessionID string  `json:"session_id"`
	Command   string  `json:"command"`
	Cwd       string  `json:"cwd"`
	PID       int32   `json:"pid"`
	Alive     bool    `json:"alive"`
	ExitCode  *int32  `json:"exit_code"`
	Signal    *string `json:"signal"`
	Width     int32   `json:"width"`
	Height    int32   `json:"height"`
}

// Fields is what they read of any result. A field that the tool does not have is zero.
type Fields struct {
	Listed
	Screen        string            `json:"screen"`
	ScreenExcerpt string            `json:"screen_excerpt"`
	Outcome       string            `json:"outcome"`
	Match         string            `json:"match"`
	BytesSent     int               `json:"bytes_sent"`
	Sessions      []Listed          `json:"sessions"`
	Reaped        map[string]string `json:"reaped"`
}

// FieldsOf reads a result.
func FieldsOf(result tools.Result) Fields {
	var fields Fields
	// The JSON is the table's own, and a field of another type is only skipped.
	_ = json.Unmarshal(result.JSON, &fields)
	return fields
}
