package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// exitPatience is the program's time.
const exitPatience = 2 * time.Second

const byQuitting = "quitting"

// ending is how a program left its terminal.
type ending struct {
	exited bool
	exit   pty.Exit
	// left is what it did not restore, if it has exited.
	left   []string
	screen *screen.Snapshot
}

func (r *Route) ending(ctx context.Context, file scenariofile.File) (end ending, err error) {
	err = r.probe(ctx, file, func(p *program, _ tools.Result) {
		_, _ = p.session.Advance(ctx, exitPatience)
		if end.exit, end.exited = p.session.Exit(); end.exited {
			end.left, end.screen = p.session.Unrestored(), p.session.Screen()
		}
	})
	return end, err
}

// underShell has the last launch outlive a signal, as a person's shell does. A pipeline's or a wrapper's own shell dies at
// once, and that would hang up on the program before it has restored the terminal.
func underShell(file scenariofile.File) scenariofile.File {
	file.Steps = slices.Clone(file.Steps)
	for i, step := range slices.Backward(file.Steps) {
		if step.Tool == launchTool {
			command := "trap 'sleep 1; exit 0' INT TERM; (" + step.Arguments.Text("command") + "\n)"
			file.Steps[i].Arguments = step.Arguments.With(rawjson.NewMember("command", command))
			file.Steps[i].Comment = "The trap keeps the terminal open after a signal, as a person's shell does."
			break
		}
	}
	return file
}

func (a *auditor) checkRestore(ctx context.Context) (err error) {
	if next := a.lastStop() + 1; next < len(a.route.file.Steps) && a.route.file.Steps[next].Tool != "close_session" {
		err = a.checkWayOut(ctx, byQuitting, a.route.variant(next))
	}
	running := a.route.variant(a.lastStop())
	return cmp.Or(err,
		a.checkWayOut(ctx, "Ctrl+C", extended(running, action{kind: pressKey, text: "ctrl+c"}.step())),
		a.checkWayOut(ctx, "SIGTERM", extended(running, call("send_signal", rawjson.NewMember("signal", "SIGTERM")))))
}

func (a *auditor) checkWayOut(ctx context.Context, way string, file scenariofile.File) error {
	end, err := a.route.ending(ctx, file)
	if err == nil && !end.exited && way == byQuitting {
		return fmt.Errorf("the program was still running %v s %s, which should have ended it", exitPatience.Seconds(), a.route.where(len(file.Steps)-1))
	}
	if len(end.left) == 0 {
		return err
	}
	file = underShell(file)
	confirmed, err := a.route.ending(ctx, file)
	if len(confirmed.left) == 0 {
		return err
	}
	// The mended program may exit in any of the usual ways.
	codes := []int{1, 130}
	if code := confirmed.exit.Code; code != 0 && !slices.Contains(codes, code) {
		codes = append(codes, code)
	}
	file.Steps = fault{kind: leftover}.appendCheck(file.Steps, codes)
	a.found = append(a.found, Flaw{
		identity: way,
		Message:  fmt.Sprintf("On %s the program %s, and left the terminal %s.", way, session.DescribeExit(end.exit), describeUnrestored(confirmed.left)),
		Pictures: []render.Picture{{Caption: "What the shell gets", Screen: end.screen}}, Scenario: file,
	})
	return nil
}
