// Package clients runs the libraries' own tests, and holds both to what they promise about processes.
package clients

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func command(t *testing.T, folder, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = filepath.Join(testenv.Root(), folder)
	command.Env = append(harness.Environment(t.TempDir()),
		// Each terminal has a server, and one with the race detector is slow to start.
		"MCP_TUI_TEST_BINARY="+harness.Build(t, "./cmd/mcp-tui-test"), "TUITEST_TRACES="+t.TempDir(), "TUITEST_UPDATE=",
		"PYTHONPATH="+filepath.Join(testenv.Root(), "clients", "python"))
	return command
}

func succeeds(t *testing.T, command *exec.Cmd) {
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestPython(t *testing.T) {
	t.Parallel()
	succeeds(t, command(t, "clients/python", testenv.Python(t, "pytest"), "-m", "pytest", "-q"))
}

// Debian 12 has pytest 7.2 with pluggy 1.0, and the plugin loads there in runs that have no use for it.
func TestPythonWithTheSystemsPytest(t *testing.T) {
	t.Parallel()
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import pytest, xdist").Run() != nil {
		testenv.Missing(t, "the system's pytest (python3-pytest-xdist)")
	}
	succeeds(t, command(t, "clients/python", python, "-m", "pytest", "-q"))
}

func TestJavaScript(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(filepath.Join(testenv.Root(), "clients/js/node_modules/vitest")); err != nil {
		testenv.Missing(t, "vitest (npm ci --prefix clients/js)")
	}
	succeeds(t, command(t, "clients/js", testenv.NodeForTypeScript(t), "--test", "test/*.test.ts"))
}

// inEachLanguage gives a test a script that launches a stubborn program, prints its two process IDs and waits for ever.
func inEachLanguage(t *testing.T, test func(t *testing.T, script *exec.Cmd)) {
	t.Parallel()
	t.Run("Python", func(t *testing.T) {
		t.Parallel()
		test(t, command(t, "tests/clients", testenv.Python(t, "pytest"), "testdata/hang.py"))
	})
	t.Run("JavaScript", func(t *testing.T) {
		t.Parallel()
		test(t, command(t, "tests/clients", testenv.NodeForTypeScript(t), "testdata/hang.mjs"))
	})
}

func leavesNoProcess(t *testing.T, script *exec.Cmd, end func()) {
	var stderr strings.Builder
	script.Stderr = &stderr
	output, err := script.StdoutPipe()
	if err != nil || script.Start() != nil {
		t.Fatal("cannot start", script)
	}
	var program, child int
	if _, err := fmt.Fscan(bufio.NewReader(output), &program, &child); err != nil {
		t.Fatal(err, script.Wait(), stderr.String())
	}
	end()
	// Wait returns only once the server, which shares the script's stderr, has ended too.
	ended := make(chan error, 1)
	go func() { ended <- script.Wait() }()
	harness.Eventually(t, "the script and its server have ended", func() bool { return len(ended) > 0 })
	harness.AwaitGone(t, program, child)
}

func TestAKilledRunLeavesNoProcess(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, script *exec.Cmd) {
		leavesNoProcess(t, script, func() { _ = script.Process.Kill() })
	})
}

func TestAnInterruptedRunLeavesNoProcess(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, script *exec.Cmd) {
		leavesNoProcess(t, script, func() { _ = script.Process.Signal(syscall.SIGINT) })
	})
}

func TestATerminalThatIsNeverClosedHoldsNothingUp(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, script *exec.Cmd) {
		script.Args = append(script.Args, "forget")
		leavesNoProcess(t, script, func() {})
	})
}

func TestAWrongBinaryIsNamedWithItsRemedy(t *testing.T) {
	const answer = `#!/bin/sh
read line; echo '{"jsonrpc":"2.0","id":%[1]s,"result":{"serverInfo":{"name":"mcp-tui-test","version":"%[2]s+abc"}}}'; read line; read line; exit 7`
	id := `'$(echo "$line" | sed 's/.*"id": *\([0-9]*\).*/\1/')'`
	folder := t.TempDir()
	cases := []struct{ name, content, want string }{
		{"absent", "", "cannot run"},
		{"old", fmt.Sprintf(answer, id, "0.0.1"), "is mcp-tui-test 0.0.1, which does not match this library; install"},
		{"dying", fmt.Sprintf(answer, id, version.Number), "ended with status 7"},
		{"chatty", "#!/bin/sh\necho usage; exec sleep 600", "did not answer as an MCP server"},
		{"mute", "#!/bin/sh\nexit 1", "MCP_TUI_TEST_BINARY to the path of mcp-tui-test " + version.Number},
	}
	// Before anything runs in parallel: a child that is forked meanwhile would hold a script open for writing.
	for _, c := range cases[1:] {
		if err := os.WriteFile(filepath.Join(folder, c.name), []byte(c.content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	inEachLanguage(t, func(t *testing.T, script *exec.Cmd) {
		for _, c := range cases {
			run := command(t, "tests/clients", script.Path, script.Args[1:]...)
			run.Env = append(run.Env, "MCP_TUI_TEST_BINARY="+filepath.Join(folder, c.name))
			output, _ := run.CombinedOutput()
			_, message, _ := strings.Cut(string(output), "ServerError: ")
			if !strings.Contains(message, c.want) || !strings.Contains(message, filepath.Join(folder, c.name)) {
				t.Errorf("%s: want %q in\n%s", c.name, c.want, output)
			}
		}
	})
}
