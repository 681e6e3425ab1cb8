package scenario

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

func TestInterruptLeavesNoProcessAndNoFolder(t *testing.T) {
	p := newProject(t)
	p.write("a.yaml", `version: 1
steps:
  - launch_tui: {command: "trap '' HUP INT; sleep 600 & echo $$ $! ${{ scratch }} . > state; wait"}
  - wait_for: {exit: true, timeout: 600}
`)
	var output bytes.Buffer
	command := p.command("test", "a.yaml", "--junit", "junit.xml")
	command.Stdout = &output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the program runs", func() bool { return strings.HasSuffix(p.read("state"), " .\n") })
	_ = command.Process.Signal(os.Interrupt)
	if _ = command.Wait(); command.ProcessState.ExitCode() != 130 {
		t.Errorf("%v", command.ProcessState)
	}
	state := strings.Fields(p.read("state"))
	for _, text := range state[:2] {
		if pid, _ := strconv.Atoi(text); harness.Running(pid) {
			t.Errorf("process %d is left", pid)
		}
	}
	if _, err := os.Stat(state[2]); err == nil {
		t.Error("the scratch folder is left")
	}
	p.has(output.String()+p.read("junit.xml"), "1 not finished", "<skipped")
}

func TestATerminalShowsProgressAndThenClearsIt(t *testing.T) {
	p := newProject(t)
	p.write("a.yaml", printing("echo ready"))
	p.write("b.yaml", printing("until test -e go; do sleep 0.01; done; echo ready"))
	term := tuitest.Launch(t, harness.Quote(harness.Binary(t))+" test .", tuitest.Dir(p.dir), tuitest.Env("NO_COLOR", ""), tuitest.Timeout(harness.Patience))
	term.Expect("░ 1/2")
	p.write("go", "")
	term.ExpectExit(0)
	p.lacks(term.Screen(), "░", "█")
	if found := term.Find("^ok"); len(found) != 2 || found[0].Style.FG != "green" {
		t.Errorf("%+v", found)
	}
}
