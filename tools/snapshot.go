package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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

	// name is the path as it was given.
	name string
}

func (in *assertSnapshotIn) check() error {
	in.name = in.Path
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
			outcome, err := in.run(c, &out.verdict)
			if out.Passed, out.Updated = outcome.Passed && err == nil, outcome.Updated; err == nil && !out.Passed {
				out.Diff, c.comparison = &outcome.Diff, outcome.Comparison(c.session.Screen().Palette)
			}
			return err
		},
	})
}

// run compares or updates, as the call and its test say.
func (in *assertSnapshotIn) run(c *call, v *verdict) (outcome snapfile.Outcome, err error) {
	if c.test == nil && in.Update {
		return in.updateAtOnce(c)
	} else if c.test == nil {
		return in.compare(c)
	}
	settings := c.test.settingsNow()
	if settings.Ledger != nil {
		if err := settings.Ledger.NoteUse(in.Path); err != nil {
			return outcome, fault.IOError.Errorf("%w", err)
		}
	}
	// A step that wants a difference would lose it.
	forRun := settings.Update && c.step.Intent == ToHold && !c.gave("update")
	earlier, again := c.test.snapshots.updater(in.Path)
	if in.Update {
		return in.rewrite(c)
	} else if forRun && !again {
		return in.draft(c)
	}
	outcome, err = in.compare(c)
	if diff := strings.TrimRight(outcome.Diff, "\n"); forRun {
		v.miss = clash(in.name, describeStep(settings.Name, earlier), diff).Error()
	} else if outcome.Missing {
		v.miss = fmt.Sprintf("there is no snapshot at %s yet; %s writes it", in.name, settings.UpdateWith)
	} else {
		v.miss = fmt.Sprintf("the screen does not match the snapshot %s; %s accepts it\n%s", in.name, settings.UpdateWith, diff)
	}
	return outcome, err
}

// checkFile takes the first of the screens that matches the file, or else the first.
func (in *assertSnapshotIn) checkFile(c *call, options snapfile.Options, screens ...*screen.Snapshot) (outcome snapfile.Outcome, err error) {
	options.Styles = in.Styles
	// A file gets stars for a secret. One that has the value itself, such as that of a dummy token, still matches.
	secrets := c.secrets().Undeclared()
	for i, shown := range screens {
		if hidden := secrets.HideOnScreen(shown); hidden != shown {
			screens = append(slices.Clone(screens), shown)
			screens[i] = hidden
		}
	}
	for _, other := range screens[1:] {
		comparing := options
		comparing.Update = false
		if outcome, err := snapfile.Check(in.Path, other, comparing); err == nil && outcome.Passed {
			return outcome, nil
		}
	}
	outcome, err = snapfile.Check(in.Path, screens[0], options)
	if err != nil && fault.CodeOf(err) != fault.InvalidArgument {
		err = fault.IOError.Errorf("%w", err)
	}
	return outcome, err
}

func (in *assertSnapshotIn) compare(c *call) (outcome snapfile.Outcome, err error) {
	options := snapfile.Options{Scope: in.scope.Until(c.limitSearches(in.patience(c)))}
	if c.test != nil {
		options.Draft = c.test.snapshots.copyOfDraft()
	}
	var lastErr error
	_, err = in.retry(c, assertion{passes: func(snapshot *screen.Snapshot) (bool, error) {
		switch outcome, lastErr = in.checkFile(c, options, snapshot); {
		case isAwaited(lastErr):
			outcome.Diff = lastErr.Error()
		// More may yet be drawn.
		case errors.Is(lastErr, snapfile.ErrAllMasked):
			return false, nil
		}
		return outcome.Passed || outcome.Missing && c.step.Intent != ToMiss, lastErr
	}})
	if err == nil && errors.Is(lastErr, snapfile.ErrAllMasked) {
		err = lastErr
	}
	return outcome, err
}

// updateAtOnce has no test whose end it could wait for. It can still tell the screen of a crash.
func (in *assertSnapshotIn) updateAtOnce(c *call) (snapfile.Outcome, error) {
	screens, err := in.screensToWrite(c)
	if err != nil {
		return snapfile.Outcome{}, err
	}
	if c.session.EndedBadly() && !c.session.EndAwaited() {
		return snapfile.Outcome{}, fault.Advise(fault.Exited.Errorf("the file was not written, since %s", c.session.Problem()),
			fault.Try("if it should, first wait for that with %s", fault.ArgumentOf(calls.WaitForTool, "exit")))
	}
	return in.checkFile(c, snapfile.Options{Scope: in.scope, Update: true}, screens...)
}

// rewrite is an update that the step itself asks for.
func (in *assertSnapshotIn) rewrite(c *call) (snapfile.Outcome, error) {
	screens, err := in.screensToWrite(c)
	if err != nil {
		return snapfile.Outcome{}, err
	}
	held, restore := &c.test.snapshots, snapfile.Keep(in.Path)
	held.Lock()
	defer held.Unlock()
	delete(held.draft, in.Path)
	outcome, err := in.checkFile(c, snapfile.Options{Scope: in.scope, Update: true}, screens...)
	if outcome.Updated {
		held.rewrites = append(held.rewrites, rewrite{in.Path, restore})
	}
	return outcome, err
}

// draft is an update that the run asks for.
func (in *assertSnapshotIn) draft(c *call) (snapfile.Outcome, error) {
	screens, err := in.screensToWrite(c)
	if err != nil {
		return snapfile.Outcome{}, err
	}
	held := &c.test.snapshots
	held.Lock()
	defer held.Unlock()
	if held.draft == nil {
		held.draft = snapfile.Draft{}
	}
	outcome, err := in.checkFile(c, snapfile.Options{Scope: in.scope, Update: true, Draft: held.draft}, screens...)
	if err == nil {
		held.updates = append(held.updates, update{path: in.Path, name: in.name, source: c.step.Source, compare: func() (snapfile.Outcome, error) {
			return in.checkFile(c, snapfile.Options{Scope: in.scope}, screens...)
		}})
	}
	return outcome, err
}

// screensToWrite gives the screen, and then the other phase of a cursor that blinks on it. They are written with
// masks that cannot be cut short, since those may hide a secret.
func (in *assertSnapshotIn) screensToWrite(c *call) ([]*screen.Snapshot, error) {
	c.session.CatchUp(c)
	timeout := in.patience(c)
	if timeout == 0 {
		return []*screen.Snapshot{c.session.Screen()}, nil
	}
	still := stillness{
		scope: in.scope.Until(c.limitSearches(timeout)), length: min(stillBeforeUpdate, timeout/2),
		ignoresStyles: !in.Styles, ignoresBlink: true,
	}
	if err := awaitStill(c, &still, timeout); err != nil {
		return nil, err
	}
	return still.phases(), nil
}

// awaitStill takes a screen that is blank, or whose program is at work, only when the time is up. That is how a slow
// start looks, and a snapshot of it would pass whatever the program went on to draw.
func awaitStill(c *call, still *stillness, timeout time.Duration) error {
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
			return needed == 0 && !seen.Screen.IsBlank() || seen.Ended, needed, nil
		})
		switch {
		case err != nil:
			return err
		case still.problem != nil, still.remaining() > 0 && !last.Ended:
			cause, remedy := still.explain()
			if clock == session.VirtualClock && still.problem == nil {
				remedy = append(remedy, fault.Try("set %s to 0 to keep one frame of an animation", fault.Argument("timeout")))
			}
			return fault.Advise(waitError(last, timeout, "the file was not written: "+cause), remedy...)
		// A virtual clock has stood still while the program worked.
		case last.Ended, clock == session.VirtualClock, still.since == restedSince:
			return nil
		}
		for busy := true; busy && c.session.Screen() == last.Screen && timeLeft.Err() == nil; {
			busy = !c.session.Settle(timeLeft) && !c.session.HasEnded()
		}
		restedSince = still.since
	}
}
