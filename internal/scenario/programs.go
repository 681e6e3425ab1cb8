package scenario

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// program is a session of a run, with the step to blame for its problem.
type program struct {
	*session.Session
	// lastStep is the index of the last step that it took part in while it ran.
	lastStep int
	// ended says that it had exited after an earlier step, and judged that its problem has been told or is wanted.
	ended, judged bool
}

// latest is the last program that was launched with an ID, or nil.
func (r *run) latest(id string) *program {
	for _, p := range slices.Backward(r.programs) {
		if p.Spec.ID == id {
			return p
		}
	}
	return nil
}

// follow notes what a step says of the programs, and gives the one that its failure would be about, or nil.
func (r *run) follow(index int, s *step, result tools.Result) (concerned *session.Session) {
	for _, launched := range r.judge.Programs()[len(r.programs):] {
		r.programs = append(r.programs, &program{Session: launched})
	}
	if p := r.latest(result.SessionID); p != nil && result.ErrorCode != string(fault.NoSession) {
		if concerned = p.Session; !p.ended {
			p.lastStep = index
		}
		p.excuse(&s.want, result.JSON)
	}
	if s.tool.Name == calls.ListSessionsTool {
		listed := calls.Decode[calls.ListSessionsResult](result.JSON).Sessions
		for i, wanted := range s.want.partsOf("sessions") {
			if i < len(listed) && r.latest(listed[i].SessionID) != nil {
				r.latest(listed[i].SessionID).excuse(&wanted, rawjson.Encode(listed[i]))
			}
		}
	}
	for _, p := range r.programs {
		// A command or a file can act on any program.
		if _, p.ended = p.Exit(); s.own != nil {
			p.NoteDisturbed()
		}
	}
	if s.own != nil {
		return r.judge.Newest("")
	}
	return concerned
}

// excuse tells the core of an end that a want speaks of. Wanting no exit code while the program runs does not excuse a
// crash later.
func (p *program) excuse(want *value, result json.RawMessage) {
	closed := calls.Decode[calls.CloseSessionResult](result)
	switch {
	case want.member("problem") != nil && closed.Problem != "":
		p.judged = true
	case want.member("exit_code") != nil && closed.ExitCode != nil, want.member("signal") != nil && closed.Signal != "":
		p.ExpectEnd()
	case want.member("alive") != nil && !calls.Decode[calls.GetStatusResult](result).Alive:
		p.NoteEndAwaited()
	}
}

// endPrograms judges each program before it closes any, since one may fail for want of another.
func (r *run) endPrograms(ctx context.Context) {
	for _, p := range r.programs {
		if r.outcome.Failure == nil && ctx.Err() == nil {
			r.blame(p, r.judge.Judge(ctx, p.Session))
		}
	}
	// What survives is logged, and says nothing of the program.
	_ = r.judge.CloseAll(ctx)
	r.judgeClosed(ctx)
}

// judgeClosed asks for the problem of each program whose session has gone.
func (r *run) judgeClosed(ctx context.Context) {
	for _, p := range r.programs {
		if p.IsRemoved() && r.outcome.Failure == nil {
			r.blame(p, r.judge.Judge(ctx, p.Session))
			p.judged = true
		}
	}
}

// blame fails the test for a program's problem, if it has one, and says how a scenario would expect that.
func (r *run) blame(p *program, problem error) {
	if problem == nil || p.judged {
		return
	}
	message := problem.Error()
	if exit, _ := p.Exit(); p.EndedBadly() {
		seenBy := "wait_for: {exit: true}"
		if p.WasDismissed() {
			seenBy = calls.CloseSessionTool
		}
		message += fmt.Sprintf("; if it should, add a %s with want: %s", seenBy, scenariofile.Flow(endingFields(exit).Raw()))
	}
	r.fail(p.lastStep, tools.Result{}, p.Session, message)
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
