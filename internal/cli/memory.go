package cli

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// Go lets the heap double between collections. A large heap here is recordings and scrollback, which have no pointers
// to follow, so collecting it sooner costs little. A small one keeps the default, or a key would often meet a collection.
const (
	largeHeap    = 32 << 20
	largePercent = 35
	usualPercent = 100
)

var pacing sync.Once

// paceCollector makes the collector leave less room to a large heap from now on, unless the user has set GOGC.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		pacing.Do(func() { paceAfterCollection(usualPercent) })
	}
}

// paceAfterCollection uses a cleanup, since a timer would wake an idle process.
func paceAfterCollection(percent int) {
	// With a pointer in it, the object shares its memory with no other that could keep it alive.
	runtime.AddCleanup(new(*byte), func(current int) {
		wanted := usualPercent
		if metric("/gc/heap/live:bytes") > largeHeap {
			wanted = largePercent
		}
		if wanted != current {
			debug.SetGCPercent(wanted)
		}
		paceAfterCollection(wanted)
	}, percent)
}

func metric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// newServerSessions returns the sessions of a process that does nothing else, and keeps its memory close to what they hold.
func newServerSessions(ctx context.Context, config session.Config) *session.Manager {
	paceCollector()
	sessions := session.NewManager(config)
	go releaseWhenEmpty(ctx, sessions)
	return sessions
}

// releaseWhenEmpty hands free memory back to the system, which an idle Go process would keep for minutes. It first waits
// a moment for new work, since a client that closes one session often launches the next.
func releaseWhenEmpty(ctx context.Context, sessions *session.Manager) {
	for used := false; ctx.Err() == nil; used = true {
		var emptied <-chan time.Time
		list, changed := sessions.Sessions()
		if used && len(list) == 0 {
			emptied = time.After(time.Second)
		}
		for waiting := true; waiting; {
			select {
			case <-emptied:
				// Pooled buffers outlive one collection.
				runtime.GC()
				debug.FreeOSMemory()
			case <-changed:
				waiting = false
			case <-ctx.Done():
				return
			}
		}
	}
}
