package tuitest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

// spyT keeps what a test would report.
type spyT struct {
	exampleT
	failed bool
	log    string
}

func (t *spyT) Failed() bool                    { return t.failed }
func (t *spyT) Logf(format string, args ...any) { t.log += fmt.Sprintf(format, args...) }
func (t *spyT) Fatalf(format string, args ...any) {
	t.failed = true
	t.Logf(format, args...)
	runtime.Goexit()
}

func observe(test func(*spyT)) *spyT {
	spy, done := new(spyT), make(chan struct{})
	go func() {
		defer close(done)
		defer spy.end()
		test(spy)
	}()
	<-done
	return spy
}

func TestEveryFailureShowsTheScreenOnce(t *testing.T) {
	t.Setenv("TUITEST_UPDATE", "")
	missing := filepath.Join(t.TempDir(), "missing.snap")
	for mention, fail := range map[string]func(*spyT, *tuitest.Terminal){
		"Expect: ":               func(_ *spyT, term *tuitest.Terminal) { term.Expect("m.rker") },
		"valid RE2":              func(_ *spyT, term *tuitest.Terminal) { term.ExpectMatch("(") },
		"still on":               func(_ *spyT, term *tuitest.Terminal) { term.ExpectGone("marker") },
		"status 3, not 0":        func(_ *spyT, term *tuitest.Terminal) { term.ExpectExit(0) },
		`"enter"`:                func(_ *spyT, term *tuitest.Terminal) { term.Press("entr") },
		"not accepting":          func(_ *spyT, term *tuitest.Terminal) { term.Type("x") },
		"from 1 to 1000":         func(_ *spyT, term *tuitest.Terminal) { term.Resize(0, 5) },
		"TUITEST_UPDATE":         func(_ *spyT, term *tuitest.Terminal) { term.Snapshot(missing) },
		"end of the failed test": func(spy *spyT, _ *tuitest.Terminal) { spy.Fatalf("the test's own check") },
	} {
		spy := observe(func(spy *spyT) {
			term := tuitest.Launch(spy, "echo marker; exit 3")
			term.ExpectExit(3)
			fail(spy, term)
		})
		if !spy.failed || !strings.Contains(spy.log, mention) || strings.Count(spy.log, "0 │marker") != 1 {
			t.Errorf("wanted a failure with %s and the screen, got:\n%s", mention, spy.log)
		}
	}
}

func TestDeathByASignalIsNoExitStatus(t *testing.T) {
	if spy := observe(func(spy *spyT) { tuitest.Launch(spy, "kill -TERM $$").ExpectExit(0) }); !spy.failed || !strings.Contains(spy.log, "SIGTERM") {
		t.Error(spy.log)
	}
}

func TestExpectGoneTakesPlainText(t *testing.T) {
	spy := observe(func(spy *spyT) {
		term := tuitest.Launch(spy, "echo 'Saving (1)'")
		term.ExpectExit(0)
		term.ExpectGone("Saving (1)")
	})
	if !strings.Contains(spy.log, "still on") {
		t.Errorf("it passed, or said %q", spy.log)
	}
}

func TestLaunchAndTimeoutFailures(t *testing.T) {
	if spy := observe(func(spy *spyT) { tuitest.Launch(spy, "no-such-program") }); !strings.Contains(spy.log, "not found in PATH") {
		t.Error(spy.log)
	}
	spy := observe(func(spy *spyT) { tuitest.Launch(spy, "cat", tuitest.Timeout(10*time.Millisecond)).Expect("never") })
	if !strings.Contains(spy.log, "after 0.01 s") {
		t.Error(spy.log)
	}
}

func TestCleanupEndsTheProcessTree(t *testing.T) {
	var child int
	spy := observe(func(spy *spyT) {
		child, _ = strconv.Atoi(tuitest.Launch(spy, `sleep 600 & echo "child $!."; wait`).ExpectMatch(`child (\d+)\.`)[1])
	})
	if spy.log != "" || child == 0 {
		t.Fatalf("child %d, log %q", child, spy.log)
	}
	harness.AwaitGone(t, child)
}

func TestParallelTerminalsKeepTheirOwnSettingsAndText(t *testing.T) {
	for i := range 12 {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			dir, typed := t.TempDir(), `a\n\x41 é`+strconv.Itoa(i)
			term := tuitest.Launch(t, `read -r line; printf '%s' "$PREFIX$line" > got; printf '\033[1;31m世界'`,
				tuitest.Dir(dir), tuitest.Env("PREFIX", strconv.Itoa(i)))
			term.Type(typed + "\n")
			term.ExpectExit(0)
			if got, _ := os.ReadFile(filepath.Join(dir, "got")); string(got) != strconv.Itoa(i)+typed {
				t.Errorf("the program read %q", got)
			}
			want := []tuitest.Match{{Text: "界", Row: 1, Col: 2, Width: 2, Style: tuitest.Style{FG: "red", BG: "default", Bold: true}}}
			if got := term.Find("界"); !slices.Equal(got, want) {
				t.Errorf("found %+v", got)
			}
		})
	}
}

func TestSnapshotIsWrittenOnRequestAndThenCompared(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "screen.snap")
	compare := func(text string) *spyT {
		return observe(func(spy *spyT) {
			term := tuitest.Launch(spy, "echo "+text)
			term.ExpectExit(0)
			term.Snapshot(path)
		})
	}
	t.Setenv("TUITEST_UPDATE", "1")
	written := compare("before")
	t.Setenv("TUITEST_UPDATE", "")
	if same, other := compare("before"), compare("after"); written.failed || same.failed || !strings.Contains(other.log, "before") {
		t.Errorf("written: %s\nsame: %s\nother: %s", written.log, same.log, other.log)
	}
}
