package scenario

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// After an interruption, teardown still gets this long.
const lastTeardown = 5 * time.Second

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

	// ledger is shared by the runs of a suite.
	ledger *snapfile.Ledger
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
	// judge makes the calls, and has the verdict on them and on the programs.
	judge *tools.Test
	// programs has the closed sessions too.
	programs []*program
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
	r := run{
		Case: c, Options: options, steps: c.stepsInCell(), vars: c.variables(folder, options.Environment),
		workDir: c.dir, environment: options.Environment,
	}
	ports, giveBack, err := lendPorts(portsOf(r.steps))
	defer giveBack()
	if r.vars.ports = ports; err != nil {
		return Outcome{}, err
	}
	if c.isolate {
		if r.workDir, r.environment, err = session.Isolate(folder, r.environment); err != nil {
			return Outcome{}, err
		}
		r.vars.scratch = r.workDir
	}
	r.judge = tools.NewTest(session.NewManager(session.Config{MaxSessions: options.MaxSessions}), tools.TestSettings{
		Name: c.Title(), Update: options.Update, UpdateWith: "--update", Ledger: cmp.Or(options.ledger, &snapfile.Ledger{}),
	})
	r.outcome = Outcome{title: c.Title(), judge: r.judge}
	c.declareSecrets(&r.judge.OwnSecrets, r.vars)
	r.judge.OwnSecrets.GuessInEnvironment(options.Environment)
	defer r.close()
	ctx = fault.WithVocabulary(ctx, fault.Vocabulary{MaxSessions: "--max-sessions", Screen: "the screen below"})
	r.takeSteps(ctx)
	failed := r.outcome.Failure != nil && ctx.Err() == nil
	r.takeTeardown(ctx)
	if r.endPrograms(ctx); ctx.Err() != nil && !failed {
		return Outcome{}, ctx.Err()
	}
	if r.outcome.Failure == nil {
		r.writeSnapshots()
	}
	return r.outcome, nil
}

func (r *run) takeSteps(ctx context.Context) {
	for i := 0; i < len(r.steps)-len(r.teardown) && r.outcome.Failure == nil && ctx.Err() == nil; i++ {
		result := r.take(ctx, i)
		if r.AfterStep != nil && !r.AfterStep(i, r.judge.Sessions, r.judge.Newest(""), result) {
			break
		}
	}
}

func (r *run) takeTeardown(ctx context.Context) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastTeardown, cancel) })()
	for i := len(r.steps) - len(r.teardown); i < len(r.steps) && lasting.Err() == nil; i++ {
		// After an interruption the programs need only be ended.
		if r.steps[i].own != nil || ctx.Err() == nil {
			r.take(lasting, i)
		}
	}
}

func (r *run) writeSnapshots() {
	written, err := r.judge.Pass()
	r.outcome.Updated = mapped(written, r.judge.Secrets().Hide)
	if err == nil {
		return
	}
	blamed := len(r.steps) - 1
	for i, s := range r.steps {
		if failed, ok := errors.AsType[*tools.SnapshotError](err); ok && s.at.String() == failed.Source {
			blamed = i
		}
	}
	r.fail(blamed, tools.Result{}, nil, err.Error())
}

func (r *run) close() {
	// After a pass this has nothing left to undo.
	r.judge.Fail()
	r.judge.Sessions.Shutdown()
	for _, cleanUp := range r.cleanUps {
		cleanUp()
	}
}
