//go:build linux && (amd64 || arm64)

package pty

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// deny makes a system call fail in this process and all that it starts, as a container's profile does.
func deny(t *testing.T, number uint32) {
	t.Helper()
	code := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: number, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Fatal(errno)
	}
}

func needsBorrowing(t *testing.T) {
	t.Helper()
	if _, err := unix.PidfdGetfd(-1, 0, 0); !errors.Is(err, unix.EBADF) {
		t.Skip("needs pidfd_getfd")
	}
}

func wantUnsupported(t *testing.T, reason string, args ...string) {
	t.Helper()
	var output transcript
	config := virtualConfig(output.add, args...)
	if _, err := Start(config); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), reason) {
		t.Fatalf("got %v", err)
	}
	config.VirtualTime = time.Time{}
	c := startConfig(t, config, &output)
	<-c.Ended()
	c.want("awake\n")
}

func wantUnsupportedWithout(t *testing.T, number uint32, reason string) {
	t.Helper()
	if inOwnProcess(t, nil) {
		deny(t, number)
		// A second run would find the folder there.
		wantUnsupported(t, reason, "/bin/sh", "-c", "mkdir "+t.TempDir()+"/ran && echo awake")
	}
}

func TestWithoutPtraceItIsUnsupported(t *testing.T) {
	wantUnsupportedWithout(t, unix.SYS_PTRACE, "ptrace")
}

func TestWithoutSeccompItIsUnsupported(t *testing.T) {
	wantUnsupportedWithout(t, unix.SYS_SECCOMP, "seccomp")
}

func TestWithoutAccessToMemoryItIsUnsupported(t *testing.T) {
	wantUnsupportedWithout(t, unix.SYS_PROCESS_VM_READV, "memory")
}

func probe32(t *testing.T) string {
	t.Helper()
	path := built(t, "./testdata/probe", map[string]string{"amd64": "386", "arm64": "arm"}[runtime.GOARCH])
	if exec.Command(path, "nap", "0").Run() != nil {
		t.Skip("needs a kernel that runs 32-bit programs")
	}
	return path
}

func TestA32BitProgramIsUnsupported(t *testing.T) {
	wantUnsupported(t, "32-bit", probe32(t), "nap", "0")
}

func TestASetuidProgramIsUnsupported(t *testing.T) {
	wantUnsupported(t, "setuid", setuidProbe(t), "nap", "0")
}

func TestAFailedStartOnTheVirtualClockGivesTheCause(t *testing.T) {
	for path, cause := range map[string]error{"/no/such/program": fs.ErrNotExist, "/etc/passwd": fs.ErrPermission} {
		if _, err := Start(virtualConfig(nil, path)); !errors.Is(err, cause) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	config := virtualConfig(nil, "/bin/sh")
	config.VirtualTime = morning.AddDate(-100, 0, 0)
	if _, err := Start(config); err == nil || errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("1930 gave %v", err)
	}
}

// wantChildToEnd runs a child that cannot be put on the clock, beside a timeout that must not pass it by.
func wantChildToEnd(t *testing.T, child string) clocked {
	t.Helper()
	c := startShell(t, "(sleep 600; echo timeout) & "+child+" nap 100ms; wait; read x")
	c.advance(time.Hour)
	c.want("awake\ntimeout\n")
	return c
}

func TestA32BitChildRunsAtRealSpeed(t *testing.T) { wantChildToEnd(t, probe32(t)) }

func TestASetuidChildRunsWithoutItsRights(t *testing.T) {
	if got := wantChildToEnd(t, setuidProbe(t)).ClockHindrance(); !strings.HasPrefix(got, "setuid-probe is setuid") {
		t.Errorf("the hindrance is %q", got)
	}
}

func TestAnOrdinaryUserHasTheClock(t *testing.T) {
	probe := probe(t)
	if !inOwnProcess(t, nil) {
		return
	}
	unreadable := filepath.Join(sharedFolder, "unreadable-probe")
	if code, _ := os.ReadFile(probe); os.WriteFile(unreadable, code, 0o711) != nil {
		t.Fatal("cannot copy the probe")
	}
	becomeNobody(t)
	startProbe(t, "nest", probe, "debounce").neverStale(5)
	c := startProbe(t, "hide-and-nap")
	c.advance(day)
	c.wantElapsed(time.Hour)
	wantUnsupported(t, "cannot be read", unreadable, "nap", "0")
	wantChildToEnd(t, unreadable)
}

func TestWithoutBorrowedFilesNothingHangs(t *testing.T) {
	probe := probe(t)
	if !inOwnProcess(t, nil) {
		return
	}
	deny(t, unix.SYS_PIDFD_GETFD)
	for _, name := range []string{"timerfd", "VTIME", "read"} {
		if c := wantKernelTimeout(t, name); name == "timerfd" {
			c.wantWhyNotSkipping("pidfd_getfd is denied")
		}
	}
	startProbe(t, "nest", probe, "read-late", "0").neverStale(2)
	c := startProbe(t, "chat")
	c.advance(day)
	c.want("done\n")
	c.wantElapsed(0)
	c = startProbe(t, "ask-self", "tcp", "127.0.0.1:0")
	c.advanceUntil(day, c.shows("\n"))
	c.wantElapsed(50 * time.Second)
}

func TestAChildThatCannotMapThePageStillHasTheClock(t *testing.T) {
	unshare := testenv.Program(t, "unshare")
	if exec.Command(unshare, "-rpf", "--mount-proc", "true").Run() != nil {
		t.Skip("needs namespaces")
	}
	c := startClocked(t, unshare, "-rpf", "--mount-proc", "sh", "-c", probe(t)+" nap 1h; date +%H:%M")
	c.advance(day)
	c.want("awake\n10:00\n")
}

func TestTeardownLetsAProgramWaitAndEndsTheRest(t *testing.T) {
	c := startShell(t, "setsid "+probe(t)+" linger & trap 'sleep 0.01; echo clean; exit 5' HUP; wait")
	c.advance(0)
	child := announcedPID(t, c.output)
	c.Close()
	c.wantExit(Exit{Code: 5})
	if !hasEnded(child) || c.Leftovers() != nil {
		t.Errorf("the child survived, or was said to: %v", c.Leftovers())
	}
}

func TestWhatAProgramLeavesBehindRunsAtRealSpeed(t *testing.T) {
	c := startShell(t, "trap '' HUP; (sleep 0.05; echo later) &")
	c.advance(0)
	eventually(t, c.output, c.shows("later"))
}

func TestAProgramThatHarmsItsSupervisorStillEnds(t *testing.T) {
	for _, signal := range []string{"STOP", "KILL"} {
		c := startShell(t, "setsid "+probe(t)+" linger & sleep 1; kill -"+signal+" $PPID; sleep 1")
		c.advance(day)
		child := announcedPID(t, c.output)
		if c.Close(); !hasEnded(child) || c.Leftovers() != nil {
			t.Errorf("after %s the child survived, or was said to: %v", signal, c.Leftovers())
		}
	}
}

func TestAKilledServerLeavesNothingOnTheClock(t *testing.T) {
	script := "setsid " + probe(t) + " linger & sleep 9999"
	if os.Getenv(ownProcessVariable) != "" {
		c := startShell(t, script)
		c.advance(0)
		fmt.Println(announcedPID(t, c.output), c.PID(), c.backend.(*clockBackend).keeper.pid)
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
	output, _ := testAgain(t).Output()
	var pids [3]int
	if _, err := fmt.Sscan(strings.SplitN(string(output), "\n", 2)[1], &pids[0], &pids[1], &pids[2]); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	eventually(t, pids, func() bool { return hasEnded(pids[0]) && hasEnded(pids[1]) && hasEnded(pids[2]) })
}
