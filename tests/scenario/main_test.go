package scenario

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// project is a folder to run the binary in.
type project struct {
	*testing.T
	dir string
	env []string
}

func newProject(t *testing.T) *project {
	t.Parallel()
	return &project{T: t, dir: harness.Folder(t)}
}

func (p *project) write(name, content string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
		p.Fatal(err)
	}
}

func (p *project) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(content)
}

func (p *project) command(args ...string) *exec.Cmd {
	binary := harness.Binary(p)
	ctx, cancel := context.WithTimeout(p.Context(), 3*harness.Patience)
	p.Cleanup(cancel)
	command := exec.CommandContext(ctx, binary, args...)
	command.Dir, command.Env = p.dir, append(harness.Environment(p.dir), p.env...)
	return command
}

// run checks the exit status, and returns stdout and stderr.
func (p *project) run(status int, args ...string) string {
	p.Helper()
	command := p.command(args...)
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		p.Fatalf("%v: exit status %d, wanted %d\n%s", args, got, status, output)
	}
	return string(output)
}

func (p *project) has(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("wanted %q in:\n%.3000s", part, text)
		}
	}
}

func (p *project) lacks(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			p.Errorf("did not want %q in:\n%.3000s", part, text)
		}
	}
}

// printing is a scenario that runs a command to its end, and on line 5 asserts "ready".
func printing(command string) string {
	return "version: 1\nsteps:\n  - launch_tui: {command: '" + command + "'}\n  - wait_for: {exit: true}\n  - assert_contains: {text: ready}\n"
}
