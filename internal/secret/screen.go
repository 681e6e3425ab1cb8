package secret

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// HideOnScreen gives a screen with stars over the secrets, and none in its links or title. If there are none, that is
// the screen itself.
func (s *Set) HideOnScreen(snapshot *screen.Snapshot) *screen.Snapshot {
	if len(s.all()) == 0 || snapshot == nil {
		return snapshot
	}
	corrections, corrected := s.corrections(snapshot)
	title := s.Hide(snapshot.Title)
	if corrections == nil && title == snapshot.Title {
		return snapshot
	}
	hidden := *snapshot
	hidden.Rows, hidden.Title = slices.Clone(snapshot.Rows), title
	terminal := redraw(snapshot)
	terminal.Feed(corrections)
	for row, line := range terminal.Snapshot().Rows {
		if corrected[row] {
			hidden.Rows[row] = line
		}
	}
	return &hidden
}

func moveTo(output []byte, row, col int) []byte {
	return fmt.Appendf(output, "\x1b[%d;%dH", row+1, col+1)
}

// corrections gives the output that would draw over a screen's secrets, and the rows that it touches.
func (s *Set) corrections(snapshot *screen.Snapshot) (output []byte, rows map[int]bool) {
	rows = map[int]bool{}
	// A link's target is not on the screen, but would be in a trace.
	for row, line := range snapshot.Rows {
		for cell := range line.Cells() {
			if link := cell.Style.Link; link != "" && s.cover(link) != nil {
				output, rows[row] = append(moveTo(output, row, cell.Col), cell.Text...), true
			}
		}
	}
	text := match.TextOf(nil, snapshot)
	for _, found := range s.find(string(text.Bytes)) {
		for segment := range text.Segments(found[0], found[1]) {
			output = append(moveTo(output, segment.Row, segment.Start), strings.Repeat("*", segment.End-segment.Start)...)
			rows[segment.Row] = true
		}
	}
	return output, rows
}

// redraw feeds a screen's rows to a terminal that measures emoji as the screen's did, so that stars land on the secret.
func redraw(snapshot *screen.Snapshot) (terminal screen.Emulator) {
	var rows []byte
	for row, line := range snapshot.Rows {
		rows = render.AppendANSI(moveTo(rows, row, 0), line)
	}
	sameColumns := func(a, b screen.Line) bool {
		_, endA := match.Columns(a, 0, len(strings.TrimRight(a.Text(), " ")))
		_, endB := match.Columns(b, 0, len(strings.TrimRight(b.Text(), " ")))
		return endA == endB
	}
	for _, graphemes := range []bool{false, true} {
		// Only a size that no screen has is refused.
		terminal, _ = screen.NewWith(screen.Builtin, snapshot.Width, snapshot.Height, screen.Options{Graphemes: graphemes})
		if terminal.Feed(rows); slices.EqualFunc(terminal.Snapshot().Rows, snapshot.Rows, sameColumns) {
			break
		}
	}
	return terminal
}
