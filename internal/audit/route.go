package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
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

// RouteOfKeys launches the command in a scratch folder, and presses each key in turn, and then those that quit. Its
// scenarios are for folder.
func RouteOfKeys(command trial.Command, clock string, keys, quit []string, folder string) Route {
	path := filepath.Join(folder, "audit.yaml")
	launch := command.LaunchFrom(path)
	launch.Clock = clock
	steps := []scenariofile.Step{trial.Step(launch)}
	for _, key := range keys {
		steps = append(steps, trial.Step(trial.Press(key)))
	}
	if len(quit) > 0 {
		// One step, so that no check finds the program in the middle of a command.
		steps = append(steps, trial.Step(trial.Press(quit...)))
	}
	return Route{file: scenariofile.File{Name: command[0], Steps: steps}, path: path, quits: len(quit) > 0}
}

// RouteOfCase takes a scenario's steps, without those that write or compare files of the screen.
func RouteOfCase(c scenario.Case, clock string) (Route, error) {
	file, err := c.Standalone()
	file.Steps = slices.DeleteFunc(file.Steps, func(step scenariofile.Step) bool {
		return step.Tool == calls.AssertSnapshotTool || step.Tool == calls.ExportSessionTool ||
			step.Tool == calls.FindTextTool
	})
	for i, step := range file.Steps {
		if step.Tool == calls.LaunchTUITool && launchOf(step).Clock == "" {
			file.Steps[i] = withSettings(step, calls.LaunchTUI{Clock: clock})
		}
	}
	// The programs are ended anyway, and may be in any state.
	file.Teardown = slices.DeleteFunc(file.Teardown, func(step scenariofile.Step) bool {
		return tools.Full().Tool(step.Tool) != nil
	})
	return Route{file: file, path: c.Path}, err
}

func launchOf(step scenariofile.Step) calls.LaunchTUI {
	return calls.Decode[calls.LaunchTUI](step.Arguments.Raw())
}

// withSettings adds to a launch's step, which may have references that no typed call could hold.
func withSettings(step scenariofile.Step, settings calls.LaunchTUI) scenariofile.Step {
	launch := launchOf(step)
	settings.Command = cmp.Or(settings.Command, launch.Command)
	if settings.Env != nil && launch.Env != nil {
		maps.Copy(launch.Env, settings.Env)
		settings.Env = launch.Env
	}
	for _, argument := range trial.Step(settings).Arguments {
		step.Arguments = step.Arguments.With(argument)
	}
	return step
}

// relaunched is a file with other settings for its launches.
func relaunched(file scenariofile.File, settings calls.LaunchTUI) scenariofile.File {
	file.Steps = slices.Clone(file.Steps)
	for i, step := range file.Steps {
		if step.Tool == calls.LaunchTUITool {
			file.Steps[i] = withSettings(step, settings)
		}
	}
	return file
}

// wrapped is a file whose last launch has its command inside a script, at the %s.
func wrapped(file scenariofile.File, script, comment string) scenariofile.File {
	file.Steps = slices.Clone(file.Steps)
	for i, step := range slices.Backward(file.Steps) {
		if step.Tool == calls.LaunchTUITool {
			file.Steps[i] = withSettings(step, calls.LaunchTUI{Command: fmt.Sprintf(script, launchOf(step).Command)})
			file.Steps[i].Comment = comment
			break
		}
	}
	return file
}

// upTo is the route's first steps.
func (r Route) upTo(lastStep int) scenariofile.File {
	file := r.file
	file.Steps = slices.Clone(file.Steps[:lastStep+1])
	return file
}

// variant is the route's first steps, with other settings for its launches.
func (r Route) variant(lastStep int, settings calls.LaunchTUI) scenariofile.File {
	return relaunched(r.upTo(lastStep), settings)
}

// extended is a file with more steps.
func extended(file scenariofile.File, steps ...scenariofile.Step) scenariofile.File {
	file.Steps = slices.Concat(file.Steps, steps)
	return file
}

// visitor is given the newest program after a step, and says whether to go on.
type visitor func(step int, p *trial.Program, last trial.Reaction) bool

// follow runs a file, and visits after each step. The error is for a step that failed while the visitor wanted more.
// How the program ends is for the visitor to judge.
func (r *Route) follow(ctx context.Context, file scenariofile.File, visit visitor) error {
	parsed, err := scenario.Parse(r.path, string(file.Bytes()))
	if err != nil {
		return err
	}
	c, finished := parsed.Cases()[0], false
	if err := c.Check(os.Environ()); err != nil {
		return err
	}
	var p *trial.Program
	afterStep := func(step int, sessions *session.Manager, newest *session.Session, result tools.Result) bool {
		if newest == nil {
			return true
		}
		if p == nil || p.Session != newest {
			p = trial.Watch(sessions, newest, trial.ReactionOf(result), trial.Rules{Patience: 2 * time.Second})
		}
		finished = !visit(step, p, trial.ReactionOf(result)) || step == len(file.Steps)-1 && result.Held
		if finished {
			// The runner would give it time to finish, and wait for one that hangs.
			_ = sessions.Close(newest)
		} else if _, exited := p.Exit(); exited {
			p.ExpectEnd()
		}
		return !finished
	}
	outcome, err := c.Run(ctx, scenario.Options{Environment: os.Environ(), AfterStep: afterStep})
	if r.hideText, r.hideOnScreen = outcome.HideSecrets(); err != nil || finished || outcome.Failure == nil {
		return err
	}
	if strings.HasPrefix(outcome.Failure.Call, calls.LaunchTUITool) {
		return errors.New(outcome.Failure.Message)
	}
	return fmt.Errorf("%s failed: %s", outcome.Failure.Call, outcome.Failure.Message)
}

// probe runs a file, and hands the program over after its last step.
func (r *Route) probe(ctx context.Context, file scenariofile.File, use func(*trial.Program, trial.Reaction)) error {
	return r.follow(ctx, file, func(step int, p *trial.Program, last trial.Reaction) bool {
		if step == len(file.Steps)-1 {
			use(p, last)
		}
		return step < len(file.Steps)-1
	})
}

// where names a step for a message.
func (r Route) where(step int) string {
	taken := r.file.Steps[step]
	if keys := calls.Decode[calls.SendKeys](taken.Arguments.Raw()).Press; len(keys) > 0 && len(taken.Arguments) == 1 {
		return fmt.Sprintf("after %s (step %d)", strings.Join(keys, " "), step+1)
	}
	if taken.Tool == calls.LaunchTUITool {
		return "at the launch"
	}
	return fmt.Sprintf("after %s (step %d)", plain.Clip(taken.String(), 80), step+1)
}
