package screen

import (
	"strconv"
	"unicode/utf8"

	"github.com/hinshun/vt10x"
)

// legacy draws with vt10x, which is given only whole characters and the sequences that it reads correctly. A built-in
// terminal follows the same output, for all that vt10x does not keep: modes, replies, frames and the lines' identities.
type legacy struct {
	*terminal
	vt      vt10x.Terminal
	pending []byte // for vt
	hidden  buffer // vt's main screen while its alternate screen shows
}

func newVT10x(t *terminal) *legacy {
	l := &legacy{terminal: t, vt: vt10x.New(vt10x.WithSize(t.width, t.height))}
	l.capture = l.newSnapshot
	return l
}

func (l *legacy) Feed(output []byte) {
	l.feed(l, output)
	l.flush()
	l.history.restart(0)
}

func (l *legacy) HistoryRange() (first, end uint64) { return 0, 0 }

func (l *legacy) flush() {
	_, _ = l.vt.Write(l.pending) // it fails only if reading from memory does
	l.pending = l.pending[:0]
}

func (l *legacy) Resize(width, height int) {
	l.resize(width, height, func(oldWidth int, at *cursor) {
		l.crop(&l.main, oldWidth, at)
		if l.hidden.rows != nil {
			l.crop(&l.hidden, oldWidth, &cursor{position: position{row: l.vt.Cursor().Y}})
		}
		l.vt.Resize(l.width, l.height)
	})
}

func (l *legacy) printASCII(text []byte) {
	l.pending = append(l.pending, text...)
	l.writeASCII(text)
}

func (l *legacy) printRunes(text []rune) {
	for _, char := range text {
		l.pending = utf8.AppendRune(l.pending, char)
		l.putRune(char, 1)
	}
}

func (l *legacy) control(code byte) {
	if code >= '\b' && code <= '\r' {
		l.pending = append(l.pending, code)
	}
	l.terminal.control(code)
}

func (l *legacy) escape(s *sequence) {
	switch {
	case s.intermediates == '(' || s.intermediates == '#':
		l.pending = append(l.pending, esc, byte(s.intermediates), s.final)
	case s.intermediates != 0:
	case s.final == 'c':
		// By itself, vt10x's reset stays on the alternate screen and clears only a square.
		l.forwardMode(altScreen, false)
		l.pending = append(l.pending, "\x1bc\x1b[2J"...)
	case s.final != 'k': // which vt10x takes for the start of a title
		l.pending = append(l.pending, esc, s.final)
	}
	l.terminal.escape(s)
}

func (l *legacy) csi(s *sequence) {
	switch plain := s.private == 0 && s.intermediates == 0; {
	case s.colons != 0:
	case s.final == 'n' && s.raw(0) == 6:
		l.flush()
		l.position = position{l.vt.Cursor().Y, l.vt.Cursor().X}
	case s.final == 'b':
		return // vt10x does not repeat, so its follower must not scroll
	case plain:
		l.forward(s)
	case s.private == '?' && s.intermediates == 0 && (s.final == 'h' || s.final == 'l'):
		for i := range s.count {
			l.forwardMode(s.arg(i, 0), s.final == 'h')
			l.setPrivateMode(s.arg(i, 0), s.final == 'h')
		}
		return
	}
	l.terminal.csi(s)
}

// forward passes on a control sequence with its counts bounded and its omitted parameters, at which vt10x stops
// reading, filled in.
func (l *legacy) forward(s *sequence) {
	l.pending = append(l.pending, esc, '[')
	for i := range s.count {
		value := min(s.raw(i), MaxWidth)
		switch {
		case s.final == 'r' && i == 1 && value <= 0:
			value = l.height
		case value == omitted:
			value = 0
		}
		l.pending = append(strconv.AppendInt(l.pending, int64(value), 10), ';')
	}
	l.pending = append(l.pending, s.final)
}

func (l *legacy) forwardMode(number int, on bool) {
	switch showsAlt := l.hidden.rows != nil; {
	case !switchesScreen(number):
	case on && !showsAlt:
		l.hidden.rows = l.readRows()
	case !on && showsAlt:
		l.hidden.rows = nil
	case !on:
		return // vt10x would enter the alternate screen
	}
	final := byte('l')
	if on {
		final = 'h'
	}
	l.pending = append(strconv.AppendInt(append(l.pending, "\x1b[?"...), int64(number), 10), final)
}

func (l *legacy) readRows() []*row {
	l.flush()
	rows := make([]*row, l.height)
	for y := range rows {
		r := newRow(l.width, l.active.rows[y].id)
		for x := range l.width {
			glyph := l.vt.Cell(x, y)
			if style := glyphPen(glyph); glyph.Char > ' ' || style != (pen{}) {
				r.putRune(x, max(glyph.Char, ' '), 1, &style)
			}
			r.wrapped = glyph.Mode&glyphWrapped != 0
		}
		rows[y] = r
	}
	return rows
}

func (l *legacy) newSnapshot() *Snapshot {
	s := l.describe()
	if s.Rows = l.lines(l.readRows()); l.hidden.rows != nil {
		s.Covered = l.lines(l.hidden.rows)
	}
	at := l.vt.Cursor()
	s.Cursor.Row, s.Cursor.Col, s.Cursor.PendingWrap = at.Y, at.X, at.State&glyphWrapNext != 0
	return s
}

// The bits of vt10x's Glyph.Mode and Cursor.State, which it does not export.
const (
	glyphReverse   = 1 << 0
	glyphUnderline = 1 << 1
	glyphBold      = 1 << 2
	glyphItalic    = 1 << 4
	glyphBlink     = 1 << 5
	glyphWrapped   = 1 << 6
	glyphWrapNext  = 1 << 1
)

func glyphPen(glyph vt10x.Glyph) pen {
	p := pen{fg: glyphColor(glyph.FG), bg: glyphColor(glyph.BG)}
	if glyph.Mode&glyphReverse != 0 {
		// vt10x swaps the colours as it writes.
		p.fg, p.bg, p.attrs = p.bg, p.fg, Reverse
	}
	if glyph.Mode&glyphBold != 0 {
		p.attrs |= Bold
	}
	if glyph.Mode&glyphItalic != 0 {
		p.attrs |= Italic
	}
	if glyph.Mode&glyphBlink != 0 {
		p.attrs |= Blink
	}
	if glyph.Mode&glyphUnderline != 0 {
		p.setUnderline(SingleUnderline)
	}
	return p
}

func glyphColor(c vt10x.Color) Color {
	switch {
	case c >= vt10x.DefaultFG:
		return 0
	case c < 256:
		return IndexedColor(uint8(c))
	}
	return colorDirect | Color(c)
}
