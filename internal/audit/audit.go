// Package audit finds a program's ordinary faults with no test written. It follows one route through the program many
// times, each in other surroundings.
package audit

import (
	"context"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Check names one of an audit's checks.
type Check string

// The checks.
const (
	Contrast       Check = "contrast"
	NoColor        Check = "no_color"
	SmallSize      Check = "small_size"
	Resize         Check = "resize"
	Restore        Check = "restore"
	Flicker        Check = "flicker"
	Idle           Check = "idle"
	Hangup         Check = "hangup"
	SilentTerminal Check = "silent_terminal"
	LateReply      Check = "late_reply"
	RepeatedOutput Check = "repeated_output"
)

// checkFunc adds to the auditor's found. Its error says why it could not be finished.
type checkFunc func(*auditor, context.Context) error

// checks are in the order in which they run.
var checks = [...]struct {
	name Check
	run  checkFunc
	// fix is how programs usually mend it.
	fix string
}{
	{Contrast, (*auditor).checkContrast,
		"Use the default colour for text, or set both colours, or choose by the terminal's background (OSC 11)."},
	{NoColor, (*auditor).checkNoColor,
		"When NO_COLOR is set and not empty, draw no colour, and mark things with bold, underline or reverse."},
	{SmallSize, (*auditor).checkSmallSizes,
		`Clamp computed widths and heights, or draw only "terminal too small" below a least size.`},
	{Resize, (*auditor).checkResize, "On SIGWINCH read the size again, erase the screen and draw everything."},
	{Restore, (*auditor).checkRestore,
		"Undo the set-up in one function, and call it on every way out, from a handler of SIGINT and SIGTERM too."},
	{Flicker, (*auditor).checkFlicker,
		"Draw over the old text and erase to the end of each line, or put each frame between CSI ? 2026 h and l."},
	{Idle, (*auditor).checkIdle,
		"Block until there is input or a timer is due, and draw only when something has changed."},
	{Hangup, (*auditor).checkHangup,
		"End on SIGHUP, and when reading the terminal gives an error or the end of input. End your children too."},
	{SilentTerminal, (*auditor).checkSilentTerminal,
		"Draw without waiting for an answer, or give up on it after a fraction of a second."},
	{LateReply, (*auditor).checkLateReply,
		"Parse answers in the same loop as keys, and drop any whole escape sequence that is not a key."},
	{RepeatedOutput, (*auditor).checkRepeatedOutput,
		"On a resize draw only the live part again, over its old rows, or erase the scrollback first."},
}

// Checks lists every check.
func Checks() (names []Check) {
	for _, check := range checks {
		names = append(names, check.name)
	}
	return names
}

// Audit looks for a program's ordinary faults.
type Audit struct {
	Skip        []Check
	MinContrast float64
	// Progress is told of each check before it runs.
	Progress func(route string, check Check)
}

// Flaw is a finding of an audit.
type Flaw struct {
	Check Check
	// Message says where, and what was measured.
	Message, Fix string
	Pictures     []render.Picture
	// Scenario fails until the flaw is mended.
	Scenario scenariofile.File
	// identity is the same for flaws of one check that have one cause.
	identity string
	// judgesEnd says that Scenario checks how the program ends, or that it does not.
	judgesEnd bool
}

// Gap is a check that could not be finished.
type Gap struct {
	Check  Check
	Reason string
}

// Report is what an audit found.
type Report struct {
	Flaws []Flaw
	Gaps  []Gap
}

// auditor is the state of an audit of one route.
type auditor struct {
	*Audit
	route Route
	// tour has the program after each step of the route, on the dark theme, for as long as it ran.
	tour []stop
	// asks says that the program put a query to the terminal on that tour.
	asks bool
	// found has the flaws of the check that is running.
	found []Flaw
	// onRealClock is the same audit without the virtual clock, once a finding has needed it.
	onRealClock *auditor
}

// Run follows each route. The error is for a route that cannot be followed, or an interruption.
func (a *Audit) Run(ctx context.Context, routes []Route) (report Report, err error) {
	for _, route := range routes {
		auditor, err := a.begin(ctx, route)
		if err != nil {
			return report, err
		}
		for _, check := range checks {
			if slices.Contains(a.Skip, check.name) {
				continue
			}
			a.Progress(route.file.Name, check.name)
			flaws, err := auditor.runConfirmed(ctx, check.run)
			if ctx.Err() != nil {
				return report, ctx.Err()
			}
			if err != nil {
				report.Gaps = append(report.Gaps, Gap{check.name, auditor.route.hideText(err.Error())})
			}
			for _, flaw := range flaws {
				flaw.Check, flaw.Fix = check.name, check.fix
				report.add(auditor.route.present(flaw, len(routes) > 1))
			}
		}
	}
	return report, nil
}

func (r *Report) add(flaw Flaw) {
	if !slices.ContainsFunc(r.Flaws, flaw.hasSameCause) {
		r.Flaws = append(r.Flaws, flaw)
	}
}

func (f Flaw) hasSameCause(other Flaw) bool {
	return f.Check == other.Check && f.identity == other.identity
}

// present makes a flaw ready for the report, without the route's secrets.
func (r Route) present(flaw Flaw, nameRoute bool) Flaw {
	if flaw.Message = r.hideText(flaw.Message); nameRoute {
		flaw.Message = r.file.Name + ": " + flaw.Message
	}
	for i := range flaw.Pictures {
		flaw.Pictures[i].Screen = r.hideOnScreen(flaw.Pictures[i].Screen)
	}
	if !flaw.judgesEnd {
		// A program that has ended shows nothing wrong.
		flaw.Scenario = extended(flaw.Scenario, stillRuns())
	}
	flaw.Scenario.Name, flaw.Scenario.Comment = string(flaw.Check), flaw.Message+"\nFound by mcp-tui-test audit."
	return flaw
}

func stillRuns() scenariofile.Step {
	return trial.Step(calls.GetStatus{}, rawjson.NewMember("alive", true))
}
