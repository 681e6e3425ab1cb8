//go:build linux

package speed

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// task is what an agent does in a program, between two shell scripts that set it up and check its effect.
type task struct {
	program, before, arguments, ready string
	steps                             []step
	after                             string
	goal                              float64
}

// step is a call of send_keys. movesSelection says that plain text does not show its result.
type step struct {
	keys           args
	movesSelection bool
}

func move(keys ...string) step   { return step{args{"press": keys}, true} }
func typed(words ...string) step { return step{keys: args{"sequence": words}} }

func (s step) expecting(pattern string) step {
	s.keys["expect"] = pattern
	return s
}

func BenchmarkBytesOfATask(b *testing.B) {
	for _, t := range []task{
		{
			program: "lazygit", arguments: "-ucf .git/lazygit.yml", ready: `c\.txt`, goal: 0.25,
			before: `git init -q; git config user.name Ada; git config user.email ada@example.com
				printf 'disableStartupPopups: true\nupdate: {method: never}\ngit: {autoFetch: false}\n' >.git/lazygit.yml
				touch a.txt b.txt c.txt; git add .; git commit -qm Start; for f in *.txt; do echo more >$f; done`,
			steps: []step{
				move("down"), move("down"), typed(" ").expecting(`M  b\.txt`), typed("c").expecting("Commit summary"),
				// The committed file leaves the list, and the selection goes to another.
				{args{"sequence": []string{"Extend b", "Enter"}, "expect": "○ Extend b"}, true},
			},
			after: `test "$(git show --name-only --format=%s)" = "$(printf 'Extend b\n\nb.txt')"`,
		},
		{
			program: "mc", arguments: "-u . backup", ready: `c\.txt`, goal: 0.25, before: "mkdir backup; touch a.txt b.txt c.txt",
			steps: []step{move("down"), move("down"), move("down"), typed("F5").expecting("source mask"), typed("Enter").expecting(`││ b\.txt`)},
			after: "test -e backup/b.txt",
		},
		{
			program: "vim", arguments: "-u NONE -N -n -i NONE notes.txt", ready: "line 23", goal: 0.5,
			before: `seq -f 'This is line %g of the notes, as long as a line of code' 40 >notes.txt`,
			steps: []step{
				typed("/line 7", "Enter"), typed("cwitem", "Escape"), typed("15GA, and more", "Escape"), typed("20Gdd"), typed(":w", "Enter").expecting("written"),
			},
			after: `grep -q 'item 7' notes.txt && ! grep -q 'line 20' notes.txt`,
		},
	} {
		b.Run(t.program, func(b *testing.B) {
			whole, changes := t.run(b, "agent", nil), t.run(b, "agent", args{"view": "changes"})
			captured := t.run(b, "full", args{"capture": true})
			b.ReportMetric(float64(whole), "screen-bytes")
			b.ReportMetric(float64(changes), "changes-bytes")
			b.ReportMetric(float64(captured), "other-bytes")
			b.ReportMetric(float64(whole)/float64(captured), "screen-ratio")
			report(b, float64(changes)/float64(captured), "changes-ratio", t.goal)
		})
	}
}

// run gives the bytes of all structured results. look is added to each call.
func (t task) run(b *testing.B, toolset string, look args) (size int) {
	program := testenv.Program(b, t.program)
	s := harness.Start(b, "--toolset", toolset)
	dir := filepath.Join(s.Dir, "work")
	shell := func(script string) {
		command := exec.Command("sh", "-ec", script)
		command.Dir, command.Env = dir, harness.Environment(s.Dir)
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v: %s", script, err, output)
		}
	}
	counted := func(tool string, arguments args) {
		var result struct{ StructuredContent json.RawMessage }
		arguments = maps.Clone(arguments)
		maps.Copy(arguments, look)
		reply := s.Send("tools/call", args{"name": tool, "arguments": arguments}).Reply()
		if err := json.Unmarshal(reply.Result, &result); err != nil || !strings.HasPrefix(string(result.StructuredContent), `{"success":true`) {
			b.Fatalf("%s %v: %.3000s", tool, arguments, reply.Result)
		}
		size += len(result.StructuredContent)
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		b.Fatal(err)
	}
	shell(t.before)
	counted("launch_tui", args{"command": harness.Quote(program) + " " + t.arguments, "cwd": dir})
	// Whatever this leaves unseen comes with the next view.
	s.OK("wait_for", args{"text": t.ready, "stable": 0.3, "view": "none"})
	for _, step := range t.steps {
		if counted("send_keys", step.keys); step.movesSelection && toolset == "full" {
			spans, _ := json.Marshal(s.OK("capture_screen", args{"styles": true}))
			size += len(spans)
		}
	}
	shell(t.after)
	return size
}

// panelled draws boxes of 50 by 10, full of coloured words, each with a selected row.
func panelled(width, height int) *screen.Snapshot {
	var output strings.Builder
	for y := range height {
		fmt.Fprintf(&output, "\x1b[%dH", y+1)
		for x := 0; x < width; x += 50 {
			switch y % 10 {
			case 0:
				fmt.Fprintf(&output, "┌ Panel %03d,%03d %s┐", y, x, strings.Repeat("─", 33))
			case 9:
				fmt.Fprintf(&output, "└%s┘", strings.Repeat("─", 48))
			default:
				output.WriteString("│" + map[bool]string{true: "\x1b[44m"}[y%10 == 4])
				for word := range 6 {
					fmt.Fprintf(&output, "\x1b[3%dmitem%03d ", 1+(y+word)%7, y)
				}
				output.WriteString("\x1b[m│")
			}
		}
	}
	terminal, _ := screen.New(screen.Builtin, width, height)
	terminal.Feed([]byte(output.String()))
	return terminal.Snapshot()
}

// cpuTime counts the garbage collector's work too, and not the time that other processes take.
func cpuTime(b *testing.B, action func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	action()
	return used() - before
}

func BenchmarkSeeing(b *testing.B) {
	compile := func(source string) *match.Pattern { p, _ := match.Compile("", source, match.Options{}); return p }
	locate := func(l match.Locator) func(*screen.Snapshot) {
		return func(snapshot *screen.Snapshot) {
			if matches, err := l.All(snapshot); err != nil || match.Count(matches) == 0 {
				b.Fatal(l.Nearest(snapshot))
			}
		}
	}
	small, large := panelled(200, 50), panelled(1000, 500)
	for _, c := range []struct {
		name string
		look func(*screen.Snapshot)
	}{
		{"view", func(snapshot *screen.Snapshot) { render.View(snapshot, render.ViewOptions{}) }},
		{"highlighted", locate(match.Locator{Pattern: compile(`item\d+4`), Highlighted: new(true)})},
		{"panel", locate(match.Locator{Pattern: compile("item044"), Highlighted: new(true), Area: &match.Area{Panel: compile("Panel 040,150")}})},
		{"contrast", locate(match.Locator{ContrastBelow: 3})},
	} {
		b.Run(c.name, func(b *testing.B) {
			const runs, timesTheCells = 10, 50
			// Both sides look at as many cells, so that they collect as much garbage.
			var times [2]time.Duration
			for range runs {
				times[0] += cpuTime(b, func() {
					for range timesTheCells {
						c.look(small)
					}
				})
				times[1] += cpuTime(b, func() { c.look(large) })
			}
			report(b, milliseconds(times[0])/runs/timesTheCells, "ms", 2)
			report(b, float64(times[1])/float64(times[0]), "growth-per-cell", 1.25)
		})
	}
}
