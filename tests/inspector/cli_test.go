package inspector_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestServerEverything(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"http", "sse"} {
		flags := everything(t, transport)
		inspect(t, 0, append(flags, "tool", "call", "get-sum", "a=2", "b=40")...).prints("42")
		inspect(t, 0, append(flags, "--sampling-stub", "a canned reply", "tool", "call", "trigger-sampling-request", "prompt=hi")...).prints("a canned reply")
		inspect(t, 0, append(flags, "verify")...).prints("protocol 2025-11-25", "WARN  unknown tool")
	}
}

func TestAnInterruptStopsTheServerAndItsChildren(t *testing.T) {
	t.Parallel()
	command := inspectCommand(t, "--cmd", "trap '' TERM; sleep 600 & echo $! >child; exec "+fixture(t, "desk"), "--watch-notifications", "tool", "call", "wait")
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	server := 0
	for lines := bufio.NewScanner(stderr); server == 0 && lines.Scan(); {
		_, number, _ := strings.Cut(lines.Text(), "waiting in process ")
		server, _ = strconv.Atoi(number)
	}
	text, _ := os.ReadFile(filepath.Join(command.Dir, "child"))
	child, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	_ = command.Process.Signal(os.Interrupt)
	_, _ = io.Copy(io.Discard, stderr)
	if err := command.Wait(); command.ProcessState.ExitCode() != 2 || server == 0 || child == 0 {
		t.Fatalf("%v, with server %d and child %d", err, server, child)
	}
	harness.AwaitGone(t, server, child)
}

func TestAToolThatNeedsAStubIsHintedAt(t *testing.T) {
	t.Parallel()
	inspect(t, 2, append(everything(t, "stdio"), "tool", "call", "trigger-sampling-request")...).remarks("lists no tool", "--sampling-stub")
}

func TestAReaderThatLeavesStillStopsTheServer(t *testing.T) {
	t.Parallel()
	command := inspectCommand(t, "--cmd", "sleep 600 & echo $! >child; exec "+fixture(t, "desk"), "tool", "list")
	stdout, _ := command.StdoutPipe()
	_ = stdout.Close()
	if err := command.Run(); command.ProcessState.ExitCode() != 2 {
		t.Error(err)
	}
	text, _ := os.ReadFile(filepath.Join(command.Dir, "child"))
	child, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	harness.AwaitGone(t, child)
}
