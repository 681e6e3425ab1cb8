// Package calls has a Go type for the arguments and the result of each tool, so that the compiler checks their names.
// All but this file is generated from the table in package tools.
//
//	result, err := calls.SendKeys{Press: []string{"enter"}}.Do(ctx, caller)
package calls

import (
	"context"
	"encoding/json"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// MaxSeconds bounds a timeout, a delay or an interval.
const MaxSeconds = 600

// Role is what a tool's calls mean to a test.
type Role string

// The roles.
const (
	// Read only reports, or writes a file.
	Read Role = "read"
	// Input changes the program.
	Input Role = "input"
	// Check waits for something or asserts it, and so can fail a test.
	Check Role = "check"
	// Lifecycle starts a session or ends it.
	Lifecycle Role = "lifecycle"
)

// RoleOf gives the role of a tool of the full toolset, and "" for any other name.
func RoleOf(tool string) Role { return roles[tool] }

// Caller runs a tool, and gives its structured result. Its error is for a call that has none.
type Caller func(ctx context.Context, tool string, arguments json.RawMessage) (result json.RawMessage, err error)

// Call is the arguments of a tool that gives R.
type Call[R any] interface {
	// Tool is the tool's name.
	Tool() string
	// Do makes the call. If that fails, the error has its code and message, and the result whatever else is known.
	// An assertion that does not hold is no error.
	Do(context.Context, Caller) (R, error)
}

// Status has the fields that every result has. Here and in all results, a string that is null reads as "".
type Status struct {
	Success   bool       `json:"success"`
	Error     string     `json:"error"`
	ErrorCode fault.Code `json:"error_code"`
	SessionID string     `json:"session_id"`
}

func (s Status) err() error {
	if s.Success {
		return nil
	}
	return s.ErrorCode.Errorf("%s", s.Error)
}

// Decode reads the arguments or the result of a call that was recorded. What does not fit is left at zero.
func Decode[T any](recorded json.RawMessage) (value T) {
	_ = json.Unmarshal(recorded, &value)
	return value
}

func do[R interface{ err() error }](ctx context.Context, caller Caller, call Call[R]) (result R, err error) {
	arguments, err := json.Marshal(call)
	if err != nil {
		return result, fault.InvalidArgument.Errorf("%w", err)
	}
	encoded, err := caller(ctx, call.Tool(), arguments)
	if err == nil {
		err = json.Unmarshal(encoded, &result)
	}
	if err != nil {
		return result, err
	}
	return result, result.err()
}
