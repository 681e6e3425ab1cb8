package scenario

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// These tests run the manual's examples. docs/internals/development.md explains the notes above a block.

const tutorial = "docs/tutorial.md"

// shell runs commands as a reader would, with the binary and these programs on PATH.
func (p *project) shell(status int, script string, programs ...string) string {
	p.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = p.dir, append(os.Environ(), "GITHUB_ACTIONS=", pathWith(append(programs, harness.Binary(p))...))
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status {
		p.Fatalf("%s\nexit status %d, wanted %d\n%s", script, got, status, output)
	}
	return string(output)
}

// meetNeeds skips the test unless the machine has what a block needs, and gives the paths of its programs.
func meetNeeds(t *testing.T, block testenv.Block) (programs []string) {
	for need := range strings.SplitSeq(block.Notes["needs"], ", ") {
		if need == "virtual clock" {
			testenv.VirtualClock(t)
		} else if need != "" {
			programs = append(programs, testenv.Program(t, need))
		}
	}
	return programs
}

func statusOf(block testenv.Block) int {
	status, _ := strconv.Atoi(block.Notes["status"])
	return status
}

var duration = regexp.MustCompile(`\b\d+(\.\d+)? s\b`)

// shows checks that output has each line of a block, whatever the times in it. A line may be a part of a longer one.
func (p *project) shows(output string, block testenv.Block) {
	p.Helper()
	for line := range strings.Lines(duration.ReplaceAllString(block.Text, "some s")) {
		p.has(duration.ReplaceAllString(output, "some s"), strings.TrimSpace(line))
	}
}

func TestTheTutorialDoesWhatItSays(t *testing.T) {
	p := newProject(t)
	var output string
	for _, block := range testenv.Blocks(testenv.Page(t, tutorial)) {
		meetNeeds(t, block)
		switch {
		case block.Notes["typing"] != "":
			term := p.terminal(strings.TrimPrefix(strings.TrimSpace(block.Text), "mcp-tui-test "))
			for i, answer := range strings.Split(block.Notes["typing"], ", ") {
				term.ExpectMatch(`(?s)(\?.*){` + strconv.Itoa(i+1) + `}`)
				term.Type(answer + "\n")
			}
			term.ExpectExit(0)
		case block.Notes["file"] != "":
			got, _, _ := strings.Cut(p.read(block.Notes["file"]), "# mcp-tui-test scenario, checksum")
			if got != block.Text {
				t.Errorf("%s is\n%s", block.Notes["file"], got)
			}
		case block.Language == "sh":
			output = p.shell(statusOf(block), block.Text)
		default:
			p.shows(output, block)
		}
	}
	p.has(p.read("report.html")+p.read("report.xml"), "5 passed", `tests="5" failures="0"`)
}

// eachBlock runs a test for each block of the manual that it wants. That also gets the blocks that follow on the page.
func eachBlock(t *testing.T, wants func(testenv.Block) bool, test func(*project, testenv.Block, []testenv.Block)) {
	t.Parallel()
	found := false
	for _, page := range pages(t, "README.md", "docs/*.md", "docs/internals/*.md") {
		blocks := testenv.Blocks(testenv.Page(t, page))
		for i, block := range blocks {
			if page != tutorial && wants(block) {
				found = true
				t.Run(fmt.Sprintf("%s block %d", page, i+1), func(t *testing.T) { test(newProject(t), block, blocks[i+1:]) })
			}
		}
	}
	if !found {
		t.Error("the manual has no such block")
	}
}

func TestTheManualsScenariosRun(t *testing.T) {
	isScenario := func(b testenv.Block) bool { return b.Language == "yaml" && strings.HasPrefix(b.Text, "version:") }
	eachBlock(t, isScenario, func(p *project, block testenv.Block, following []testenv.Block) {
		p.env = []string{pathWith(meetNeeds(p.T, block)...)}
		if path := block.Notes["copy"]; path != "" {
			p.write(filepath.Base(path), testenv.Page(p, path))
		}
		p.write("example.yaml", block.Text)
		if output := p.run(statusOf(block), "test", "example.yaml"); statusOf(block) != 0 {
			p.shows(output, following[0])
		}
	})
}

func TestTheManualsListsOfStepsAreValid(t *testing.T) {
	isSteps := func(b testenv.Block) bool { return b.Language == "yaml" && strings.HasPrefix(b.Text, "- ") }
	eachBlock(t, isSteps, func(p *project, block testenv.Block, _ []testenv.Block) {
		p.write("example.yaml", "version: 2\nsteps:\n- launch_tui: {command: cat}\n"+block.Text)
		p.env = []string{"LOGIN=an example"}
		p.run(0, "test", "--list", "example.yaml")
	})
}

// The tables of checks have a step in each row.
func TestTheStepsInTheManualsSentencesAreValid(t *testing.T) {
	step := regexp.MustCompile("`([a-z]+_[a-z_]+: \\{[^`]*\\})`")
	for _, page := range pages(t, "docs/*.md") {
		for _, found := range step.FindAllStringSubmatch(testenv.Page(t, page), -1) {
			if _, err := scenario.Parse(page, "version: 2\nsteps:\n- launch_tui: {command: cat}\n- "+found[1]); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestTheManualsScriptsRun(t *testing.T) {
	isScript := func(b testenv.Block) bool { return b.Language == "sh" && b.Notes["needs"] != "" }
	eachBlock(t, isScript, func(p *project, block testenv.Block, _ []testenv.Block) {
		const ownDaemon = `export MCP_TUI_HOME="$PWD/daemon"; trap 'mcp-tui-test stop' EXIT; `
		p.shell(0, ownDaemon+block.Text, meetNeeds(p.T, block)...)
	})
}

func TestTheManualsCommandsHaveTheFlagsThatItShows(t *testing.T) {
	// The words of a command end where those of the program under test, or the shell's own, begin.
	command := regexp.MustCompile(`(?m)^(?:\$ |\w+=\$\()?mcp-tui-test (.*?)(?: -- .*|\)| &| +#.*)?$`)
	word := regexp.MustCompile(`'[^']*'|\S+`)
	isCommands := func(b testenv.Block) bool {
		return (b.Language == "sh" || b.Language == "console") && command.MatchString(b.Text)
	}
	eachBlock(t, isCommands, func(p *project, block testenv.Block, _ []testenv.Block) {
		for _, found := range command.FindAllStringSubmatch(block.Text, -1) {
			words := word.FindAllString(found[1], -1)
			asked := []string{words[0], "--help"}
			if words[0] == "call" {
				asked = []string{"call", words[1], "--help"}
			} else if slices.Contains(words, "verify") {
				asked = []string{"inspect", "verify", "--help"}
			}
			help := p.run(0, asked...)
			p.has(help, "mcp-tui-test "+words[0])
			for _, flag := range words {
				if strings.HasPrefix(flag, "--") {
					p.has(help, flag+" ")
				}
			}
		}
	})
}

// No test quits its program, and each reaches a branch of its own.
func TestTheCoverageRecipesWork(t *testing.T) {
	for _, c := range []struct{ language, file, source, command, check, want string }{
		{"Go", "main.go", `package main
import ("context"; "fmt"; "os/signal"; "syscall")
func main() {
	quit, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	var word string
	if fmt.Scan(&word); word == "a" { fmt.Println("got a") } else { fmt.Println("got b") }
	<-quit.Done()
}`, "${{ dir }}/../my-app", "", `coverage: 100\.0%`},
		{"Python", "app.py", "word: str = input()\nif word == 'a':\n    print('got a')\nelse:\n    print('got b')\ninput()\n",
			"python3 -m coverage run ${{ dir }}/../app.py", "", `app\.py +5 +0 +100%`},
		{"Node", "app.js", "const greet = { a() { console.log('got a') }, b() { console.log('got b') } };\nprocess.stdin.on('data', (/** @type {Buffer} */ line) => greet[line.toString().trim()]());",
			"node ${{ dir }}/../app.js", `cat coverage/tmp/* | grep -o '"functionName":"[ab]","ranges":[^]]*"count":1' | wc -l`, `(?m)^ *2$`},
	} {
		t.Run(c.language, func(t *testing.T) {
			p := newProject(t)
			program := map[string]func() string{
				"Go": func() string { return testenv.Program(t, "go") }, "Python": func() string { return testenv.Python(t, "coverage") },
				"Node": func() string { return testenv.Program(t, "node") },
			}[c.language]()
			p.write("go.mod", "module app\n")
			p.write(c.file, c.source)
			p.write("tests/a.yaml", `{version: 2, isolate: true, matrix: {word: [a, b]}, steps: [launch_tui: {command: "`+c.command+`", timeout: 60},
send_keys: {keys: "${{ matrix.word }}\n", expect: "got ${{ matrix.word }}"}]}`)
			_, recipe, _ := strings.Cut(testenv.Page(t, "docs/running.md"), "### "+c.language+"\n")
			output := p.shell(0, testenv.Blocks(recipe)[0].Text+c.check, program)
			if !regexp.MustCompile(c.want).MatchString(output) {
				t.Errorf("wanted %s in\n%s", c.want, output)
			}
		})
	}
}
