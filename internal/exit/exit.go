// Package exit is how a command ends: with the status that it returns as an error, or at a signal.
package exit

import (
	"context"
	"os/signal"
	"strconv"
	"syscall"
)

// Status is returned by a command that has already said all there is to say.
// Any other error is printed, and ends the process with Trouble.
type Status int

const (
	// Failed means that the command ran, and what it checked did not hold.
	Failed Status = 1
	// Trouble means bad usage, or that the command could not do its work.
	Trouble Status = 2
)

func (s Status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// UntilSignal returns a context that ends when the process is asked to, so that a command can first end what it started.
func UntilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}
