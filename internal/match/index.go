package match

import (
	"iter"
	"slices"
	"sort"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Up to here, walking a line from its start is cheaper than indexing it.
const nearStart = 32

// cellIndex remembers the cells of the last line that it was asked about. A line can only be walked from its start,
// which for every match in a wide row would be quadratic.
type cellIndex struct {
	line  screen.Line
	cells []screen.Cell
	// ends holds where each cell's text ends in the line's.
	ends []int
}

func (x *cellIndex) load(line screen.Line) {
	if line == x.line {
		return
	}
	x.line, x.cells, x.ends = line, x.cells[:0], x.ends[:0]
	end := 0
	for cell := range line.Cells() {
		end += len(cell.Text)
		x.cells, x.ends = append(x.cells, cell), append(x.ends, end)
	}
}

// columns is Columns.
func (x *cellIndex) columns(line screen.Line, from, to int) (start, end int) {
	if from < nearStart {
		return Columns(line, from, to)
	}
	x.load(line)
	skip, offset := max(sort.SearchInts(x.ends, from)-1, 0), 0
	if skip > 0 {
		offset = x.ends[skip-1]
	}
	return columnsOf(slices.Values(x.cells[skip:]), from-offset, to-offset)
}

// cellsFrom is CellsFrom.
func (x *cellIndex) cellsFrom(line screen.Line, start, padTo int) iter.Seq[screen.Cell] {
	if start < nearStart {
		return CellsFrom(line, start, padTo)
	}
	x.load(line)
	skip := sort.Search(len(x.cells), func(i int) bool { return x.cells[i].Col+x.cells[i].Width > start })
	return padded(slices.Values(x.cells[skip:]), start, padTo)
}
