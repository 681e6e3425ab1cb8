package tools

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

type sendMouseIn struct {
	inSession
	Action    string   `json:"action" enum:"click double_click press release move drag scroll_up scroll_down" doc:"Default click."`
	Row       *int     `json:"row"`
	Col       *int     `json:"col"`
	Text      *string  `json:"text" doc:"Instead of row and col: plain text that is on the screen once."`
	ToRow     *int     `json:"to_row" doc:"Where a drag ends."`
	ToCol     *int     `json:"to_col"`
	Button    string   `json:"button" enum:"left middle right"`
	Modifiers []string `json:"modifiers" doc:"ctrl, alt, shift."`
	Count     int      `json:"count" range:"1 1000" doc:"Repeats."`
	capturing

	text *match.Pattern
}

func (in *sendMouseIn) check() (err error) {
	hasEnd := in.ToRow != nil || in.ToCol != nil
	switch drag := input.MouseAction(in.Action) == input.Drag; {
	case in.Text == nil && (in.Row == nil || in.Col == nil), in.Text != nil && (in.Row != nil || in.Col != nil):
		return fault.InvalidArgument.Errorf("give the place either as row and col, or as text")
	case drag && !hasEnd:
		return fault.InvalidArgument.Errorf("a drag needs to_row, to_col or both")
	case hasEnd && !drag:
		return fault.InvalidArgument.Errorf("to_row and to_col are only for the action drag")
	case in.Text != nil:
		in.text, err = match.Compile("text", *in.Text, match.Options{Literal: true})
	}
	return err
}

// place returns the cell that is aimed at: for text, its middle.
func (in *sendMouseIn) place(snapshot *screen.Snapshot) (row, col int, err error) {
	if in.text == nil {
		return *in.Row, *in.Col, checkPosition(snapshot, "", *in.Row, *in.Col)
	}
	const maxListed = 20
	matches := matchingSpans(snapshot, in.text, nil, maxListed)
	switch len(matches.found) {
	case 0:
		return 0, 0, fault.Advise(fault.InvalidArgument.Errorf("text %q is not on the screen", fault.Brief(*in.Text)),
			fault.Try("wait for it with %s", fault.Tool("expect_text")), fault.Try("give %s and %s", fault.Argument("row"), fault.Argument("col")))
	case 1:
		match := matches.found[0]
		return match.Row, match.Col + (min(match.Width, snapshot.Width-match.Col)-1)/2, nil
	}
	var places []string
	for _, match := range matches.found {
		places = append(places, fmt.Sprintf("row %d col %d", match.Row, match.Col))
	}
	if matches.truncated {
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
			Name: "send_mouse", Title: "Use the mouse", Destructive: true, OpenWorld: true,
			Description: "Click, drag, move or scroll at a cell or on some text, in a program that has turned the mouse on.",
		},
		run: runSendMouse,
	})
}

func runSendMouse(c *call, in *sendMouseIn, out *sendMouseOut) error {
	if err := c.session.AcceptsInput(); err != nil {
		return err
	}
	snapshot := c.session.Screen()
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
	// Reports cannot be mistaken for one another, and waiting between them could stretch a double click into two.
	if out.Settled, err = c.sendOne(func(screen.Modes) []byte { return bytes.Join(reports, nil) }); err != nil {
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
