//go:build unix

package host

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func receive[T any](t *testing.T, what string, values <-chan T) T {
	t.Helper()
	select {
	case value := <-values:
		return value
	case <-time.After(20 * time.Second):
		t.Fatalf("%s never came", what)
		panic("unreachable")
	}
}

func TestLockHasOneHolderAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	if IsLocked(path) {
		t.Error("a missing file is locked")
	}
	releaseFirst, err := Lock(t.Context(), path, nil)
	must(t, err)
	if !IsLocked(path) {
		t.Error("the first holder is not seen")
	}
	refusals := 0
	releaseSecond, err := Lock(t.Context(), path, func() error {
		if refusals++; refusals == 3 {
			releaseFirst()
		}
		return nil
	})
	must(t, err)
	if refusals < 3 {
		t.Errorf("the second holder got it after %d refusals", refusals)
	}
	if releaseSecond(); IsLocked(path) {
		t.Error("it is locked after its release")
	}
}

func TestWaitForALockEndsWithItsCause(t *testing.T) {
	path, cause := filepath.Join(t.TempDir(), "lock"), errors.New("no point")
	release, err := Lock(t.Context(), path, nil)
	must(t, err)
	defer release()
	limited, stop := context.WithTimeout(t.Context(), 20*time.Second)
	defer stop()
	if _, err := Lock(limited, path, func() error { return cause }); !errors.Is(err, cause) {
		t.Errorf("with a check: %v", err)
	}
	cancelled, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if _, err := Lock(cancelled, path, nil); !errors.Is(err, cause) {
		t.Errorf("with a context: %v", err)
	}
}

func TestSignalGroupEndsADetachedProcessAndItsChildren(t *testing.T) {
	// The child holds the pipe, and ends by itself only when the test's end closes its input.
	command := exec.Command("sh", "-c", "(echo started; exec cat); :")
	input, err := command.StdinPipe()
	must(t, err)
	defer input.Close()
	output, err := command.StdoutPipe()
	must(t, err)
	Detach(command)
	must(t, command.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	must(t, err)
	pid := command.Process.Pid
	if leader, err := unix.Getsid(pid); leader != pid || !IsRunning(pid) {
		t.Fatalf("process %d is in session %d (%v), or not running", pid, leader, err)
	}

	SignalGroup(command.Process, syscall.SIGTERM)
	closed := make(chan struct{})
	go func() { _, _ = io.Copy(io.Discard, output); close(closed) }()
	receive(t, "the end of the child", closed)
	_ = command.Wait()
	if name := SignalName(EndingSignal(command.ProcessState)); name != "SIGTERM" || IsRunning(pid) {
		t.Errorf("it was ended by %q, or is still running", name)
	}
}

func TestAnExitStatusIsNoSignal(t *testing.T) {
	command := exec.Command("sh", "-c", "exit 143")
	if _ = command.Run(); EndingSignal(command.ProcessState) != 0 {
		t.Error(EndingSignal(command.ProcessState))
	}
}

func TestInheritedFilesAreKeptFromChildren(t *testing.T) {
	fd, err := unix.Open(os.DevNull, unix.O_RDONLY, 0)
	must(t, err)
	defer unix.Close(fd)
	inherited := func() bool { return exec.Command("sh", "-c", "test -e /dev/fd/"+strconv.Itoa(fd)).Run() == nil }
	if !inherited() {
		t.Fatal("the file is not inherited to begin with")
	}
	if KeepInheritedFiles(); inherited() {
		t.Error("a child still gets it")
	}
}

func TestEachRequestToEndEndsTheContext(t *testing.T) {
	for _, signal := range []Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		ctx, stop := UntilSignal(t.Context())
		must(t, unix.Kill(os.Getpid(), signal))
		receive(t, SignalName(signal), ctx.Done())
		stop()
	}
}

func TestWatchTerminalTellsAResizeFromAnEnding(t *testing.T) {
	resized, ending, stop := WatchTerminal()
	defer stop()
	for signal, channel := range map[Signal]<-chan os.Signal{syscall.SIGWINCH: resized, syscall.SIGHUP: ending, syscall.SIGQUIT: ending} {
		must(t, unix.Kill(os.Getpid(), signal))
		if got := receive(t, SignalName(signal), channel); got != signal {
			t.Errorf("got %v, want %v", got, signal)
		}
	}
}

func TestChildrenStillDieOfABrokenPipe(t *testing.T) {
	SurviveBrokenPipe()
	command := exec.Command("sh", "-c", "kill -PIPE $$")
	if _ = command.Run(); EndingSignal(command.ProcessState) != syscall.SIGPIPE {
		t.Error("the child ignores the signal")
	}
}
