// Package session joins a program in a terminal to its emulated screen, and keeps the set of such sessions.
package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/google/uuid"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mock"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// A synchronized frame that stays open for longer is shown as it is.
const frameLimit = time.Second

// Mode names one of a session's two views.
type Mode string

// The views.
const (
	Buffer Mode = "buffer"
	Stream Mode = "stream"
)

// Spec says what to launch.
type Spec struct {
	ID, Command string
	// Dir is absolute.
	Dir string
	// BaseEnv is the launcher's environment, UnsetEnv what is left out of it, and Env what is set on top of it.
	BaseEnv, UnsetEnv []string
	Env               map[string]string
	Width, Height     int
	Emulator          screen.Kind
	Terminal          screen.Options
	// ReplyDelay holds each of the terminal's answers back for that much of the program's time.
	ReplyDelay time.Duration
	// Mode and Timeout are the defaults for calls on the session.
	Mode    Mode
	Timeout time.Duration
	// Clock is real if empty. Time is when a virtual one starts, or zero for now.
	Clock Clock
	Time  time.Time
	// SettleTime and TTL are nil for the defaults.
	SettleTime, TTL *time.Duration
	// Beside are commands that start before the program, and Logs the files to follow. Mock is nil for none.
	Beside, Logs []string
	Mock         *mock.Config
	// Scratch is a folder that is removed with the session, or "".
	Scratch string
	// Control says that a person runs the program in their own terminal.
	Control bool
}

// DefaultTimeout is that of a session's waits.
const DefaultTimeout = 10 * time.Second

// NewSpec gives a launch of command with every default, from this process's folder and environment.
func NewSpec(command string) Spec {
	return Spec{
		ID: uuid.NewString(), Command: command, Dir: Resolve("", ""), BaseEnv: os.Environ(),
		Width: 80, Height: 24, Emulator: screen.Builtin, Mode: Buffer, Timeout: DefaultTimeout,
	}
}

// Session is one program and its terminal. Its methods are safe for concurrent use.
type Session struct {
	// Spec is as launched; the size may have changed since.
	Spec       Spec
	started    time.Time
	process    *pty.Process
	log        *slog.Logger
	env        environment
	clock      clock
	companions companions
	// life ends, with the reason as a no_session error, when the session is removed.
	life    context.Context
	endLife context.CancelCauseFunc
	// onPanic has the manager remove a session whose emulator can no longer be trusted.
	onPanic func(*Session, error)
	// inputTurn is held for all of one call's input, and guards lineLength.
	inputTurn  chan struct{}
	lineLength int
	// escapeAt is when the last input went out, if it ended in a lone Escape.
	escapeAt atomic.Pointer[time.Duration]
	views    viewers
	secrets  secret.Set
	field    callersField

	// mutex guards the rest. No I/O is done under it.
	mutex     sync.Mutex
	emulator  screen.Emulator
	broken    bool
	stream    stream
	echoes    echoes
	events    *record.EventLog
	calls     record.CallLog
	person    record.Person
	passwords typedPasswords
	lastInput mark
	// matchedTo is the offset in the stream at which searches with AfterMatch start.
	matchedTo    uint64
	shells       shells
	dealings     dealings
	heldButton   string
	sentSequence bool
	searches     []*Search
	changed      chan struct{}
	frameTimer   *time.Timer
	timedFrame   uint64
}

// mark is the state of both views at some moment.
type mark struct {
	// isInput is false for the launch.
	isInput bool
	screen  *screen.Snapshot
	// stream counts bytes of the stream, and raw those of the output.
	stream, raw uint64
	position    position
}

func start(spec Spec, config Config, onPanic func(*Session, error)) (*Session, error) {
	if err := host.CheckPseudoTerminals(); err != nil {
		return nil, fault.Unsupported.Errorf("%w", err)
	}
	if err := checkFolder(spec.Dir); err != nil {
		return nil, err
	}
	env, err := newEnvironment(spec)
	if err != nil {
		return nil, err
	}
	path, args, err := resolveCommand(spec.Command, spec.Dir, env.searchPath())
	if err != nil {
		return nil, err
	}
	emulator, err := screen.NewWith(spec.Emulator, spec.Width, spec.Height, spec.Terminal)
	if err != nil {
		return nil, fault.InvalidArgument.Errorf("%w", err)
	}
	s := &Session{
		Spec: spec, started: time.Now(), env: env, log: config.Logger, onPanic: onPanic, inputTurn: make(chan struct{}, 1),
		shells:   shells{turn: make(chan struct{}, 1)},
		emulator: emulator, events: record.NewEventLog(spec.Width, spec.Height), lastInput: mark{screen: emulator.Snapshot()},
	}
	if spec.Terminal.Profile == screen.Modern {
		s.events.MakeRoomForPictures()
	}
	if err = s.prepareCompanions(); err != nil {
		s.companions.close()
		return nil, err
	}
	s.guessSecretsOfLaunch()
	err = s.startOnClock(pty.Config{
		Path: path, Args: args, Env: env.list(), Dir: spec.Dir, Width: spec.Width, Height: spec.Height,
		Output: s.feed, ReplyDelay: spec.ReplyDelay, QuietWindow: config.QuietWindow, Companions: s.companions.forStart(),
	})
	if err != nil {
		s.companions.close()
		return nil, err
	}
	s.life, s.endLife = context.WithCancelCause(context.Background())
	return s, nil
}

// endProcesses returns once the program and all beside it are gone.
func (s *Session) endProcesses() {
	s.process.Close()
	s.companions.close()
}

func launchAdvice(err error) string {
	switch {
	case errors.Is(err, syscall.ENOEXEC):
		return "; a script needs a #! line, and a binary must be built for this machine"
	case errors.Is(err, syscall.ENOENT):
		return "; check the interpreter in its #! line, and that the line does not end in CR"
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE), errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EAGAIN):
		return "; close a session, or raise the system's limit"
	}
	return ""
}

// feed takes a chunk of the program's output, and returns the terminal's reply.
func (s *Session) feed(output []byte) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.broken {
		return nil
	}
	defer s.containPanic()
	if s.shells.backstage != nil {
		return s.feedBackstage(output)
	}
	s.events.Add(s.stamp(), record.Output, output)
	if s.shells.command == nil {
		s.show(output)
	} else {
		s.showWithMarks(output)
	}
	if serial, open := s.emulator.OpenFrame(); open {
		s.timeFrame(serial)
	} else {
		s.frameEnded()
		for _, search := range s.searches {
			search.rescueIfBehind()
		}
	}
	s.notify()
	return s.emulator.TakeReplies()
}

func (s *Session) containPanic() {
	if cause := recover(); cause != nil {
		s.breakDown(cause)
	}
}

func (s *Session) breakDown(cause any) {
	s.broken = true
	go s.onPanic(s, fmt.Errorf("its emulator failed (%v)", cause))
}

func (s *Session) timeFrame(serial uint64) {
	if s.frameTimer != nil {
		if serial == s.timedFrame {
			return
		}
		s.frameTimer.Stop()
	}
	s.timedFrame = serial
	s.frameTimer = time.AfterFunc(frameLimit, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		defer s.containPanic()
		if s.timedFrame == serial {
			s.forceFrameEnd()
		}
	})
}

// lockToRead takes the mutex, and shows a frame that the program ended inside, where it has often just said why.
func (s *Session) lockToRead() {
	s.mutex.Lock()
	if s.HasEnded() {
		defer s.containPanic()
		s.forceFrameEnd()
	}
}

func (s *Session) forceFrameEnd() {
	if _, open := s.emulator.OpenFrame(); open {
		s.emulator.EndFrame()
		s.frameEnded()
		s.notify()
	}
}

func (s *Session) frameEnded() {
	s.stream.inFrame = false
	if s.frameTimer != nil {
		s.frameTimer.Stop()
		s.frameTimer = nil
	}
}

func (s *Session) notify() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (s *Session) nextChange() <-chan struct{} {
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// PID is the program's process ID.
func (s *Session) PID() int { return s.process.PID() }

// Exit says how the program ended, and whether it has.
func (s *Session) Exit() (pty.Exit, bool) { return s.process.Exit() }

// Ended is closed once the program has exited and its last output is on the screen.
func (s *Session) Ended() <-chan struct{} { return s.process.Ended() }

// HasEnded says whether Ended is closed.
func (s *Session) HasEnded() bool { return isClosed(s.Ended()) }

// Removed is closed when the session is closed, replaced or reaped.
func (s *Session) Removed() <-chan struct{} { return s.life.Done() }

// Discipline is how the terminal treats input at present.
func (s *Session) Discipline() pty.Discipline { return s.process.Discipline() }

// DescribeExit says how a program ended, to follow "the program".
func DescribeExit(exit pty.Exit) string {
	if exit.Signal != 0 {
		return "was ended by " + SignalName(exit.Signal)
	}
	return fmt.Sprintf("exited with status %d", exit.Code)
}

// SignalName gives a name such as SIGSEGV.
func SignalName(signal syscall.Signal) string {
	if name := host.SignalName(signal); name != "" {
		return name
	}
	return fmt.Sprintf("SIG%d", int(signal))
}

// bind returns a context that also ends, with a no_session cause, when the session is removed.
func (s *Session) bind(ctx context.Context) (context.Context, context.CancelFunc) {
	bound, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })
	return bound, func() { stop(); cancel(nil) }
}

// interruption says why a call cannot go on, or is nil.
func (s *Session) interruption(ctx context.Context) error {
	if err := context.Cause(s.life); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return fault.Timeout.Errorf("the call was cancelled before it finished: %w", context.Cause(ctx))
	}
	return nil
}
