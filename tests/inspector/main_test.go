// Package inspector_test runs the real inspect command, and drives its TUI through the real server.
package inspector_test

import (
	"bufio"
	"context"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for a screen to settle, so more than one fits on a core.
	_ = flag.Set("test.parallel", "6")
	harness.Main(m)
}

func fixture(t *testing.T, name string) string {
	return harness.Build(t, "./tests/inspector/testdata/"+name)
}

func everythingScript(t *testing.T) string {
	return filepath.Join(testenv.NodePackage(t, "@modelcontextprotocol/server-everything"), "dist", "index.js")
}

// everything starts server-everything if the transport needs that, and returns the flags that reach it.
func everything(t *testing.T, transport string) []string {
	script := everythingScript(t)
	loopback := filepath.Join(testenv.Root(), "tests", "inspector", "testdata", "loopback.mjs")
	switch transport {
	case "http":
		return []string{"--url", listen(t, "node", "--import", loopback, script, "streamableHttp") + "/mcp"}
	case "sse":
		return []string{"--url", listen(t, "node", "--import", loopback, script, "sse") + "/sse"}
	}
	return []string{"--cmd", "node " + harness.Quote(script)}
}

// listen starts a server that prints its address, and returns that.
func listen(t *testing.T, program string, args ...string) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), program, args...)
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			go func() { _, _ = io.Copy(io.Discard, stdout) }()
			return lines.Text()
		}
	}
	t.Fatalf("%s printed no address", program)
	return ""
}

func inspectCommand(t *testing.T, args ...string) *exec.Cmd {
	binary := harness.Binary(t)
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, binary, append([]string{"inspect"}, args...)...)
	command.Dir = harness.Folder(t)
	command.Env = harness.Environment(command.Dir)
	return command
}

type ending struct {
	t              *testing.T
	stdout, stderr string
}

// inspect runs the CLI, which must end with a status.
func inspect(t *testing.T, status int, args ...string) ending {
	t.Helper()
	return finish(t, status, inspectCommand(t, args...))
}

func finish(t *testing.T, status int, command *exec.Cmd) ending {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		t.Fatalf("%q: %v, want status %d\n%s%s", command.Args[1:], err, status, &stdout, &stderr)
	}
	return ending{t, stdout.String(), stderr.String()}
}

func (e ending) prints(texts ...string) ending {
	e.t.Helper()
	holds(e.t, e.stdout, texts...)
	return e
}

func (e ending) remarks(texts ...string) ending {
	e.t.Helper()
	holds(e.t, e.stderr, texts...)
	return e
}

func holds(t *testing.T, whole string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(whole, text) {
			t.Fatalf("%q is not in:\n%.6000s", text, whole)
		}
	}
}

func lacks(t *testing.T, whole string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(whole, text) {
			t.Fatalf("%q is in:\n%.6000s", text, whole)
		}
	}
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A terminal is the TUI, running in the harness.
type terminal struct {
	*harness.Server
	t *testing.T
	// programs is the TUI's whole PATH, so that it finds no real clipboard.
	programs string
}

func newTerminal(t *testing.T) terminal {
	ui := terminal{harness.Start(t), t, harness.Folder(t)}
	if node, err := exec.LookPath("node"); err == nil {
		if err := os.Symlink(node, filepath.Join(ui.programs, "node")); err != nil {
			t.Fatal(err)
		}
	}
	return ui
}

func (ui terminal) launch(dimensions string, args ...string) {
	ui.t.Helper()
	command := harness.Quote(harness.Binary(ui.t)) + " inspect"
	for _, arg := range args {
		command += " " + harness.Quote(arg)
	}
	ui.Launch(command, harness.Args{"dimensions": dimensions, "env": harness.Args{"PATH": ui.programs, "MCP_TUI_HOME": ui.Dir}})
}

// browse starts the TUI at 80x24 on a server, and waits for its tools.
func browse(t *testing.T, args ...string) terminal {
	t.Helper()
	ui := newTerminal(t)
	ui.launch("80x24", args...)
	ui.sees("Tools (")
	return ui
}

func (ui terminal) sees(texts ...string) {
	ui.t.Helper()
	for _, text := range texts {
		ui.Sees(text)
	}
}

func (ui terminal) matches(pattern string) harness.Result {
	ui.t.Helper()
	return ui.OK("expect_text", harness.Args{"pattern": pattern})
}

func (ui terminal) loses(text string) {
	ui.t.Helper()
	ui.OK("wait_for", harness.Args{"absent": text, "literal": true})
}

// open finds an item through the filter, and opens it. \x15 is Ctrl+U.
func (ui terminal) open(name string) {
	ui.t.Helper()
	ui.OK("send_keys", harness.Args{"keys": "/\x15" + name + "\r\r", "raw": true})
	ui.sees("[ CLI command ]")
}

// back leaves the screen of a call. Unlike Esc, Alt+Left cannot merge with the key after it.
func (ui terminal) back() {
	ui.t.Helper()
	ui.Press("alt+left")
	// Or the next wait could be met by the call that was left.
	ui.loses("[ CLI command ]")
}

func (ui terminal) clipboard() string { return ui.OK("get_status", nil).String("clipboard") }

func (ui terminal) copied(text string) {
	ui.t.Helper()
	harness.Eventually(ui.t, "the terminal's clipboard has "+text, func() bool { return strings.Contains(ui.clipboard(), text) })
}

// exported waits for an export, and returns the paths of its files.
func (ui terminal) exported() (trace, script string) {
	ui.t.Helper()
	stem := filepath.Join(ui.Dir, ui.matches(`Exported (mcp-session-[\d-]+)\.json`)["groups"].([]any)[0].(string))
	return stem + ".json", stem + ".sh"
}

func (ui terminal) exits() {
	ui.t.Helper()
	ui.Has(ui.OK("wait_for", harness.Args{"exit": true}), harness.Args{"exit_code": 0})
}
