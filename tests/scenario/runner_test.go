package scenario

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

func TestAFailureExplainsItselfInEveryReport(t *testing.T) {
	p := newProject(t)
	p.write("t/good.yaml", printing("cat beside"))
	p.write("t/beside", "ready")
	p.write("t/deep/bad.yml", printing(`echo "<broken>"`))
	p.write("t/compose.yaml", "version: '3'\nservices: {}\n")
	p.write("t/.hidden/bad.yaml", "steps:")

	output := p.run(1, "test", "t", "--junit", "out/junit.xml")
	p.has(output, "ok   good (t/good.yaml", "FAIL bad", "\nt/deep/bad.yml:5:5: step 3, assert_contains: {text: ready}", "0 │<broken>",
		"exited with status 0", "1 passed, 1 failed")
	p.lacks(output, "\x1b", "\r")
	p.has(p.read(regexp.MustCompile(`tui-traces/\S+`).FindString(output)), "&lt;broken&gt;", "1 failed")

	var junit struct {
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(p.read("out/junit.xml")), &junit); err != nil || junit.Failures != 1 || len(junit.Cases) != 2 || junit.Cases[1].Failure != "" {
		t.Fatalf("%+v, %v", junit, err)
	}
	p.has(junit.Cases[0].Failure, "bad.yml:5", "<broken>")

	var report struct {
		Version, Passed, Failed int
		Scenarios               []struct {
			Status  string
			Failure struct {
				Line   int
				Screen string
			}
		}
	}
	if err := json.Unmarshal([]byte(p.run(1, "test", "t", "--json")), &report); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(report); got != "{1 1 1 [{failed {5 <broken>}} {passed {0 }}]}" {
		t.Error(got)
	}
}

func TestTroubleLaunchesNothing(t *testing.T) {
	p := newProject(t)
	p.write("a.yaml", printing("touch launched"))
	p.write("z.yaml", printing("true")+"  - send_key: {keys: a}\n")
	p.write("needs.yaml", printing("echo ${{ env.NOT_SET }}"))
	p.write("empty/notes.txt", "")
	for mention, args := range map[string]string{
		`z.yaml:6:5: unknown tool "send_key"; did you mean "send_keys"?`: "a.yaml z.yaml", "NOT_SET is not set": "a.yaml needs.yaml",
		"give the scenario": "", "no such file": "a.yaml nowhere", "no scenario found in empty": "empty", "matches --run": "a.yaml --run zzz",
		"--run: ": "a.yaml --run (", "--shard": "a.yaml --shard 0/2", "--jobs": "a.yaml -j 0", "--repeat": "a.yaml --repeat 0",
	} {
		p.has(p.run(2, append([]string{"test"}, strings.Fields(args)...)...), mention)
	}
	if _, err := os.Stat(p.dir + "/launched"); err == nil {
		t.Error("a scenario ran")
	}
}

func TestShardsAndFiltersPartitionTheScenarios(t *testing.T) {
	p := newProject(t)
	p.write("a.yaml", "sizes: [20x5, 30x5]\n"+printing("echo ready"))
	p.write("b.yaml", "name: login\n"+printing("echo ready"))
	var all string
	for _, shard := range []string{"1/4", "2/4", "3/4", "4/4"} {
		all += p.run(0, "test", ".", "--shard", shard)
	}
	if p.has(all, "a [20x5]", "a [30x5]", "login", "0 passed"); strings.Count(all, "ok  ") != 3 {
		t.Error(all)
	}
	p.has(p.run(0, "test", ".", "--run", "^login$"), "login", "1 passed")
	p.has(p.run(0, "test", ".", "--run", "30x5"), "a [30x5]", "1 passed")
}

func TestJobsRunSideBySide(t *testing.T) {
	p := newProject(t)
	// Neither can finish unless the other is running.
	p.write("a.yaml", printing("touch a; until test -e b; do sleep 0.01; done; echo ready"))
	p.write("b.yaml", printing("touch b; until test -e a; do sleep 0.01; done; echo ready"))
	p.run(0, "test", ".", "--jobs", "2")
}

func TestRepeatExposesFlakiness(t *testing.T) {
	p := newProject(t)
	p.write("a.yaml", printing("rm once 2> /dev/null || { touch once; echo ready; }"))
	p.has(p.run(1, "test", "a.yaml", "--repeat", "6", "--jobs", "1"), "flaky: failed 3 of 6 runs")
}

func TestUpdateAcceptsAScreen(t *testing.T) {
	p := newProject(t)
	p.write("t/a.yaml", printing("echo ready ${{ env.WORD }}")+"  - assert_snapshot: {path: a.snap}\n")
	p.env = []string{"WORD=first"}
	p.has(p.run(1, "test", "t"), "--update")
	p.has(p.run(0, "test", "t", "--update"), "updated ", "t/a.snap")
	p.run(0, "test", "t")
	p.env = []string{"WORD=second"}
	p.has(p.run(1, "test", "t"), "ready first", "ready second")
}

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
