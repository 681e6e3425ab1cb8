package scenario

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// program is a session of a run, and what is known of how it ended.
type program struct {
	*session.Session
	// lastStep is the index of the last step that it took part in while it ran.
	lastStep int
	// settledOn is its screen when a step last left it with nothing more to do.
	settledOn *screen.Snapshot
	// exit is set once it has ended by itself. An end that the runner brings about says nothing of the program.
	exit *pty.Exit
	// dismissed says that version 2 has asked it to end, and awaited that a step waited for its end.
	closed, excused, dismissed, awaited bool
	// absence is a step that found something absent, unless the program was still running at a later one.
	absence *step
}

// newest is the latest program whose session is open, among those with this ID if one is given.
func (r *run) newest(id string) *program {
	for _, p := range slices.Backward(r.programs) {
		if !p.closed && (id == "" || id == p.Spec.ID) {
			return p
		}
	}
	return nil
}

func (p *program) noteExit() {
	if exit, exited := p.Exit(); exited && !p.closed && !p.dismissed {
		p.exit = &exit
	}
}

// catchUp lets a program finish what it is doing. One that prints its last message and then crashes has not crashed
// yet when a wait sees that message.
func (p *program) catchUp(ctx context.Context) {
	if !p.closed && !p.HasEnded() && p.Screen() != p.settledOn {
		p.Settle(ctx)
	}
	p.noteExit()
}

// follow notes what a step's result says of the programs.
func (r *run) follow(index int, s *step, result tools.Result) {
	fields := rawjson.ObjectOf(result.JSON)
	if s.tool.Name == launchTool && result.Held {
		if replaced := r.newest(result.SessionID); replaced != nil {
			replaced.closed = true
		}
		if launched, err := r.sessions.Peek(result.SessionID); err == nil {
			r.programs = append(r.programs, &program{Session: launched})
		}
	}
	if p := r.newest(result.SessionID); p != nil && result.SessionID != "" {
		if p.exit == nil {
			p.lastStep = index
		}
		if fields.Has("settled") {
			p.settledOn = nil
			if rawjson.Get[bool](fields, "settled") && fields.Text("outcome") == "" {
				p.settledOn = p.Screen()
			}
		}
		p.excused = p.excused || speaksOfEnd(&s.want, fields)
		p.awaited = p.awaited || s.arguments.isSet("exit") && result.Held || s.wants("alive") && !rawjson.Get[bool](fields, "alive")
		if p.exit == nil && p.absence != s {
			p.absence = nil
		}
		p.closed = s.tool.Name == closeTool
	}
	listed := rawjson.Get[[]struct {
		SessionID string `json:"session_id"`
	}](fields, "sessions")
	for i, wanted := range s.want.partsOf("sessions") {
		if items, _ := rawjson.AsArray(fields.Get("sessions")); i < len(listed) && r.newest(listed[i].SessionID) != nil && speaksOfEnd(&wanted, rawjson.ObjectOf(items[i])) {
			r.newest(listed[i].SessionID).excused = true
		}
	}
	for _, p := range r.programs {
		// A command can act on any program.
		if s.tool.Name == runStep && p.exit == nil {
			p.settledOn, p.absence = nil, nil
		}
		p.noteExit()
		select {
		case <-p.Removed():
			p.closed = true
		default:
		}
	}
}

// speaksOfEnd says whether a want has the field that tells how the program ended. Wanting no exit code while it runs
// does not excuse a crash later.
func speaksOfEnd(want *value, result rawjson.Object) bool {
	return slices.ContainsFunc([]string{"exit_code", "signal"}, func(name string) bool {
		return want.member(name) != nil && result.Has(name) && string(result.Get(name)) != "null"
	})
}

// judgeEndings finds the programs that crashed or failed, where no step expected that.
func (r *run) judgeEndings(ctx context.Context) {
	for _, p := range r.programs {
		if p.catchUp(ctx); p.exit != nil && *p.exit != (pty.Exit{}) && !p.excused && ctx.Err() == nil {
			<-p.Ended()
			r.lapse(p.lastStep, tools.Result{}, p, fmt.Sprintf("the program %s; if it should, add a wait_for: {exit: true} with want: %s",
				session.DescribeExit(*p.exit), scenariofile.Flow(endingFields(*p.exit).Raw())))
		} else if p.exit != nil && p.absence != nil && !p.excused && !p.awaited {
			r.fail(slices.Index(r.steps, p.absence), tools.Result{}, p,
				"the program has exited, which may be why this is absent; if it should exit, add a wait_for: {exit: true}")
		}
		if r.outcome.Failure != nil {
			return
		}
	}
}

// judgeDismissals finds a program that crashed on its way out. An exit code says nothing then, since many programs
// answer SIGTERM with one.
func (r *run) judgeDismissals() {
	crashes := []string{"SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT", "SIGTRAP", "SIGSYS"}
	for _, p := range r.programs {
		if exit, _ := p.Exit(); r.outcome.Failure == nil && p.dismissed && !p.excused && slices.Contains(crashes, endingFields(exit).Text("signal")) {
			r.fail(p.lastStep, tools.Result{}, p, fmt.Sprintf("when it was asked to end, the program %s; if it should, add a close_session with want: %s",
				session.DescribeExit(exit), scenariofile.Flow(endingFields(exit).Raw())))
		}
	}
}

// suggestDir explains a command that names a file beside the scenario, which isolation has left behind.
func (r *run) suggestDir(command string, at place) string {
	exists := func(dir, path string) bool {
		_, err := os.Stat(session.Resolve(dir, path))
		return err == nil
	}
	for i, word := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n'\";&|<>()", r) }) {
		isProgram := i == 0 && strings.Contains(word, "/") && !strings.ContainsAny(word, "$=~") && word[0] != '/'
		if r.isolate && !exists(r.workDir, word) && (isProgram || strings.ContainsAny(word, "./") && exists(at.file.dir, word)) {
			return fmt.Sprintf("\nwith isolate, a test starts in an empty folder, which has no %s; for the one beside the scenario, write %s/%s",
				word, scenariofile.Reference("dir"), strings.TrimPrefix(word, "./"))
		}
	}
	return ""
}
