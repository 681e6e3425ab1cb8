package core

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// tests/verdicts has the table that all front ends share. These are the rules that only show in a tool's arguments.

func onBothClocks(t *testing.T, test func(s *harness.Server, launch harness.Args)) {
	t.Parallel()
	for _, clock := range []string{"real", "virtual"} {
		t.Run(clock, func(t *testing.T) {
			if clock == "virtual" {
				testenv.VirtualClock(t)
			}
			t.Parallel()
			test(harness.Start(t), harness.Args{"clock": clock, "timeout": 60})
		})
	}
}

func TestAnAbsenceWaitsForASleeperToReadItsInput(t *testing.T) {
	onBothClocks(t, func(s *harness.Server, launch harness.Args) {
		s.Script("echo Ready; sleep 2; read; sleep 0.1; echo Error; read", launch)
		s.Press("enter")
		s.Has(s.OK("assert_contains", harness.Args{"text": "Error", "absent": true, "timeout": 0}), harness.Args{"passed": true})
		s.Has(s.OK("assert_contains", harness.Args{"text": "Error", "absent": true}), harness.Args{"passed": false})
	})
}

func TestAnAbsentRegexFailsOnItsOwnCharacters(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	s.Finished("echo 'Error (code 2)'")
	s.Fails("exited", "wait_for", harness.Args{"absent": "Error (code 2)"}, "as plain text")
	s.Fails("exited", "wait_for", harness.Args{"find": harness.Args{"pattern": "(?i)error (CODE 2)"}, "count": 0}, "as plain text")
	s.OK("wait_for", harness.Args{"absent": "Error (code 3)"})
}

func TestOnlyTheClassicToolsetAssertsEmptyText(t *testing.T) {
	t.Parallel()
	s, classic := harness.Start(t), harness.Start(t, "--toolset", "classic")
	s.Launch("cat")
	s.Fails("invalid_argument", "assert_contains", harness.Args{"text": "\u200b"}, "is empty")
	classic.OK("launch_tui", harness.Args{"command": "cat"})
	classic.Has(classic.OK("assert_contains", harness.Args{"text": ""}), harness.Args{"passed": true, "found": ""})
}

func TestASnapshotNeedsTextThatIsNotMasked(t *testing.T) {
	t.Parallel()
	s := harness.Start(t)
	s.Finished("echo hello 12")
	for _, mask := range [][]string{{".*"}, {"[a-z]+", `\d+`}} {
		s.Fails("invalid_argument", "assert_snapshot", harness.Args{"path": "a.snap", "update": true, "mask": mask}, "nothing is left")
	}
}

func TestTheScreenOfACrashIsWrittenOnlyIfItsEndWasAwaited(t *testing.T) {
	t.Parallel()
	s, update := harness.Start(t), harness.Args{"path": "a.snap", "update": true}
	s.Launch("echo Traceback; exit 1")
	s.Fails("exited", "expect_text", harness.Args{"pattern": "never"})
	s.Fails("exited", "assert_snapshot", update, "not written", "status 1")
	s.OK("wait_for", harness.Args{"exit": true})
	s.Has(s.OK("assert_snapshot", update), harness.Args{"updated": true})
}

func TestASnapshotIsWrittenBesideACursorThatBlinks(t *testing.T) {
	const blinks = `while :; do printf '\rName: \033[7m \033[m'; sleep 0.2; printf '\rName:  '; sleep 0.2; done`
	onBothClocks(t, func(s *harness.Server, launch harness.Args) {
		s.Script(blinks, launch)
		s.Sees("Name:")
		for path, styles := range map[string]bool{"text.snap": false, "styled.snap": true} {
			compare := harness.Args{"path": path, "styles": styles, "timeout": 60}
			update := harness.Args{"path": path, "styles": styles, "timeout": 60, "update": true}
			s.Has(s.OK("assert_snapshot", update), harness.Args{"updated": true})
			s.Has(s.OK("assert_snapshot", compare), harness.Args{"passed": true})
			// Whichever phase the file has, it is right. A busy machine could hold the real clock's cursor in one.
			if launch["clock"] == "virtual" {
				s.OK("advance_clock", harness.Args{"seconds": 0.2})
				s.Has(s.OK("assert_snapshot", update), harness.Args{"passed": true, "updated": false})
			}
		}
	})
}

func TestASpinnerIsNoCursor(t *testing.T) {
	testenv.VirtualClock(t)
	t.Parallel()
	s := harness.Start(t)
	s.Script(`while :; do printf '\rLoading a'; sleep 0.2; printf '\rLoading b'; sleep 0.2; done`, harness.Args{"clock": "virtual"})
	s.Fails("timeout", "assert_snapshot", harness.Args{"path": "a.snap", "update": true, "timeout": 1}, "kept changing")
}

func TestIsolationLeavesOutWhatLeadsToThePersonsSettings(t *testing.T) {
	t.Parallel()
	s := harness.StartWith(t, harness.Options{Env: []string{
		"HOME=/home/me", "GIT_CONFIG_GLOBAL=/a", "ZDOTDIR=/b", "APP_CONFIG=/home/me/.app", "TEST_CONFIG=/home/me/src/kept", "ENV=test",
	}})
	shown := s.Finished(`echo $GIT_CONFIG_GLOBAL $ZDOTDIR $APP_CONFIG $TEST_CONFIG $ENV $TZ $(ls -A); echo $HOME`, harness.Args{"isolate": true})
	variables, home, _ := strings.Cut(shown, "\n")
	if _, err := os.Stat(home); err != nil || variables != "/home/me/src/kept test UTC" {
		t.Errorf("it printed %q (%v)", shown, err)
	}
	s.OK("close_session", nil)
	if _, err := os.Stat(filepath.Dir(home)); err == nil {
		t.Errorf("%s outlived its session", home)
	}
}
