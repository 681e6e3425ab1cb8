//go:build linux

package speed

import (
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func mebibytes(pid int, file, name string) float64 {
	return float64(harness.ProcNumber(pid, file, name)) / 1024
}

func launchCounters(b *testing.B, s *harness.Server, count int) {
	for i := range count {
		call(b, s, "launch_tui", args{"session_id": strconv.Itoa(i), "command": counter})
	}
}

// wakeUps counts how often the threads of some processes have gone back to sleep.
func wakeUps(pids []int) (total int) {
	for _, pid := range pids {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
		for _, thread := range threads {
			total += harness.ProcNumber(pid, "task/"+thread.Name()+"/status", "voluntary_ctxt_switches")
		}
	}
	return total
}

func BenchmarkEightFreshSessions(b *testing.B) {
	s := harness.Start(b)
	launchCounters(b, s, 8)
	keepers := harness.Children(s.Process.Pid)
	var resident, private float64
	for _, keeper := range keepers {
		resident += mebibytes(keeper, "status", "VmRSS")
		private += mebibytes(keeper, "status", "RssAnon")
	}
	b.ReportMetric(resident, "keepers-MiB")
	b.ReportMetric(private, "keepers-private-MiB")
	report(b, mebibytes(s.Process.Pid, "status", "VmRSS"), "MiB", 30)

	// Time is what is measured here. The first seconds let the runtime finish with the launches.
	<-time.After(3 * time.Second)
	all := append(keepers, s.Process.Pid)
	before := wakeUps(all)
	<-time.After(5 * time.Second)
	report(b, float64(wakeUps(all)-before), "wake-ups-in-5s", 0)
}

func BenchmarkEightFullSessions(b *testing.B) {
	// Each passes the limits on scrollback, stream and recording, and then on recorded calls.
	const fill = `yes "$(printf '\033[1;32mword\033[m and text %.0s' 1 2 3 4 5)0123456789" | head -n 100000; echo FULL; cat`
	s := harness.Start(b)
	for i := range 8 {
		id := strconv.Itoa(i)
		call(b, s, "launch_tui", args{"session_id": id, "command": fill})
		call(b, s, "expect_text", args{"session_id": id, "pattern": "FULL", "timeout": 60})
	}
	// The peak comes just before a collection, so this goes on through several with every session full.
	for i := range 8 * 1500 {
		call(b, s, "send_keys", args{"session_id": strconv.Itoa(i % 8), "keys": "x", "capture": true})
	}
	report(b, mebibytes(s.Process.Pid, "status", "VmHWM"), "peak-MiB", 160)
}

// Growth is given for each unit of work: 1 is proportional, and the goal leaves room for noise.
const proportional = 1.25

func BenchmarkTenTimesTheOutput(b *testing.B) {
	small, large := harness.Start(b), harness.Start(b)
	times := medians(3, func(int) { flood(b, small, 1_000_000) }, func(int) { flood(b, large, 10_000_000) })
	reportGrowth(b, times, small, large, "VmHWM")
}

func BenchmarkTenTimesTheSessions(b *testing.B) {
	small, large := harness.Start(b), harness.Start(b, "--max-sessions", "80")
	drive := func(s *harness.Server, count int) func(int) {
		return func(int) {
			launchCounters(b, s, count)
			for key := range 10 * count {
				pressAndSee(b, s, strconv.Itoa(key%count), key/count+1)
			}
		}
	}
	reportGrowth(b, medians(5, drive(small, 8), drive(large, 80)), small, large, "VmRSS")
}

func reportGrowth(b *testing.B, times []time.Duration, small, large *harness.Server, memory string) {
	report(b, float64(times[1])/float64(times[0])/10, "time-growth", proportional)
	b.ReportMetric(mebibytes(large.Process.Pid, "status", memory), "MiB")
	report(b, mebibytes(large.Process.Pid, "status", memory)/mebibytes(small.Process.Pid, "status", memory)/10, "memory-growth", 1)
}
