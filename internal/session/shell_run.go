package session

import (
	"context"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file types a command, and waits for it.

// Typing gets at least this long, whatever the timeout: a command that is half typed helps nobody.
const leastTypingTime = 10 * time.Second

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
		err := fault.InvalidArgument.Errorf("no command has been run in this session, so there is none to wait for")
		return CommandResult{}, fault.Advise(err, fault.Try("give %s", fault.Argument("command")))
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
		return nil, fault.InvalidArgument.Errorf(
			`command holds a tab, which %s would drop; use spaces, or write \t outside quotes`, target.name)
	}
	if err := s.prepareShell(ctx, target, deadline); err != nil {
		return nil, err
	}
	c := &command{text: text, shell: target, waiting: []string{text}, beingTyped: true}
	if !s.modes().BracketedPaste {
		c.waiting = strings.Split(text, "\n")
	}
	s.withLock(func() {
		// Until the first command, nobody has taken the marks.
		s.noteMark(s.emulator.TakeShellMark())
		c.marksItself = target.dialect == nil && s.shells.showsMarkedPrompt()
		s.shells.command, target.prompt = c, promptOn(s.emulator.Snapshot())
	})
	if err := s.enterNext(ctx, c, nil, deadline); err != nil {
		s.withLock(func() { s.shells.command = nil })
		return nil, err
	}
	return c, nil
}

// prepareShell empties the command line, so that what was typed before is no part of the command, and sees to the hook.
func (s *Session) prepareShell(ctx context.Context, target *interpreter, deadline time.Time) error {
	const killLine = "\x15"
	var mayHoldText, mayLackHook bool
	s.withLock(func() { mayHoldText, mayLackHook = s.shells.typed, target.id == "" || target.busy })
	if mayHoldText {
		keys := emptyLineKeys
		if target.dialect != nil {
			keys = target.dialect.clearKeys
		} else if s.Discipline().Canonical {
			keys = killLine
		}
		if err := s.sendQuickly(ctx, deadline, func(screen.Modes) []byte { return []byte(keys) }); err != nil {
			return err
		}
	}
	if target.dialect != nil && mayLackHook {
		return s.hook(ctx, target, deadline)
	}
	return nil
}

// sendQuickly does not wait out timers: what follows waits for the outcome.
func (s *Session) sendQuickly(ctx context.Context, deadline time.Time, encode func(screen.Modes) []byte) error {
	enough := make(chan struct{})
	close(enough)
	_, err := s.Send(ctx, Input{Strokes: []Stroke{OneWrite(encode)}, Timeout: time.Until(deadline), Enough: enough})
	return err
}

// enterNext types the line that follows the one entered at last, unless another call has done so. Enter goes by itself,
// so that the echo is known to lie before it.
func (s *Session) enterNext(ctx context.Context, c *command, last *position, deadline time.Time) error {
	var text string
	var isNext bool
	s.withLock(func() { text, isNext = c.takeLine(last, &s.stream) })
	if !isNext {
		return nil
	}
	defer s.withLock(func() { c.beingTyped = false })
	err := s.sendQuickly(ctx, deadline, func(modes screen.Modes) []byte {
		if !modes.BracketedPaste && c.shell.dialect != nil {
			return []byte(strings.ReplaceAll(text, "\t", c.shell.dialect.tabKeys))
		}
		return input.Paste(text, modes)
	})
	if err != nil {
		return err
	}
	s.withLock(func() {
		s.stream.closeAnyGap()
		c.entry.entered = new(s.stream.position())
	})
	err = s.sendQuickly(ctx, deadline, func(modes screen.Modes) []byte { return input.EncodeText("\r", modes) })
	s.withLock(func() { s.shells.typed = false })
	return err
}

// followCommand waits for a command, and types its further lines as the shell asks for them.
func (s *Session) followCommand(ctx context.Context, c *command, timeout time.Duration) (CommandResult, error) {
	end := s.Elapsed() + timeout
	for {
		var state CommandState
		var still stillness
		var entered *position
		seen, err := s.awaitActivity(ctx, end-s.Elapsed(), func(seen Observation) bool {
			s.withLock(func() { entered = c.entry.entered })
			state = s.judgeCommand(c, seen, &still)
			// A virtual clock uses up the timeout long before the real one does, and that is no failure to be sure of.
			return state != Running || seen.At >= end
		})
		if err != nil {
			return CommandResult{}, err
		}
		if state != wantsLine {
			return s.commandResult(c, state, seen), nil
		}
		release, err := s.takeCommandTurn(ctx)
		if err != nil {
			return CommandResult{}, err
		}
		err = s.enterNext(ctx, c, entered, time.Now().Add(leastTypingTime))
		if release(); err != nil {
			return CommandResult{}, err
		}
	}
}

// awaitActivity is Await for a condition on the activity, whose timeout is no failure.
func (s *Session) awaitActivity(
	ctx context.Context, timeout time.Duration, holds func(Observation) bool,
) (Observation, error) {
	judge := func(seen Observation) (bool, time.Duration) { return holds(seen), 0 }
	last, _, err := s.Await(ctx, Wait{Timeout: timeout, WithActivity: true, Holds: judge})
	return last, err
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
