// Package host is what the commands need from the operating system: file locks, detached processes, signals and
// liveness. Terminals and the programs in them are in package pty. No other package makes system calls.
package host

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Signal is a signal's number.
type Signal = syscall.Signal

const lockRetry = 5 * time.Millisecond

// Lock takes an exclusive lock on a file, which it creates. The system frees the lock when its holder ends, so none is
// ever stale. Each time that it finds the lock taken it calls check, if there is one, whose error ends the wait.
func Lock(ctx context.Context, path string, check func() error) (release func(), err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	for err == nil {
		switch got, lockErr := tryLock(file, true); {
		case got:
			return func() { _ = file.Close() }, nil
		case lockErr != nil:
			err = &os.PathError{Op: "lock", Path: path, Err: lockErr}
		case check != nil:
			err = check()
		}
		if err == nil {
			select {
			case <-time.After(lockRetry):
			case <-ctx.Done():
				err = context.Cause(ctx)
			}
		}
	}
	return nil, errors.Join(err, file.Close())
}

// IsLocked says whether a process holds the Lock on a file.
func IsLocked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	got, err := tryLock(file, false)
	return !got && err == nil
}

// UntilSignal returns a context that ends when the process is asked to, so that a command can first end what it started.
func UntilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}

// SurviveBrokenPipe makes a write to a closed stdout fail, where it would end the process. Unlike ignoring the signal,
// it is not passed on to children.
func SurviveBrokenPipe() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// WatchTerminal reports the changes of this process's terminal's size, and the signals that ask the process to end,
// until stop. Meanwhile the process cannot be suspended, which would leave a terminal in raw mode.
func WatchTerminal() (resized, ending <-chan os.Signal, stop func()) {
	sizes, ends, ignored := make(chan os.Signal, 1), make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(ends, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	notifyOfTerminal(sizes, ignored)
	return sizes, ends, func() {
		for _, channel := range [...]chan os.Signal{sizes, ends, ignored} {
			signal.Stop(channel)
		}
	}
}

// EndingSignal is the signal that ended a process, or 0.
func EndingSignal(state *os.ProcessState) Signal {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return 0
}
