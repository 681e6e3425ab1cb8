package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// stop is the program after a step.
type stop struct {
	step   int
	screen *screen.Snapshot
	output session.Output
	clock  session.Clock
	// at is the program's time.
	at time.Duration
}

func stopOf(step int, p *trial.Program) stop {
	clock, _ := p.Clock()
	return stop{step: step, screen: p.Screen(), output: p.OutputSinceInput(), clock: clock, at: p.Elapsed()}
}

// stops has the program after each step, for as long as it runs.
func (r *Route) stops(ctx context.Context, file scenariofile.File) (stops []stop, err error) {
	err = r.follow(ctx, file, func(step int, p *trial.Program, _ trial.Reaction) bool {
		if _, exited := p.Exit(); !exited {
			stops = append(stops, stopOf(step, p))
		}
		return true
	})
	return stops, err
}

// crashed tells a crash from quitting, which may have any exit code, in a program that has ended.
func crashed(ctx context.Context, p *trial.Program, last trial.Reaction) bool {
	if p.Examine(ctx, last); p.Fault.Kind == trial.BadExit {
		p.Fault = cmp.Or(p.CrashReport(ctx), p.Fault)
	}
	return p.Fault.Kind == trial.Crash ||
		p.Fault.Kind == trial.Traced && !strings.Contains(p.NewText(), "KeyboardInterrupt")
}

// takeTour follows the whole route once, to learn how far the program runs. With its error it says on which clock.
func (a *auditor) takeTour(ctx context.Context) (clock session.Clock, err error) {
	var trouble error
	file := relaunched(a.route.file, calls.LaunchTUI{Theme: "dark"})
	err = a.route.follow(ctx, file, func(step int, p *trial.Program, last trial.Reaction) bool {
		clock, _ = p.Clock()
		isLast := step == len(file.Steps)-1
		quitting := a.route.quits && isLast
		if quitting {
			_, _ = p.Advance(ctx, exitPatience)
		}
		exit, exited := p.Exit()
		switch {
		case !exited && !quitting:
			a.tour = append(a.tour, stopOf(step, p))
			a.asks = a.asks || asksTerminal(p)
		case !exited:
		case len(a.tour) == 0 && !last.Taken && calls.RoleOf(file.Steps[step].Tool) == calls.Input:
			trouble = fmt.Errorf("the program %s before it took any input, so it cannot be audited\n%s",
				session.DescribeExit(exit), render.Framed(p.Screen()))
		case crashed(ctx, p, last) || len(a.tour) == 0 && isLast:
			trouble = fmt.Errorf("the program %s %s, so it cannot be audited\n%s",
				cmp.Or(p.Fault.Description, session.DescribeExit(exit)), a.route.where(step), render.Framed(p.Screen()))
		}
		return trouble == nil
	})
	switch {
	case trouble != nil:
		return clock, errors.New(a.route.hideText(trouble.Error()))
	case err == nil && len(a.tour) == 0:
		return clock, errors.New("no program runs in " + a.route.file.Name + ", so there is nothing to audit")
	}
	return clock, err
}

// lastStop is the last step after which the program runs.
func (a *auditor) lastStop() int { return a.tour[len(a.tour)-1].step }
