package render

import (
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	beginFrame, endFrame   = "\x1b[?2026h", "\x1b[?2026l"
	hideCursor, showCursor = "\x1b[?25l", "\x1b[?25h"
	// With wrapping off, a character that the terminal takes to be wider than we do cannot push the rows down.
	wrapOff, wrapOn    = "\x1b[?7l", "\x1b[?7h"
	enterAlt, leaveAlt = "\x1b[?1049h\x1b[H\x1b[2J", "\x1b[?1049l"
)

// Painter turns a session's snapshots into output for one terminal. It does no I/O.
//
// The terminal never sees the program's own output. So a query has only the emulator's answer, a viewer can join at any
// moment, and what has to be undone at the end is known.
type Painter struct {
	width, height int
	// sessionWidth is that of the snapshot that is being painted.
	sessionWidth int
	readOnly     bool
	main         region
	// alt is nil unless the terminal is on its alternate screen.
	alt   *region
	state terminalState
	// last is the snapshot that was painted last.
	last *screen.Snapshot
	// topLine identifies the main screen's first line as it was painted, or is nil.
	topLine *uint64
}

// NewPainter starts at the cursor of a terminal in its usual state. A read-only one keeps its own input modes.
func NewPainter(width, height int, readOnly bool) *Painter {
	return &Painter{width: width, height: height, readOnly: readOnly, state: usualState()}
}

// SkipEvents keeps the bells and the copied text up to this snapshot from being repeated.
func (p *Painter) SkipEvents(snapshot *screen.Snapshot) {
	p.state.bells, p.state.clipboard = snapshot.Bells, snapshot.Clipboard
}

// Resize notes the terminal's new size. Terminals differ in what they then do with their text, so all is drawn again.
// snapshot is from just after the session took that size, if it did. It has then reflowed as a terminal does, and so
// tells how far above the terminal's cursor its first row now is.
func (p *Painter) Resize(width, height int, snapshot *screen.Snapshot) {
	p.width, p.height = width, height
	if _, cursor := mainScreen(snapshot); len(p.main.rows) > 0 {
		p.main.invalidate(min(cursor.Row, height-1))
	}
	if p.alt != nil {
		// A move up stops at the terminal's top.
		p.alt.invalidate(height)
	}
}

// mainScreen takes the cursor of a covered screen to be below its text. A terminal that shrinks may drop what is below
// the cursor.
func mainScreen(snapshot *screen.Snapshot) ([]screen.Line, screen.Cursor) {
	if !snapshot.Modes.AltScreen {
		return snapshot.Rows, snapshot.Cursor
	}
	var cursor screen.Cursor
	for i, line := range snapshot.Covered {
		if strings.TrimSpace(line.Text()) != "" {
			cursor.Row = min(i+1, len(snapshot.Covered)-1)
		}
	}
	return snapshot.Covered, cursor
}

// Paint brings the terminal up to a snapshot. scrolled is what has left the top of its screen since the last one.
func (p *Painter) Paint(scrolled []screen.Line, snapshot *screen.Snapshot) []byte {
	if p.last != nil && (p.last.Width != snapshot.Width || p.last.Height != snapshot.Height) {
		// A resize renumbers the history.
		scrolled, p.topLine = nil, nil
	}
	p.sessionWidth = snapshot.Width
	modes := snapshot.Modes
	if p.readOnly {
		modes = screen.Modes{AltScreen: modes.AltScreen, ReverseVideo: modes.ReverseVideo}
	}
	out := []byte(beginFrame + hideCursor + wrapOff)
	if p.alt != nil && (!modes.AltScreen || len(scrolled) > 0) {
		out, p.alt = append(p.state.setKitty(out, 0), leaveAlt...), nil
	}
	if p.alt == nil {
		out = p.paintMain(out, scrolled, snapshot, modes)
	}
	if modes.AltScreen {
		if p.alt == nil {
			out, p.alt = append(p.state.setKitty(out, 0), enterAlt...), &region{}
		}
		out = p.paintRegion(out, p.alt, nil, snapshot.Rows, snapshot.Cursor, true)
	}
	out = p.state.follow(p.state.setModes(out, modes), snapshot, p.readOnly)
	if out = append(out, wrapOn...); snapshot.Cursor.Visible && snapshot.Cursor.Col < p.width && p.crop(snapshot.Rows, snapshot.Cursor).holds(snapshot.Cursor.Row) {
		out = append(out, showCursor...)
	}
	p.last = snapshot
	return append(out, endFrame...)
}

// paintMain also draws what a program wrote just before it went to the alternate screen.
func (p *Painter) paintMain(out []byte, scrolled []screen.Line, snapshot *screen.Snapshot, modes screen.Modes) []byte {
	rows, cursor := mainScreen(snapshot)
	if len(rows) == 0 {
		return out
	}
	// An erased screen has all new lines. The person then expects their whole terminal to be cleared.
	erased := p.topLine != nil && len(scrolled) == 0 && rows[0].ID() != *p.topLine
	p.topLine = new(rows[0].ID())
	// The mouse reports rows from the top of the terminal.
	whole := !modes.AltScreen && (erased || modes.Mouse != screen.MouseOff)
	return p.paintRegion(out, &p.main, scrolled, rows, cursor, whole)
}

func (p *Painter) paintRegion(out []byte, r *region, scrolled, rows []screen.Line, cursor screen.Cursor, whole bool) []byte {
	shown := p.crop(rows, cursor)
	rows, cursor.Row = rows[shown.top:shown.end], min(max(cursor.Row, shown.top), shown.end-1)-shown.top
	lines := make([]row, 0, len(scrolled)+p.height)
	for _, line := range slices.Concat(scrolled, rows) {
		lines = append(lines, newRow(line, p.width))
	}
	least := len(scrolled) + cursor.Row + 1
	if whole {
		least = len(scrolled) + p.height
	}
	for len(lines) > least && lines[len(lines)-1] == (row{}) {
		lines = lines[:len(lines)-1]
	}
	lines = append(lines, make([]row, max(least-len(lines), 0))...)
	if shown.notice != (row{}) {
		lines = append(lines[:min(len(lines), len(scrolled)+p.height-1)], shown.notice)
	}
	out = r.draw(out, lines, len(scrolled))
	return r.placeCursor(out, cursor.Row, min(cursor.Col, p.width-1))
}

// Restore gives what puts the terminal back in its usual state, with the cursor on a fresh line below what was drawn.
func (p *Painter) Restore() []byte {
	state := p.state
	out := state.setKitty(nil, 0)
	if p.alt != nil {
		out = append(out, leaveAlt...)
	}
	return append(p.main.leave(state.reset(out)), showCursor...)
}
