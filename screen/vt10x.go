package screen

import (
	"bytes"
	"strconv"

	"github.com/hinshun/vt10x"
)

// legacy draws with vt10x, which is given only whole sequences that it reads correctly.
type legacy struct {
	parser   parser
	term     vt10x.Terminal
	replies  bytes.Buffer
	paste    bool
	snapshot *Snapshot
}

func newVT10x(width, height int) *legacy {
	l := &legacy{}
	l.term = vt10x.New(vt10x.WithSize(width, height), vt10x.WithWriter(&l.replies))
	return l
}

func (l *legacy) sealed()                   {}
func (l *legacy) Feed(output []byte)        { l.snapshot = nil; l.parser.feed(l, output) }
func (l *legacy) printASCII(text []byte)    { _, _ = l.term.Write(text) }
func (l *legacy) printRunes(text []rune)    { l.printASCII([]byte(string(text))) }
func (l *legacy) control(code byte)         { l.printASCII([]byte{code}) }
func (l *legacy) dcs(*sequence, []byte)     {}
func (l *legacy) osc(data []byte, _ string) { l.printASCII([]byte("\x1b]" + string(data) + "\a")) }

func (l *legacy) escape(s *sequence) {
	switch {
	case s.intermediates == '(' || s.intermediates == '#':
		l.printASCII([]byte{esc, byte(s.intermediates), s.final})
	case s.intermediates == 0 && s.final != 'k':
		l.printASCII([]byte{esc, s.final})
	}
}

func (l *legacy) csi(s *sequence) {
	mode := s.private == '?' && (s.final == 'h' || s.final == 'l')
	if s.intermediates != 0 || s.colons != 0 || s.private != 0 && !mode {
		return
	}
	out := []byte("\x1b[")
	if mode {
		out = append(out, '?')
	}
	for i := range s.count {
		if mode && s.raw(i) == 2004 {
			l.paste = s.final == 'h'
		}
		out = append(strconv.AppendInt(out, int64(max(s.raw(i), 0)), 10), ';')
	}
	l.printASCII(append(out, s.final))
}

func (l *legacy) TakeReplies() []byte {
	defer l.replies.Reset()
	return append([]byte(nil), l.replies.Bytes()...)
}

func (l *legacy) Resize(width, height int) {
	l.snapshot = nil
	l.term.Resize(clamp(width, 1, MaxWidth), clamp(height, 1, MaxHeight))
}

func (l *legacy) Modes() Modes {
	on := func(flag vt10x.ModeFlag) bool { return l.term.Mode()&flag != 0 }
	return Modes{AltScreen: on(vt10x.ModeAltScreen), AppCursor: on(vt10x.ModeAppCursor), AppKeypad: on(vt10x.ModeAppKeypad), BracketedPaste: l.paste}
}

func (l *legacy) OpenFrame() (uint64, bool)                    { return 0, false }
func (l *legacy) EndFrame()                                    {}
func (l *legacy) HistoryRange() (first, end uint64)            { return 0, 0 }
func (l *legacy) AppendHistory(dst []Line, _, _ uint64) []Line { return dst }

func (l *legacy) Snapshot() *Snapshot {
	if l.snapshot != nil {
		return l.snapshot
	}
	width, height := l.term.Size()
	cursor := l.term.Cursor()
	l.snapshot = &Snapshot{
		Width: width, Height: height, Modes: l.Modes(), Title: l.term.Title(), Palette: defaultPalette(),
		Cursor: Cursor{Row: cursor.Y, Col: cursor.X, Visible: l.term.CursorVisible(), PendingWrap: cursor.State&glyphWrapNext != 0},
	}
	var p packer
	for y := range height {
		r := newRow(width, uint64(y+1))
		for x := range width {
			glyph := l.term.Cell(x, y)
			style := glyphPen(glyph)
			r.putRune(x, max(glyph.Char, ' '), 1, &style)
			r.wrapped = glyph.Mode&glyphWrapped != 0
		}
		l.snapshot.Rows = append(l.snapshot.Rows, p.line(r))
	}
	return l.snapshot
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
