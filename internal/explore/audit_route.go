package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Route is how an audit takes a program through its screens, and perhaps out of it.
type Route struct {
	file scenariofile.File
	// path is where the file is taken to be.
	path string
	// quits says that the last step is meant to end the program.
	quits        bool
	hideText     func(string) string
	hideOnScreen func(*screen.Snapshot) *screen.Snapshot
}

// RouteOfKeys launches the command as a search does, and presses each key in turn, and then those that quit. Its
// scenarios are for folder.
func (c *Config) RouteOfKeys(keys, quit []string, folder string) Route {
	path := filepath.Join(folder, "audit.yaml")
	steps := []scenariofile.Step{c.launchFrom(path)}
	steps[0].Arguments = steps[0].Arguments.Without("settle_time")
	for _, key := range keys {
		steps = append(steps, action{kind: pressKey, text: key}.step())
	}
	if len(quit) > 0 {
		// One step, so that no check finds the program in the middle of a command.
		steps = append(steps, call("send_keys", rawjson.NewMember("press", quit)))
	}
	// Version 2 would also judge the exit status, which is not what is audited.
	return Route{file: scenariofile.File{Version: 1, Name: c.Command[0], Steps: steps}, path: path, quits: len(quit) > 0}
}

// RouteOfCase takes a scenario's steps, without those that write or compare files of the screen.
func RouteOfCase(c scenario.Case, clock string) (Route, error) {
	file, err := c.Standalone()
	file.Steps = slices.DeleteFunc(file.Steps, func(step scenariofile.Step) bool {
		return step.Tool == "assert_snapshot" || step.Tool == "export_session" || step.Tool == "find_text"
	})
	for i, step := range file.Steps {
		if step.Tool == launchTool && !step.Arguments.Has("clock") {
			file.Steps[i].Arguments.Set("clock", rawjson.Encode(clock))
		}
	}
	// The programs are ended anyway, and may be in any state.
	file.Teardown = slices.DeleteFunc(file.Teardown, func(step scenariofile.Step) bool { return tools.Full().Tool(step.Tool) != nil })
	return Route{file: file, path: c.Path}, err
}

const launchTool = "launch_tui"

// stop is the program after a step.
type stop struct {
	step   int
	screen *screen.Snapshot
	output session.Output
}

// variant is a route's first steps, with other arguments for its launches.
func (r Route) variant(lastStep int, launch ...rawjson.Member) scenariofile.File {
	file := r.file
	file.Steps = slices.Clone(file.Steps[:lastStep+1])
	for i := range file.Steps {
		for _, member := range launch {
			if step := &file.Steps[i]; step.Tool == launchTool && member.Name == "env" {
				env := rawjson.ObjectOf(step.Arguments.Get("env")).With(rawjson.ObjectOf(member.Value)[0])
				step.Arguments = step.Arguments.With(rawjson.NewMember("env", env))
			} else if step.Tool == launchTool {
				step.Arguments = step.Arguments.With(member)
			}
		}
	}
	return file
}

// extended is a file with more steps.
func extended(file scenariofile.File, steps ...scenariofile.Step) scenariofile.File {
	file.Steps = slices.Concat(file.Steps, steps)
	return file
}

// follow runs a file, and calls visit with the newest program after each step, until that returns false. The error is
// for a step that failed before then.
func (r *Route) follow(ctx context.Context, file scenariofile.File, visit func(step int, p *program, result tools.Result) bool) error {
	parsed, err := scenario.Parse(r.path, string(file.Bytes()))
	if err != nil {
		return err
	}
	c, finished := parsed.Cases()[0], false
	if err := c.Check(os.Environ()); err != nil {
		return err
	}
	var p *program
	outcome, err := c.Run(ctx, scenario.Options{
		Environment: os.Environ(),
		AfterStep: func(step int, sessions *session.Manager, newest *session.Session, result tools.Result) bool {
			if newest != nil && (p == nil || p.session != newest) {
				p = &program{Config: &Config{}, sessions: sessions, session: newest, patience: 2 * time.Second, restless: !settled(result)}
			}
			finished = newest != nil && !visit(step, p, result)
			return !finished
		},
	})
	if r.hideText, r.hideOnScreen = outcome.HideSecrets(); err != nil || finished || outcome.Failure == nil {
		return err
	}
	if strings.HasPrefix(outcome.Failure.Call, launchTool) {
		return errors.New(outcome.Failure.Message)
	}
	return fmt.Errorf("%s failed: %s", outcome.Failure.Call, outcome.Failure.Message)
}

// stops has the program after each step, for as long as it runs.
func (r *Route) stops(ctx context.Context, file scenariofile.File) (stops []stop, err error) {
	err = r.follow(ctx, file, func(step int, p *program, _ tools.Result) bool {
		if _, exited := p.session.Exit(); !exited {
			stops = append(stops, stop{step, p.session.Screen(), p.session.OutputSinceInput()})
		}
		return true
	})
	return stops, err
}

// probe runs a file, and hands the program over after its last step.
func (r *Route) probe(ctx context.Context, file scenariofile.File, use func(*program, tools.Result)) error {
	return r.follow(ctx, file, func(step int, p *program, result tools.Result) bool {
		if step == len(file.Steps)-1 {
			use(p, result)
		}
		return step < len(file.Steps)-1
	})
}

// where names a step for a message.
func (r Route) where(step int) string {
	taken := r.file.Steps[step]
	if keys := rawjson.Get[[]string](taken.Arguments, "press"); len(keys) > 0 && len(taken.Arguments) == 1 {
		return fmt.Sprintf("after %s (step %d)", strings.Join(keys, " "), step+1)
	}
	if taken.Tool == launchTool {
		return "at the launch"
	}
	return fmt.Sprintf("after %s (step %d)", plain.Clip(taken.String(), 80), step+1)
}

func onTheme(theme string) rawjson.Member { return rawjson.NewMember("theme", theme) }

// crashed tells a crash from quitting, which may have any exit code, in a program that has ended.
func (p *program) crashed(ctx context.Context, result tools.Result) bool {
	if p.examine(ctx, result); p.fault.kind == badExit {
		p.fault = cmp.Or(p.crashReport(ctx), p.fault)
	}
	return p.fault.kind == crash || p.fault.kind == traced && !strings.Contains(p.newText(), "KeyboardInterrupt")
}

// takeTour follows the whole route once, to learn how far the program runs.
func (a *auditor) takeTour(ctx context.Context) error {
	var trouble error
	file := a.route.variant(len(a.route.file.Steps)-1, onTheme("dark"))
	err := a.route.follow(ctx, file, func(step int, p *program, result tools.Result) bool {
		quitting := a.route.quits && step == len(file.Steps)-1
		if quitting {
			_, _ = p.session.Advance(ctx, exitPatience)
		}
		exit, exited := p.session.Exit()
		if !exited {
			if !quitting {
				a.tour = append(a.tour, stop{step, p.session.Screen(), p.session.OutputSinceInput()})
			}
			return true
		}
		if p.crashed(ctx, result) || len(a.tour) == 0 && step == len(file.Steps)-1 {
			trouble = fmt.Errorf("the program %s %s, so it cannot be audited\n%s",
				cmp.Or(p.fault.description, session.DescribeExit(exit)), a.route.where(step), render.Framed(p.session.Screen()))
		}
		if result.ErrorCode == "exited" && len(a.tour) == 0 {
			trouble = fmt.Errorf("the program %s before it took any input, so it cannot be audited\n%s", session.DescribeExit(exit), render.Framed(p.session.Screen()))
		}
		return trouble == nil
	})
	switch {
	case trouble != nil:
		return errors.New(a.route.hideText(trouble.Error()))
	case err == nil && len(a.tour) == 0:
		return errors.New("no program runs in " + a.route.file.Name + ", so there is nothing to audit")
	}
	return err
}

// lastStop is the last step after which the program runs.
func (a *auditor) lastStop() int { return a.tour[len(a.tour)-1].step }
