package harness

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Eventually waits for a condition that nothing announces.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	ticks, expired := time.NewTicker(2*time.Millisecond), time.After(Patience)
	defer ticks.Stop()
	for !holds() {
		select {
		case <-ticks.C:
		case <-expired:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Running says whether a process exists and is no zombie.
func Running(pid int) bool {
	if stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat"); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	return syscall.Kill(pid, 0) == nil
}

// AwaitGone waits until processes have ended.
func AwaitGone(t testing.TB, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		Eventually(t, "process "+strconv.Itoa(pid)+" has ended", func() bool { return !Running(pid) })
	}
}
