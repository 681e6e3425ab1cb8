package cli

import (
	"runtime"
	"testing"
)

func TestOnlyALargeHeapIsCollectedSooner(t *testing.T) {
	t.Setenv("GOGC", "")
	paceCollector()
	collectUntil := func(percent uint64) {
		t.Helper()
		for range 10_000 {
			if runtime.GC(); metric("/gc/gogc:percent") == percent {
				return
			}
		}
		t.Fatalf("the collector's percentage is %d, want %d", metric("/gc/gogc:percent"), percent)
	}
	for range 2 {
		held := make([]byte, 2*largeHeap)
		collectUntil(largePercent)
		runtime.KeepAlive(held)
		collectUntil(usualPercent)
	}
}
