package tuitest_test

import (
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

func TestAVirtualClockSkipsAhead(t *testing.T) {
	testenv.VirtualClock(t)
	start := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	term := tuitest.Launch(t, "sleep 1800; date -u +%H:%M; cat", tuitest.VirtualClock(start), tuitest.SettleTime(2*time.Second))
	term.Advance(30 * time.Minute)
	if screen, elapsed := term.Screen(), term.Elapsed().Round(time.Second); screen != "09:30" || elapsed != 30*time.Minute+2*time.Second {
		t.Errorf("after %v the screen is %q", elapsed, screen)
	}
	term = tuitest.Launch(t, "read x; date -u +%F; cat", tuitest.VirtualClock(start))
	term.SetDate(start.AddDate(-10, 0, 0))
	term.Press("enter")
	term.Expect("2020-01-01")
	auto := tuitest.Launch(t, "cat", tuitest.AutoClock())
	if auto.Elapsed().Round(10*time.Millisecond) != 500*time.Millisecond {
		t.Errorf("the launch took %v", auto.Elapsed())
	}
}
