// Package fault gives errors the codes that tool results carry.
package fault

import (
	"errors"
	"fmt"
	"strings"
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
)

type coded struct {
	error
	code Code
}

func (c coded) Unwrap() error { return c.error }

// Errorf makes an error with this code. The message should say what went wrong and what to do.
func (c Code) Errorf(format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), c}
}

// CodeOf returns an error's outermost code. An error without one is a bug of ours.
func CodeOf(err error) Code {
	if c, ok := errors.AsType[coded](err); ok {
		return c.code
	}
	return Internal
}

// Brief shortens a caller's text for a message.
func Brief(text string) string { return Shorten(text, 80) }

// Shorten cuts text that is longer than limit bytes, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
