//go:build unix

package pty

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func (t *terminal) read(buffer []byte) (int, error) { return readWithoutWaiting(t.master, buffer) }

// readWithoutWaiting gives 0 if there is nothing for now, and an error at the end.
func readWithoutWaiting(file *os.File, buffer []byte) (n int, err error) {
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = control(file, func(fd int) (err error) {
			n, err = unix.Read(fd, buffer)
			return err
		})
	}
	switch {
	case err == nil && n > 0:
		return n, nil
	case errors.Is(err, unix.EAGAIN):
		return 0, nil
	}
	// EIO is the normal end on Linux.
	return 0, io.EOF
}

func (t *terminal) awaitOutput(take func() bool) error {
	conn, err := t.master.SyscallConn()
	if err != nil {
		return err
	}
	return conn.Read(func(uintptr) bool { return take() })
}

func (t *terminal) write(ctx context.Context, input []byte) (int, error) {
	// Clearing the deadline before the check for an exit cannot lose that exit's interruption.
	_ = t.master.SetWriteDeadline(time.Time{})
	if t.released.Load() {
		return 0, ErrExited
	}
	sent := t.writeWhatFits(input)
	if sent == len(input) {
		return sent, nil
	}
	more, err := t.writeWaiting(ctx, input[sent:])
	return sent + more, err
}

func (t *terminal) writeWhatFits(input []byte) int {
	n := 0
	// Whatever went wrong happens again in writeWaiting, which reports it.
	_ = control(t.master, func(fd int) (err error) {
		n, err = unix.Write(fd, input)
		return err
	})
	return max(n, 0)
}

func (t *terminal) writeWaiting(ctx context.Context, input []byte) (int, error) {
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		t.interruptWrite()
		close(interrupted)
	})
	n, err := t.master.Write(input)
	if !stop() {
		// A late interruption would hit the next write.
		<-interrupted
	}
	if err != nil && (t.released.Load() || errors.Is(err, os.ErrClosed)) {
		return n, ErrExited
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, ctx.Err()
	}
	return n, err
}

func (t *terminal) interruptWrite() { _ = t.master.SetWriteDeadline(time.Unix(1, 0)) }
