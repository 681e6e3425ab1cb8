package session

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// This file says why a session's clock does not skip, and when the clock is to blame for a failure.

// paceHolds are the reasons from outside the program for which a virtual clock runs at real speed.
type paceHolds struct {
	mutex   sync.Mutex
	reasons []string
}

// keepPace runs a virtual clock at real speed until release.
func (s *Session) keepPace(reason string) (release func()) {
	holds := &s.clock.holds
	change := func(edit func([]string) []string) {
		holds.mutex.Lock()
		defer holds.mutex.Unlock()
		holds.reasons = edit(holds.reasons)
		s.process.SetRealSpeed(len(holds.reasons) > 0)
	}
	change(func(reasons []string) []string { return append(reasons, reason) })
	return sync.OnceFunc(func() {
		change(func(reasons []string) []string {
			at := slices.Index(reasons, reason)
			return slices.Delete(reasons, at, at+1)
		})
	})
}

// outsideWork is something on the real clock that the programs of a set of sessions must not outrun.
type outsideWork struct {
	reason string
	gone   <-chan struct{}
}

// KeepPace runs the virtual clocks of all sessions, present and future, at real speed until gone is closed.
func (m *Manager) KeepPace(reason string, gone <-chan struct{}) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	work := outsideWork{reason, gone}
	m.outsideWork = append(m.outsideWork, work)
	for _, listed := range m.entries {
		work.holdBack(listed.Session)
	}
}

func (w outsideWork) holdBack(s *Session) {
	if isClosed(w.gone) {
		return
	}
	release := s.keepPace(w.reason)
	go func() {
		defer release()
		select {
		case <-w.gone:
		case <-s.Removed():
		}
	}()
}

// Attend notes that a person is watching until leave, for whom a virtual clock runs at real speed.
func (s *Session) Attend() (leave func()) { return s.keepPace("a person is attached") }

// whyNotSkipping says why a virtual clock runs at real speed now, or is empty.
func (s *Session) whyNotSkipping() string {
	if _, exited := s.Exit(); exited {
		return ""
	}
	s.clock.holds.mutex.Lock()
	defer s.clock.holds.mutex.Unlock()
	if reasons := s.clock.holds.reasons; len(reasons) > 0 {
		return reasons[0]
	}
	return s.process.WhyNotSkipping()
}

// errNotSkipping ends an advance that would take longer than its limit.
var errNotSkipping = errors.New("the virtual clock has stopped skipping")

// AdvanceWithin is Advance that spends no more than limit at real speed. It fails with the reason, once it is plain
// that more would be needed.
func (s *Session) AdvanceWithin(ctx context.Context, length, limit time.Duration) (settled bool, err error) {
	// A request to a server ends within patience, and the clock skips again. A connection that is kept open does not.
	const lookInterval, patience = 100 * time.Millisecond, 3 * time.Second
	if length <= limit {
		return s.Advance(ctx, length)
	}
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	goal := s.Elapsed() + length
	go func() {
		var inAll, inARow time.Duration
		for sleep(watched, lookInterval) {
			reason := s.whyNotSkipping()
			if inARow += lookInterval; reason == "" {
				inARow = 0
				continue
			}
			inAll += lookInterval
			if left := goal - s.Elapsed(); inAll >= limit || inARow >= patience && inAll+left > limit {
				stop(fault.Timeout.Errorf("%w with %v still to go: %s", errNotSkipping, left.Round(time.Second), reason))
			}
		}
	}()
	settled, err = s.Advance(watched, length)
	if cause := context.Cause(watched); !settled && errors.Is(cause, errNotSkipping) {
		return false, cause
	}
	return settled, err
}

// SetDate changes the date on a virtual clock, once the program has finished what it is doing.
func (s *Session) SetDate(ctx context.Context, date time.Time) error {
	if _, err := s.Advance(ctx, 0); err != nil {
		return err
	}
	return s.process.SetDate(date)
}

// These run the command that follows among their arguments.
var wrappers = strings.Fields("command env exec nice nohup stdbuf time timeout")

// needsRealClock gives the reason if a command line names a program that is known to fail on the virtual clock.
func needsRealClock(command, dir string, env environment) (reason string) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), "")
	if err != nil {
		return ""
	}
	for node := range syntax.Preorder(file) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			continue
		}
		programs := call.Args[:1]
		if first, _ := shell.Literal(call.Args[0]); slices.Contains(wrappers, first) {
			programs = call.Args
		}
		for _, word := range programs {
			name, _ := shell.Literal(word)
			if path, err := findProgram(name, dir, env.searchPath()); err == nil && reason == "" {
				reason = pty.NeedsRealClock(path, env.list())
			}
		}
	}
	return reason
}

var signsOfAWrongDate = regexp.MustCompile(`(?i)certificate.*(expired|not yet valid)|clock skew|in the future`)

// clockObstacle says how the virtual clock may have made the program fail, or is empty.
func (s *Session) clockObstacle() string {
	hindrance := s.process.ClockHindrance()
	if hindrance == "" && s.clock.virtual && signsOfAWrongDate.MatchString(s.Screen().Text()) {
		return "the virtual clock's date is not the real one, which certificates and older files go by"
	}
	return hindrance
}
