package pty

import (
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mcp-tui-test/mcp-tui-test/internal/testenv"
)

const ownProcessVariable = "PTY_TEST_OWN_PROCESS"

// inOwnProcess is for a test that changes its process for good. It runs the test again in a new process, where it
// returns true.
func inOwnProcess(t *testing.T, attributes *syscall.SysProcAttr, env ...string) bool {
	t.Helper()
	if os.Getenv(ownProcessVariable) != "" {
		return true
	}
	again := exec.Command("/proc/self/exe", "-test.v", "-test.timeout=2m", "-test.run=^"+t.Name()+"$")
	again.Env = append(append(os.Environ(), ownProcessVariable+"=1"), env...)
	again.SysProcAttr = attributes
	output, err := again.CombinedOutput()
	switch {
	case again.Process == nil, strings.Contains(string(output), "--- SKIP"):
		t.Skipf("%v\n%s", err, output)
	case !strings.Contains(string(output), "--- PASS: "+t.Name()):
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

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
