package screen

import "strings"

// Snapshot is a terminal at one moment. Snapshots share their parts, so nothing in one may be changed.
type Snapshot struct {
	Width, Height int
	Rows          []Line  // Height of them
	Covered       []Line  // the main screen's rows while the alternate screen shows, else nil
	Images        []Image // from the bottom up
	HistoryEnd    uint64  // the end of HistoryRange at this moment
	Cursor        Cursor
	Modes         Modes
	Title         string
	Bells         int               // how often the bell has rung
	Clears        int               // how often the whole screen has been erased outside a synchronized frame
	Frames        int               // how many synchronized frames have begun
	Clipboard     *string           // nil until OSC 52 sets it
	Vars          map[string]string // what the program published with OSC 1337 SetUserVar; nil if nothing
	Palette       *Palette          // never nil
}

// Text joins the rows with newlines, without trailing blanks or trailing empty rows.
func (s *Snapshot) Text() string {
	size := len(s.Rows)
	for _, line := range s.Rows {
		size += len(line.Text())
	}
	var text strings.Builder
	text.Grow(size)
	for _, line := range s.Rows {
		text.WriteString(strings.TrimRight(line.Text(), " "))
		text.WriteByte('\n')
	}
	return strings.TrimRight(text.String(), "\n")
}

// Cursor is where the next character goes, counted in cells from 0.
type Cursor struct {
	Row, Col    int
	Visible     bool
	PendingWrap bool // the cell under the cursor was just written, and the next character starts a new row
	Shape       CursorShape
}

// CursorShape is how the cursor is drawn.
type CursorShape uint8

// The cursor shapes.
const (
	CursorBlock CursorShape = iota
	CursorUnderline
	CursorBar
)
