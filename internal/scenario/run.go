package scenario

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const (
	// After an interruption, teardown still gets this long.
	lastTeardown = 5 * time.Second
	// closeGrace is how long a program has to finish when version 2 closes it.
	closeGrace = 5 * time.Second
)

// Options are a run's settings.
type Options struct {
	// Environment is what references read and programs inherit.
	Environment []string
	// Update writes the snapshots that are missing or differ.
	Update bool
	// MaxSessions caps the sessions of one run. 0 is the default.
	MaxSessions int
	// AfterStep, if set, is given the newest open session, or nil, after each step before the teardown, whether or not that
	// held. The run goes on if it returns true.
	AfterStep func(index int, sessions *session.Manager, newest *session.Session, result tools.Result) bool

	// claims is shared by the runs of a suite.
	claims *claims
}

// run is the state of one Run.
type run struct {
	Case
	Options
	steps []*step
	vars  *variables
	// workDir is where relative paths start, and environment what programs and commands inherit.
	workDir     string
	environment []string
	sessions    *session.Manager
	// programs has the closed sessions too.
	programs []*program
	// prelude has the steps before the first launch.
	prelude  record.Recording
	cleanUps []func()
	outcome  Outcome
}

// Run takes the steps until one fails, then the teardown, and then ends all that they started. The error is for a run
// that could not begin, or was cancelled before it had failed.
func (c Case) Run(ctx context.Context, options Options) (Outcome, error) {
	folder, err := files.NewScratch()
	if err != nil {
		return Outcome{}, err
	}
	defer files.RemoveScratch(folder)
	options.claims = cmp.Or(options.claims, &claims{})
	r := run{
		Case: c, Options: options, steps: c.stepsInCell(), vars: c.variables(folder, options.Environment),
		workDir: c.dir, environment: options.Environment, prelude: record.Recording{Started: time.Now()},
	}
	if c.isolate {
		if err := r.isolateIn(folder); err != nil {
			return Outcome{}, err
		}
	}
	r.outcome = Outcome{title: c.Title(), secrets: c.secrets(r.vars)}
	r.sessions = session.NewManager(session.Config{MaxSessions: options.MaxSessions})
	defer r.close()
	ctx = fault.WithVocabulary(ctx, fault.Vocabulary{MaxSessions: "--max-sessions", Screen: "the screen below"})
	r.takeSteps(ctx)
	failed := r.outcome.Failure != nil && ctx.Err() == nil
	if r.finish(ctx); ctx.Err() != nil && !failed {
		return Outcome{}, ctx.Err()
	}
	r.outcome.prelude, r.outcome.programs = r.prelude, r.programs
	return r.outcome, nil
}

// isolateIn gives both folders fixed names, since programs show them.
func (r *run) isolateIn(folder string) error {
	home := filepath.Join(folder, "home")
	r.workDir = filepath.Join(folder, "work")
	r.vars.scratch = r.workDir
	// These would lead a program back to the person's own settings.
	r.environment = without(r.environment, "HOME", "TZ", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
	// Git sets these for a hook, and a test's own git would then change the person's repository.
	r.environment = without(r.environment, "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
	r.environment = append(r.environment, "HOME="+home, "TZ=UTC")
	if err := os.Mkdir(home, 0o700); err != nil {
		return err
	}
	return os.Mkdir(r.workDir, 0o777)
}

func (r *run) takeSteps(ctx context.Context) {
	for i := 0; i < len(r.steps)-len(r.teardown) && r.outcome.Failure == nil && ctx.Err() == nil; i++ {
		result := r.take(ctx, i)
		var newest *session.Session
		if p := r.newest(""); p != nil {
			newest = p.Session
		}
		if r.AfterStep != nil && !r.AfterStep(i, r.sessions, newest, result) {
			break
		}
	}
}

// finish takes the teardown, and judges how the programs end.
func (r *run) finish(ctx context.Context) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastTeardown, cancel) })()
	for i := len(r.steps) - len(r.teardown); i < len(r.steps) && lasting.Err() == nil; i++ {
		// After an interruption the programs need only be ended.
		if r.steps[i].own != nil || ctx.Err() == nil {
			r.take(lasting, i)
		}
	}
	if r.outcome.Failure == nil {
		r.judgeEndings(ctx)
	}
	for _, p := range slices.Backward(r.programs) {
		if r.version > 1 && !p.closed {
			p.dismissed = true
			p.Finish(ctx, closeGrace)
		}
	}
	r.judgeDismissals()
}

func (r *run) close() {
	r.sessions.Shutdown()
	for _, cleanUp := range r.cleanUps {
		cleanUp()
	}
}

func (r *run) take(ctx context.Context, index int) (result tools.Result) {
	s := r.steps[index]
	arguments, err := r.argumentsOf(s, r.vars)
	if err == nil {
		result, err = r.call(ctx, s, arguments)
	}
	concerned := r.newest(result.SessionID)
	if r.follow(index, s, result); s.tool.Name == launchTool {
		concerned = r.newest(result.SessionID)
	}
	if s.own == nil && result.SessionID == "" {
		concerned = nil
	}
	if err != nil {
		r.fail(index, result, concerned, err.Error())
	} else if problem := s.judge(result, r.vars); problem != "" {
		r.fail(index, result, concerned, problem)
	} else if problem := s.lapse(result); problem != "" {
		r.lapse(index, result, concerned, problem)
	}
	for _, variable := range s.arguments.partsOf("env") {
		if variable.bareNull {
			r.warn(variable.place(), "this sets "+variable.name+` to the text "null"; with version: 2 it unsets it, as unset_env does`)
		}
	}
	return result
}

func (r *run) call(ctx context.Context, s *step, arguments rawjson.Object) (tools.Result, error) {
	if s.own != nil {
		result := ownResult(s.own.take(r, ctx, s, arguments))
		r.record(nil, record.Call{Tool: s.tool.Name, Arguments: arguments.Raw(), Result: result.JSON, Failed: !result.Held})
		return result, nil
	}
	target := r.newest(arguments.Text("session_id"))
	replaces := s.tool.Name == launchTool && arguments.Text("session_id") != ""
	// In version 1, letting it go on could change what a want finds.
	if target != nil && (s.tool.Name == closeTool || replaces) && (r.version > 1 || len(s.want.items) == 0) {
		target.catchUp(ctx)
	}
	if target != nil && (s.tool.Name == closeTool || replaces) && r.version > 1 && target.exit == nil {
		if target.dismissed = true; replaces {
			target.Finish(ctx, closeGrace)
		}
	}
	written := slices.Clone(arguments)
	if target != nil && r.version > 1 && s.actsOnSession() {
		arguments = withDefaults(s, arguments, target)
	}
	if s.tool.Name == snapshotTool {
		return r.assertSnapshot(ctx, s, arguments)
	}
	call := func() (tools.Result, error) {
		return s.tool.Call(ctx, r.sessions, tools.Request{Dir: r.workDir, Env: r.environment, Arguments: arguments.Raw()})
	}
	if r.version == 1 || target == nil {
		return call()
	}
	if search := call; s.tool.Name == findTool {
		call = func() (tools.Result, error) { return r.findText(ctx, s, arguments, target, search) }
	}
	if !s.seeksOnlyAbsence(arguments) {
		return call()
	}
	if target.absence = s; scenariofile.AcceptsBlank(written) {
		return call()
	}
	return r.confirmAbsence(ctx, s, arguments, target, call)
}

// withDefaults adds what version 2 means where a step does not say.
func withDefaults(s *step, arguments rawjson.Object, target *program) rawjson.Object {
	switch {
	case strings.HasPrefix(s.tool.Name, "assert_") && !arguments.Has("timeout") && !s.wantsFailure():
		arguments = arguments.With(rawjson.NewMember("timeout", target.Spec.Timeout.Seconds()))
	case s.tool.Name == closeTool && !arguments.Has("grace"):
		arguments = arguments.With(rawjson.NewMember("grace", closeGrace.Seconds()))
	}
	return arguments.With(rawjson.NewMember("session_id", target.Spec.ID))
}

// findText lets find_text retry: by a wait for its locator, and then by searching each new screen for the rest of its want.
func (r *run) findText(ctx context.Context, s *step, locator rawjson.Object, target *program, search func() (tools.Result, error)) (result tools.Result, err error) {
	var searched *screen.Snapshot
	holds := func() bool {
		if now := target.Screen(); now != searched {
			searched = now
			result, err = search()
		}
		return err != nil || s.judge(result, r.vars)+s.lapse(result) == ""
	}
	if holds() {
		return result, err
	}
	wait := rawjson.Object{rawjson.NewMember("session_id", target.Spec.ID), rawjson.NewMember("find", locator.Without("session_id"))}
	if s.wants("matches") {
		wait = append(wait, rawjson.NewMember("count", len(s.want.partsOf("matches"))))
	}
	if waited, _ := tools.Full().Tool("wait_for").Call(ctx, r.sessions, tools.Request{Arguments: wait.Raw()}); waited.Held {
		target.poll(ctx, target.Spec.Timeout, holds)
	}
	holds()
	return result, err
}

// record puts into the trace what no tool does. It goes with a program, by default the last, to take its time and screen.
func (r *run) record(with *program, call record.Call) {
	switch {
	case with != nil:
		with.RecordCall(call)
	case len(r.programs) > 0:
		r.programs[len(r.programs)-1].RecordCall(call)
	default:
		call.At = time.Since(r.prelude.Started)
		r.prelude.Calls = append(r.prelude.Calls, call)
	}
}
