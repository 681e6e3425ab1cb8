package pty

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const (
	ownProcessVariable = "PTY_TEST_OWN_PROCESS"
	nobody             = 65534
)

func testAgain(t *testing.T) *exec.Cmd {
	again := exec.Command("/proc/self/exe", "-test.v", "-test.timeout=2m", "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), ownProcessVariable+"=1", sharedFolderVariable+"="+sharedFolder)
	return again
}

// inOwnProcess is for a test that changes its process for good. It runs the test again in a new process, where it
// returns true.
func inOwnProcess(t *testing.T, attributes *syscall.SysProcAttr) bool {
	t.Helper()
	if os.Getenv(ownProcessVariable) != "" {
		return true
	}
	again := testAgain(t)
	again.SysProcAttr = attributes
	output, err := again.CombinedOutput()
	switch {
	case again.Process == nil, strings.Contains(string(output), "--- SKIP: "+t.Name()+" "):
		t.Skipf("%v\n%s", err, output)
	case !strings.Contains(string(output), "--- PASS: "+t.Name()+" "):
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

// becomeNobody leaves root, as if the process had been started by an ordinary user.
func becomeNobody(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("needs root, to change user")
	}
	for _, err := range []error{os.Chdir("/"), syscall.Setgid(nobody), syscall.Setuid(nobody), unix.Prctl(unix.PR_SET_DUMPABLE, 1, 0, 0, 0)} {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// built compiles a Go program once for all tests.
func built(t testing.TB, source, architecture string) string {
	t.Helper()
	path := filepath.Join(sharedFolder, filepath.Base(source)+"-"+architecture)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	build := exec.Command("go", "build", "-o", path, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH="+architecture)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

func probe(t testing.TB) string { return built(t, "./testdata/probe", runtime.GOARCH) }

// setuidProbe runs as a user of its own, who owns nothing else.
func setuidProbe(t *testing.T) string {
	t.Helper()
	var volume unix.Statfs_t
	if unix.Statfs(sharedFolder, &volume) != nil || volume.Flags&unix.ST_NOSUID != 0 || os.Geteuid() != 0 {
		t.Skip("needs root, and a temporary folder that allows setuid")
	}
	path := filepath.Join(sharedFolder, "setuid-probe")
	code, err := os.ReadFile(probe(t))
	for _, err := range []error{err, os.WriteFile(path, code, 0o755), os.Chown(path, nobody-1, -1), os.Chmod(path, 0o755|os.ModeSetuid)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func eventually(t testing.TB, what any, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(30 * time.Second); !holds(); <-time.After(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("waited in vain: %v", what)
		}
	}
}

// announcedPID waits for a program to print "pid N.".
func announcedPID(t testing.TB, output *transcript) (pid int) {
	t.Helper()
	announcement := regexp.MustCompile(`pid (\d+)\.`)
	eventually(t, output, func() bool { return announcement.MatchString(output.String()) })
	pid, _ = strconv.Atoi(announcement.FindStringSubmatch(output.String())[1])
	return pid
}

// hasEnded also works for a process that /proc hides, and for an orphan that nobody reaps.
func hasEnded(pid int) bool {
	pidfd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return true
	}
	defer unix.Close(pidfd)
	ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(pidfd), Events: unix.POLLIN}}, 0)
	return ready == 1
}
