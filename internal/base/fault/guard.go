package fault

import (
	"log/slog"
	"runtime/debug"
)

// Guard runs work, and makes an error of its panic. In a goroutine of its own, that would end the server and every session.
func Guard(what string, work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error(what+" panicked", "cause", cause, "stack", string(debug.Stack()))
			err = Internal.Errorf("internal error in %s, please report it with the server's log: %v", what, cause)
		}
	}()
	work()
	return nil
}
