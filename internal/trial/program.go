package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Rules say what counts as a fault.
type Rules struct {
	// Patience is how long a program may stay busy, besides the second that every call waits.
	Patience time.Duration
	// AllowedExits are the exit codes that are normal, besides 0.
	AllowedExits []int
	// Nudge is a key that may be sent to learn whether a busy program still reads, or "".
	Nudge string
}

// Program is one launch.
type Program struct {
	*session.Session
	Rules
	// Fault is what Examine has found.
	Fault Fault
	// Nudges counts the keys that the last Examine sent to a program that then proved not to hang.
	Nudges int

	sessions *session.Manager
	// before is the screen before the last input, and lastKey the key that it pressed, if any.
	before  *screen.Snapshot
	lastKey string
	// spins says that it is busy all the time, so that being busy is no sign of a hang.
	spins bool
	ended bool
	// displayed has the stack traces that were only part of what it shows.
	displayed []string
}

// Reaction is what became of a call.
type Reaction struct{ Taken, Settled bool }

// ReactionOf reads the result of a launch or an input.
func ReactionOf(result tools.Result) Reaction {
	// They all give settled under the one name.
	return Reaction{Taken: result.Held, Settled: calls.Decode[calls.SendKeysResult](result.JSON).Settled}
}

// Watch takes a program that has just been launched.
func Watch(sessions *session.Manager, launched *session.Session, launch Reaction, rules Rules) *Program {
	return &Program{Session: launched, Rules: rules, sessions: sessions, spins: !launch.Settled}
}

// Do makes a call on the program.
func (p *Program) Do(ctx context.Context, call Call) Reaction {
	before := p.Screen()
	result := p.call(ctx, call.Tool(), rawjson.Encode(call))
	if _, waits := call.(calls.AdvanceClock); result.Held && !waits {
		p.before, p.lastKey = before, ""
		if keys, typed := call.(calls.SendKeys); typed && len(keys.Press) > 0 {
			p.lastKey = keys.Press[len(keys.Press)-1]
		}
	}
	return ReactionOf(result)
}

// Caller is the calls.Caller for the program, for a call whose result is needed.
func (p *Program) Caller(ctx context.Context, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	return p.call(ctx, tool, arguments).JSON, nil
}

func (p *Program) call(ctx context.Context, tool string, arguments json.RawMessage) tools.Result {
	// The session is named, since an audit's route may have launched others.
	arguments = rawjson.ObjectOf(arguments).With(rawjson.NewMember("session_id", p.Spec.ID)).Raw()
	// Arguments that are refused leave a result that did not hold.
	result, _ := tools.Full().Tool(tool).Call(ctx, p.sessions, tools.Request{Arguments: arguments})
	return result
}

// Running says whether the program can be given more input.
func (p *Program) Running() bool { return !p.ended && p.Fault.Kind == NoFault }

// Examine looks for a fault after a call.
func (p *Program) Examine(ctx context.Context, last Reaction) {
	if p.Nudges = 0; last.Taken && !last.Settled && p.hangs(ctx) {
		p.Fault, p.Nudges = Fault{Kind: Hang, Description: "hung: it stopped answering its input"}, 0
		return
	}
	if _, p.ended = p.Exit(); p.ended {
		<-p.Ended()
		p.Fault = p.faultAtExit()
	}
	// The trace says more than the terminal that the crash left behind. An exit code that is allowed may come with one.
	if exit, _ := p.Exit(); (p.Fault.Kind == NoFault || p.Fault.Kind == Leftover) && exit.Code == 0 {
		p.Fault = cmp.Or(p.CrashReport(ctx), p.Fault)
	}
}

func (p *Program) faultAtExit() Fault {
	exit, _ := p.Exit()
	switch failed := p.EndedBadly() && !p.wasCancelled(); {
	case failed && exit.Signal != 0:
		return Fault{Kind: Crash, Description: session.DescribeExit(exit)}
	case failed && !slices.Contains(p.AllowedExits, exit.Code):
		return Fault{Kind: BadExit, Description: session.DescribeExit(exit), code: exit.Code}
	case exit.Signal == 0 && len(p.Unrestored()) > 0:
		return Fault{Kind: Leftover, Description: "exited and left the terminal " + DescribeUnrestored(p.Unrestored())}
	}
	return Fault{}
}

// wasCancelled says whether an end that a test would have to expect is how the program ordinarily answers its input.
func (p *Program) wasCancelled() bool {
	exit, _ := p.Exit()
	isUsualEnd := slices.Contains(cancelCodes, exit.Code) || exit.Signal == syscall.SIGINT
	if !isUsualEnd || p.before == nil || p.PrintedTrace() {
		return false
	}
	leaves := slices.Contains([]string{"esc", "escape", "q", "ctrl+d", "ctrl+g"}, strings.ToLower(p.lastKey))
	return leaves || len(p.LastWords()) == 0
}

// LastWords are the words on the screen that were not there before the last input.
func (p *Program) LastWords() []string {
	var known string
	if p.before != nil {
		for _, row := range slices.Concat(p.before.Covered, p.before.Rows) {
			known += row.Text() + "\n"
		}
	}
	return slices.DeleteFunc(Words(p.Screen().Text()), func(word string) bool { return strings.Contains(known, word) })
}

// Words gives the runs of three letters or more in a text.
func Words(text string) []string {
	runs := strings.FieldsFunc(text, func(char rune) bool { return !unicode.IsLetter(char) })
	return slices.DeleteFunc(runs, func(run string) bool { return utf8.RuneCountInString(run) < 3 })
}

// Evidence is what the terminal shows of the fault.
func (p *Program) Evidence() string {
	snapshot := p.Screen()
	// A small screen has no room for the program's last words, and a full one garbles them.
	if isSmall := snapshot.Width < Width || snapshot.Height < Height; p.Fault.Kind != Traced && (!p.ended || !isSmall) {
		return render.Framed(p.Secrets().HideOnScreen(snapshot))
	}
	const lastBytes = 1000
	output, _ := p.StreamText(lastBytes)
	lines := p.Secrets().Hide(strings.TrimSpace(strings.ReplaceAll(string(output), "\r", "")))
	return fmt.Sprintf("the last output, on a screen of %dx%d:\n    │%s",
		snapshot.Width, snapshot.Height, strings.ReplaceAll(lines, "\n", "\n    │"))
}
