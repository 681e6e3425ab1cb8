package tuitest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

// Many tests here fail on purpose.
func init() { _ = os.Setenv("TUITEST_TRACES", "") }

func (t *spyT) Name() string { return "TestSpy/a b" }
func (t *spyT) Errorf(format string, args ...any) {
	t.failed = true
	t.log += fmt.Sprintf(format, args...)
}

func TestABadEndFailsOnlyWithTheOptionAndIfUnexpected(t *testing.T) {
	t.Parallel()
	awaitEnd := func(term *tuitest.Terminal) { term.Call("wait_for", map[string]bool{"exit": true}, nil) }
	strict := []tuitest.Option{tuitest.FailOnCrash()}
	for _, c := range []struct {
		command string
		options []tuitest.Option
		test    func(*tuitest.Terminal)
		fails   bool
		mention string
	}{
		{"exit 3", nil, awaitEnd, false, "status 3; the option FailOnCrash"},
		{"exit 3", strict, awaitEnd, true, "status 3; if it should"},
		{"kill -SEGV $$", strict, awaitEnd, true, "SIGSEGV; if it should"},
		{
			"sleep 0.2; echo bye; i=0; while [ $i -lt 10000 ]; do i=$((i+1)); done; exit 3", append(strict, tuitest.SettleTime(0)),
			func(term *tuitest.Terminal) { term.Expect("bye") }, true, "status 3; if it should",
		},
		{"exit 3", strict, func(term *tuitest.Terminal) { term.ExpectExit(3) }, false, ""},
		{"cat", strict, func(term *tuitest.Terminal) { term.Press("ctrl+c"); awaitEnd(term) }, false, ""},
		{"cat", strict, func(term *tuitest.Terminal) { term.Signal("SIGKILL"); term.ExpectSignal("SIGKILL") }, false, ""},
		{"exit 0", strict, func(term *tuitest.Terminal) { term.ExpectSignal("SIGKILL") }, true, "not ended by SIGKILL"},
	} {
		spy := observe(func(spy *spyT) { c.test(tuitest.Launch(spy, c.command, c.options...)) })
		if spy.failed != c.fails || !strings.Contains(spy.log, c.mention) || c.mention == "" && spy.log != "" {
			t.Errorf("%s: failed is %v, with %q; want %v, with %q", c.command, spy.failed, spy.log, c.fails, c.mention)
		}
	}
}

func TestAFailureLeavesATrace(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "traces")
	t.Setenv("TUITEST_TRACES", folder)
	observe(func(spy *spyT) { tuitest.Launch(spy, "cat") })
	spy := observe(func(spy *spyT) {
		tuitest.Launch(spy, "cat", tuitest.Timeout(0)).Call("assert_contains", map[string]string{"text": "never"}, nil)
	})
	traces, _ := filepath.Glob(filepath.Join(folder, "TestSpy-a-b-*.html"))
	if len(traces) != 1 || !strings.Contains(spy.log, "did not hold") || !strings.Contains(spy.log, "trace: "+traces[0]) {
		t.Errorf("got %v after %s", traces, spy.log)
	}
}

// namelessT has only the methods that a stand-in needed in the first release.
type namelessT struct{ *spyT }

func (t namelessT) Name() string { return t.exampleT.Name() }

func TestAStandInForTNeedsNoName(t *testing.T) {
	t.Setenv("TUITEST_TRACES", t.TempDir())
	spy := observe(func(spy *spyT) { tuitest.Launch(namelessT{spy}, "cat", tuitest.Timeout(0)).Expect("never") })
	if !strings.Contains(spy.log, ".html") {
		t.Errorf("no trace in %s", spy.log)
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
