package tools

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

type sendMouseIn struct {
	inSession
	Action    string   `json:"action" enum:"click double_click press release move drag scroll_up scroll_down" doc:"Default click."`
	Row       *int     `json:"row"`
	Col       *int     `json:"col"`
	Text      *string  `json:"text" doc:"Instead of row and col: plain text that is on the screen once."`
	Find      *locator `json:"find" brief:"true" doc:"Or a locator, as in find_text. Waits for exactly one match."`
	Timeout   *seconds `json:"timeout" doc:"For text or find."`
	ToRow     *int     `json:"to_row" doc:"Where a drag ends."`
	ToCol     *int     `json:"to_col"`
	Button    string   `json:"button" enum:"left middle right"`
	Modifiers []string `json:"modifiers" doc:"ctrl, alt, shift."`
	Count     int      `json:"count" range:"1 1000" doc:"Repeats."`
	capturing

	// target is what text or find says.
	target match.Locator
}

func (in *sendMouseIn) check() (err error) {
	hasEnd := in.ToRow != nil || in.ToCol != nil
	hasCell := in.Row != nil && in.Col != nil
	switch drag := input.MouseAction(in.Action) == input.Drag; {
	case in.Text != nil && in.Find != nil, (in.Text != nil || in.Find != nil) == hasCell, (in.Row != nil) != (in.Col != nil):
		return fault.Advise(fault.InvalidArgument.Errorf("the mouse needs exactly one place"),
			fault.Try("give %s and %s", fault.Argument("row"), fault.Argument("col")), fault.Try("%s", fault.Argument("text")), fault.Try("%s", fault.Argument("find")))
	case in.Timeout != nil && hasCell:
		return fault.InvalidArgument.Errorf("timeout is only for text or find, to wait for them")
	case drag && !hasEnd:
		return fault.InvalidArgument.Errorf("a drag needs to_row, to_col or both")
	case hasEnd && !drag:
		return fault.InvalidArgument.Errorf("to_row and to_col are only for the action drag")
	case in.Text != nil:
		in.target.Pattern, err = compileSought("text", *in.Text, match.Options{Literal: true})
	case in.Find != nil:
		in.target, err = in.Find.compile("find.")
	}
	return err
}

// awaitTarget gives the screen to aim at.
func (in *sendMouseIn) awaitTarget(c *call) (*screen.Snapshot, error) {
	if in.Row == nil {
		c.session.CatchUp(c)
	}
	waitsForText := in.Text != nil && (in.Timeout != nil || c.test != nil && c.step.Intent == ToHold)
	if in.Find == nil && !waitsForText {
		return c.session.Screen(), nil
	}
	timeout := in.Timeout.or(c.session.Spec.Timeout)
	target := in.target.Until(c.limitSearches(timeout))
	ambiguous := false
	wait := session.Wait{Timeout: timeout, WithActivity: true}
	last, outcome, err := c.await(wait, func(seen session.Observation) (bool, time.Duration, error) {
		found, err := hasCount(target, seen.Screen, new(1))
		if !found && err == nil && seen.Activity.Kind == pty.Input {
			// Only input will change the screen, so waiting cannot leave one match of several.
			ambiguous, _ = hasCount(target, seen.Screen, nil)
		}
		return found || ambiguous, 0, err
	})
	if ambiguous {
		return nil, fault.Advise(fault.InvalidArgument.Errorf("the target is ambiguous: %s", describeCount(target, last.Screen, new(1))),
			fault.Try("pick one with nth or area in %s", fault.Argument("find")))
	}
	if outcome == session.Found || err != nil {
		return last.Screen, err
	}
	err = waitError(last, timeout, "find did not hold: "+describeCount(target, last.Screen, new(1)))
	if several, _ := hasCount(target, last.Screen, nil); several {
		err = fault.Advise(err, fault.Try("pick one with nth or area in %s", fault.Argument("find")))
	}
	return nil, err
}

// place returns the cell that is aimed at: for text, its middle.
func (in *sendMouseIn) place(snapshot *screen.Snapshot) (row, col int, err error) {
	if in.Row != nil {
		return *in.Row, *in.Col, checkPosition(snapshot, "", *in.Row, *in.Col)
	}
	const maxListed = 20
	all, err := in.target.All(snapshot)
	if err != nil {
		return 0, 0, err
	}
	matches := match.First(all, maxListed+1)
	switch len(matches) {
	case 0:
		return 0, 0, fault.Advise(fault.InvalidArgument.Errorf("text %q is not on the screen", fault.Brief(*in.Text)),
			fault.Try("wait for it with %s", fault.Tool("expect_text")), fault.Try("give %s and %s", fault.Argument("row"), fault.Argument("col")))
	case 1:
		return matches[0].Row, matches[0].Col + (matches[0].WidthInRow-1)/2, nil
	}
	var places []string
	for _, found := range matches[:min(len(matches), maxListed)] {
		places = append(places, fmt.Sprintf("row %d col %d", found.Row, found.Col))
	}
	if len(matches) > maxListed {
		places = append(places, "and more")
	}
	return 0, 0, fault.InvalidArgument.Errorf("text %q is on the screen more than once (%s); give longer text, or row and col",
		fault.Brief(*in.Text), strings.Join(places, ", "))
}

type sendMouseOut struct {
	positionOut
	settling
	captured
}

func sendMouse() *Tool {
	return define(definition[sendMouseIn, sendMouseOut]{
		Tool: Tool{
			Name: "send_mouse", Role: calls.Input, Title: "Use the mouse", Destructive: true, OpenWorld: true,
			Description: "Click, drag, move or scroll at a cell or on some text, in a program that has turned the mouse on.",
		},
		run: runSendMouse,
	})
}

func runSendMouse(c *call, in *sendMouseIn, out *sendMouseOut) error {
	if err := c.session.AcceptsInput(); err != nil {
		return err
	}
	snapshot, err := in.awaitTarget(c)
	if err != nil {
		return err
	}
	row, col, err := in.place(snapshot)
	if err != nil {
		return err
	}
	mouse := input.Mouse{
		Action: input.MouseAction(in.Action), Row: row, Col: col, ToRow: *cmp.Or(in.ToRow, &row), ToCol: *cmp.Or(in.ToCol, &col),
		Button: in.Button, Modifiers: in.Modifiers, Count: in.Count, Held: c.session.HeldButton(),
	}
	if mouse.Action == input.Release {
		mouse.Button = cmp.Or(mouse.Button, mouse.Held)
	}
	if err := checkPosition(snapshot, "to_", mouse.ToRow, mouse.ToCol); err != nil {
		return err
	}
	reports, err := mouse.Encode(snapshot.Modes)
	if errors.Is(err, input.ErrUnsupported) {
		return fault.Unsupported.Errorf("%w", err)
	} else if err != nil {
		return fault.InvalidArgument.Errorf("%w", err)
	}
	out.Row, out.Col = &row, &col
	sent, err := c.session.Send(c, session.Input{
		Strokes: []session.Stroke{func(screen.Modes) [][]byte { return reports }}, Reports: true,
		Timeout: c.typingTimeout(), Renew: true,
	})
	if out.Settled = sent.Settled; err != nil {
		return err
	}
	switch mouse.Action {
	case input.Press:
		c.session.HoldButton(cmp.Or(mouse.Button, "left"))
	case input.Move, input.ScrollUp, input.ScrollDown:
	default:
		c.session.HoldButton("")
	}
	out.fill(c, in.Capture)
	return nil
}
