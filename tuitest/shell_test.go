package tuitest_test

import (
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

func TestAVariableThatTheTestHasSetReachesTheProgram(t *testing.T) {
	const show = `echo "<$NO_COLOR>"`
	t.Setenv("NO_COLOR", "by the test")
	tuitest.Launch(t, show).Expect("<by the test>")
	tuitest.Launch(t, show, tuitest.Env("NO_COLOR", "by the launch")).Expect("<by the launch>")
	tuitest.Launch(t, show, tuitest.Argument("unset_env", []string{"NO_COLOR"})).Expect("<>")
}

func TestRunChecksHowACommandEnds(t *testing.T) {
	bash := testenv.Program(t, "bash") + " --norc"
	term := tuitest.Launch(t, bash, tuitest.Env("HISTFILE", ""))
	if got := term.Run("echo one") + term.RunWithStatus("echo two; false", 1); got != "onetwo" {
		t.Errorf("got %q", got)
	}
	for command, want := range map[string]string{"false": "status 1, not 0", "read a": "waits for input"} {
		spy := observe(func(t *spyT) { tuitest.Launch(t, bash, tuitest.Env("HISTFILE", "")).Run(command) })
		if !spy.failed || !strings.Contains(spy.log, want) {
			t.Errorf("%s: want a failure with %q, got %s", command, want, spy.log)
		}
	}
}
