package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file runs a command: it finds the shell, types, and judges when to return.

const (
	// Many programs watch the terminal beside their work, as npm does behind its spinner. So one is asking only once it has
	// waited for input this long, with the same text on the screen.
	quietTime = 300 * time.Millisecond
	// Typing gets at least this long, whatever the timeout: a command that is half typed helps nobody.
	leastTypingTime = 10 * time.Second
)

// RunCommand types a command into the shell or REPL that has the terminal, and waits as AwaitCommand does.
func (s *Session) RunCommand(ctx context.Context, text string, timeout time.Duration) (CommandResult, error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	c, err := s.startCommand(ctx, text, time.Now().Add(max(timeout, leastTypingTime)))
	if err != nil {
		return CommandResult{}, err
	}
	return s.followCommand(ctx, c, timeout)
}

// AwaitCommand waits until the last command has ended or waits for input, or the timeout has passed.
func (s *Session) AwaitCommand(ctx context.Context, timeout time.Duration) (CommandResult, error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	var c *command
	s.withLock(func() { c = s.shells.command })
	if c == nil {
		return CommandResult{}, fault.Advise(fault.InvalidArgument.Errorf("no command has been run in this session, so there is none to wait for"),
			fault.Try("give %s", fault.Argument("command")))
	}
	return s.followCommand(ctx, c, timeout)
}

func (s *Session) takeCommandTurn(ctx context.Context) (release func(), err error) {
	select {
	case s.shells.turn <- struct{}{}:
		return func() { <-s.shells.turn }, nil
	case <-ctx.Done():
		return nil, s.interruption(ctx)
	}
}

func (s *Session) startCommand(ctx context.Context, text string, deadline time.Time) (*command, error) {
	release, err := s.takeCommandTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	target, err := s.awaitShell(ctx, deadline)
	if err != nil {
		return nil, err
	}
	if target.dialect != nil && target.dialect.tabKeys == "" && strings.Contains(text, "\t") {
		return nil, fault.InvalidArgument.Errorf(`command holds a tab, which %s would drop; use spaces, or write \t outside quotes`, target.name)
	}
	var mayHoldText, needsHook bool
	s.withLock(func() {
		mayHoldText, needsHook = s.shells.typed, target.dialect != nil && (target.id == "" || target.busy)
	})
	if mayHoldText {
		if err := s.clearLine(ctx, target, deadline); err != nil {
			return nil, err
		}
	}
	if needsHook {
		if err := s.hook(ctx, target, deadline); err != nil {
			return nil, err
		}
	}
	c := &command{text: text, shell: target, waiting: []string{text}}
	if !s.modes().BracketedPaste {
		c.waiting = strings.Split(text, "\n")
	}
	s.withLock(func() {
		// Until the first command, nobody has taken the marks.
		s.noteMark(s.emulator.TakeShellMark())
		c.marksItself = target.dialect == nil && s.shells.showsMarkedPrompt()
		s.shells.command, target.prompt = c, promptOn(s.emulator.Snapshot())
	})
	if err := s.enterNext(ctx, c, deadline); err != nil {
		s.withLock(func() { s.shells.command = nil })
		return nil, err
	}
	return c, nil
}

func (sh *shells) showsMarkedPrompt() bool {
	return sh.lastMark == screen.PromptStart || sh.lastMark == screen.PromptEnd
}

// clearLine keeps what was typed before from becoming part of the command.
func (s *Session) clearLine(ctx context.Context, target *interpreter, deadline time.Time) error {
	const killLine = "\x15"
	keys := emptyLineKeys
	switch {
	case target.dialect != nil:
		keys = target.dialect.clearKeys
	case s.Discipline().Canonical:
		keys = killLine
	}
	return s.sendQuickly(ctx, deadline, OneWrite(func(screen.Modes) []byte { return []byte(keys) }))
}

// sendQuickly does not wait out timers: what follows waits for the outcome.
func (s *Session) sendQuickly(ctx context.Context, deadline time.Time, strokes ...Stroke) error {
	enough := make(chan struct{})
	close(enough)
	_, err := s.Send(ctx, Input{Strokes: strokes, Timeout: time.Until(deadline), Enough: enough})
	return err
}

// enterNext types the next of the waiting lines. Enter goes by itself, so that the echo is known to lie before it.
func (s *Session) enterNext(ctx context.Context, c *command, deadline time.Time) error {
	var text string
	s.withLock(func() {
		// A hooked shell that has sent no mark has only asked for the rest of the command.
		if c.shell.dialect == nil || c.entry.start != nil || c.entry.end != nil {
			c.earlier = c.output(&s.stream, true)
		}
		text, c.waiting = c.waiting[0], c.waiting[1:]
		c.entry = submission{text: text}
	})
	typing := OneWrite(func(modes screen.Modes) []byte {
		if !modes.BracketedPaste && c.shell.dialect != nil {
			return []byte(strings.ReplaceAll(text, "\t", c.shell.dialect.tabKeys))
		}
		return input.Paste(text, modes)
	})
	if err := s.sendQuickly(ctx, deadline, typing); err != nil {
		return err
	}
	s.withLock(func() {
		s.stream.closeAnyGap()
		c.entry.entered = new(s.stream.position())
	})
	err := s.sendQuickly(ctx, deadline, OneWrite(func(modes screen.Modes) []byte { return input.EncodeText("\r", modes) }))
	s.withLock(func() { s.shells.typed = false })
	return err
}

// awaitShell gives the shell that is ready for a command, or says what is in the way.
func (s *Session) awaitShell(ctx context.Context, deadline time.Time) (*interpreter, error) {
	var found *interpreter
	var obstacle error
	var still stillness
	begun := s.Elapsed()
	_, _, err := s.Await(ctx, Wait{Timeout: time.Until(deadline), WithActivity: true, Holds: func(seen Observation) (bool, time.Duration) {
		if found, obstacle = s.findShell(seen, &still); obstacle == nil {
			return true, 0
		}
		return !s.mayGetReady(seen, seen.At-begun), 0
	}})
	if err == nil {
		err = s.AcceptsInput()
	}
	if err != nil {
		return nil, err
	}
	return found, obstacle
}

// mayGetReady says whether a shell that is not ready is worth waiting for: it is starting, or drawing its prompt.
func (s *Session) mayGetReady(seen Observation, waited time.Duration) (may bool) {
	s.withLock(func() {
		c := s.shells.command
		switch kind := seen.Activity.Kind; {
		case kind == pty.Input || kind == pty.Stopped || kind == pty.Exited:
		case !s.lastInput.isInput:
			may = true
		case c != nil && c.shell.id != "":
			may = !c.shell.busy
		default:
			may = (c == nil || c.final != nil) && (kind == pty.Computing || isAsleepOnInput(seen.Activity)) && waited < settleLimit
		}
	})
	return may
}

// findShell judges the process that has the terminal.
func (s *Session) findShell(seen Observation, still *stillness) (*interpreter, error) {
	var known *interpreter
	var last *command
	var ready bool
	isEditing := isEditingLine(s.Discipline())
	s.withLock(func() {
		for _, hooked := range s.shells.hooked {
			if hooked.hasTerminal(seen.Activity) {
				known, ready = hooked, isEditing && (!hooked.busy || isAsleepOnInput(seen.Activity) && s.shells.isBackAtPrompt(hooked, seen.Screen))
			}
		}
		last = s.shells.command
	})
	if ready {
		return known, nil
	}
	found, isShell, underShell := s.describeForeground(seen.Activity)
	switch {
	case known != nil && known.args == found.args:
	case found.dialect != nil:
		// It may have taken the place of a hooked one, with exec.
		ready = isEditing && (seen.Activity.WatchesTerminal || seen.Activity.Kind == pty.Unknown)
	case isShell || !underShell && !seen.Screen.Modes.AltScreen && !s.AtPasswordPrompt():
		ready = s.waitsForInput(seen, still, true) && (isShell || last == nil || last.shell.pid == found.pid || s.isOver(last, seen))
	}
	if !ready {
		return nil, s.refusal(seen, last, isShell || underShell)
	}
	if known != nil {
		s.withLock(func() { delete(s.shells.hooked, known.id) })
	}
	return found, nil
}

func (s *Session) isOver(c *command, seen Observation) (over bool) {
	s.withLock(func() { over = c.final != nil || c.entry.endedBy != nil })
	return over || s.hasLostShell(c, seen.Activity)
}

// describeForeground also says whether the process is an interactive shell, and whether one has started it.
func (s *Session) describeForeground(activity pty.Activity) (found *interpreter, isShell, underShell bool) {
	found = &interpreter{pid: activity.ForegroundPID, name: activity.Foreground}
	members := s.Members()
	pid := found.pid
	// Parents come first.
	for _, member := range slices.Backward(members) {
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

func (s *Session) refusal(seen Observation, last *command, hasShell bool) error {
	doing := s.DescribeActivity(seen.Activity)
	if doing == "" {
		doing = seen.Activity.Foreground + " has the terminal"
	}
	typeInstead := fault.Try("type to it with %s, where ctrl+c interrupts it", fault.Tool("send_keys"))
	switch {
	case last != nil && !s.isOver(last, seen):
		return fault.Advise(fault.InvalidArgument.Errorf("nothing was typed, because the command `%s` has not ended: %s", fault.Brief(last.text), doing),
			fault.Try("leave out %s to go on waiting for it", fault.Argument("command")), typeInstead)
	case hasShell:
		return fault.Advise(fault.InvalidArgument.Errorf("nothing was typed, because the shell is not at its prompt: %s", doing), typeInstead)
	}
	return fault.Advise(fault.InvalidArgument.Errorf("nothing was typed, because no shell or REPL is at its prompt: %s", doing),
		fault.Try("start a shell such as bash with %s", fault.Tool("launch_tui")), typeInstead)
}

func (sh *interpreter) hasTerminal(activity pty.Activity) bool {
	return sh.pid == activity.ForegroundPID && sh.name == activity.Foreground
}

func (s *Session) isEditing(target *interpreter, activity pty.Activity) bool {
	return target.hasTerminal(activity) && isEditingLine(s.Discipline())
}

// isAsleepOnInput counts a timer as well, since a question may have a time limit.
func isAsleepOnInput(activity pty.Activity) bool {
	return activity.Kind == pty.Input || activity.Kind == pty.Timer && activity.WatchesTerminal || activity.Kind == pty.Unknown
}

// waitsForInput says whether the program will do no more unless it gets input. isReader says that it is a shell or a REPL.
func (s *Session) waitsForInput(seen Observation, still *stillness, isReader bool) bool {
	if seen.Activity.Kind == pty.Input && isReader {
		return true
	}
	showsQuestion := !s.Discipline().Canonical || seen.Screen.Cursor.Col > 0
	return still.lasts(seen, isAsleepOnInput(seen.Activity) && (seen.Activity.Kind != pty.Unknown || showsQuestion), quietTime)
}

// stillness follows for how long a condition has held with the same text on the screen.
type stillness struct {
	holding bool
	text    string
	since   time.Duration
}

func (s *stillness) lasts(seen Observation, holds bool, length time.Duration) bool {
	if !holds {
		*s = stillness{}
		return false
	}
	if text := seen.Screen.Text(); !s.holding || text != s.text {
		*s = stillness{true, text, seen.At}
	}
	return seen.At-s.since >= length
}

// followCommand waits for a command, and types its further lines as the shell asks for them.
func (s *Session) followCommand(ctx context.Context, c *command, timeout time.Duration) (CommandResult, error) {
	end := s.Elapsed() + timeout
	for {
		var state CommandState
		var still stillness
		var entered *position
		s.withLock(func() { entered = c.entry.entered })
		seen, _, err := s.Await(ctx, Wait{Timeout: end - s.Elapsed(), WithActivity: true, Holds: func(seen Observation) (bool, time.Duration) {
			state = s.judgeCommand(c, seen, &still)
			// A virtual clock uses up the timeout long before the real one does, and that is no failure to be sure of.
			return state != Running || seen.At >= end, 0
		}})
		if err != nil {
			return CommandResult{}, err
		}
		if state != wantsLine {
			return s.commandResult(c, state, seen), nil
		}
		if err := s.continueCommand(ctx, c, entered); err != nil {
			return CommandResult{}, err
		}
	}
}

// wantsLine is the state of a command whose shell is ready for the next of its lines.
const wantsLine CommandState = "wants a line"

// continueCommand types the next line, unless another call that waits for the same command has done so.
func (s *Session) continueCommand(ctx context.Context, c *command, entered *position) error {
	release, err := s.takeCommandTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	var isNext bool
	s.withLock(func() { isNext = c.entry.entered == entered && len(c.waiting) > 0 })
	if !isNext {
		return nil
	}
	return s.enterNext(ctx, c, time.Now().Add(leastTypingTime))
}

// judgeCommand holds the whole policy of when a call returns.
func (s *Session) judgeCommand(c *command, seen Observation, still *stillness) CommandState {
	var isFinal, hasMore, backAtPrompt, marked bool
	var endedBy *interpreter
	s.withLock(func() {
		isFinal, hasMore, endedBy = c.final != nil, len(c.waiting) > 0, c.entry.endedBy
		backAtPrompt, marked = s.shells.isBackAtPrompt(c.shell, seen.Screen), s.shells.showsMarkedPrompt()
	})
	inShell := c.shell.hasTerminal(seen.Activity)
	switch {
	case isFinal || seen.Ended:
		return Done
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
	atLineEditor := inShell && (c.shell.dialect == nil || isEditingLine(s.Discipline()))
	switch {
	case atLineEditor && hasMore:
		return wantsLine
	case atLineEditor && c.shell.dialect == nil && (!c.marksItself || marked):
		return Done
	case atLineEditor && c.shell.dialect != nil && backAtPrompt, s.hasLostShell(c, seen.Activity):
		return Done
	}
	return Asking
}

// hasLostShell says whether the command's shell has exited, or has made way for another with exec.
func (s *Session) hasLostShell(c *command, activity pty.Activity) bool {
	members := s.Members()
	at := slices.IndexFunc(members, func(m pty.Member) bool { return m.PID == c.shell.pid })
	return at < 0 || members[at].Command != c.shell.args && activity.ForegroundPID == c.shell.pid && isInteractiveShell(members[at].Command)
}

func (s *Session) commandResult(c *command, state CommandState, seen Observation) CommandResult {
	s.lockToRead()
	defer s.endRead()
	if c.final != nil {
		return *c.final
	}
	// The timeout may have come while a slow prompt was drawn.
	if c.entry.endedBy != nil && len(c.waiting) == 0 {
		state = Done
	}
	result := CommandResult{State: state, Output: c.output(&s.stream, state == Done && !seen.Ended)}
	if state != Done {
		return result
	}
	result.ExitCode = c.entry.status
	result.MayBeAsking = result.ExitCode == nil && !seen.Ended && promptOn(seen.Screen) != c.shell.prompt
	if seen.Ended && c.entry.endedBy == nil {
		result.ExitCode = new(seen.Exit.Code)
		if seen.Exit.Signal != 0 {
			result.ExitCode = new(128 + int(seen.Exit.Signal))
		}
	}
	// fish leaves a line that it has rejected in its editor.
	s.shells.typed = s.shells.typed || c.entry.start == nil && c.shell.dialect != nil
	c.final = &result
	return result
}
