package session

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file says whether a program has failed its test. Every front end asks here.

// A shell reports a child that died of a signal by this status plus the signal's number, and so do many programs.
const signalStatusBase = 128

var crashSignals = []string{"SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT", "SIGTRAP", "SIGSYS"}

// dealings is what the caller has done and learned that bears on the verdict. The session's mutex guards it.
type dealings struct {
	// inputAt is the real time of the last input, or zero.
	inputAt time.Time
	// signals are those that the caller has sent, or pressed the key for.
	signals []syscall.Signal
	// settledOn is the screen on which a call last left the program with nothing to do. leftBusy says that the last input's
	// call did not, and hasRested that the program has ever been seen to pause.
	settledOn           *screen.Snapshot
	leftBusy, hasRested bool
	// sawAnswer says that a check has found something since the last input. absentAtExit says that one found something
	// absent when the program had exited.
	sawAnswer, absentAtExit bool
	// endAwaited says that the caller knows that the program ends, and endExpected that it has checked how.
	endAwaited, endExpected bool
	// frozen says that the program computed for all of its timeout, and left its input unread.
	frozen bool
	// dismissed says that it was still running when it was asked to end, and lastScreen is what it showed then.
	dismissed  bool
	lastScreen *screen.Snapshot
}

func (s *Session) withDealings(use func(*dealings)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	use(&s.dealings)
}

func (s *Session) dealingsNow() (now dealings) {
	s.withDealings(func(d *dealings) { now = *d })
	return now
}

func (d *dealings) noteInput() {
	d.inputAt, d.settledOn, d.leftBusy, d.sawAnswer = time.Now(), nil, false, false
}

func (d *dealings) noteSignal(signal syscall.Signal) {
	if !slices.Contains(d.signals, signal) {
		d.signals = append(d.signals, signal)
	}
}

var interruptKey, quitKey = ctrl("c"), ctrl(`\`)

func ctrl(name string) input.Key {
	key, _ := input.Ctrl(name)
	return key
}

// noteKeys also counts them in raw mode, where programs restore the terminal and then raise the signal themselves.
func (d *dealings) noteKeys(data []byte, modes screen.Modes) {
	holds := func(key input.Key) bool {
		return bytes.Contains(data, key.Encode(screen.Modes{})) || bytes.Contains(data, key.Encode(modes))
	}
	if holds(interruptKey) {
		d.noteSignal(syscall.SIGINT)
	}
	if holds(quitKey) {
		d.noteSignal(syscall.SIGQUIT)
	}
}

// NoteSettled follows a call that left the program settled.
func (s *Session) NoteSettled() {
	now := s.Screen()
	s.withDealings(func(d *dealings) { d.settledOn, d.leftBusy, d.hasRested = now, false, true })
}

// NoteLeftBusy follows a call whose input the program had not finished with.
func (s *Session) NoteLeftBusy() { s.withDealings(func(d *dealings) { d.leftBusy = true }) }

// NoteRested follows a call that found the program asleep.
func (s *Session) NoteRested() { s.withDealings(func(d *dealings) { d.hasRested = true }) }

// NoteDisturbed says that something other than input, such as a command, may have set the program to work.
func (s *Session) NoteDisturbed() { s.withDealings(func(d *dealings) { d.settledOn = nil }) }

// NoteFound follows a check that found what it looked for.
func (s *Session) NoteFound() { s.withDealings(func(d *dealings) { d.sawAnswer = true }) }

// NoteAbsent follows a check that found something absent.
func (s *Session) NoteAbsent() {
	_, exited := s.Exit()
	s.withDealings(func(d *dealings) { d.absentAtExit = d.absentAtExit || exited && !d.inputAt.IsZero() })
}

// NoteEndAwaited says that the caller has waited for the program's end.
func (s *Session) NoteEndAwaited() { s.withDealings(func(d *dealings) { d.endAwaited = true }) }

// EndAwaited says whether NoteEndAwaited or ExpectEnd has been called.
func (s *Session) EndAwaited() bool { return s.dealingsNow().endAwaited }

// ExpectEnd says that the caller has checked how the program ended, so that this is no problem.
func (s *Session) ExpectEnd() {
	s.withDealings(func(d *dealings) { d.endAwaited, d.endExpected = true, true })
}

// AwaitVerdict lets the program finish what it is doing, so that Problem is up to date. One that prints its last
// message and then crashes has not crashed yet when a wait sees that message.
func (s *Session) AwaitVerdict(ctx context.Context) {
	d := s.dealingsNow()
	if d.frozen || d.dismissed {
		return
	}
	// A sleeper that leaves its input unread would never settle.
	if s.CatchUp(ctx); s.HasEnded() || s.Screen() == d.settledOn || s.sleepsThroughInput(ctx) {
		return
	}
	for !s.finishReacting(ctx) && s.interruption(ctx) == nil && !d.inputAt.IsZero() && s.ignoresInput(ctx) {
		if time.Since(d.inputAt) >= s.Spec.Timeout {
			s.withDealings(func(d *dealings) { d.frozen = true })
			return
		}
	}
}

// ignoresInput says that the program is computing, with input unread.
func (s *Session) ignoresInput(ctx context.Context) bool {
	return s.Condition().UnreadInput && s.Activity(ctx).Kind == pty.Computing
}

func (s *Session) sleepsThroughInput(ctx context.Context) bool {
	return s.Condition().UnreadInput && s.Activity(ctx).Kind != pty.Computing
}

// Dismiss comes before a session is closed or replaced. With a grace it gives the program that long to finish.
func (s *Session) Dismiss(ctx context.Context, grace time.Duration) {
	_, exited := s.Exit()
	if now := s.Screen(); !exited {
		s.withDealings(func(d *dealings) { d.dismissed, d.lastScreen = true, cmp.Or(d.lastScreen, now) })
	}
	s.Finish(ctx, grace)
}

// IsRemoved says whether Removed is closed.
func (s *Session) IsRemoved() bool { return isClosed(s.Removed()) }

// WasDismissed says that the program was still running at Dismiss.
func (s *Session) WasDismissed() bool { return s.dealingsNow().dismissed }

// EndedBadly says that the program's end is a problem.
func (s *Session) EndedBadly() bool { return !s.dealingsNow().frozen && s.problemWithEnd() != "" }

// OwnExit is Exit, without an end that only came of being dismissed.
func (s *Session) OwnExit() (pty.Exit, bool) {
	if s.WasDismissed() && !s.EndedBadly() {
		return pty.Exit{}, false
	}
	return s.Exit()
}

// ScreenForVerdict is the screen that explains a failure. Being dismissed makes a program clear it.
func (s *Session) ScreenForVerdict() *screen.Snapshot {
	if last := s.dealingsNow().lastScreen; last != nil && !s.EndedBadly() {
		return last
	}
	return s.Screen()
}

// Problem is why a test of the program should fail, whatever its checks found. It is "" if there is no such reason.
func (s *Session) Problem() string {
	withEnd := s.problemWithEnd()
	if hindrance := s.process.ClockHindrance(); withEnd != "" && hindrance != "" {
		withEnd += " (" + hindrance + ")"
	}
	problems := append([]string{withEnd}, s.problemsBeside()...)
	return strings.Join(slices.DeleteFunc(problems, func(problem string) bool { return problem == "" }), "; ")
}

func (s *Session) problemWithEnd() string {
	exit, exited := s.Exit()
	switch d := s.dealingsNow(); {
	case d.frozen:
		return "the program hangs: " + s.Spec.Timeout.String() + " after its last input, it was still computing and had not read it"
	case !exited || d.endExpected || slices.Contains(d.signals, signalOf(exit)):
		return ""
	case d.dismissed && slices.Contains(crashSignals, SignalName(signalOf(exit))):
		return "when it was asked to end, the program " + DescribeExit(exit)
	// Many programs answer SIGTERM with an exit code, so that says nothing.
	case d.dismissed:
		return ""
	case exit != pty.Exit{}:
		return "the program " + DescribeExit(exit)
	case d.absentAtExit && !d.sawAnswer && !d.endAwaited:
		return "the program exited after its last input, which may be why something was absent"
	}
	return ""
}

// signalOf gives the signal that ended a program or that its status stands for, or else 0.
func signalOf(exit pty.Exit) syscall.Signal {
	if exit.Signal == 0 && exit.Code > signalStatusBase {
		return syscall.Signal(exit.Code - signalStatusBase)
	}
	return exit.Signal
}
