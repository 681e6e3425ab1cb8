package scenario

import (
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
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
	// Each gives the program that an example must find on PATH.
	needs := map[string]func(testing.TB, string) string{
		"todo": func(t testing.TB, _ string) string {
			// On the real clock it would wait for a minute.
			testenv.VirtualClock(t)
			return testenv.Python(t, "textual")
		},
		"hello": func(t testing.TB, _ string) string { return testenv.Program(t, "sh") }, "vim": testenv.Program, "less": testenv.Program,
		"files": lazygit, "branches": lazygit,
		"chat": func(t testing.TB, _ string) string {
			testenv.VirtualClock(t)
			return testenv.Program(t, "node")
		},
		"codex": func(t testing.TB, _ string) string {
			t.Skip("it must be shut off from the network; examples/codex/run does that")
			return ""
		},
	}
	for _, s := range scenarios {
		name := strings.TrimSuffix(filepath.Base(s.Path), ".yaml")
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.env = []string{pathWith(needs[name](t, name))}
			p.run(0, "test", s.Path)
		})
	}
}

func lazygit(t testing.TB, _ string) string {
	testenv.Program(t, "git")
	if installed, err := exec.LookPath(filepath.Join(testenv.Root(), ".tools", "lazygit", "bin", "lazygit")); err == nil {
		return installed
	}
	return testenv.Program(t, "lazygit")
}

// pathWith sets PATH so that these programs are found first.
func pathWith(programs ...string) string {
	path := os.Getenv("PATH")
	for _, program := range programs {
		path = filepath.Dir(program) + string(filepath.ListSeparator) + path
	}
	return "PATH=" + path
}

func TestTheReadmesAnimationCanBeMadeAgain(t *testing.T) {
	p := newProject(t)
	p.env = []string{pathWith(lazygit(t, ""))}
	source, _ := os.ReadFile(filepath.Join(testenv.Root(), "docs", "images", "demo.yaml"))
	p.write("demo.yaml", strings.ReplaceAll(string(source), "../../examples", example("")))
	p.run(0, "test", "demo.yaml")
	if animation, err := gif.DecodeAll(strings.NewReader(p.read("demo.gif"))); err != nil || slices.Max(animation.Delay) <= 300 {
		t.Errorf("no step is held for long (%v)", err)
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
	p.has(p.read("tui-report.xml")+p.read("tui-report.html"), `tests="1" failures="0"`, "1 passed")
}
