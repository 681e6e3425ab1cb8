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

func TestAnAbsenceWaitsForASleeperToReadItsInput(t *testing.T) {
	onBothClocks(t, func(_ *testing.T, s *harness.Server, launch args) {
		launch["timeout"] = 60
		s.Script("echo Ready; sleep 2; read; sleep 0.1; echo Error; read", launch)
		s.Press("enter")
		s.Has(s.OK("assert_contains", args{"text": "Error", "absent": true, "timeout": 0}), args{"passed": true})
		s.Has(s.OK("assert_contains", args{"text": "Error", "absent": true}), args{"passed": false})
	})
}

func TestAnAbsentRegexFailsOnItsOwnCharacters(t *testing.T) {
	s := start(t)
	s.Finished("echo 'Error (code 2)'")
	s.Fails("exited", "wait_for", args{"absent": "Error (code 2)"}, "as plain text")
	s.Fails("exited", "wait_for", args{"find": args{"pattern": "(?i)error (CODE 2)"}, "count": 0}, "as plain text")
	s.OK("wait_for", args{"absent": "Error (code 3)"})
}

func TestOnlyTheClassicToolsetAssertsEmptyText(t *testing.T) {
	t.Parallel()
	s, classic := harness.Start(t), harness.Start(t, "--toolset", "classic")
	s.Launch("cat")
	s.Fails("invalid_argument", "assert_contains", args{"text": "\u200b"}, "is empty")
	classic.OK("launch_tui", args{"command": "cat"})
	classic.Has(classic.OK("assert_contains", args{"text": ""}), args{"passed": true, "found": ""})
}

func TestASnapshotNeedsTextThatIsNotMasked(t *testing.T) {
	s := start(t)
	s.Finished("echo hello 12")
	for _, mask := range [][]string{{".*"}, {"[a-z]+", `\d+`}} {
		s.Fails("invalid_argument", "assert_snapshot", args{"path": "a.snap", "update": true, "mask": mask}, "nothing is left")
	}
}

func TestTheScreenOfACrashIsWrittenOnlyIfItsEndWasAwaited(t *testing.T) {
	t.Parallel()
	s, update := harness.Start(t), args{"path": "a.snap", "update": true}
	s.Launch("echo Traceback; exit 1")
	s.Fails("exited", "expect_text", args{"pattern": "never"})
	s.Fails("exited", "assert_snapshot", update, "not written", "status 1")
	s.OK("wait_for", args{"exit": true})
	s.Has(s.OK("assert_snapshot", update), args{"updated": true})
}

func TestASnapshotIsWrittenBesideACursorThatBlinks(t *testing.T) {
	const blinks = `while :; do printf '\rName: \033[7m \033[m'; sleep 0.2; printf '\rName:  '; sleep 0.2; done`
	onBothClocks(t, func(_ *testing.T, s *harness.Server, launch args) {
		launch["timeout"] = 60
		launched := s.Script(blinks, launch)
		s.Sees("Name:")
		for path, styles := range map[string]bool{"text.snap": false, "styled.snap": true} {
			compare := args{"path": path, "styles": styles, "timeout": 60}
			update := args{"path": path, "styles": styles, "timeout": 60, "update": true}
			s.Has(s.OK("assert_snapshot", update), args{"updated": true})
			s.Has(s.OK("assert_snapshot", compare), args{"passed": true})
			// Whichever phase the file has, it is right. A busy machine could hold the real clock's cursor in one.
			if launched.String("clock") == "virtual" {
				s.OK("advance_clock", args{"seconds": 0.2})
				s.Has(s.OK("assert_snapshot", update), args{"passed": true, "updated": false})
			}
		}
	})
}

func TestASpinnerIsNoCursor(t *testing.T) {
	testenv.VirtualClock(t)
	s := start(t)
	s.Script(`while :; do printf '\rLoading a'; sleep 0.2; printf '\rLoading b'; sleep 0.2; done`, args{"clock": "virtual"})
	s.Fails("timeout", "assert_snapshot", args{"path": "a.snap", "update": true, "timeout": 1}, "kept changing")
}

func TestIsolationLeavesOutWhatLeadsToThePersonsSettings(t *testing.T) {
	t.Parallel()
	s := harness.StartWith(t, harness.Options{Env: []string{
		"HOME=/home/me", "GIT_CONFIG_GLOBAL=/a", "ZDOTDIR=/b", "APP_CONFIG=/home/me/.app", "TEST_CONFIG=/home/me/src/kept", "ENV=test",
	}})
	shown := s.Finished(`echo $GIT_CONFIG_GLOBAL $ZDOTDIR $APP_CONFIG $TEST_CONFIG $ENV $TZ $(ls -A); echo $HOME`, args{"isolate": true})
	variables, home, _ := strings.Cut(shown, "\n")
	if _, err := os.Stat(home); err != nil || variables != "/home/me/src/kept test UTC" {
		t.Errorf("it printed %q (%v)", shown, err)
	}
	s.OK("close_session", nil)
	if _, err := os.Stat(filepath.Dir(home)); err == nil {
		t.Errorf("%s outlived its session", home)
	}
}

func TestAMissSaysThatTheProgramCutTheWordInTwo(t *testing.T) {
	s := start(t)
	s.Finished(`printf '12 B w\033[2;1Hritten'`, args{"dimensions": "6x3"})
	s.Fails("exited", "expect_text", args{"pattern": "written"}, "wrapped over rows")
}
