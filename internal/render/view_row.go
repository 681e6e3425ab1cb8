package render

import (
	"bytes"
	"slices"
	"sort"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// viewRow is a row as a view tells of it.
type viewRow struct {
	line screen.Line
	// marked is the text with guillemets around the highlights, and without trailing blanks.
	marked     string
	highlights []match.Highlight
	stretches  []stretch
	// unseen says that the row was cut from the view.
	unseen bool
}

// stretch is cells of a row in one style. It goes on over blanks that look as they would in that style.
type stretch struct {
	row, start, end int
	// from and to are the bytes of its text in the line's.
	from, to int
	look
	highlighted bool
}

// look is what a note groups stretches by.
type look struct {
	style screen.Style
	ink   inkKind
}

// inkKind is what a stretch is drawn with.
type inkKind uint8

const (
	inkText inkKind = iota
	inkLines
	inkNone
)

func inkOf(text string) inkKind {
	switch char := match.FirstChar(text); {
	case char == ' ':
		return inkNone
	case match.IsLine(char):
		return inkLines
	}
	return inkText
}

// readRow starts with room for a guess at the number of stretches.
func readRow(line screen.Line, y int, highlights []match.Highlight, guess int) viewRow {
	row := viewRow{line: line, highlights: highlights, stretches: make([]stretch, 0, guess)}
	marked := make([]byte, 0, len(line.Text())+4*len(highlights))
	// open is the last stretch, while that can go on.
	var open *stretch
	inside, offset := false, 0
	for cell := range line.Cells() {
		if !inside && len(highlights) > 0 && cell.Col >= highlights[0].Start {
			marked, inside, open = append(marked, "«"...), true, nil
		}
		marked, offset = append(marked, cell.Text...), offset+len(cell.Text)
		end, ink := cell.Col+cell.Width, inkOf(cell.Text)
		if ink == inkNone {
			cell.Style = match.OnBlank(cell.Style)
		}
		switch {
		case open != nil && open.ink == ink && open.style == cell.Style:
			open.end, open.to = end, offset
		case open != nil && ink == inkNone && match.OnBlank(open.style) == cell.Style:
			// Where a background ends is part of how the row looks.
			if cell.Style != (screen.Style{}) {
				open.end = end
			}
		case ink == inkNone && cell.Style == screen.Style{}:
			open = nil
		default:
			row.stretches = append(row.stretches, stretch{y, cell.Col, end, offset - len(cell.Text), offset, look{cell.Style, ink}, inside})
			open = &row.stretches[len(row.stretches)-1]
		}
		if inside && end >= highlights[0].End {
			marked, highlights, inside, open = append(marked, "»"...), highlights[1:], false, nil
		}
	}
	// A highlight in the default colours can go on past the line's last cell.
	if inside {
		marked = append(marked, "»"...)
	}
	marked = bytes.TrimRight(marked, " ")
	// A bar's padding up to the edge says nothing, unless it is all there is.
	if text, closed := bytes.CutSuffix(marked, []byte(" »")); closed && len(row.highlights) > 0 {
		if text = bytes.TrimRight(text, " "); !bytes.HasSuffix(text, []byte("«")) {
			marked = append(text, "»"...)
		}
	}
	row.marked = string(marked)
	return row
}

// looksLike compares rows wherever on the screen they are.
func (r *viewRow) looksLike(other *viewRow) bool {
	alike := func(a, b stretch) bool {
		a.row = b.row
		return a == b
	}
	return !other.unseen && r.marked == other.marked && slices.EqualFunc(r.stretches, other.stretches, alike)
}

// stretchAt gives the stretch that holds a column, or nil.
func (r *viewRow) stretchAt(col int) *stretch {
	i := sort.Search(len(r.stretches), func(i int) bool { return r.stretches[i].end > col })
	if i == len(r.stretches) || r.stretches[i].start > col {
		return nil
	}
	return &r.stretches[i]
}
