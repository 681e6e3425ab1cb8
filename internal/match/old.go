package match

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Old is the text that a search for new text passes over: what stood on an earlier screen, and the terminal's echo.
type Old struct {
	// Both maps go by the line's ID.
	earlier map[uint64]screen.Line
	echoed  map[uint64][]Segment
	index   cellIndex
}

// OldOn takes all of a screen for old.
func OldOn(snapshot *screen.Snapshot) Old {
	old := Old{earlier: make(map[uint64]screen.Line, len(snapshot.Rows)), echoed: map[uint64][]Segment{}}
	for _, line := range slices.Concat(snapshot.Covered, snapshot.Rows) {
		old.earlier[line.ID()] = line
	}
	return old
}

// AddEcho takes cells for old too. Each segment has its line as it was just after the echo.
func (o *Old) AddEcho(segments []Segment) {
	for _, segment := range segments {
		o.echoed[segment.Line.ID()] = append(o.echoed[segment.Line.ID()], segment)
	}
}

// Holds says whether all of a range of a text's bytes is old, at the same columns of the same lines.
func (o *Old) Holds(text *Text, from, to int) bool {
	for segment := range text.Segments(from, to) {
		if !o.stoodEarlier(text, segment) && !o.isEchoOrEarlier(text, segment) {
			return false
		}
	}
	return true
}

func (o *Old) stoodEarlier(text *Text, segment Segment) bool {
	before, found := o.earlier[segment.Line.ID()]
	if !found || before == segment.Line {
		return found
	}
	then := textBefore(o.index.cellsFrom(before, segment.Start, segment.End), segment.End)
	return then == textBefore(text.Cells(segment), segment.End)
}

// isEchoOrEarlier judges cell by cell, since a match can take in both a prompt and what was typed after it.
func (o *Old) isEchoOrEarlier(text *Text, segment Segment) bool {
	echoes := o.echoed[segment.Line.ID()]
	if echoes == nil {
		return false
	}
	for cell := range text.Cells(segment) {
		if cell.Col >= segment.End {
			break
		}
		standsIn := func(line screen.Line) bool { return Between(line, cell.Col, cell.Col+1) == cell.Text }
		wasEchoed := func(echo Segment) bool { return echo.Start <= cell.Col && cell.Col < echo.End && standsIn(echo.Line) }
		if !slices.ContainsFunc(echoes, wasEchoed) && !standsIn(o.earlier[segment.Line.ID()]) {
			return false
		}
	}
	return true
}
