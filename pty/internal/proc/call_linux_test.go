package proc

import (
	"sync"
	"sync/atomic"
	"testing"
)

// The answer is kept for good, so one wrong try would leave a server blind to every program.
func TestOurOwnCallIsSeenHoweverGoroutinesMoveBetweenThreads(t *testing.T) {
	var misses atomic.Int64
	var tries sync.WaitGroup
	for range 32 {
		tries.Go(func() {
			for range 2000 {
				if !tryOurOwnCall() {
					misses.Add(1)
				}
			}
		})
	}
	if tries.Wait(); misses.Load() > 0 {
		t.Errorf("%d tries did not see it", misses.Load())
	}
}
