package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// launchStep keeps the program's files in a folder, as far as it follows conventions.
func (c *Config) launchStep(command, folder string) scenariofile.Step {
	env := rawjson.Object{rawjson.NewMember("HOME", folder), rawjson.NewMember("TMPDIR", folder)}
	for _, name := range [...]string{"CONFIG", "DATA", "STATE", "CACHE"} {
		// These are inside HOME unless they are set.
		if name = "XDG_" + name + "_HOME"; os.Getenv(name) != "" {
			env = append(env, rawjson.NewMember(name, folder))
		}
	}
	// A longer timer's work is found too, a few steps later.
	settleTime := 0.1
	if c.Clock == string(session.RealClock) {
		settleTime = 0
	}
	return call("launch_tui", rawjson.NewMember("command", command), rawjson.NewMember("cwd", folder), rawjson.NewMember("env", env),
		rawjson.NewMember("clock", c.Clock), rawjson.NewMember("settle_time", settleTime))
}

// program is one launch of the command.
type program struct {
	*Config
	folder   string
	sessions *session.Manager
	session  *session.Session
	// inputs are those that it took.
	inputs []action
	// patience is how long it may stay busy, besides the second that every call waits.
	patience time.Duration
	// restless says that it was busy from the start, so that being busy is no sign of a hang.
	restless bool
	ended    bool
	fault    fault
	// displayed has the stack traces that were only part of what it shows.
	displayed []string
}

// launch starts the command in a fresh folder. Unless it fails, the caller must close the program.
func (c *Config) launch(ctx context.Context, patience time.Duration) (*program, error) {
	folder, err := files.NewScratch()
	if err != nil {
		return nil, err
	}
	p := &program{Config: c, folder: folder, sessions: session.NewManager(session.Config{}), patience: patience}
	result, err := p.call(ctx, c.launchStep(commandLine(c.Command, shell.Quote, func(text string) string { return text }), folder))
	if err == nil && !result.Held {
		err = errors.New(result.Error)
	}
	if err == nil {
		p.session, err = p.sessions.Peek("")
	}
	if err != nil {
		p.close()
		return nil, err
	}
	p.restless = !settled(result)
	p.examine(ctx, result)
	return p, nil
}

func (p *program) close() {
	p.sessions.Shutdown()
	files.RemoveScratch(p.folder)
}

func (p *program) call(ctx context.Context, step scenariofile.Step) (tools.Result, error) {
	if p.session != nil {
		step.Arguments = step.Arguments.With(rawjson.NewMember("session_id", p.session.Spec.ID))
	}
	return tools.Full().Tool(step.Tool).Call(ctx, p.sessions, tools.Request{Arguments: step.Arguments.Raw()})
}

func settled(result tools.Result) bool {
	return rawjson.Get[bool](rawjson.ObjectOf(result.JSON), "settled")
}

// running says whether the program can be given more input.
func (p *program) running() bool { return !p.ended && p.fault.kind == noFault }

// send skips an input that is refused, such as a click outside a screen that has shrunk.
func (p *program) send(ctx context.Context, input action) error {
	result, err := p.call(ctx, input.step())
	if err != nil {
		return err
	}
	if result.Held {
		p.inputs = append(p.inputs, input)
	}
	p.examine(ctx, result)
	return ctx.Err()
}

func (p *program) examine(ctx context.Context, result tools.Result) {
	if result.Held && !settled(result) && p.hangs(ctx) {
		p.fault = fault{kind: hang, description: "hung: it stayed busy, or stopped reading its input"}
	} else if exit, exited := p.session.Exit(); exited {
		<-p.session.Ended()
		p.ended, p.fault = true, faultAtExit(exit, p.session.Unrestored(), p.AllowedExits)
	}
	// The trace says more than the terminal that the crash left behind. An exit code that is allowed may come with one.
	if exit, _ := p.session.Exit(); (p.fault.kind == noFault || p.fault.kind == leftover) && exit.Code == 0 {
		p.fault = cmp.Or(p.crashReport(ctx), p.fault)
	}
}

func (p *program) hangs(ctx context.Context) bool {
	before := p.session.Screen().Text()
	for deadline := time.Now().Add(p.patience); time.Now().Before(deadline) && ctx.Err() == nil; {
		// Typing nothing waits for the program to settle.
		if result, _ := p.call(ctx, call("send_keys", rawjson.NewMember("keys", ""))); !result.Held || settled(result) {
			p.restless = false
			return false
		}
		if p.restless && p.session.Screen().Text() != before {
			return false
		}
	}
	return ctx.Err() == nil
}

// finding is nil unless the program has shown a fault.
func (p *program) finding() *Finding {
	if p.fault.kind == noFault {
		return nil
	}
	snapshot := p.session.Screen()
	finding := &Finding{fault: p.fault, inputs: p.inputs, evidence: render.Framed(snapshot)}
	// A small screen has no room for the program's last words, and a full one garbles them.
	if p.fault.kind == traced || p.ended && (snapshot.Width < launchWidth || snapshot.Height < launchHeight) {
		const lastBytes = 1000
		output, _ := p.session.StreamText(lastBytes)
		finding.evidence = fmt.Sprintf("the last output, on a screen of %dx%d:\n    │%s", snapshot.Width, snapshot.Height,
			strings.ReplaceAll(strings.TrimSpace(strings.ReplaceAll(string(output), "\r", "")), "\n", "\n    │"))
	}
	return finding
}
