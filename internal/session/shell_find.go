package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// This file finds the shell or REPL that a command is to be typed into.

// awaitShell gives the one that is at its prompt, or says what is in the way.
func (s *Session) awaitShell(ctx context.Context, deadline time.Time) (*interpreter, error) {
	var found *interpreter
	var refusal error
	var still stillness
	begun := s.Elapsed()
	_, err := s.awaitActivity(ctx, time.Until(deadline), func(seen Observation) bool {
		found, refusal = s.findShell(seen, &still)
		return refusal == nil || !s.mayGetReady(seen.Activity, seen.At-begun)
	})
	if err = cmp.Or(err, s.AcceptsInput(), refusal); err != nil {
		return nil, err
	}
	return found, nil
}

// mayGetReady says whether a shell that is not ready is worth waiting for: it is starting, or drawing its prompt.
func (s *Session) mayGetReady(activity pty.Activity, waited time.Duration) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	last := s.shells.command
	switch kind := activity.Kind; {
	case kind == pty.Input || kind == pty.Stopped || kind == pty.Exited:
		return false
	case !s.lastInput.isInput:
		return true
	case last != nil && last.shell.id != "" && !last.shell.busy:
		return true
	case last != nil && last.final == nil && last.entry.endedBy == nil:
		// A shell that this command has started may be about to show its prompt.
		return isAsleepOnInput(activity) && waited < settleLimit
	}
	return (activity.Kind == pty.Computing || isAsleepOnInput(activity)) && waited < settleLimit
}

// findShell judges the process that has the terminal.
func (s *Session) findShell(seen Observation, still *stillness) (*interpreter, error) {
	isEditing := isEditingLine(s.Discipline())
	hooked, atPrompt, last := s.hookedShell(seen)
	if last != nil && last.final == nil && len(last.waiting) > 0 && last.shell.hasTerminal(seen.Activity) {
		return nil, s.refusal(seen.Activity, last, true)
	}
	if isEditing && atPrompt {
		return hooked, nil
	}
	found, isShell, underShell := s.describeForeground(seen.Activity)
	ready := false
	switch {
	case hooked != nil && hooked.args == found.args:
	case found.dialect != nil:
		ready = isEditing && (seen.Activity.WatchesTerminal || seen.Activity.Kind == pty.Unknown)
	case isShell:
		ready = s.waitsForInput(seen, still, true)
	case !underShell && !seen.Screen.Modes.AltScreen && !s.AtPasswordPrompt():
		// What a REPL's command has started is no REPL.
		isREPL := last == nil || last.shell.pid == found.pid || s.isOver(last, seen.Activity)
		ready = isREPL && s.waitsForInput(seen, still, true)
	}
	if !ready {
		return nil, s.refusal(seen.Activity, last, isShell || underShell)
	}
	if hooked != nil {
		// This one has taken its place, with exec.
		s.withLock(func() { delete(s.shells.hooked, hooked.id) })
	}
	return found, nil
}

// hookedShell gives the hooked shell that has the terminal, and a copy of the last command. Either may be nil.
func (s *Session) hookedShell(seen Observation) (found *interpreter, atPrompt bool, last *command) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.shells.command != nil {
		last = new(*s.shells.command)
	}
	for _, hooked := range s.shells.hooked {
		if hooked.hasTerminal(seen.Activity) {
			cameBackUnmarked := isAsleepOnInput(seen.Activity) && s.shells.isBackAtPrompt(hooked, seen.Screen)
			return hooked, !hooked.busy || cameBackUnmarked, last
		}
	}
	return nil, false, last
}

// isOver takes a copy of a command.
func (s *Session) isOver(c *command, activity pty.Activity) bool {
	return c.final != nil || c.entry.endedBy != nil && len(c.waiting) == 0 || s.isGone(c.shell, activity)
}

// describeForeground also says whether the process is an interactive shell, and whether one has started it.
func (s *Session) describeForeground(activity pty.Activity) (found *interpreter, isShell, underShell bool) {
	found = &interpreter{pid: activity.ForegroundPID, name: activity.Foreground}
	pid := found.pid
	// Parents come first.
	for _, member := range slices.Backward(s.Members()) {
		if member.PID != pid {
			continue
		}
		if pid = member.Parent; member.PID == found.pid {
			found.args, isShell = member.Command, isInteractiveShell(member.Command)
		} else {
			underShell = underShell || isInteractiveShell(member.Command)
		}
	}
	if isShell {
		found.dialect = dialects[shellName(strings.Fields(found.args)[0])]
	}
	return found, isShell, underShell
}

func (s *Session) refusal(activity pty.Activity, last *command, hasShell bool) error {
	because := func(reason string) error {
		doing := cmp.Or(s.DescribeActivity(activity), cmp.Or(activity.Foreground, "a program")+" has the terminal")
		return fault.InvalidArgument.Errorf("nothing was typed, because %s: %s", reason, doing)
	}
	typeInstead := fault.Try("type to it with %s, where ctrl+c interrupts it", fault.Tool("send_keys"))
	switch {
	case last != nil && !s.isOver(last, activity):
		return fault.Advise(because("the command `"+fault.Brief(last.text)+"` has not ended"),
			fault.Try("leave out %s to go on waiting for it", fault.Argument("command")), typeInstead)
	case hasShell:
		return fault.Advise(because("the shell is not at its prompt"), typeInstead)
	}
	return fault.Advise(because("no shell or REPL is at its prompt"),
		fault.Try("start a shell such as bash with %s", fault.Tool("launch_tui")), typeInstead)
}
