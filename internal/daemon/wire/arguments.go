package wire

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Launch is the arguments of launch_tui that the command line and GraphQL give.
type Launch struct {
	SessionID  string            `json:"session_id,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
	TTL        *float64          `json:"ttl,omitempty"`
	SettleTime *float64          `json:"settle_time,omitempty"`
	Command    string            `json:"command"`
	Cwd        string            `json:"cwd,omitempty"`
	Dimensions string            `json:"dimensions,omitempty"`
	Clock      string            `json:"clock,omitempty"`
	Time       string            `json:"time,omitempty"`
	Terminal   string            `json:"terminal,omitempty"`
	ReplyDelay *float64          `json:"reply_delay,omitempty"`
	Beside     []string          `json:"beside,omitempty"`
	Mock       Mock              `json:"mock,omitzero"`
	Logs       []string          `json:"logs,omitempty"`
}

// Mock is the mock of a launch, and the arguments of mock_http, as the command line gives them.
type Mock struct {
	Routes json.RawMessage `json:"routes,omitempty"`
}

// Call launches the program.
func (l Launch) Call() Call { return NewCall("launch_tui", "", l) }

// Capture is the arguments of capture_screen that they give.
type Capture struct {
	UseBuffer   bool   `json:"use_buffer"`
	IncludeANSI bool   `json:"include_ansi,omitempty"`
	Scrollback  int    `json:"scrollback,omitempty"`
	Join        bool   `json:"join,omitempty"`
	View        string `json:"view,omitempty"`
}

// Keys is the arguments of send_keys that they give.
type Keys struct {
	Keys     *string  `json:"keys,omitempty"`
	Sequence []string `json:"sequence,omitempty"`
	Escapes  bool     `json:"escapes,omitempty"`
	Expect   *string  `json:"expect,omitempty"`
	Timeout  *float64 `json:"timeout,omitempty"`
	View     string   `json:"view,omitempty"`
}

// KeysFor presses each word that names a key, unless literal is set, and types every other word exactly.
func KeysFor(words []string, literal bool) Keys {
	if literal {
		return Keys{Keys: new(input.EscapeText(strings.Join(words, "")))}
	}
	// JSON holds only UTF-8.
	keys := Keys{Sequence: slices.Clone(words), Escapes: slices.ContainsFunc(words, func(word string) bool { return !utf8.ValidString(word) })}
	for i, word := range words {
		if keys.Escapes && !input.IsKeyName(word) {
			keys.Sequence[i] = input.EscapeText(word)
		}
	}
	return keys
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
	View          string            `json:"view"`
	Outcome       string            `json:"outcome"`
	Match         string            `json:"match"`
	Settled       bool              `json:"settled"`
	State         string            `json:"state"`
	Output        string            `json:"output"`
	OmittedLines  int               `json:"omitted_lines"`
	Foreground    string            `json:"foreground"`
	Elapsed       float64           `json:"elapsed"`
	ClockReason   string            `json:"clock_reason"`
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
