package tui

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A detailPane describes the selected item of a list, and scrolls.
type detailPane struct {
	subject string
	// tight is roomy without its blank lines, for where rows are few.
	roomy, tight ui.Pager
	shown        *ui.Pager
}

// show describes a subject, unless the pane already does.
func (d *detailPane) show(subject string, describe func() []ui.Line) {
	if d.shown == nil || subject != d.subject {
		lines := describe()
		d.subject, d.shown = subject, &d.roomy
		d.roomy.Set(lines)
		d.tight.Set(slices.DeleteFunc(slices.Clone(lines), func(line ui.Line) bool { return len(line) == 0 }))
	}
}

// forget has the next show describe its subject again.
func (d *detailPane) forget() { d.shown = nil }

// with puts the pane beside a list on a wide screen. On a narrow one it goes below, and gets the rows that the list leaves.
func (d *detailPane) with(width, height, listRows int, list func(width, height int) []ui.Line) []ui.Line {
	const scrollKeys, leastRows = "Shift+↑↓ scroll", 5
	if width+2 >= wideScreen {
		left := max(64, width*2/5)
		right := width - left - ui.GutterWidth
		d.shown = &d.roomy
		rows, place := d.shown.Pane(right, height-1)
		if place != nil {
			rows = append(rows, place.Add(ui.Accent, "  "+scrollKeys).Clip(right))
		}
		return ui.Beside(list(left, height), left, rows, height)
	}
	under := max(min(leastRows, height/2), height-listRows-1)
	d.shown = &d.tight
	rows, place := d.shown.Pane(width, under)
	if place != nil {
		place = place.Add(ui.Accent, "  "+scrollKeys)
	}
	return slices.Concat(ui.Fill(list(width, height-under-1), height-under-1), []ui.Line{ui.Rule(nil, place, width)}, rows)
}

// key scrolls. The page keys stay with the list, and J and K are for terminals that keep Shift with an arrow to themselves.
func (d *detailPane) key(name string) bool {
	switch {
	case d.shown == nil:
		return false
	case name == "shift+up" || name == "K":
		return d.shown.Key("up")
	case name == "shift+down" || name == "J":
		return d.shown.Key("down")
	}
	return false
}
