// Package footprint keeps a server's memory close to what its sessions hold. It acts on the whole process.
package footprint

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Go lets the heap double between collections. A large heap here is recordings and scrollback, which have no pointers
// to follow, so collecting it sooner costs little. A small one keeps the default, or a key would often meet a collection.
const (
	largeHeap    = 32 << 20
	largePercent = 35
	usualPercent = 100
)

var pacing sync.Once

// Pace makes the collector leave less room to a large heap from now on, unless the user has set GOGC.
func Pace() {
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

// ReleaseUnless hands free memory back to the system, which an idle Go process would keep for minutes. It first waits a
// moment for new work, since a client that closes one session often launches the next.
func ReleaseUnless(busy <-chan struct{}) {
	select {
	case <-busy:
	case <-time.After(time.Second):
		// Pooled buffers outlive one collection.
		runtime.GC()
		debug.FreeOSMemory()
	}
}
