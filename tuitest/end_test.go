package tuitest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

// Many tests here fail on purpose.
func init() { _ = os.Setenv("TUITEST_TRACES", "") }

func (t *spyT) Name() string { return "TestSpy/a b" }
func (t *spyT) Errorf(format string, args ...any) {
	t.failed = true
	t.log += fmt.Sprintf(format, args...)
}

func TestABadEndFailsIfUnexpected(t *testing.T) {
	t.Parallel()
	awaitEnd := func(term *tuitest.Terminal) { term.Call("wait_for", map[string]bool{"exit": true}, nil) }
	for _, c := range []struct {
		command string
		test    func(*tuitest.Terminal)
		mention string
	}{
		{"exit 3", awaitEnd, "status 3; if it should, say so with ExpectExit"},
		{"kill -SEGV $$", awaitEnd, "SIGSEGV; if it should"},
		{
			"sleep 0.2; echo bye; i=0; while [ $i -lt 10000 ]; do i=$((i+1)); done; exit 3",
			func(term *tuitest.Terminal) { term.Expect("bye") }, "status 3; if it should",
		},
		{"exit 3", func(term *tuitest.Terminal) { term.ExpectExit(3) }, ""},
		{"cat", func(term *tuitest.Terminal) { term.Signal("SIGKILL"); term.ExpectSignal("SIGKILL") }, ""},
		{"exit 0", func(term *tuitest.Terminal) { term.ExpectSignal("SIGKILL") }, "exited with status 0, not SIGKILL"},
	} {
		spy := observe(func(spy *spyT) { c.test(tuitest.Launch(spy, c.command, tuitest.SettleTime(0))) })
		if spy.failed != (c.mention != "") || !strings.Contains(spy.log, c.mention) || c.mention == "" && spy.log != "" {
			t.Errorf("%s: failed is %v, with %q; want %q", c.command, spy.failed, spy.log, c.mention)
		}
	}
}

func TestATraceHasTheTestItsFailureAndItsLines(t *testing.T) {
	for failure, fail := range map[string]func(*spyT, *tuitest.Terminal){
		"but it is not there": func(_ *spyT, term *tuitest.Terminal) {
			term.Call("assert_contains", map[string]string{"text": "never"}, nil)
		},
		"end of the failed test": func(spy *spyT, _ *tuitest.Terminal) { spy.Fatalf("the test's own check") },
	} {
		folder := filepath.Join(t.TempDir(), "traces")
		t.Setenv("TUITEST_TRACES", folder)
		observe(func(spy *spyT) { tuitest.Launch(spy, "cat") })
		spy := observe(func(spy *spyT) { fail(spy, tuitest.Launch(spy, "cat", tuitest.Timeout(0))) })
		traces, _ := filepath.Glob(filepath.Join(folder, "TestSpy-a-b-*.html"))
		if len(traces) != 1 || !strings.Contains(spy.log, "trace: "+traces[0]) {
			t.Fatalf("got %v after %s", traces, spy.log)
		}
		page, _ := os.ReadFile(traces[0])
		for _, want := range []string{"<h1>TestSpy/a b", failure, "end_test.go:"} {
			if !strings.Contains(string(page), want) {
				t.Errorf("the trace lacks %q", want)
			}
		}
		if ignored, _ := os.ReadFile(filepath.Join(folder, ".gitignore")); !strings.HasSuffix(string(ignored), "\n*\n") {
			t.Errorf("the folder does not keep itself out of git: %q", ignored)
		}
	}
}

func TestCloseSessionKeepsItsArguments(t *testing.T) {
	t.Parallel()
	for grace, want := range map[float64]string{0: "SIGHUP", 30: "SIGTERM"} {
		var closed struct{ Signal string }
		if tuitest.Launch(t, "cat").Call("close_session", map[string]float64{"grace": grace}, &closed); closed.Signal != want {
			t.Errorf("with a grace of %v it was ended by %q", grace, closed.Signal)
		}
	}
}

func TestIsolatedProgramsShareTheTestsFolders(t *testing.T) {
	var work, home string
	t.Run("test", func(t *testing.T) {
		work, home = tuitest.Folders(t)
		tuitest.Launch(t, "echo one > a; echo two > ~/b", tuitest.Isolate()).ExpectExit(0)
		tuitest.Launch(t, `echo $(cat a ~/b) $TZ`, tuitest.Isolate()).Expect("one two UTC")
		if _, err := os.Stat(filepath.Join(home, "b")); err != nil {
			t.Error(err)
		}
	})
	if _, err := os.Stat(work); err == nil {
		t.Errorf("%s outlived its test", work)
	}
}

func TestWaitUntilMovesAVirtualClock(t *testing.T) {
	testenv.VirtualClock(t)
	t.Parallel()
	done := filepath.Join(t.TempDir(), "done")
	term := tuitest.Launch(t, "sleep 100; touch "+done+"; cat", tuitest.AutoClock(), tuitest.Timeout(10*time.Minute))
	term.WaitUntil(func() bool {
		_, err := os.Stat(done)
		return err == nil
	})
	if elapsed := term.Elapsed(); elapsed < 100*time.Second || elapsed > 102*time.Second {
		t.Errorf("it returned after %v", elapsed)
	}
	spy := observe(func(spy *spyT) {
		tuitest.Launch(spy, "cat", tuitest.Timeout(0)).WaitUntil(func() bool { return false })
	})
	if !strings.Contains(spy.log, "the condition did not hold") {
		t.Error(spy.log)
	}
}

func TestOnlyATestThatPassesWritesItsSnapshots(t *testing.T) {
	t.Setenv("TUITEST_UPDATE", "1")
	path := filepath.Join(t.TempDir(), "a.snap")
	show := func(spy *spyT, text string) {
		tuitest.Launch(spy, "echo "+text+"; cat", tuitest.Timeout(200*time.Millisecond)).Snapshot(path)
	}
	observe(func(spy *spyT) { show(spy, "wrong"); spy.Fatalf("the test's own check") })
	observe(func(spy *spyT) { tuitest.Launch(spy, "exit 3"); show(spy, "wrong") })
	if _, err := os.Stat(path); err == nil {
		t.Fatal("a test that failed wrote its snapshot")
	}
	first, second := observe(func(spy *spyT) { show(spy, "north") }), observe(func(spy *spyT) { show(spy, "south") })
	if kept, _ := os.ReadFile(path); first.failed || !strings.Contains(second.log, "a path of its own") || !strings.Contains(string(kept), "north") {
		t.Errorf("first: %s\nsecond: %s\nfile: %s", first.log, second.log, kept)
	}
}

func TestEveryToolAndLaunchArgumentIsWithinReach(t *testing.T) {
	t.Setenv("FRUIT", "fig")
	term := tuitest.Launch(t, `stty raw -echo; printf '\033[?2004h<%s>' $FRUIT; sleep 0.3; cat -v`, tuitest.Argument("unset_env", []string{"FRUIT"}))
	term.Paste(`a\n`)
	term.Call("assert_at_position", map[string]any{"text": `<>^[[200~a\n^[[201~`, "row": 0, "col": 0}, nil)
	term.ExpectStable(10 * time.Millisecond)
	var status struct{ Modes []string }
	if term.Call("get_status", nil, &status); !strings.Contains(strings.Join(status.Modes, " "), "bracketed_paste") {
		t.Errorf("got %v", status)
	}
	picture := filepath.Join(t.TempDir(), "screen.svg")
	term.Export(picture)
	if _, err := os.Stat(picture); err != nil {
		t.Error(err)
	}
}
