package tools

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

type launchIn struct {
	Command    string            `json:"command" syntax:"command" required:"true" doc:"A command line. Pipes and other shell syntax work."`
	SessionID  string            `json:"session_id" doc:"Default a UUID. Replaces a session of this ID."`
	Dimensions string            `json:"dimensions" doc:"WIDTHxHEIGHT. Default 80x24."`
	Mode       string            `json:"mode" enum:"buffer stream" doc:"What is searched and captured: the screen (buffer, default) or all output in order."`
	Timeout    *seconds          `json:"timeout" doc:"Default for this session's waits: 10."`
	Cwd        string            `json:"cwd" syntax:"path" unlisted:"doc" doc:"Working folder."`
	Env        map[string]string `json:"env" unlisted:"doc" doc:"Variables to add."`
	Clock      string            `json:"clock" enum:"real virtual auto" doc:"Default real. A virtual clock stands still between calls, and skips ahead in waits. auto is virtual where that works."`
	Time       string            `json:"time" doc:"When a virtual clock starts, in RFC 3339. Default now."`
	UnsetEnv   []string          `json:"unset_env" unlisted:"doc" doc:"Variables not to inherit."`
	Isolate    bool              `json:"isolate" doc:"Give it an empty HOME, and working folder unless cwd is given."`
	SettleTime *seconds          `json:"settle_time" range:"0 10" doc:"How long a timer or a request that input set off is awaited. Default 0.35, virtual 0.5."`
	TTL        *seconds          `json:"ttl" range:"0 31536000" doc:"Close it after this long without a call; 0 is never."`
	Emulator   string            `json:"emulator" enum:"builtin vt10x" unlisted:"doc" doc:"Default builtin."`
	Theme      string            `json:"theme" enum:"xterm dark light" doc:"The terminal's colours. Default xterm."`
	Graphemes  bool              `json:"graphemes" doc:"Measure emoji as current terminals do (mode 2027)."`
	besideIn
	Terminal   string  `json:"terminal" enum:"xterm modern basic silent" doc:"Default xterm. modern adds graphemes and pictures; basic has 256 colours and plain keys; silent answers no query."`
	ReplyDelay seconds `json:"reply_delay" doc:"Hold back each of the terminal's answers this long."`
	capturing

	width, height int
	time          time.Time
}

func (in *launchIn) sessionID() string { return in.SessionID }

func (in *launchIn) check() error {
	width, height, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(cmp.Or(in.Dimensions, "80x24")), "×", "x"), "x")
	in.width, _ = strconv.Atoi(strings.TrimSpace(width))
	in.height, _ = strconv.Atoi(strings.TrimSpace(height))
	if in.width < 1 || in.width > screen.MaxWidth || in.height < 1 || in.height > screen.MaxHeight {
		return fault.InvalidArgument.Errorf("dimensions is %q, but must be WIDTHxHEIGHT, from 1x1 to %dx%d",
			fault.Brief(in.Dimensions), screen.MaxWidth, screen.MaxHeight)
	}
	return cmp.Or(in.checkTime(), in.checkBeside())
}

func (in *launchIn) checkTime() (err error) {
	if in.Time == "" {
		return nil
	}
	if in.time, err = parseDate(in.Time); err != nil {
		return err
	}
	if session.Clock(cmp.Or(in.Clock, string(session.RealClock))) == session.RealClock {
		return fault.Advise(fault.InvalidArgument.Errorf("time needs a virtual clock"), fault.Try("set %s to virtual", fault.Argument("clock")))
	}
	return nil
}

// capturing is embedded in the arguments of a tool that can return the screen.
type capturing struct {
	Capture bool `json:"capture" unlisted:"doc" doc:"Return the screen too."`
	viewing
}

// settling is embedded in the result of a tool that lets the program react.
type settling struct {
	Settled bool `json:"settled" doc:"The program has read its input and finished reacting, apart from timers and answers past settle_time, which activity then tells. False if it was still busy after 1 s."`
	doing
}

func (out *settling) settled() bool { return out.Settled }

// captured is embedded in the result of a tool that can return the screen.
type captured struct {
	Screen *string `json:"screen" doc:"The screen's text, if capture was set."`
	viewed
}

func (out *captured) fill(c *call, wanted bool) {
	if wanted {
		out.Screen = c.finalScreen()
	}
}

type launchOut struct {
	sessionStatus
	Command string  `json:"command"`
	Width   *int    `json:"width"`
	Height  *int    `json:"height"`
	Mode    *string `json:"mode" enum:"buffer stream"`
	PID     *int    `json:"pid"`
	Cwd     *string `json:"cwd" doc:"The working folder."`
	Clock   *string `json:"clock" enum:"real virtual"`
	pacing
	MockURL *string `json:"mock_url" doc:"The mock's address."`
	settling
	captured
}

func launchTUI() *Tool {
	return define(definition[launchIn, launchOut]{
		Tool: Tool{
			Name: "launch_tui", Role: calls.Lifecycle, Title: "Launch a program", Destructive: true, OpenWorld: true, target: newSession,
			Description: "Start a program in a new terminal. Returns once it has drawn. With one session, tools need no session_id.",
		},
		begin: func(in *launchIn, out *launchOut) { out.Command = in.Command },
		run: func(c *call, in *launchIn, out *launchOut) error {
			spec := session.NewSpec(in.Command)
			spec.ID, spec.Dir, spec.Width, spec.Height = cmp.Or(c.id, spec.ID), in.Cwd, in.width, in.height
			spec.Emulator, spec.Timeout = cmp.Or(screen.Kind(in.Emulator), spec.Emulator), in.Timeout.or(spec.Timeout)
			spec.Mode = session.Mode(cmp.Or(in.Mode, c.tool.ownMode, string(spec.Mode)))
			spec.Env = c.withTestsVariables(in.Env, in.UnsetEnv)
			spec.UnsetEnv, spec.SettleTime, spec.TTL = in.UnsetEnv, in.SettleTime.optional(), in.TTL.optional()
			spec.Clock, spec.Time = session.Clock(in.Clock), in.time
			spec.Terminal = screen.Options{
				Profile: screen.Profile(in.Terminal), Theme: screen.Theme(in.Theme), Graphemes: in.Graphemes,
			}
			spec.ReplyDelay = in.ReplyDelay.duration()
			if c.Env != nil {
				spec.BaseEnv = c.Env
			}
			out.Width, out.Height, out.Mode, out.Cwd = &spec.Width, &spec.Height, new(string(spec.Mode)), &spec.Dir
			s, release, err := in.launch(c, &spec)
			if err != nil {
				return err
			}
			c.hold(s, release)
			if url := s.MockURL(); url != "" {
				out.MockURL = &url
			}
			out.PID, out.Settled = new(s.PID()), s.AwaitStart(c)
			clock, _ := s.Clock()
			out.Clock, out.pacing = new(string(clock)), c.pacing()
			out.fill(c, in.Capture)
			return nil
		},
	})
}

func (in *launchIn) launch(c *call, spec *session.Spec) (s *session.Session, release func(), err error) {
	if err = in.addTo(spec); err == nil && in.Isolate {
		err = spec.Isolate(c.gave("cwd"))
	}
	if err == nil {
		s, release, err = c.sessions.LaunchWithin(c, *spec)
	}
	if err != nil {
		spec.RemoveScratch()
	}
	if in.Isolate && fault.CodeOf(err) == fault.LaunchFailed {
		err = fault.Advise(err, fault.Try("with %s the working folder is another, so give the program's full path", fault.Argument("isolate")))
	}
	return s, release, err
}

// ending is embedded in a result that says how a program ended.
type ending struct {
	ExitCode *int    `json:"exit_code" doc:"Null while the program runs, and if a signal ended it."`
	Signal   *string `json:"signal" doc:"The signal that ended it, such as SIGSEGV."`
}

func endingOf(exit pty.Exit, exited bool) ending {
	switch {
	case !exited:
		return ending{}
	case exit.Signal != 0:
		return ending{Signal: new(session.SignalName(exit.Signal))}
	}
	return ending{ExitCode: &exit.Code}
}

// drainedExit reports an exit only once the program's last output is on the screen, so that no later read is older.
func drainedExit(s *session.Session) (pty.Exit, bool) {
	exit, exited := s.Exit()
	if exited {
		<-s.Ended()
	}
	return exit, exited
}

type listedSession struct {
	SessionID string `json:"session_id"`
	Command   string `json:"command"`
	Mode      string `json:"mode" enum:"buffer stream"`
	Cwd       string `json:"cwd"`
	PID       int    `json:"pid"`
	Alive     bool   `json:"alive"`
	ending
	Width  int `json:"width"`
	Height int `json:"height"`
}

type listOut struct {
	status
	Sessions []listedSession   `json:"sessions" doc:"In launch order."`
	Reaped   map[string]string `json:"reaped" doc:"Why the server removed each session that it has since the last listing."`
}

func listSessions() *Tool {
	return define(definition[struct{}, listOut]{
		Tool: Tool{
			Name: "list_sessions", Title: "List sessions", ReadOnly: true, target: noSession,
			Description: "List the sessions, running or exited, and those removed since the last listing.",
		},
		run: func(c *call, _ *struct{}, out *listOut) error {
			sessions, _ := c.sessions.Sessions()
			for _, s := range sessions {
				exit, exited := drainedExit(s)
				snapshot := s.Screen()
				out.Sessions = append(out.Sessions, listedSession{
					SessionID: s.Spec.ID, Command: s.Spec.Command, Mode: string(s.Spec.Mode), Cwd: s.Spec.Dir, PID: s.PID(),
					Alive: !exited, ending: endingOf(exit, exited), Width: snapshot.Width, Height: snapshot.Height,
				})
			}
			out.Reaped = c.sessions.TakeReaped()
			return nil
		},
	})
}

type closeIn struct {
	inSession
	Grace *seconds `json:"grace" doc:"First send SIGTERM, and let it finish for up to this long."`
}

type closeOut struct {
	sessionStatus
	ending
	lastWords
	Problem *string `json:"problem" doc:"Why a test should fail: the program crashed, failed or hangs. Null if it did not."`
	logged
}

func (*closeOut) failure(c *call) error { return problemOf(c.session) }

func closeSession() *Tool {
	return define(definition[closeIn, closeOut]{
		Tool: Tool{
			Name: "close_session", Role: calls.Lifecycle, Title: "Close a session", Destructive: true,
			Description: "End the program and its children. Returns how it ended, and any problem.",
		},
		run: func(c *call, in *closeIn, out *closeOut) error {
			if slices.Contains(names(c.tool.Results), "problem") {
				c.session.AwaitVerdict(c)
			}
			grace := time.Duration(0)
			if c.test != nil {
				grace = closeGrace
			}
			c.session.Dismiss(c, in.Grace.or(grace))
			err := c.sessions.Close(c.session)
			out.ending = endingOf(c.session.Exit())
			if problem := c.session.Problem(); problem != "" {
				out.Problem = &problem
				out.setLogs(c.session.Logs())
			}
			return err
		},
	})
}
