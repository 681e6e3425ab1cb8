package form

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const (
	editorHeight  = 12
	problemHeight = 3
	// A label takes a row of its own rather than leave the input less than minInput.
	minInput = 18
	minKinds = 12
	// maxMeasured bounds the work of lining up a huge form.
	maxMeasured = 100
)

// View draws the fields around the cursor, the buttons and any problem, in at most height rows.
func (f *Form) View(width, height int) []ui.Line {
	foot := []ui.Line{f.buttonRow().Clip(width)}
	if f.problem != nil {
		foot = append(foot, ui.Excerpt(ui.Lines(ui.Bad, "✗ "+f.problem.Error()), width, problemHeight)...)
	}
	room := max(1, height-len(foot)-1)
	switch {
	case f.raw != nil:
		return slices.Concat(f.editorView(width, room), foot)
	case len(f.rows) == 0:
		return foot
	}
	fields, scrolls := f.fieldsView(width, room+1)
	if !scrolls {
		fields = append(fields, nil)
	}
	return slices.Concat(fields, foot)
}

func (f *Form) buttonRow() ui.Line {
	row := ui.Text(ui.Plain, "  ")
	for i, button := range f.buttons {
		style := ui.Plain
		if f.focus == f.fields()+i {
			style = ui.Selected
		} else if i == 0 {
			style = ui.Heading
		}
		row = row.Add(style, "[ "+button.Name+" ]").Add(ui.Plain, "  ")
	}
	return row
}

func (f *Form) editorView(width, room int) []ui.Line {
	var reason []ui.Line
	if f.obstacle != "" {
		reason = ui.Excerpt(ui.Lines(ui.Caution, "A form cannot hold this schema: "+f.obstacle+"."), width, 2)
	}
	height := max(3, min(room+1-len(reason), editorHeight))
	return append(reason, ui.Box(ui.Text(ui.Bold, "Raw JSON"), nil, f.raw.Rows(width-4, height-2, f.Typing()), width, height)...)
}

// fieldsView draws all the fields in fewer than height rows or, failing that, scrolls them in exactly that many.
func (f *Form) fieldsView(width, height int) (rows []ui.Line, scrolls bool) {
	focus := min(f.focus, len(f.rows)-1)
	if !f.Typing() {
		focus = min(f.top, focus)
	}
	// Only fields that can be on screen with the cursor are laid out.
	from, to := max(0, focus-2*height), min(len(f.rows), focus+2*height)
	column := f.inputColumn(width)
	blocks := make([][]ui.Line, len(f.rows))
	for i := from; i < to; i++ {
		blocks[i] = f.block(f.rows[i], column, width, i == f.focus)
	}
	size := func(first, end int) int { return len(slices.Concat(blocks[first:end]...)) }
	if size(from, to) < height {
		f.top = 0
		return slices.Concat(blocks...), false
	}
	// The last row is always the lower marker's, or blank. The first is the upper marker's once there is one.
	// In a form too low for that, the two share the last row.
	hasUpperRow := func() bool { return f.top > 0 && height > 3 }
	room := func() int {
		if hasUpperRow() {
			return height - 2
		}
		return height - 1
	}
	f.top = max(from, min(f.top, focus))
	for f.top < focus && size(f.top, focus+1) > room() {
		f.top++
	}
	end := focus + 1
	for end < to && size(f.top, end+1) <= room() {
		end++
	}
	above, last := ui.More(f.top, "field", true), ui.More(len(f.rows)-end, "field", false)
	if hasUpperRow() {
		rows = ui.Indent(2, []ui.Line{above})
	} else if above != nil {
		last = above.Add(ui.Plain, "  ").Join(last).Clip(width - 2)
	}
	rows = ui.Fill(append(rows, slices.Concat(blocks[f.top:end]...)...), height-1)
	return append(rows, ui.Indent(2, []ui.Line{last})...), true
}

// inputColumn is where every input starts: after the longest label that leaves them room.
func (f *Form) inputColumn(width int) int {
	// A label that would leave the inputs narrow counts only if every label would.
	roomy, narrow := 0, 0
	for _, n := range f.rows[:min(len(f.rows), maxMeasured)] {
		switch end := f.label(n, false, width).Width() + 2; {
		case n.open || end > width-minInput:
		case end <= max(44, width*3/5):
			roomy = max(roomy, end)
		default:
			narrow = max(narrow, end)
		}
	}
	return cmp.Or(roomy, narrow, minKinds)
}

func (f *Form) label(n *node, focused bool, width int) ui.Line {
	name, style, mark := n.field.Name, ui.Bold, "  "
	if n.isElement() {
		name = fmt.Sprintf("[%d]", slices.Index(n.parent.children, n))
	} else if f.labels != NamesAndTypes {
		name = cmp.Or(n.field.Title, name)
	}
	if focused {
		style, mark = ui.Heading, "▸ "
	}
	label := ui.Text(ui.Heading, mark).Add(ui.Dim, strings.Repeat("│ ", n.depth())).Add(style, plain.Clip(name, 200))
	if n.field.Required {
		label = label.Add(ui.Bad, "*")
	}
	if f.labels == TitlesOnly || (n.isElement() && n.open) {
		return label
	}
	kinds, limits, usual := n.field.LabelParts(n.typed())
	// A person who is asked has the default filled in, and sees the choices in the input.
	if f.labels == TitlesAndTypes {
		if usual = ""; n.isMulti() || len(n.field.Options()) > 0 {
			kinds, limits = strings.TrimPrefix(limits, ", "), ""
		}
		if kinds == "" {
			return label
		}
	}
	// A long enum gives way to the limits and the default, since its choices can be stepped through.
	end := ui.Text(ui.Dim, plain.Clip(limits+usual, 1000)+"]")
	return label.Join(ui.Text(ui.Dim, " ["+plain.Clip(kinds, 1000)).Clip(max(minKinds, width-label.Width()-end.Width())), end)
}

// typed is the text whose type the label names.
func (n *node) typed() string {
	if n.exact != nil {
		return string(n.exact)
	}
	return n.editor.Text()
}

func (f *Form) block(n *node, column, width int, focused bool) []ui.Line {
	label := f.label(n, focused, width)
	if n.open {
		if n.list {
			label = label.Add(ui.Dim, "  "+plain.Count(len(n.children), "element"))
		}
		return []ui.Line{label.Clip(width)}
	}
	if label.Width()+2 <= column {
		return []ui.Line{label.Fit(column).Join(n.input(width-column, focused))}
	}
	indent := ui.Text(ui.Dim, "  "+strings.Repeat("│ ", n.depth()))
	return []ui.Line{label.Clip(width), indent.Fit(column).Join(n.input(width-column, focused))}
}

func (n *node) input(width int, focused bool) ui.Line {
	arrows := ui.Dim
	if focused {
		arrows = ui.Heading
	}
	switch {
	case n.isNull():
		return ui.Text(ui.Literal, "null")
	case n.isMulti():
		return n.checkboxes(width, focused)
	case n.picking() && n.exact == nil:
		return ui.Text(arrows, "‹ ").Add(ui.Dim, "not set").Add(arrows, " ›")
	case n.picking():
		return ui.Text(arrows, "‹ ").Join(ui.Text(ui.Plain, n.editor.Text()).Clip(max(0, width-4))).Add(arrows, " ›")
	}
	return n.editor.Row(width, focused)
}

// checkboxes draws a multi-select, scrolled so that the option under the cursor is in view.
func (n *node) checkboxes(width int, focused bool) ui.Line {
	choices, picked := n.field.MultiChoices(), n.picked()
	box := func(i int) ui.Line {
		text, style := "[ ] ", ui.Plain
		if picked[i] {
			text, style = "[x] ", ui.Good
		}
		if focused && i == n.option {
			style = ui.Selected
		}
		return ui.Text(style, text+plain.Clip(choices[i].Title, 200)).Add(ui.Plain, "  ")
	}
	row, first := box(n.option), n.option
	for ; first > 0 && row.Width()+box(first-1).Width() <= width-2; first-- {
		row = box(first - 1).Join(row)
	}
	if first > 0 {
		row = ui.Text(ui.Dim, "… ").Join(row)
	}
	for i := n.option + 1; i < len(choices) && row.Width() <= width; i++ {
		row = row.Join(box(i))
	}
	return row.Clip(max(width, 0))
}
