package cli

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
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

func TestMemoryIsReleasedOnceTheLastSessionHasGone(t *testing.T) {
	sessions := newServerSessions(t.Context(), session.Config{})
	defer sessions.Shutdown()
	kept := func() uint64 {
		return metric("/memory/classes/total:bytes") - metric("/memory/classes/heap/released:bytes")
	}
	for range 2 {
		s, release, err := sessions.Launch(session.NewSpec("cat"))
		if err != nil {
			t.Fatal(err)
		}
		release()
		// Live at the last collection, this would stay for minutes in an idle process.
		garbage := bytes.Repeat([]byte{1}, 2*largeHeap)
		runtime.GC()
		runtime.KeepAlive(garbage)
		if kept() < 2*largeHeap {
			t.Fatalf("only %d bytes are kept to begin with", kept())
		}
		sessions.Close(s)
		harness.Eventually(t, "the memory is back with the system", func() bool { return kept() < largeHeap })
	}
}
