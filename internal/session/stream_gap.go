package session

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// gap follows the cursor closely enough to keep apart the words that a program separates by moving it.
// It knows nothing of wrapping or scrolling, which at worst costs a line break.
type gap struct {
	// cursor is where the cursor was when the stream ended at offset.
	cursor cellPosition
	offset uint64
	// open says that the cursor has moved since the last text, which ended at pen.
	open bool
	pen  cellPosition
}

type cellPosition struct{ row, col int }

// noteMove takes the final byte of a CSI sequence.
func (s *stream) noteMove(final byte) {
	if strings.IndexByte("ABCDEFGH`adef", final) < 0 || len(s.parameters) > 0 && s.parameters[0] > ';' {
		return
	}
	rowText, colText, _ := bytes.Cut(s.parameters, []byte(";"))
	first, second := moveCount(rowText), moveCount(colText)
	g := &s.gap
	if !g.open {
		s.followText()
		g.open, g.pen = true, g.cursor
		if s.heldCR {
			g.cursor.col = 0
		}
	}
	switch at := &g.cursor; final {
	case 'A': // CUU
		at.row -= first
	case 'B', 'e': // CUD, VPR
		at.row += first
	case 'C', 'a': // CUF, HPR
		at.col += first
	case 'D': // CUB
		at.col = max(at.col-first, 0)
	case 'E': // CNL
		*at = cellPosition{at.row + first, 0}
	case 'F': // CPL
		*at = cellPosition{at.row - first, 0}
	case 'G', '`': // CHA, HPA
		at.col = first - 1
	case 'd': // VPA
		at.row = first - 1
	default: // CUP, HVP
		*at = cellPosition{first - 1, second - 1}
	}
}

func moveCount(digits []byte) int {
	count, _ := strconv.Atoi(string(digits))
	return min(max(count, 1), screen.MaxWidth)
}

// followText moves the cursor over the text since the last move.
func (s *stream) followText() {
	g := &s.gap
	text := s.data[max(g.offset, s.start)-s.start:]
	g.cursor.row += bytes.Count(text, []byte("\n"))
	if lineStart := bytes.LastIndexAny(text, "\r\n"); lineStart >= 0 {
		text, g.cursor.col = text[lineStart+1:], 0
	}
	g.cursor.col = max(g.cursor.col+displaywidth.Bytes(text)-bytes.Count(text, []byte("\b")), 0)
}

// closeGap writes what stands for the moves, given the byte that follows them.
func (s *stream) closeGap(next byte) {
	g := &s.gap
	s.makeRoom(screen.MaxWidth)
	switch atLineStart := len(s.data) == 0 || s.data[len(s.data)-1] == '\n'; {
	case atLineStart || next == '\n':
	case g.cursor.row != g.pen.row:
		s.data, s.heldCR = append(s.data, '\n'), false
	case g.cursor.col == 0 && g.pen.col > 0:
		// Node draws a spinner's next frame after such a move, where others send CR.
		s.heldCR = true
	case g.cursor.col >= g.pen.col && next != '\r':
		// Some programs go to a column by way of the first.
		s.data, s.heldCR = append(s.data, strings.Repeat(" ", min(g.cursor.col-g.pen.col, screen.MaxWidth))...), false
	}
	g.open, g.offset = false, s.start+uint64(len(s.data))
}
