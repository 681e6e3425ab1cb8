package screen

import (
	"bytes"
	"fmt"
)

// maxReplyBytes is how many bytes of answers may wait before further queries go unanswered.
const maxReplyBytes = 256 << 10

// terminal is the built-in emulator. Its behaviour is that of xterm 379 as a VT420 in UTF-8.
type terminal struct {
	parser        parser
	width, height int
	main, alt     buffer
	active        *buffer
	history       history
	lastID        uint64
	links         linkTable
	images        imageStore
	packer        packer
	profile       profile
	theme         *Palette // what a reset returns to, with firstModes
	firstModes    modeSet

	cursor
	lastCol    int  // the cell that was just written, where combining marks go; -1 once the cursor has moved
	lastChar   rune // what REP repeats; 0 if the last thing was not a character
	leftMainAt position
	margins    rectangle
	tabs       []bool
	settings
	published

	replies  []byte
	frame    frame
	snapshot *Snapshot        // nil once anything was fed
	covered  []Line           // the main screen's lines while the alternate screen shows
	capture  func() *Snapshot // makes a new snapshot
}

type position struct{ row, col int }

// rectangle includes all four of its edges.
type rectangle struct{ top, left, bottom, right int }

// cursor is what DECSC saves, apart from origin mode.
type cursor struct {
	position
	pendingWrap bool
	pen         pen
	charsets    charsets
}

// buffer is the main or the alternate screen.
type buffer struct {
	rows        []*row // a window on store, which slides as the screen scrolls; nil until the screen is first shown
	store       []*row
	saved       cursor
	savedOrigin bool
	kitty       []uint8 // the stack of keyboard flags; the last is in force
	placements  []placement
}

// settings is what a hard reset returns to its default.
type settings struct {
	modes           modeSet
	savedModes      savedModes
	mouse           MouseTracking
	mouseEncoding   MouseEncoding
	modifyOtherKeys uint8
	cursorShape     CursorShape
	level           int // the conformance level: 4 for a VT420
	protection      protection
	attrExtent      int // as DECSACE numbers it
	penStack        []pushedPen
	vt52            vt52Address
}

// frame is a synchronized update (mode 2026).
type frame struct {
	serial uint64
	open   bool
	before *Snapshot
}

func newTerminal(width, height int, profile profile, theme *Palette, modes modeSet) *terminal {
	t := &terminal{width: width, height: height, profile: profile, theme: theme, firstModes: modes}
	t.links.closed, t.parser.pictures = !t.has(hyperlinks), t.has(pictures)
	t.packer.links, t.capture, t.active = &t.links, t.newSnapshot, &t.main
	t.palette = theme
	t.main.setRows(t.blankRows(nil))
	t.resetState()
	return t
}

func (t *terminal) sealed() {}

func (t *terminal) newID() uint64 {
	t.lastID++
	return t.lastID
}

// blankRows pads rows to the screen's height.
func (t *terminal) blankRows(rows []*row) []*row {
	for len(rows) < t.height {
		rows = append(rows, newRow(t.width, t.newID()))
	}
	return rows
}

func (b *buffer) setRows(rows []*row) {
	b.store = make([]*row, 2*len(rows))
	b.rows = b.store[:copy(b.store, rows)]
}

func (t *terminal) currentRow() *row { return t.active.rows[t.row] }

func (t *terminal) Feed(output []byte) { t.feed(t, output) }

func (t *terminal) feed(h handler, output []byte) {
	if len(output) == 0 {
		return
	}
	t.snapshot = nil
	t.parser.feed(h, output)
}

func (t *terminal) TakeReplies() []byte {
	replies := t.replies
	t.replies = nil
	return replies
}

func (t *terminal) canReply() bool { return t.has(otherAnswers) && len(t.replies) < maxReplyBytes }

func (t *terminal) reply(format string, args ...any) {
	if t.canReply() {
		t.replies = fmt.Appendf(t.replies, format, args...)
	}
}

// replyBasic gives one of the answers that even a basic terminal has.
func (t *terminal) replyBasic(answer string) {
	if t.has(basicAnswers) && len(t.replies) < maxReplyBytes {
		t.replies = append(t.replies, answer...)
	}
}

func (t *terminal) HistoryRange() (first, end uint64) { return t.history.first, t.history.end() }

func (t *terminal) AppendHistory(dst []Line, from, to uint64) []Line {
	lines := t.history.appendTo(dst, from, to)
	t.blankImageCells(lines[len(dst):])
	return lines
}

func (t *terminal) OpenFrame() (serial uint64, open bool) { return t.frame.serial, t.frame.open }

func (t *terminal) EndFrame() { t.frame.open, t.frame.before = false, nil }

func (t *terminal) openFrame() {
	if t.frame.open || !t.has(synchronizing) {
		return
	}
	t.frame.serial++
	t.frame.open = true
	// Nobody can look in the middle of a Feed, so a frame that ends within this one needs no snapshot. ESC starts
	// a sequence whatever came before it, so these bytes are always the end.
	if !bytes.Contains(t.parser.rest, []byte("\x1b[?2026l")) {
		t.frame.before = t.capture()
	}
}

func (t *terminal) Snapshot() *Snapshot {
	if t.frame.open {
		return t.frame.before
	}
	if t.snapshot == nil {
		t.snapshot = t.capture()
	}
	return t.snapshot
}

func (t *terminal) newSnapshot() *Snapshot {
	s := t.describe()
	s.Rows, s.HistoryEnd = t.lines(t.active.rows), t.history.end()
	if t.active == &t.alt {
		if t.covered == nil {
			t.covered = t.lines(t.main.rows)
			t.blankImageCells(t.covered)
		}
		s.Covered = t.covered
	}
	t.addImages(s)
	return s
}

// describe returns a snapshot without its lines.
func (t *terminal) describe() *Snapshot {
	t.varsShared = true
	return &Snapshot{
		Width: t.width, Height: t.height, Modes: t.Modes(),
		Cursor: Cursor{
			Row: t.row, Col: t.col, Visible: t.modes.has(modeCursorVisible), PendingWrap: t.pendingWrap,
			Shape: t.cursorShape,
		},
		Title: t.title, Bells: t.bells, Clears: t.clears, Frames: int(t.frame.serial), Clipboard: t.clipboard, Vars: t.vars, Palette: t.palette,
	}
}

func (t *terminal) lines(rows []*row) []Line {
	lines := make([]Line, len(rows))
	for y, r := range rows {
		lines[y] = t.packer.line(r)
	}
	return lines
}

// show switches to a screen.
func (t *terminal) show(b *buffer) {
	if b == t.active {
		return
	}
	if b.rows == nil {
		b.setRows(t.blankRows(nil))
	}
	if b == &t.alt {
		t.leftMainAt = t.position
	}
	t.active, t.covered, t.lastCol = b, nil, -1
}

// softReset is DECSTR. Like xterm and unlike DEC's terminals, it leaves autowrap on.
func (t *terminal) softReset() {
	t.modes = t.modes&^softResetModes | defaultModes&softResetModes
	t.pen, t.charsets, t.protection = pen{}, charsets{}, unprotected
	t.cursorShape, t.modifyOtherKeys = CursorBlock, 0
	t.resetMargins()
	t.resetIndexedColors()
	t.active.saved, t.active.savedOrigin = cursor{}, false
}

// hardReset is RIS. The title, the clipboard, user variables and an open frame outlive it.
func (t *terminal) hardReset() {
	t.show(&t.main)
	t.alt, t.main.placements, t.images = buffer{}, nil, imageStore{}
	t.resetState()
	t.clearScreen()
	t.history.restart(t.history.end())
}

func (t *terminal) resetState() {
	t.settings = settings{modes: t.firstModes, level: maxLevel}
	t.main.kitty = nil
	t.softReset()
	t.moveTo(0, 0)
	t.resetTabs()
}
