package tools

import (
	"cmp"
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// An update that may wait writes a screen that has been still for this long, or for half its timeout if that is less.
const stillBeforeUpdate = 500 * time.Millisecond

type assertSnapshotIn struct {
	inSession
	Path   string `json:"path" syntax:"path" required:"true" doc:"The snapshot file."`
	Update bool   `json:"update" doc:"Write the file from the screen; with timeout, once that is still."`
	Styles bool   `json:"styles" doc:"Compare colours and attributes too."`
	scoping
	retrying
}

func (in *assertSnapshotIn) check() error {
	return cmp.Or(in.compileScope(match.Options{}), checkPath(in.Path))
}

type assertSnapshotOut struct {
	sessionStatus
	verdict
	Updated bool    `json:"updated" doc:"The file was written."`
	Diff    *string `json:"diff" doc:"The rows that differ. Null on a pass."`
}

func assertSnapshot() *Tool {
	return define(definition[assertSnapshotIn, assertSnapshotOut]{
		Tool: Tool{
			Name: "assert_snapshot", Role: calls.Check, Title: "Assert a snapshot", Destructive: true, Idempotent: true,
			Description: "Compare the screen with a saved snapshot file, and get a diff by row. Create it with update.",
		},
		run: func(c *call, in *assertSnapshotIn, out *assertSnapshotOut) error {
			run := in.compare
			if in.Update {
				run = in.update
			}
			outcome, err := run(c)
			if out.Passed, out.Updated = outcome.Passed && err == nil, outcome.Updated; err == nil && !out.Passed {
				out.Diff, c.comparison = &outcome.Diff, outcome.Comparison(c.session.Screen().Palette)
			}
			return err
		},
	})
}

func (in *assertSnapshotIn) checkFile(snapshot *screen.Snapshot, scope match.Scope) (snapfile.Outcome, error) {
	outcome, err := snapfile.Check(in.Path, snapshot, snapfile.Options{Scope: scope, Styles: in.Styles, Update: in.Update})
	if err != nil && fault.CodeOf(err) != fault.InvalidArgument {
		err = fault.IOError.Errorf("%w", err)
	}
	return outcome, err
}

func (in *assertSnapshotIn) compare(c *call) (outcome snapfile.Outcome, err error) {
	scope := in.scope.Until(c.limitSearches(in.Timeout.or(0)))
	_, err = c.retry(in.Timeout.or(0), func(snapshot *screen.Snapshot) (done bool, err error) {
		if outcome, err = in.checkFile(snapshot, scope); isAwaited(err) {
			outcome.Diff = err.Error()
		}
		return outcome.Passed || outcome.Missing, err
	})
	return outcome, err
}

// update writes with masks that cannot be cut short, since they may hide a secret.
func (in *assertSnapshotIn) update(c *call) (_ snapfile.Outcome, err error) {
	snapshot := c.session.Screen()
	if in.Timeout.or(0) > 0 {
		if snapshot, err = in.awaitStill(c); err != nil {
			return snapfile.Outcome{}, err
		}
	}
	return in.checkFile(snapshot, in.scope)
}

// awaitStill takes a screen that is blank, or whose program is at work, only when the time is up. That is how a slow
// start looks, and a snapshot of it would pass whatever the program went on to draw.
func (in *assertSnapshotIn) awaitStill(c *call) (*screen.Snapshot, error) {
	timeout := in.Timeout.duration()
	still := stillness{scope: in.scope.Until(c.limitSearches(timeout)), length: min(stillBeforeUpdate, timeout/2)}
	timeLeft, cancel := context.WithTimeout(c, timeout)
	defer cancel()
	end, _ := timeLeft.Deadline()
	clock, _ := c.session.Clock()
	for left, restedSince := timeout, time.Duration(-1); ; left = time.Until(end) {
		last, _, err := c.await(session.Wait{Timeout: left}, func(seen session.Observation) (bool, time.Duration, error) {
			needed := still.observe(seen)
			if still.problem != nil {
				return false, 0, still.problem
			}
			return needed == 0 && seen.Screen.Text() != "" || seen.Ended, needed, nil
		})
		switch {
		case err != nil:
			return nil, err
		case still.problem != nil, still.remaining() > 0 && !last.Ended:
			cause, remedy := still.explain()
			if clock == session.VirtualClock && still.problem == nil {
				remedy = append(remedy, fault.Try("set %s to 0 to keep one frame of an animation", fault.Argument("timeout")))
			}
			return nil, fault.Advise(waitError(last, timeout, "the file was not written: "+cause), remedy...)
		// A virtual clock has stood still while the program worked.
		case last.Ended, clock == session.VirtualClock, still.since == restedSince:
			return last.Screen, nil
		}
		for busy := true; busy && c.session.Screen() == last.Screen && timeLeft.Err() == nil; {
			busy = !c.session.Settle(timeLeft) && !c.session.HasEnded()
		}
		restedSince = still.since
	}
}
