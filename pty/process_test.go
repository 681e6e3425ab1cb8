package pty

import (
	"context"
	"errors"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.uber.org/goleak"
)

const sharedFolderVariable = "PTY_TEST_SHARED_FOLDER"

// sharedFolder holds the programs that tests build. Every user can read it.
var sharedFolder = os.Getenv(sharedFolderVariable)

func TestMain(m *testing.M) {
	if sharedFolder != "" {
		goleak.VerifyTestMain(m)
	}
	var err error
	if sharedFolder, err = os.MkdirTemp("", "pty-test"); err != nil || os.Chmod(sharedFolder, 0o755) != nil {
		log.Fatal("cannot make a temporary folder: ", err)
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(sharedFolder)
		os.Exit(code)
	}))
}

type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (r *transcript) add(output []byte) []byte {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.text.Write(output)
	return nil
}

func (r *transcript) String() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.text.String()
}

func startScript(t *testing.T, script string) (*Process, *transcript) {
	t.Helper()
	var output transcript
	p, err := Start(Config{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ(), Width: 80, Height: 24, Output: output.add})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	p.Settle(t.Context())
	return p, &output
}

func TestAProgramRunsUnderATestBinaryToo(t *testing.T) {
	p, output := startScript(t, `read name; echo "hello $name from ${PWD##*/}"; exit 3`)
	if _, err := p.Write(t.Context(), []byte("Ada\n")); err != nil {
		t.Fatal(err)
	}
	<-p.Ended()
	if exit, _ := p.Exit(); exit != (Exit{Code: 3}) || output.String() != "Ada\r\nhello Ada from pty\r\n" {
		t.Errorf("%+v after %q", exit, output)
	}
	if _, err := p.Write(t.Context(), []byte("x")); !errors.Is(err, ErrExited) {
		t.Errorf("writing after the exit gave %v", err)
	}
}

func TestTheProgramInheritsOnlyItsTerminal(t *testing.T) {
	p, output := startScript(t, `for fd in 3 4 5 6 7 8 9; do (: >&$fd) 2>/dev/null && echo open $fd; done; env | grep KEEPER; echo done`)
	if <-p.Ended(); output.String() != "done\r\n" {
		t.Errorf("got %q", output)
	}
}

func TestAFailedStartGivesTheCause(t *testing.T) {
	if _, err := Start(Config{Path: "/no/such/program", Args: []string{"x"}, Width: 1, Height: 1}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestABlockedWriteEndsWithItsContextOrTheProgram(t *testing.T) {
	p, _ := startScript(t, "stty raw -echo; sleep 600")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if n, err := p.Write(ended, make([]byte, 1<<20)); n == 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("wrote %d: %v", n, err)
	}
	result := make(chan error)
	go func() {
		_, err := p.Write(t.Context(), make([]byte, 1<<20))
		result <- err
	}()
	if err := p.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if err := <-result; !errors.Is(err, ErrExited) {
		t.Errorf("got %v", err)
	}
}

func TestAProgramThatHarmsItsKeeperStillEnds(t *testing.T) {
	for _, signal := range []string{"TERM", "STOP", "KILL"} {
		p, _ := startScript(t, "read x; kill -"+signal+" $PPID; read x")
		if _, err := p.Write(t.Context(), []byte("\n")); err != nil {
			t.Fatal(err)
		}
		p.Settle(t.Context())
		p.Close()
		if exit, exited := p.Exit(); !exited || exit.Signal == 0 {
			t.Errorf("after %s: %+v, %v", signal, exit, exited)
		}
	}
}

func TestAKeeperThatIsStoppedAtOnceHoldsUpNeitherStartNorClose(t *testing.T) {
	// The signal comes before the keeper's first report only now and then.
	for range 8 {
		p, _ := startScript(t, "kill -STOP $PPID; read x")
		p.Close()
		if exit, _ := p.Exit(); exit.Signal == 0 {
			t.Errorf("it ended with %+v", exit)
		}
	}
}

func TestTheKeeperImportsNothingThatDelaysItsInit(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		list := exec.Command("go", "list", "-deps", "./internal/keeper")
		list.Env = append(os.Environ(), "GOOS="+system)
		output, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, late := range []string{"os", "unicode"} {
			if slices.Contains(strings.Fields(string(output)), late) {
				t.Errorf("on %s it depends on %s", system, late)
			}
		}
	}
}
