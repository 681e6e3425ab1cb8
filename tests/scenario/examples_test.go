package scenario

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func example(name string) string { return filepath.Join(testenv.Root(), "examples", name) }

func TestExampleScenariosPass(t *testing.T) {
	t.Parallel()
	scenarios, err := scenario.Load([]string{example("")})
	if err != nil || len(scenarios) == 0 {
		t.Fatal(scenarios, err)
	}
	needs := map[string]string{"hello.yaml": "sh", "vim.yaml": "vim", "less.yaml": "less"}
	for _, s := range scenarios {
		t.Run(filepath.Base(s.Path), func(t *testing.T) {
			testenv.Program(t, needs[filepath.Base(s.Path)])
			newProject(t).run(0, "test", s.Path, "--repeat", "3")
		})
	}
}

func TestExampleCodeModeScriptFindsItsAnswer(t *testing.T) {
	p := newProject(t)
	output, err := exec.Command(testenv.Program(t, "node"), example("codemode/harness.mjs"), harness.Binary(t)).CombinedOutput()
	if p.has(string(output), `{"narrowest_width":35}`); err != nil {
		t.Error(err)
	}
}

// The checkouts are laid out by hand; the commands are the workflow's own.
func TestExampleWorkflowCommandsWork(t *testing.T) {
	p := newProject(t)
	var workflow struct {
		Jobs struct {
			Scenarios struct{ Steps []struct{ Run string } }
		}
	}
	content, _ := os.ReadFile(example("github-workflow.yml"))
	if err := yaml.Unmarshal(content, &workflow); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(testenv.Root(), filepath.Join(p.dir, ".mcp-tui-test")); err != nil {
		t.Fatal(err)
	}
	p.write("tests/tui/a.yaml", printing("echo ready"))
	for _, step := range workflow.Jobs.Scenarios.Steps {
		command := exec.Command("sh", "-ec", step.Run)
		command.Dir, command.Env = p.dir, append(os.Environ(), "SHARD=1", "RUNNER_TEMP="+p.dir)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step.Run, err, output)
		}
	}
	p.has(p.read("tui-report.xml"), `tests="1" failures="0"`)
}
