package discovery

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// Lock names a lock file.
type Lock string

const (
	// DaemonLock is held by the daemon for as long as it runs.
	DaemonLock Lock = "daemon.lock"
	// StartLock is held by a client while it starts a daemon.
	StartLock Lock = "start.lock"
)

const lockPatience = 30 * time.Second

func (h Home) lockFile(lock Lock) string { return filepath.Join(string(h), string(lock)) }

// IsTaken says whether a process holds a lock.
func (h Home) IsTaken(lock Lock) bool { return host.IsLocked(h.lockFile(lock)) }

// Take waits for a lock, as host.Lock does.
func (h Home) Take(ctx context.Context, lock Lock, check func() error) (release func(), err error) {
	if err := h.Prepare(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience,
		fmt.Errorf("another process has held %s for %v; end it, or set %s to another folder", h.lockFile(lock), lockPatience, Variable))
	defer cancel()
	return host.Lock(ctx, h.lockFile(lock), check)
}
