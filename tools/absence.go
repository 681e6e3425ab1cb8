package tools

import (
	"bytes"
	"context"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Anything is absent from the screen of a program that has yet to draw, or to answer. Every check for an absence goes
// through this file, which rules that out.

// anyText is the pattern whose absence says that a screen is meant to be blank.
const anyText = `\S`

// absence is a check that something is not there.
type absence struct {
	// timeout is the call's, or nil for the session's.
	timeout *seconds
	// spent is how much of that the call has used already.
	spent time.Duration
	// acceptsBlank says that the check has a blank screen in mind, and readsHistory that it sees all output so far.
	acceptsBlank, readsHistory bool
	// look is the check itself, which may retry for the time that is left. It gives the screen that it judged.
	look func(left time.Duration) (held bool, judged *screen.Snapshot, err error)
}

// confirm looks once the program has drawn and has answered, and again if the screen has changed by then.
func (a absence) confirm(c *call) error {
	timeout := a.timeout.or(c.session.Spec.Timeout)
	if a.timeout != nil && timeout == 0 {
		_, _, err := a.look(0)
		return err
	}
	// A screen that never rests gets this many looks.
	const enough = 3
	clockAtStart := c.session.Elapsed() - a.spent
	left := func() time.Duration { return max(timeout-(c.session.Elapsed()-clockAtStart), 0) }
	for looks := 1; ; looks++ {
		answer, err := a.awaitAnswer(c, left, timeout)
		if err != nil {
			return err
		}
		held, judged, err := a.look(left())
		if err != nil || !held {
			return err
		}
		switch shows := a.isProof(c, judged); {
		case shows && (judged == answer || looks >= enough || left() == 0):
			c.session.NoteAbsent()
			return nil
		case !shows && (left() == 0 || c.session.HasEnded()):
			return blankError(c, timeout)
		}
	}
}

// awaitAnswer gives the screen once there is something on it, and the program has settled.
func (a absence) awaitAnswer(c *call, left func() time.Duration, timeout time.Duration) (*screen.Snapshot, error) {
	_, outcome, err := c.await(session.Wait{Timeout: left()}, func(seen session.Observation) (bool, time.Duration, error) {
		return a.isProof(c, seen.Screen), 0, nil
	})
	if err != nil {
		return nil, err
	}
	if outcome != session.Found {
		return nil, blankError(c, timeout)
	}
	err = AwaitAnswer(c, c.session, left(), timeout)
	return c.session.Screen(), err
}

// AwaitAnswer fails if a program is still at work on its last input when what is left of a timeout has passed.
func AwaitAnswer(ctx context.Context, program *session.Session, left, timeout time.Duration) error {
	if answered, err := program.AwaitAnswer(ctx, left); err != nil || answered {
		return err
	}
	doing := "is still computing"
	if program.Condition().UnreadInput {
		doing = "has not read its last input"
	}
	err := fault.Timeout.Errorf("after %v s the program %s, so what is absent may yet come", timeout.Seconds(), doing)
	return fault.Advise(err, session.RaiseTimeout(), fault.Try("set %s to 0 to judge this moment", fault.Argument("timeout")))
}

// isProof says whether it means anything that something is absent from a screen.
func (a absence) isProof(c *call, snapshot *screen.Snapshot) bool {
	// Whoever has waited for the exit knows why the screen may be blank.
	if a.acceptsBlank || !snapshot.IsBlank() || c.session.EndAwaited() {
		return true
	}
	if !a.readsHistory {
		return false
	}
	written, _ := c.session.StreamText(math.MaxInt32)
	return len(bytes.TrimSpace(written)) > 0
}

func blankError(c *call, timeout time.Duration) error {
	last := session.Observation{Ended: c.session.HasEnded()}
	last.Exit, _ = c.session.Exit()
	err := waitError(last, timeout, "the screen is blank, so anything is absent from it")
	if last.Ended {
		return fault.Advise(err, fault.Try("if it should exit, wait for that first"))
	}
	return fault.Advise(err, fault.Try("if it should be, wait until the regex "+anyText+" is absent"))
}

var leadingFlags = regexp.MustCompile(`^\(\?[a-zA-Z]+\)`)

// ownText matches a regex's own characters. Whoever wants `Error (code 2)` gone has that text in mind, which as a regex
// it does not match. It is nil where that makes no difference.
func ownText(pattern *match.Pattern) *match.Pattern {
	if pattern == nil || pattern.Literal {
		return nil
	}
	flags := leadingFlags.FindString(pattern.Source)
	text := pattern.Source[len(flags):]
	if regexp.QuoteMeta(text) == text {
		return nil
	}
	literal, _ := match.Compile("", text, match.Options{Literal: true, IgnoreCase: pattern.IgnoreCase || strings.Contains(flags, "i")})
	return literal
}

// ownTextProblem says that a pattern's own characters are among what a locator sees, or is "".
func ownTextProblem(locator match.Locator, snapshot *screen.Snapshot) string {
	if locator.Pattern = ownText(locator.Pattern); locator.Pattern == nil {
		return ""
	}
	if found, _ := hasCount(locator, snapshot, nil); !found {
		return ""
	}
	return "`" + fault.Brief(locator.Pattern.Source) + "` is on the screen as plain text"
}
