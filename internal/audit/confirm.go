package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file keeps a program from being blamed for what the virtual clock did to it.

// A route that takes more of the program's time is not followed on the real clock.
const longestRealRoute = 30 * time.Second

// begin takes the tour, on the real clock if the program does not get through it on the virtual one.
func (a *Audit) begin(ctx context.Context, route Route) (*auditor, error) {
	first := &auditor{Audit: a, route: route}
	clock, err := first.takeTour(ctx)
	if err == nil || clock != session.VirtualClock {
		return first, err
	}
	if second, realErr := first.withRealClock(ctx); realErr == nil {
		return second, nil
	}
	return nil, err
}

// withRealClock gives the same audit on the real clock, with its tour taken.
func (a *auditor) withRealClock(ctx context.Context) (*auditor, error) {
	if a.onRealClock != nil {
		return a.onRealClock, nil
	}
	if len(a.tour) > 0 && a.tour[len(a.tour)-1].at > longestRealRoute {
		return nil, fmt.Errorf("its steps would take more than %v s", longestRealRoute.Seconds())
	}
	second := &auditor{Audit: a.Audit, route: a.route}
	second.route.file = relaunched(a.route.file, calls.LaunchTUI{Clock: string(session.RealClock)})
	for i, step := range second.route.file.Steps {
		if step.Tool == calls.LaunchTUITool {
			// Only a virtual clock can be set.
			second.route.file.Steps[i].Arguments = step.Arguments.Without("time")
		}
	}
	if _, err := second.takeTour(ctx); err != nil {
		return nil, err
	}
	a.onRealClock = second
	return second, nil
}

func (a *auditor) run(ctx context.Context, check checkFunc) ([]Flaw, error) {
	a.found = nil
	err := check(a, ctx)
	return a.found, err
}

// runConfirmed gives only the flaws that the check finds on the real clock too.
func (a *auditor) runConfirmed(ctx context.Context, check checkFunc) ([]Flaw, error) {
	flaws, err := a.run(ctx, check)
	wasVirtual := slices.ContainsFunc(a.tour, func(s stop) bool { return s.clock == session.VirtualClock })
	if !wasVirtual || len(flaws) == 0 && err == nil {
		return flaws, err
	}
	second, routeErr := a.withRealClock(ctx)
	if routeErr != nil {
		reason, _, _ := strings.Cut(routeErr.Error(), "\n")
		for i := range flaws {
			flaws[i].Message += "\nThis was seen only on the virtual clock. On the real one " + reason + "."
		}
		return flaws, err
	}
	confirmed, realErr := second.run(ctx, check)
	if err != nil {
		return confirmed, realErr
	}
	// Those from the virtual clock are kept, since their scenarios are quicker and steadier.
	return slices.DeleteFunc(flaws, func(flaw Flaw) bool {
		return !slices.ContainsFunc(confirmed, flaw.hasSameCause)
	}), realErr
}
