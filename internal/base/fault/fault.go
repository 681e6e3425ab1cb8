// Package fault describes what went wrong: a code, a cause, and a remedy that each front end puts in its own words.
package fault

import (
	"errors"
	"fmt"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

// Code is a result's error_code.
type Code string

// The codes.
const (
	NoSession        Code = "no_session"
	AmbiguousSession Code = "ambiguous_session"
	SessionLimit     Code = "session_limit"
	InvalidArgument  Code = "invalid_argument"
	LaunchFailed     Code = "launch_failed"
	Exited           Code = "exited"
	Timeout          Code = "timeout"
	Unsupported      Code = "unsupported"
	IOError          Code = "io_error"
	Internal         Code = "internal"
	// Only a test fails with these. To a plain call, neither is an error.
	Assertion Code = "assertion"
	Crash     Code = "crash"
)

// Fault is an error with a code. Its text is the cause alone; Explain adds the remedy.
type Fault struct {
	cause  error
	code   Code
	remedy Remedy
}

func (f *Fault) Error() string { return f.cause.Error() }
func (f *Fault) Unwrap() error { return f.cause }

// Errorf makes an error with this code. Advice that names a tool, an argument or a setting belongs in a Remedy.
func (c Code) Errorf(format string, args ...any) error {
	return &Fault{cause: fmt.Errorf(format, args...), code: c}
}

// CodeOf returns an error's outermost code. An error without one is a bug of ours.
func CodeOf(err error) Code {
	if f, ok := errors.AsType[*Fault](err); ok {
		return f.code
	}
	return Internal
}

// Brief shortens a caller's text for a message.
func Brief(text string) string { return plain.Clip(text, 80) }
