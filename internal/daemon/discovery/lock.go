package discovery

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Lock names a lock file. The kernel frees a lock when its holder ends, so none is ever stale.
type Lock string

const (
	// DaemonLock is held by the daemon for as long as it runs.
	DaemonLock Lock = "daemon.lock"
	// StartLock is held by a client while it starts a daemon.
	StartLock Lock = "start.lock"
)

const (
	lockPatience = 30 * time.Second
	lockRetry    = 5 * time.Millisecond
)

func (h Home) lockFile(lock Lock) string { return filepath.Join(string(h), string(lock)) }

// IsTaken says whether a process holds a lock.
func (h Home) IsTaken(lock Lock) bool {
	file, err := os.Open(h.lockFile(lock))
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// Take waits for a lock. Each time that it finds the lock taken it calls check, whose error ends the wait.
func (h Home) Take(ctx context.Context, lock Lock, check func() error) (release func(), err error) {
	if err := h.Prepare(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(h.lockFile(lock), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience,
		fmt.Errorf("another process has held %s for %v; end it, or set %s to another folder", file.Name(), lockPatience, Variable))
	defer cancel()
	for err == nil {
		switch err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); {
		case err == nil:
			return func() { _ = file.Close() }, nil
		case !errors.Is(err, syscall.EWOULDBLOCK):
			err = &os.PathError{Op: "lock", Path: file.Name(), Err: err}
		default:
			if err = check(); err == nil {
				select {
				case <-time.After(lockRetry):
				case <-ctx.Done():
					err = context.Cause(ctx)
				}
			}
		}
	}
	_ = file.Close()
	return nil, err
}
