package tools

import (
	"cmp"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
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
			Name: "assert_snapshot", Title: "Assert a snapshot", Destructive: true, Idempotent: true,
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

func (in *assertSnapshotIn) checkFile(snapshot *screen.Snapshot) (snapfile.Outcome, error) {
	outcome, err := snapfile.Check(in.Path, snapshot, snapfile.Options{Scope: in.scope, Styles: in.Styles, Update: in.Update})
	if err != nil && fault.CodeOf(err) != fault.InvalidArgument {
		err = fault.IOError.Errorf("%w", err)
	}
	return outcome, err
}

func (in *assertSnapshotIn) compare(c *call) (outcome snapfile.Outcome, err error) {
	_, err = in.retry(c, func(snapshot *screen.Snapshot) (done bool, err error) {
		if outcome, err = in.checkFile(snapshot); isAwaited(err) {
			outcome.Diff = err.Error()
		}
		return outcome.Passed || outcome.Missing, err
	})
	return outcome, err
}

func (in *assertSnapshotIn) update(c *call) (snapfile.Outcome, error) {
	if in.Timeout == 0 {
		return in.checkFile(c.session.Screen())
	}
	still := stillness{scope: in.scope, length: min(stillBeforeUpdate, in.Timeout.duration()/2)}
	last, outcome, err := c.await(session.Wait{Timeout: in.Timeout.duration()}, func(seen session.Observation) (bool, time.Duration, error) {
		needed := still.observe(seen)
		if still.problem != nil {
			return false, 0, still.problem
		}
		return needed == 0 || seen.Ended, needed, nil
	})
	switch {
	case err != nil:
		return snapfile.Outcome{}, err
	case outcome == session.Found:
		return in.checkFile(last.Screen)
	}
	cause, remedy := still.explain()
	return snapfile.Outcome{}, fault.Advise(waitError(last, in.Timeout.duration(), "the file was not written: "+cause), remedy...)
}
