package tools

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// doing is embedded in a result that says what the program is doing. The path of a call fills it in.
type doing struct {
	Activity   *string `json:"activity" enum:"exited stopped computing network timer input blocked unknown" doc:"What the program is doing, or waits for. Only at input and exited is nothing more known to be coming."`
	Foreground *string `json:"foreground" doc:"The name of the program that has the terminal."`
}

func (out *doing) setActivity(activity pty.Activity) {
	if out.Activity = new(string(activity.Kind)); activity.Foreground != "" {
		out.Foreground = &activity.Foreground
	}
}

// activity is asked once, at the end of a call, so that its result and its error agree.
func (c *call) activity() pty.Activity {
	if c.doing.Kind == "" {
		c.doing = c.session.Activity(c)
	}
	return c.doing
}

// finalScreen is the text for a result. It is no older than the result's activity.
func (c *call) finalScreen() *string {
	c.session.CatchUp(c)
	c.activity()
	return new(c.session.Screen().Text())
}

// runFresh runs a handler so that it neither returns nor fails on a screen that a hidden timer is about to change.
// reset undoes what a run has put in the result.
func (c *call) runFresh(out any, reset func(), run func() error) error {
	if c.session != nil && c.tool.Role == calls.Read {
		c.session.CatchUp(c)
	}
	err := run()
	assertion, isAssertion := out.(interface{ passed() bool })
	// Whoever gives an absence a timeout has said which moment to judge.
	chosenMoment := c.seeksNothing && c.gave("timeout")
	if isAssertion && err == nil && !assertion.passed() && !chosenMoment && c.session.CatchUp(c) {
		reset()
		return run()
	}
	return err
}

// addActivity fills in the activity once a call has run, and leads a timeout with it.
func (c *call) addActivity(out any, err error) error {
	if c.session == nil || c.Err() != nil {
		return err
	}
	if c.wantsView() {
		c.session.CatchUp(c)
	}
	if result, tells := out.(interface{ setActivity(pty.Activity) }); tells {
		result.setActivity(c.activity())
	}
	if err == nil || fault.CodeOf(err) != fault.Timeout {
		return err
	}
	if sentence := c.session.DescribeActivity(c.activity()); sentence != "" {
		return fault.Timeout.Errorf("%s%s; %w", sentence, c.describePrompt(), err)
	}
	return err
}

func (c *call) wantsView() bool {
	in, asks := c.arguments.Addr().Interface().(interface{ viewKind(*call) string })
	return asks && in.viewKind(c) != noView
}

// describePrompt quotes the question at which a program that prints line by line is waiting, or is "".
func (c *call) describePrompt() string {
	snapshot := c.session.Screen()
	rows := strings.Split(snapshot.Text(), "\n")
	isAtLastRow := snapshot.Cursor.Row == len(rows)-1 && snapshot.Cursor.Col > 0
	if !c.activity().WatchesTerminal || snapshot.Modes.AltScreen || !isAtLastRow {
		return ""
	}
	return `, at "` + fault.Brief(strings.TrimSpace(rows[len(rows)-1])) + `"`
}

type listedProcess struct {
	PID     int     `json:"pid"`
	Parent  int     `json:"parent"`
	Command string  `json:"command"`
	CPU     float64 `json:"cpu" doc:"Seconds of processor time."`
	Waits   string  `json:"waits" doc:"What its threads wait for."`
}

// listProcesses keeps a build's or a fork bomb's tree, and a long command line, from filling a model's context.
func (c *call) listProcesses() (processes []listedProcess) {
	const maxProcesses, maxCommandBytes = 50, 200
	members := c.session.Members()
	for _, member := range members[:min(len(members), maxProcesses)] {
		command := member.Command
		if len(command) > maxCommandBytes {
			command = strings.ToValidUTF8(command[:maxCommandBytes], "") + "…"
		}
		processes = append(processes,
			listedProcess{member.PID, member.Parent, command, member.Used.Seconds(), member.Waits})
	}
	return processes
}
