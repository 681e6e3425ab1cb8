package screen

import (
	"fmt"
	"strings"
)

const maxPenStack = 10

// attrCodes gives the SGR codes that set and reset each attribute.
var attrCodes = [...]struct {
	attr    Attrs
	on, off int
}{
	{Bold, 1, 22}, {Blink, 5, 25}, {Reverse, 7, 27}, {Hidden, 8, 28}, {Dim, 2, 22}, {Italic, 3, 23}, {Strike, 9, 29}, {Overline, 53, 55},
}

// selectRendition is SGR.
func (t *terminal) selectRendition(s *sequence) {
	p := &t.pen
	for i := 0; i < max(s.count, 1); i++ {
		switch code := max(int(s.params[i]), 0); {
		case code == 38:
			i = t.readColor(s, i, &p.fg)
		case code == 48:
			i = t.readColor(s, i, &p.bg)
		case code == 58:
			i = t.readColor(s, i, &p.underlineColor)
		case s.followsColon(i + 1):
			if kind := s.arg(i+1, 0); code == 4 && kind <= int(DashedUnderline) {
				p.setUnderline(Underline(kind))
			}
			i = lastSubparameter(s, i)
		default:
			p.apply(code)
		}
	}
}

// apply follows an SGR code that takes no arguments.
func (p *pen) apply(code int) {
	switch {
	case code == 0:
		*p = pen{flags: p.flags & penProtected, link: p.link}
	case code >= 30 && code <= 37:
		p.fg = IndexedColor(uint8(code - 30))
	case code >= 40 && code <= 47:
		p.bg = IndexedColor(uint8(code - 40))
	case code >= 90 && code <= 97:
		p.fg = IndexedColor(uint8(code - 90 + 8))
	case code >= 100 && code <= 107:
		p.bg = IndexedColor(uint8(code - 100 + 8))
	case code == 1:
		p.attrs |= Bold
	case code == 39:
		p.fg = 0
	case code == 49:
		p.bg = 0
	case code == 59:
		p.underlineColor = 0
	case code == 4:
		p.setUnderline(SingleUnderline)
	case code == 21:
		p.setUnderline(DoubleUnderline)
	case code == 24:
		p.setUnderline(NoUnderline)
	case code == 6:
		p.attrs |= Blink
	default:
		for _, codes := range &attrCodes {
			switch code {
			case codes.on:
				p.attrs |= codes.attr
			case codes.off:
				p.attrs &^= codes.attr
			}
		}
	}
}

func lastSubparameter(s *sequence, i int) int {
	for s.followsColon(i + 1) {
		i++
	}
	return i
}

// readColor reads the colour after SGR 38, 48 or 58 at i, and returns the last parameter that is part of it. It takes
// 5;N and 2;R;G;B with semicolons or colons, and 2:SPACE:R:G:B. A colour that is cut short or out of range changes
// nothing, and nor does one that the terminal lacks.
func (t *terminal) readColor(s *sequence, i int, color *Color) int {
	if rest := s.params[i+1 : s.count]; s.colons == 0 && len(rest) >= 2 {
		// A short cut for the usual forms. An omitted parameter is negative, and so not a byte.
		if rest[0] == 5 && uint32(rest[1]) <= 0xff {
			*color = IndexedColor(uint8(rest[1]))
			return i + 2
		}
		if rest[0] == 2 && len(rest) >= 4 && uint32(rest[1]|rest[2]|rest[3]) <= 0xff && t.has(directColor) {
			*color = colorDirect | Color(rest[1]<<16|rest[2]<<8|rest[3])
			return i + 4
		}
	}
	kind, first, size := s.raw(i+1), i+2, 0
	switch kind {
	case 5:
		size = 1
	case 2:
		size = 3
	}
	last := min(first+size, s.count) - 1
	if s.followsColon(i+1) || s.followsColon(first) {
		if last = lastSubparameter(s, i+1); kind == 2 && last-first >= size {
			first++
		}
	}
	if size == 0 || first+size-1 > last || kind == 2 && !t.has(directColor) {
		return last
	}
	value := 0
	for j := first; j < first+size; j++ {
		part := s.arg(j, 0)
		if part > 0xff {
			return last
		}
		value = value<<8 | part
	}
	if *color = colorDirect | Color(value); kind == 5 {
		*color = colorIndexed | Color(value)
	}
	return last
}

// rendition writes the SGR parameters that select a pen.
func (p pen) rendition() string {
	var codes strings.Builder
	codes.WriteString("0")
	for _, attr := range &attrCodes {
		if p.attrs&attr.attr != 0 {
			fmt.Fprintf(&codes, ";%d", attr.on)
		}
		if attr.attr == Bold && p.underline() == SingleUnderline {
			codes.WriteString(";4")
		}
	}
	if p.underline() == DoubleUnderline {
		codes.WriteString(";21")
	} else if p.underline() > DoubleUnderline {
		fmt.Fprintf(&codes, ";4:%d", p.underline())
	}
	for i, color := range [...]Color{p.fg, p.bg, p.underlineColor} {
		base := 30 + 10*i
		index, indexed := color.Index()
		switch rgb, direct := color.RGB(); {
		case direct:
			fmt.Fprintf(&codes, ";%d:2::%d:%d:%d", base+8, rgb.R, rgb.G, rgb.B)
		case !indexed:
		case index >= 16 || base == 50:
			fmt.Fprintf(&codes, ";%d:5:%d", base+8, index)
		default:
			fmt.Fprintf(&codes, ";%d", base+int(index%8)+60*int(index/8))
		}
	}
	return codes.String()
}

// pushedPen is an entry of the XTPUSHSGR stack.
type pushedPen struct {
	pen   pen
	parts uint32 // bit n: XTPOPSGR restores what SGR n sets, with 30 and 31 for the colours; 0 for all
}

func (t *terminal) pushPen(s *sequence) {
	pushed := pushedPen{pen: t.pen}
	for i := range s.count {
		if code := s.arg(i, 0); code > 0 && code < 32 {
			pushed.parts |= 1 << code
		}
	}
	if len(t.penStack) < maxPenStack {
		t.penStack = append(t.penStack, pushed)
	}
}

func (t *terminal) popPen() {
	if len(t.penStack) == 0 {
		return
	}
	pushed := t.penStack[len(t.penStack)-1]
	t.penStack = t.penStack[:len(t.penStack)-1]
	restores := func(code int) bool { return pushed.parts == 0 || pushed.parts&(1<<code) != 0 }
	for _, codes := range &attrCodes {
		if restores(codes.on) {
			t.pen.attrs = t.pen.attrs&^codes.attr | pushed.pen.attrs&codes.attr
		}
	}
	if restores(4) || restores(21) {
		t.pen.setUnderline(pushed.pen.underline())
		t.pen.underlineColor = pushed.pen.underlineColor
	}
	if restores(30) {
		t.pen.fg = pushed.pen.fg
	}
	if restores(31) {
		t.pen.bg = pushed.pen.bg
	}
}
