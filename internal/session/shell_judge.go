package session

import (
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// This file judges how far a command has got.

// Many programs watch the terminal beside their work, as npm does behind its spinner. So one is asking only once it has
// waited for input this long, with the same text on the screen.
const quietTime = 300 * time.Millisecond

// wantsLine is the state of a command whose shell is ready for the next of its lines.
const wantsLine CommandState = "wants a line"

// judgeCommand holds the whole policy of when a call returns.
func (s *Session) judgeCommand(live *command, seen Observation, still *stillness) CommandState {
	var c command
	var backAtPrompt, atMarkedPrompt bool
	s.withLock(func() {
		c, backAtPrompt = *live, s.shells.isBackAtPrompt(live.shell, seen.Screen)
		atMarkedPrompt = s.shells.showsMarkedPrompt()
	})
	endedBy, hasMore, inShell := c.entry.endedBy, len(c.waiting) > 0, c.shell.hasTerminal(seen.Activity)
	switch {
	case c.final != nil || seen.Ended:
		return Done
	case c.beingTyped:
		return Running
	case endedBy != nil && !s.isEditing(endedBy, seen.Activity):
		// The prompt is still being drawn, and belongs on the screen that the caller sees next.
		return Running
	case endedBy == c.shell && hasMore:
		return wantsLine
	case endedBy != nil:
		return Done
	case !s.waitsForInput(seen, still, inShell):
		return Running
	}
	// From here on something waits for input, and no hook has told of an end.
	isHooked := c.shell.dialect != nil
	atLineEditor := inShell && (!isHooked || isEditingLine(s.Discipline()))
	switch {
	case atLineEditor && hasMore:
		return wantsLine
	case atLineEditor && !isHooked && (!c.marksItself || atMarkedPrompt):
		return Done
	case atLineEditor && isHooked && backAtPrompt, s.isGone(c.shell, seen.Activity):
		return Done
	}
	return Asking
}

// isGone says whether a shell has exited, or has made way for another with exec.
func (s *Session) isGone(target *interpreter, activity pty.Activity) bool {
	members := s.Members()
	at := slices.IndexFunc(members, func(m pty.Member) bool { return m.PID == target.pid })
	if at < 0 {
		return true
	}
	args := members[at].Command
	return args != target.args && activity.ForegroundPID == target.pid && isInteractiveShell(args)
}

func (sh *interpreter) hasTerminal(activity pty.Activity) bool {
	return sh.pid == activity.ForegroundPID && sh.name == activity.Foreground
}

func (s *Session) isEditing(target *interpreter, activity pty.Activity) bool {
	return target.hasTerminal(activity) && isEditingLine(s.Discipline())
}

// isAsleepOnInput counts a timer as well, since a question may have a time limit, and what cannot be seen into.
func isAsleepOnInput(activity pty.Activity) bool {
	hasTimeLimit := activity.Kind == pty.Timer && activity.WatchesTerminal
	return activity.Kind == pty.Input || hasTimeLimit || activity.Kind == pty.Unknown
}

// waitsForInput says whether the program will do no more unless it gets input. A shell or a REPL is believed at once.
func (s *Session) waitsForInput(seen Observation, still *stillness, isInterpreter bool) bool {
	if seen.Activity.Kind == pty.Input && isInterpreter {
		return true
	}
	waits := isAsleepOnInput(seen.Activity)
	if seen.Activity.Kind == pty.Unknown {
		// All that tells is the terminal: it takes single keys, or the cursor stands after a question.
		waits = !s.Discipline().Canonical || seen.Screen.Cursor.Col > 0
	}
	return still.lasts(seen, waits)
}

// stillness follows whether a condition has held for quietTime, with the same text on the screen.
type stillness struct {
	holding bool
	text    string
	since   time.Duration
}

func (s *stillness) lasts(seen Observation, holds bool) bool {
	if !holds {
		*s = stillness{}
		return false
	}
	if text := seen.Screen.Text(); !s.holding || text != s.text {
		*s = stillness{true, text, seen.At}
	}
	return seen.At-s.since >= quietTime
}
