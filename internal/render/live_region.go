package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// eraseFromRow takes two steps, since tmux copies the screen to its scrollback at an erase from the top left corner.
const eraseFromRow = "\x1b[K\x1b[C\x1b[J"

// row is a line as it is sent. The zero value is a blank one.
type row struct {
	ansi string
	// full says that it reaches the terminal's right edge, and wraps that it goes on in the next row.
	full, wraps bool
}

func newRow(line screen.Line, width int) row {
	cells, textBytes, cut := 0, 0, false
	for cell := range line.Cells() {
		if cut = cell.Col+cell.Width > width; cut {
			break
		}
		cells, textBytes = cell.Col+cell.Width, textBytes+len(cell.Text)
	}
	r := row{ansi: string(AppendANSI(nil, line)), full: cells == width}
	if cut {
		r.ansi = keepText(r.ansi, textBytes)
	}
	// Only in ASCII is the terminal sure to agree on where the edge is.
	r.wraps = line.Wrapped() && r.full && !cut && textBytes == cells
	return r
}

// keepText drops the text after the first count bytes from AppendANSI's output, and keeps its sequences.
func keepText(ansi string, count int) string {
	var kept strings.Builder
	for ansi != "" {
		size := 1
		switch {
		case strings.HasPrefix(ansi, "\x1b["):
			size = strings.IndexByte(ansi, 'm') + 1
		case strings.HasPrefix(ansi, "\x1b]"):
			size = strings.Index(ansi, "\x1b\\") + 2
		case count == 0:
			ansi = ansi[1:]
			continue
		default:
			count--
		}
		kept.WriteString(ansi[:size])
		ansi = ansi[size:]
	}
	return kept.String()
}

// region is the rows of the terminal that show the session. It begins where the cursor was, and grows downwards as a
// program's output would. All moves are relative, so it need not know where on the terminal it is, and lines that
// leave its top pass into the terminal's own scrollback.
type region struct {
	rows []row
	// at is the cursor's row.
	at int
	// stale says that the terminal no longer shows the rows as they were drawn.
	stale bool
}

// invalidate notes that the terminal has rearranged its text, and has its cursor in this row. The rows from the
// cursor down move with it, since leave may need them before the next draw.
func (r *region) invalidate(at int) {
	*r = region{rows: append(make([]row, at), r.rows[r.at:]...), at: at, stale: true}
}

// moveTo goes to the start of a row. Line feeds make room below, by scrolling the terminal if they must.
func (r *region) moveTo(out []byte, target int) []byte {
	if out = append(out, '\r'); target < r.at {
		return fmt.Appendf(out, "\x1b[%dA", r.at-target)
	}
	return append(out, strings.Repeat("\n", target-r.at)...)
}

// draw shows lines from the region's top, of which the first scrolled then no longer belong to it.
func (r *region) draw(out []byte, lines []row, scrolled int) []byte {
	if r.stale {
		out, *r = append(r.moveTo(out, 0), eraseFromRow...), region{}
	}
	lines = append(lines, make([]row, max(len(r.rows)-len(lines), 0))...)
	overwritten := false
	for i, line := range lines {
		if i < len(r.rows) && r.rows[i] == line && !overwritten {
			continue
		}
		out, r.at = r.moveTo(out, i), i
		overwritten = line.wraps && i+1 < len(lines)
		switch {
		case overwritten:
			// Running over the edge tells the terminal that the rows are one line, for copying and for its own reflow.
			out, r.at = append(out, wrapOn+line.ansi+" "+wrapOff...), i+1
		case line.full:
			out = append(out, line.ansi...)
		default:
			out = append(append(out, line.ansi...), "\x1b[K"...)
		}
	}
	r.rows, r.at = slices.Clone(lines[scrolled:]), r.at-scrolled
	return out
}

func (r *region) placeCursor(out []byte, row, col int) []byte {
	out, r.at = r.moveTo(out, row), row
	if col > 0 {
		out = fmt.Appendf(out, "\x1b[%dC", col)
	}
	return out
}

// leave goes to the start of the first row below the text.
func (r *region) leave(out []byte) []byte {
	end := len(r.rows)
	for end > r.at && r.rows[end-1] == (row{}) {
		end--
	}
	return r.moveTo(out, end)
}
