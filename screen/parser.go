package screen

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

const (
	maxParams = 32
	maxParam  = 65535
	// maxStringBytes bounds an OSC or DCS string. It has room for 1 MiB of clipboard in base64.
	maxStringBytes = 1400 << 10
	// keptStringBytes is the most that the string buffer holds on to between strings.
	keptStringBytes = 8 << 10

	omitted = -1

	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f

	lastC1    = 0x9f
	stringEnd = "\x1b\\"
)

// handler acts on what the parser finds. Its arguments are valid only during the call.
type handler interface {
	printASCII(text []byte)
	printRunes(text []rune)
	control(code byte)
	escape(seq *sequence)
	csi(seq *sequence)
	osc(data []byte, terminator string)
	dcs(seq *sequence, data []byte)
	apc(data []byte)
}

// sequence is an escape sequence, a control sequence, or the head of a device control string.
type sequence struct {
	private       byte   // one of <=>? before the parameters, or 0
	intermediates uint16 // up to two, the last in the low byte
	final         byte
	malformed     bool
	count         int
	colons        uint64               // bit i: parameter i follows a colon
	params        [maxParams + 1]int32 // the last takes the overflow
}

// raw returns a parameter, or omitted.
func (s *sequence) raw(i int) int {
	if i >= s.count {
		return omitted
	}
	return int(s.params[i])
}

// arg returns a parameter, or fallback for one that is omitted or zero.
func (s *sequence) arg(i, fallback int) int {
	if value := s.raw(i); value > 0 {
		return value
	}
	return fallback
}

func (s *sequence) followsColon(i int) bool { return i < s.count && s.colons&(1<<i) != 0 }

// isSixel is for the head of a device control string.
func (s *sequence) isSixel() bool { return s.final == 'q' && s.private == 0 && s.intermediates == 0 }

func (s *sequence) reset() {
	s.private, s.intermediates, s.malformed, s.count, s.colons, s.params[0] = 0, 0, false, 0, 0, omitted
}

func (s *sequence) addIntermediate(b byte) {
	s.malformed = s.malformed || s.intermediates > 0xff
	s.intermediates = s.intermediates<<8 | uint16(b)
}

// readNumbers takes the digits, colons and semicolons at the start of data, and returns how many there were.
func (s *sequence) readNumbers(data []byte) int {
	last := max(s.count, 1) - 1
	value, n := s.params[last], 0
	for ; n < len(data); n++ {
		if digit := int32(data[n] - '0'); digit < 10 {
			value = min(value&^(value>>31)*10+digit, maxParam) // the mask makes omitted 0
			continue
		}
		if data[n] == ':' {
			s.colons |= 1 << min(last+1, maxParams)
		} else if data[n] != ';' {
			break
		}
		s.params[last] = value
		last, value = min(last+1, maxParams), omitted
	}
	s.params[last], s.count = value, last+1
	return n
}

type parserState uint8

const (
	inGround parserState = iota
	inEscape
	inCSI
	inDCSHead
	inString
	inStringEscape
	inDroppedRune // a character beyond ASCII ended a sequence, and goes with it
)

// parser cuts output into text and sequences, after DEC STD 070. As in xterm in UTF-8, there are no 8-bit
// controls, and the characters U+0080 to U+009F are ignored.
type parser struct {
	state   parserState
	seq     sequence
	opener  byte // what followed ESC to open the string
	discard bool // the string is of no use, or too long
	limit   int  // how long it may be
	data    []byte
	partial []byte // the start of a character whose rest is still to come
	runes   [64]rune
	rest    []byte // what follows the control sequence being handled, in this call of feed
	// pictures says that strings which hold a picture are of use.
	pictures bool
}

func (p *parser) feed(h handler, data []byte) {
	if len(p.partial) > 0 {
		data = p.finishRune(h, data)
	}
	for len(data) > 0 {
		switch p.state {
		case inGround:
			data = p.ground(h, data)
		case inEscape:
			data = p.escape(h, data)
		case inCSI, inDCSHead:
			data = p.parameters(h, data)
		case inString:
			data = p.collect(h, data)
		case inStringEscape:
			if data[0] == '\\' {
				p.endString(h, stringEnd)
				data = data[1:]
			} else {
				p.startEscape()
			}
		case inDroppedRune:
			if utf8.RuneStart(data[0]) {
				p.state = inGround
			} else {
				data = data[1:]
			}
		}
	}
	p.rest = nil
}

func isPrintableASCII(b byte) bool { return b-' ' < del-' ' }

// printableRun counts the printable ASCII at the start of data, eight bytes at a time.
func printableRun(data []byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(data); n += 8 {
		word := binary.LittleEndian.Uint64(data[n:])
		// Borrows and carries only spoil the bytes after the first one that is not printable.
		if stops := ((word - ' '*ones) | (word + ones) | word) & tops; stops != 0 {
			return n + bits.TrailingZeros64(stops)/8
		}
	}
	for n < len(data) && isPrintableASCII(data[n]) {
		n++
	}
	return n
}

func (p *parser) ground(h handler, data []byte) []byte {
	for len(data) > 0 {
		switch b := data[0]; {
		case isPrintableASCII(b):
			n := printableRun(data)
			h.printASCII(data[:n])
			data = data[n:]
		case b == esc:
			p.startEscape()
			if len(data) < 2 || data[1] != '[' {
				return data[1:]
			}
			if data = p.controlSequence(h, data[2:]); p.state != inGround {
				return data
			}
		case b >= utf8.RuneSelf:
			data = p.decode(h, data)
		default:
			p.control(h, b)
			data = data[1:]
		}
	}
	return nil
}

// decode prints the characters beyond ASCII at the start of data.
func (p *parser) decode(h handler, data []byte) []byte {
	n, runes := 0, &p.runes
	for n < len(runes) && len(data) > 0 && data[0] >= utf8.RuneSelf {
		if len(data) >= 4 {
			// Three bytes that are neither an overlong form nor a surrogate are the common case.
			word := binary.LittleEndian.Uint32(data)
			char := rune(word&0x0f<<12 | word>>2&0xfc0 | word>>16&0x3f)
			if word&0xc0c0f0 == 0x8080e0 && uint32(char-0x800) < 0xd800-0x800 {
				runes[n], data = char, data[3:]
				n++
				continue
			}
		}
		char, size := utf8.DecodeRune(data)
		if size == 1 {
			if !utf8.FullRune(data) {
				p.partial, data = append(p.partial, data...), nil
				break
			}
			size = brokenPrefix(data)
		}
		if p.runes[n], data = char, data[size:]; char > lastC1 {
			n++
		}
	}
	h.printRunes(p.runes[:n])
	return data
}

// brokenPrefix counts the bytes that one U+FFFD replaces: the longest start of a character, as Unicode recommends.
func brokenPrefix(data []byte) int {
	size := 1
	for size < len(data) && !utf8.FullRune(data[:size+1]) {
		size++
	}
	return size
}

func (p *parser) finishRune(h handler, data []byte) []byte {
	for i, b := range data {
		if p.partial = append(p.partial, b); !utf8.FullRune(p.partial) {
			continue
		}
		char, size := utf8.DecodeRune(p.partial)
		if p.runes[0], p.partial = char, p.partial[:0]; char > lastC1 {
			h.printRunes(p.runes[:1])
		}
		if size == 1 {
			return data[i:]
		}
		return data[i+1:]
	}
	return nil
}

func (p *parser) startEscape() {
	p.state = inEscape
	p.seq.reset()
}

// control handles a control character, which also acts in the middle of a sequence.
func (p *parser) control(h handler, b byte) {
	switch b {
	case esc:
		p.startEscape()
	case can, sub:
		p.state = inGround
	case 0, del:
	default:
		h.control(b)
	}
}

func (p *parser) escape(h handler, data []byte) []byte {
	switch b := data[0]; {
	case b >= utf8.RuneSelf:
		p.state = inDroppedRune
	case !isPrintableASCII(b):
		p.control(h, b)
	case b < '0':
		p.seq.addIntermediate(b)
	case p.seq.intermediates == 0 && b == '[':
		p.state = inCSI
	case p.seq.intermediates == 0 && b == 'P':
		p.state = inDCSHead
	case p.seq.intermediates == 0 && (b == ']' || b == 'X' || b == '^' || b == '_'):
		p.startString(b, b != ']' && (b != '_' || !p.pictures))
	default:
		if p.state, p.seq.final = inGround, b; !p.seq.malformed {
			h.escape(&p.seq)
		}
	}
	return data[1:]
}

// controlSequence reads what follows CSI, with a short cut for the usual form: numbers and then the final byte.
func (p *parser) controlSequence(h handler, data []byte) []byte {
	s := &p.seq
	if len(data) > 0 && data[0]-'0' < 10 {
		data = data[s.readNumbers(data):]
		if len(data) > 0 && data[0]-'@' < del-'@' {
			p.state, s.final, s.count, p.rest = inGround, data[0], min(s.count, maxParams), data[1:]
			h.csi(s)
			return data[1:]
		}
	}
	p.state = inCSI
	return p.parameters(h, data)
}

// parameters reads a control sequence, or the head of a device control string, through its final byte.
func (p *parser) parameters(h handler, data []byte) []byte {
	s := &p.seq
	for i := 0; i < len(data); i++ {
		switch b := data[i]; {
		case b-'0' <= ';'-'0':
			s.malformed = s.malformed || s.intermediates != 0
			i += s.readNumbers(data[i:]) - 1
		case b >= '@' && b < del:
			s.final, s.count = b, min(s.count, maxParams)
			if p.state == inDCSHead {
				p.startString('P', s.malformed)
			} else if p.state, p.rest = inGround, data[i+1:]; !s.malformed {
				h.csi(s)
			}
			return data[i+1:]
		case b >= '<' && b <= '?':
			s.malformed = s.malformed || s.count > 0 || s.private != 0 || s.intermediates != 0
			s.private = b
		case b >= ' ' && b < '0':
			s.addIntermediate(b)
		case b >= utf8.RuneSelf && p.state == inCSI:
			p.state = inDroppedRune
			return data[i+1:]
		case b >= utf8.RuneSelf:
			s.malformed = true
		case b == esc || b == can || b == sub:
			p.control(h, b)
			return data[i+1:]
		case p.state == inCSI:
			p.control(h, b)
		}
	}
	return nil
}

func (p *parser) startString(opener byte, discard bool) {
	p.state, p.opener, p.discard, p.data = inString, opener, discard, p.data[:0]
	p.limit = maxStringBytes
	if p.pictures && (opener == '_' || opener == 'P' && p.seq.isSixel()) {
		p.limit = maxImageStringBytes
	}
}

// collect reads a string up to its next control character.
func (p *parser) collect(h handler, data []byte) []byte {
	n := printableRun(data)
	for n < len(data) && data[n] >= ' ' {
		n++
	}
	if p.discard = p.discard || len(p.data)+n > p.limit; !p.discard {
		p.data = append(p.data, data[:n]...)
	}
	if n == len(data) {
		return nil
	}
	switch b := data[n]; {
	case b == esc:
		p.state = inStringEscape
	case b == can || b == sub:
		p.state = inGround
	case b == bel && p.opener == ']':
		p.endString(h, "\a")
	}
	return data[n+1:]
}

func (p *parser) endString(h handler, terminator string) {
	p.state = inGround
	switch {
	case p.discard:
	case p.opener == ']':
		h.osc(p.data, terminator)
	case p.opener == '_':
		h.apc(p.data)
	default:
		h.dcs(&p.seq, p.data)
	}
	if cap(p.data) > keptStringBytes {
		p.data = nil
	}
}
