package explore

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// program is one launch of the command.
type program struct {
	*trial.Program
	folder   string
	sessions *session.Manager
	// inputs are those that it took, and sentAt its time at each.
	inputs []action
	sentAt []time.Duration
}

// onClock sets how the program's time passes.
func (c *Config) onClock(launch calls.LaunchTUI) calls.LaunchTUI {
	// A longer timer's work is found too, a few steps later.
	launch.Clock, launch.SettleTime = c.Clock, new(0.1)
	if c.Clock == string(session.RealClock) {
		launch.SettleTime = new(0.0)
	}
	return launch
}

// launch starts the command in a fresh folder. Unless it fails, the caller must close the program.
func (c *Config) launch(ctx context.Context, patience time.Duration) (*program, error) {
	folder, err := files.NewScratch()
	if err != nil {
		return nil, err
	}
	p := &program{folder: folder, sessions: session.NewManager(session.Config{})}
	launch := c.onClock(c.Command.LaunchIn(folder))
	result, err := tools.Full().Tool(launch.Tool()).Call(ctx, p.sessions, tools.Request{Arguments: rawjson.Encode(launch)})
	if err == nil && !result.Held {
		err = errors.New(result.Error)
	}
	var launched *session.Session
	if err == nil {
		launched, err = p.sessions.Peek("")
	}
	if err != nil {
		p.close()
		return nil, err
	}
	rules := trial.Rules{Patience: patience, AllowedExits: c.AllowedExits, Nudge: c.nudge()}
	p.Program = trial.Watch(p.sessions, launched, trial.ReactionOf(result), rules)
	p.Examine(ctx, trial.ReactionOf(result))
	return p, nil
}

func (p *program) close() {
	p.sessions.Shutdown()
	files.RemoveScratch(p.folder)
}

// send skips an input that is refused, such as a click outside a screen that has shrunk.
func (p *program) send(ctx context.Context, input action) {
	sentAt := p.Elapsed()
	reaction := p.Do(ctx, input.call())
	if reaction.Taken {
		p.took(input, sentAt)
	} else if _, exited := p.Exit(); exited {
		// The end came between two calls, so a replay has to wait for it.
		p.took(action{kind: waitForReaction}, sentAt)
	}
	p.Examine(ctx, reaction)
	for range p.Nudges {
		p.took(action{kind: pressKey, text: p.Nudge}, p.Elapsed())
	}
}

func (p *program) took(input action, at time.Duration) {
	p.inputs, p.sentAt = append(p.inputs, input), append(p.sentAt, at)
}

// finding is nil unless the program has shown a fault.
func (p *program) finding() *Finding {
	if p.Fault.Kind == trial.NoFault {
		return nil
	}
	clock, _ := p.Clock()
	return &Finding{fault: p.Fault, inputs: p.inputs, sentAt: p.sentAt, clock: clock, evidence: p.Evidence()}
}
