package scenario

import (
	"fmt"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestWatchRunsAgainForEachKindOfChange(t *testing.T) {
	t.Parallel()
	const snapshot = "mcp-tui-test snapshot 1\nsize 80x24\nscreen\n|%s|\nend\n"
	const scenario = "version: 2\nsteps:\n- include: steps.yaml\n- assert_snapshot: {path: a.snap}\n"
	s := harness.Start(t)
	s.Write("a.yaml", scenario)
	s.Write("steps.yaml", "- launch_tui: {command: cat word}\n- wait_for: {exit: true, timeout: 60}\n")
	s.Write("a.snap", fmt.Sprintf(snapshot, "one"))
	s.Write("word", "one")
	s.Launch(harness.Binary(t)+" test a.yaml --watch-path word", harness.Args{"mode": "stream", "timeout": 60})
	seesNext := func(pattern string) {
		t.Helper()
		s.OK("expect_text", harness.Args{"pattern": "(?s)" + pattern + ".*waiting for a change", "after_match": true})
	}
	seesNext("1 passed, 0 failed")
	s.Write("word", "two")
	seesNext("word has changed.*0 passed, 1 failed")
	s.Write("a.snap", fmt.Sprintf(snapshot, "two"))
	seesNext("a.snap has changed.*1 passed, 0 failed")
	s.Write("steps.yaml", "- launch: {}\n")
	seesNext(`steps.yaml has changed.*unknown tool "launch"`)
	s.Write("steps.yaml", "- launch_tui: {command: echo two}\n")
	seesNext("steps.yaml has changed.*1 passed, 0 failed")
	s.Write("a.yaml", scenario+"- run: exit 1\n")
	seesNext("a.yaml has changed.*0 passed, 1 failed")
	s.Press("ctrl+c")
	s.Has(s.OK("wait_for", harness.Args{"exit": true}), harness.Args{"exit_code": 130})
}
