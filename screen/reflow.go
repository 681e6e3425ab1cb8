package screen

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// reflow wraps lines to another width, and moves marks along with their characters.
type reflow struct {
	oldWidth, width int
	newID           func() uint64
	marks           []*cursor  // their rows count lines: those going in, and once placed those coming out
	waiting         []position // where each mark was; the row is -1 once it is placed

	lines   []Line
	dropped int // how many lines from the start no history could hold

	row    *row
	col    int
	ids    []uint64 // of the rows that went in, for those that come out of the same text
	links  linkTable
	packer packer
}

func newReflow(oldWidth, width int, newID func() uint64, marks []*cursor) *reflow {
	f := &reflow{oldWidth: oldWidth, width: width, newID: newID, marks: marks, row: newRow(width, 0)}
	f.packer.links = &f.links
	for _, mark := range marks {
		was := mark.position
		if oldWidth != width {
			if mark.pendingWrap && mark.col == oldWidth-1 {
				was.col++
			}
			mark.pendingWrap = false
		}
		f.waiting = append(f.waiting, was)
	}
	return f
}

func (f *reflow) count() int { return f.dropped + len(f.lines) }

func (f *reflow) placed(mark int) bool { return f.waiting[mark].row < 0 }

// run wraps the lines, or as many as it takes until enough reports true.
func (f *reflow) run(lines []Line, enough func() bool) {
	continued := false
	for y, line := range lines {
		switch {
		case enough():
		case f.width == f.oldWidth || !continued && !line.wrapped && int(line.width) <= f.width:
			f.placeAfter(y, 0)
			f.emit(line)
		default:
			continued = line.wrapped && y < len(lines)-1
			f.add(y, line, continued, enough)
		}
	}
	for i, was := range f.waiting {
		if was.row >= 0 {
			f.marks[i].position = position{f.count() + max(was.row-len(lines), 0), min(was.col, f.width-1)}
		}
	}
}

func (f *reflow) add(y int, line Line, continued bool, enough func() bool) {
	f.ids = append(f.ids, line.id)
	hasMark := slices.ContainsFunc(f.waiting, func(was position) bool { return was.row == y })
	text, end := len(line.Text()), 0
	if !continued {
		// A sixel is cut off at the edge, since wrapping would tear it into stripes.
		text = len(strings.TrimRight(line.Text(), " "+string(sixelCell)))
	}
	for cell := range line.Cells() {
		width := cell.Width
		if f.oldWidth == 1 {
			char, _ := utf8.DecodeRuneInString(cell.Text)
			width = max(runeWidth(char), 1)
		}
		if width = min(width, f.width); f.col+width > f.width {
			if text <= 0 {
				break // blanks that only have a colour start no new row
			}
			if f.flush(true); enough() {
				return
			}
		}
		end, text = cell.Col+cell.Width, text-len(cell.Text)
		for i := 0; hasMark && i < len(f.marks); i++ {
			if was := f.waiting[i]; was.row == y && was.col < end {
				f.place(i, f.col+min(max(was.col-cell.Col, 0), width-1))
			}
		}
		p := penOf(&cell.Style, f.links.intern(cell.Style.Link))
		f.row.putCell(f.col, cell.Text, width, &p)
		f.col += width
	}
	if !continued {
		f.placeAfter(y, f.col-end)
		f.flush(false)
		f.ids = f.ids[:0]
		return
	}
	for i, was := range f.waiting {
		if was.row == y {
			f.waiting[i] = position{y + 1, 0}
		}
	}
}

// placeAfter places the marks that are left in a line, which has moved by shift columns.
func (f *reflow) placeAfter(y, shift int) {
	for i, was := range f.waiting {
		if was.row == y {
			f.place(i, was.col+shift)
		}
	}
}

func (f *reflow) place(i, col int) {
	mark := f.marks[i]
	mark.position, f.waiting[i].row = position{f.count(), min(col, f.width-1)}, -1
	mark.pendingWrap = mark.pendingWrap || col == f.width
}

func (f *reflow) flush(wrapped bool) {
	if len(f.ids) > 0 {
		f.row.id, f.ids = f.ids[0], f.ids[1:]
	} else {
		f.row.id = f.newID()
	}
	if wrapped {
		f.row.wrapAt(f.col)
	}
	f.emit(f.packer.line(f.row))
	f.row.reset(0, 0)
	f.links.sweep(0)
	f.col = 0
}

func (f *reflow) emit(line Line) {
	const kept = maxHistoryLines + MaxHeight + 1
	if len(f.lines) == 2*kept {
		f.lines, f.dropped = f.lines[:copy(f.lines, f.lines[kept:])], f.dropped+kept
	}
	f.lines = append(f.lines, line)
}
