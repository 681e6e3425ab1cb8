package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

// Fill cuts or pads rows to exactly height.
func Fill(rows []Line, height int) []Line {
	filled := make([]Line, max(height, 0))
	copy(filled, rows)
	return filled
}

// Excerpt wraps lines into at most height rows, and marks the cut if they need more.
func Excerpt(lines []Line, width, height int) []Line {
	if height <= 0 {
		return nil
	}
	var rows []Line
	for _, line := range lines {
		line, _ = line.split((width+1)*(height+1), false)
		if rows = append(rows, line.Wrap(width)...); len(rows) > height {
			rows[height-1] = rows[height-1].Add(Dim, " …").Clip(width)
			return rows[:height]
		}
	}
	return rows
}

// Indent puts n spaces before each row.
func Indent(n int, rows []Line) []Line {
	indented := make([]Line, len(rows))
	for i, row := range rows {
		indented[i] = Text(Plain, strings.Repeat(" ", n)).Join(row)
	}
	return indented
}

// Spread puts left and right at the two ends of a row. Left gives way down to half of it.
func Spread(left, right Line, width int) Line {
	right = right.Clip(max(width/2, width-left.Width()-1))
	return left.Clip(max(0, width-right.Width()-1)).Fit(width - right.Width()).Join(right)
}

// Rule is a horizontal line with optional words at its ends.
func Rule(left, right Line, width int) Line {
	if len(left) > 0 {
		left = Text(Dim, "─ ").Join(left).Add(Plain, " ")
	}
	if len(right) > 0 {
		right = Text(Plain, " ").Join(right).Add(Dim, " ─").Clip(max(width, 0))
	}
	return left.fill(width-right.Width(), Dim, "─").Join(right)
}

// GutterWidth is what Beside puts between its columns.
const GutterWidth = 3

// Beside puts two columns side by side, with a line between.
func Beside(left []Line, leftWidth int, right []Line, height int) []Line {
	rows, right := Fill(left, height), Fill(right, height)
	for i := range rows {
		rows[i] = rows[i].Fit(leftWidth).Add(Dim, " │ ").Join(right[i])
	}
	return rows
}

// boxMargins is the columns that a box takes from its content.
const boxMargins = 4

// Box draws a border around rows, with words in its top edge.
func Box(title, note Line, rows []Line, width, height int) []Line {
	boxed := []Line{Text(Dim, "╭").Join(Rule(title, note, width-2)).Add(Dim, "╮")}
	for _, row := range Fill(rows, height-2) {
		boxed = append(boxed, Text(Dim, "│ ").Join(row.Fit(width-boxMargins)).Add(Dim, " │"))
	}
	return append(boxed, Text(Dim, "╰").Join(Rule(nil, nil, width-2)).Add(Dim, "╯"))
}

// Tabs is a row of names with one of them chosen. Those before it give way if it would be out of sight.
func Tabs(names []string, chosen, width int) Line {
	var row Line
	for i, name := range names {
		style := Plain
		if i == chosen {
			style = Selected
		}
		if row = row.Add(style, " "+name+" ").Add(Plain, " "); i == chosen && i > 0 && row.Width() > width {
			return Tabs(names[1:], chosen-1, width)
		}
	}
	return row.Clip(width)
}

// SwitchTab moves between count tabs for the keys that do so.
func SwitchTab(key string, tab *int, count int) bool {
	switch key {
	case "tab", "right":
		*tab = (*tab + 1) % count
	case "shift+tab", "left":
		*tab = (*tab + count - 1) % count
	default:
		return false
	}
	return true
}

// A Key is one entry of the help line.
type Key struct{ Name, Action string }

// Help lays keys out in height rows, and leaves out those that find no room.
func Help(keys []Key, width, height int) []Line {
	rows := []Line{nil}
	for _, key := range keys {
		entry := Text(Accent, key.Name).Add(Dim, " "+key.Action)
		switch last := &rows[len(rows)-1]; {
		case len(*last) == 0:
			*last = entry
		case last.Width()+2+entry.Width() <= width:
			*last = last.Add(Plain, "  ").Join(entry)
		case len(rows) < height:
			rows = append(rows, entry)
		}
	}
	return slices.Concat(make([]Line, max(0, height-len(rows))), rows)
}

// More says how many things are out of sight, as in "▼ 3 more fields below".
func More(count int, noun string, above bool) Line {
	if count == 0 {
		return nil
	}
	if above {
		return Text(Dim, fmt.Sprintf("▲ %s above", plain.Count(count, "more "+noun)))
	}
	return Text(Dim, fmt.Sprintf("▼ %s below", plain.Count(count, "more "+noun)))
}
