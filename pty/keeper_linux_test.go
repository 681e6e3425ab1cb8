package pty

import (
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

func TestSignalsThatTheHostBlocksOrIgnoresReachTheProgram(t *testing.T) {
	if !inOwnProcess(t, nil) {
		return
	}
	runtime.LockOSThread()
	all := unix.Sigset_t{Val: [16]uint64{^uint64(0)}}
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &all, nil); err != nil {
		t.Fatal(err)
	}
	signal.Ignore(syscall.SIGHUP, syscall.SIGCONT, syscall.SIGTSTP, syscall.SIGWINCH, syscall.SIGPIPE, syscall.Signal(34))
	var output transcript
	// A shell would clear the mask itself.
	p, err := Start(Config{Path: "/bin/grep", Args: []string{"grep", "^Sig[BI]", "/proc/self/status"}, Width: 80, Height: 24, Output: output.add})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if <-p.Ended(); output.String() != "SigBlk:\t0000000000000000\r\nSigIgn:\t0000000000000000\r\n" {
		t.Errorf("got %q", &output)
	}
}

func TestAHostThatNeedsALibraryPathCanStartPrograms(t *testing.T) {
	dir := t.TempDir()
	library := exec.Command(testenv.Program(t, "gcc"), "-shared", "-o", dir+"/libanswer.so", "-xc", "-")
	library.Stdin = strings.NewReader("int answer(void) { return 42; }")
	build := exec.Command("go", "build", "-o", dir+"/host", "-ldflags=-linkmode=external -extldflags '-L"+dir+" -lanswer'", "./testdata/cgohost")
	build.Env = append(os.Environ(), "CGO_ENABLED=1")
	for _, step := range []*exec.Cmd{library, build} {
		if output, err := step.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	for _, path := range []string{dir, "."} {
		host := exec.Command(dir + "/host")
		host.Dir, host.Env = dir, []string{"LD_LIBRARY_PATH=" + path}
		if output, _ := host.CombinedOutput(); string(output) != "ran\r\n" {
			t.Errorf("with %s: %q", path, output)
		}
	}
}

// hideProcesses makes /proc show an ordinary user only the processes that they may trace.
func hideProcesses(t *testing.T) {
	t.Helper()
	if err := unix.Mount("proc", "/proc", "proc", 0, "hidepid=2,gid=1"); err != nil {
		t.Skipf("needs to mount /proc: %v", err)
	}
	becomeNobody(t)
}

var ownMounts = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}

func killKeeper(t *testing.T, p *Process) {
	t.Helper()
	if err := p.backend.(*unixBackend).keeper.process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-p.Ended()
}

func TestCloseEndsAChildThatProcHides(t *testing.T) {
	probe := probe(t)
	if !inOwnProcess(t, ownMounts) {
		return
	}
	hideProcesses(t)
	p, output := startScript(t, probe+" hide & wait")
	child := announcedPID(t, output)
	if p.Close(); !hasEnded(child) || p.Leftovers() != nil {
		_ = syscall.Kill(child, syscall.SIGKILL)
		t.Errorf("the child survived, or was said to: %v", p.Leftovers())
	}
}

func TestCloseNamesAProcessThatItMayNotEnd(t *testing.T) {
	if !inOwnProcess(t, nil) {
		return
	}
	probe := setuidProbe(t)
	// Keeping root as the saved user lets the test end the child itself.
	if err := syscall.Setresuid(nobody, nobody, 0); err != nil {
		t.Fatal(err)
	}
	if err := os.Chdir("/"); err != nil {
		t.Fatal(err)
	}
	p, output := startScript(t, probe+" change-user & wait")
	child := announcedPID(t, output)
	defer func() { _, _ = syscall.Setresuid(0, 0, 0), syscall.Kill(child, syscall.SIGKILL) }()
	if p.Close(); p.Leftovers() == nil || !strings.Contains(p.Leftovers().Error(), strconv.Itoa(child)) {
		t.Errorf("got %v for %d", p.Leftovers(), child)
	}
}

func TestCloseEndsWhatAKilledKeeperLeftAndNothingElse(t *testing.T) {
	p, output := startScript(t, "env -i setsid "+probe(t)+" linger & wait")
	_, otherOutput := startScript(t, probe(t)+" linger")
	child, stranger := announcedPID(t, output), announcedPID(t, otherOutput)
	killKeeper(t, p)
	if p.Close(); !hasEnded(child) {
		_ = syscall.Kill(child, syscall.SIGKILL)
		t.Error("the child survived")
	}
	if hasEnded(stranger) || p.Leftovers() != nil {
		t.Errorf("another session's program ended, or: %v", p.Leftovers())
	}
}

func TestCloseSaysWhenItCannotTellWhatAKilledKeeperLeft(t *testing.T) {
	if !inOwnProcess(t, ownMounts) {
		return
	}
	hideProcesses(t)
	p, _ := startScript(t, "read x")
	killKeeper(t, p)
	if p.Close(); p.Leftovers() == nil || !strings.Contains(p.Leftovers().Error(), "was killed") {
		t.Errorf("got %v", p.Leftovers())
	}
}
