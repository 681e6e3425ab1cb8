package audit

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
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
	err = r.probe(ctx, file, func(p *trial.Program, _ trial.Reaction) {
		_, _ = p.Advance(ctx, exitPatience)
		if end.exit, end.exited = p.Exit(); end.exited {
			end.left, end.screen = p.Unrestored(), p.Screen()
		}
	})
	return end, err
}

// underShell has the last launch outlive a signal, as a person's shell does. A pipeline's or a wrapper's own shell dies
// at once, and that would hang up on the program before it has restored the terminal.
func underShell(file scenariofile.File) scenariofile.File {
	return wrapped(file, "trap 'sleep 1; exit 0' INT TERM; (%s\n)",
		"The trap keeps the terminal open after a signal, as a person's shell does.")
}

func (a *auditor) checkRestore(ctx context.Context) (err error) {
	if next := a.lastStop() + 1; next < len(a.route.file.Steps) &&
		a.route.file.Steps[next].Tool != calls.CloseSessionTool {
		err = a.checkWayOut(ctx, byQuitting, a.route.upTo(next))
	}
	running := a.route.upTo(a.lastStop())
	return cmp.Or(err,
		a.checkWayOut(ctx, "Ctrl+C", extended(running, trial.Step(trial.Press("ctrl+c")))),
		a.checkWayOut(ctx, "SIGTERM", extended(running, trial.Step(calls.SendSignal{Signal: "SIGTERM"}))))
}

func (a *auditor) checkWayOut(ctx context.Context, way string, file scenariofile.File) error {
	end, err := a.route.ending(ctx, file)
	if err == nil && !end.exited && way == byQuitting {
		return fmt.Errorf("the program was still running %v s %s, which should have ended it", exitPatience.Seconds(),
			a.route.where(len(file.Steps)-1))
	}
	if len(end.left) == 0 {
		return err
	}
	file = underShell(file)
	confirmed, err := a.route.ending(ctx, file)
	if len(confirmed.left) == 0 {
		return err
	}
	file.Steps = trial.Fault{Kind: trial.Leftover}.AppendCheck(file.Steps, []int{confirmed.exit.Code})
	a.found = append(a.found, Flaw{
		identity: way, judgesEnd: true,
		Message: fmt.Sprintf("On %s the program %s, and left the terminal %s.", way, session.DescribeExit(end.exit),
			trial.DescribeUnrestored(confirmed.left)),
		Pictures: []render.Picture{{Caption: "What the shell gets", Screen: end.screen}}, Scenario: file,
	})
	return nil
}
