package scenario

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// block is a fenced block of the manual. A comment before it, such as <!-- status: 1 -->, is its note.
type block struct{ note, value, language, text string }

func blocksOf(t *testing.T, page, heading string) (blocks []block) {
	content, _ := os.ReadFile(filepath.Join(testenv.Root(), "docs", page))
	_, text, _ := strings.Cut(string(content), heading+"\n")
	for _, found := range regexp.MustCompile("(?s)(?:<!-- (\\w+): ([^\n]*) -->\n)?```(\\w*)\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, block{found[1], found[2], found[3], found[4]})
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no block under %s", page, heading)
	}
	return blocks
}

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

func TestTheTutorialDoesWhatItSays(t *testing.T) {
	p := newProject(t)
	withoutTimes := func(text string) string { return regexp.MustCompile(`\d+\.\d\d s`).ReplaceAllString(text, "some s") }
	var output string
	for _, b := range blocksOf(t, "tutorial.md", "# Tutorial") {
		if b.note == "needs" {
			testenv.VirtualClock(t)
		}
		switch {
		case b.note == "typing":
			term := p.terminal(strings.TrimPrefix(strings.TrimSpace(b.text), "mcp-tui-test "))
			for i, answer := range strings.Split(b.value, ", ") {
				term.ExpectMatch(`(?s)(\?.*){` + strconv.Itoa(i+1) + `}`)
				term.Type(answer + "\n")
			}
			term.ExpectExit(0)
		case b.note == "file":
			if got := p.read(b.value); got != b.text {
				t.Errorf("%s is\n%s", b.value, got)
			}
		case b.note == "status":
			status, _ := strconv.Atoi(b.value)
			output = p.shell(status, b.text)
		case b.language == "sh":
			output = p.shell(0, b.text)
		default:
			p.has(withoutTimes(output), strings.Split(withoutTimes(b.text), "\n")...)
		}
	}
	p.has(p.read("report.html")+p.read("report.xml"), "5 passed", `tests="5" failures="0"`)
}

func TestTheFirstScenarioOfTheReferencePasses(t *testing.T) {
	p := newProject(t)
	p.write("a.yaml", blocksOf(t, "scenarios.md", "# Scenario files")[0].text)
	p.has(p.run(0, "test", "a.yaml"), "2 passed")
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
			output := p.shell(0, blocksOf(t, "coverage.md", "## "+c.language)[0].text+c.check, program)
			if !regexp.MustCompile(c.want).MatchString(output) {
				t.Errorf("wanted %s in\n%s", c.want, output)
			}
		})
	}
}
