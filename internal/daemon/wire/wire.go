// Package wire holds what the daemon and its clients say to each other. Only the status and stop routes must work
// between versions.
package wire

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// The routes for clients.
const (
	StatusPath   = "/control/v1/status"
	StopPath     = "/control/v1/stop"
	CallPath     = "/control/v1/call"
	SessionsPath = "/control/v1/sessions"
	ScreenPath   = "/control/v1/screen"
	ChangesPath  = "/control/v1/changes"
	AttachPath   = "/control/v1/attach"
)

// MaxBodyBytes has room for the largest keys argument with every byte escaped.
const MaxBodyBytes = 16 << 20

// MaxSessionsSetting is how a remedy names the cap on a daemon's sessions.
const MaxSessionsSetting = "the daemon's MCP_TUI_MAX_SESSIONS"

// Status identifies a daemon.
type Status struct {
	Service  string `json:"service"`
	PID      int    `json:"pid"`
	Version  string `json:"version"`
	Sessions int    `json:"sessions"`
}

// Problem is the body of every refusal.
type Problem struct {
	Message string `json:"error"`
	// Status is the HTTP status that it came with.
	Status int `json:"-"`
}

func (p *Problem) Error() string { return p.Message }

// Call asks for a tool. The answer is a tools.Result.
type Call struct {
	// Toolset is the full one if empty.
	Toolset   string          `json:"toolset,omitempty"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Session is an ID or a unique prefix of one. If set, it becomes the session_id argument.
	Session string `json:"session,omitempty"`
	// Caller is nil for the daemon's own folder and environment.
	Caller *Caller `json:"caller,omitempty"`
	// Viewer is that of session.WithViewer.
	Viewer string `json:"viewer,omitempty"`
	// Vocabulary is nil for the tools' own.
	Vocabulary *fault.Vocabulary `json:"vocabulary,omitempty"`
}

// NewCall calls a tool of the full toolset with a struct as its arguments.
func NewCall[Arguments any](tool, session string, arguments Arguments) Call {
	return Call{Tool: tool, Session: session, Arguments: rawjson.Encode(arguments)}
}

// Caller is where a call comes from. It is bytes because JSON strings hold only UTF-8.
type Caller struct {
	Dir []byte `json:"dir"`
	// Env has a NUL between entries.
	Env []byte `json:"env"`
}

// Here describes this process.
func Here() *Caller {
	return &Caller{Dir: []byte(session.Resolve("", "")), Env: []byte(strings.Join(os.Environ(), "\x00"))}
}

// Request gives the call as the tool takes it, apart from Session.
func (c Call) Request() tools.Request {
	request := tools.Request{Arguments: c.Arguments}
	if c.Caller != nil {
		request.Dir, request.Env = string(c.Caller.Dir), strings.Split(string(c.Caller.Env), "\x00")
	}
	return request
}
