package session

import (
	"bytes"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
)

const (
	streamLimit = 1 << 20
	// Old text is moved out only once this much has piled up past the limit.
	streamSlack = 128 << 10
)

const (
	bell       = 0x07
	cancel     = 0x18
	substitute = 0x1a
	escape     = 0x1b
	del        = 0x7f
)

type streamState uint8

const (
	inText streamState = iota
	inEscape
	inIntermediate
	inCSI
	inOSC
	inControlString
)

// stream is a program's output in order, without escape sequences. Of the control characters it keeps LF, tab,
// backspace, and a CR that goes back over text. A move of the cursor between two texts becomes a gap. Offsets count from the start of the session.
type stream struct {
	data []byte
	// start is the offset of data[0].
	start uint64
	// counted is how far the lines have been counted.
	counted position

	state streamState
	// A CR is held back until it is known not to be part of a line end.
	heldCR bool
	gap    gap
	// parameters holds the start of a CSI sequence, enough to recognise a frame or a move of the cursor.
	parameters []byte
	inFrame    bool
	frameStart uint64
	// These count bytes of output, with the escape sequences.
	raw, rawSequenceStart, rawFrameStart uint64
}

func (s *stream) write(output []byte) {
	for len(output) > 0 {
		used := 1
		if s.state == inText {
			used = s.takeText(output)
		} else {
			s.skip(output[0])
		}
		if output, s.raw = output[used:], s.raw+uint64(used); s.state == inEscape {
			s.rawSequenceStart = s.raw - 1
		}
	}
}

func (s *stream) makeRoom(size int) {
	if len(s.data)+size >= streamLimit+streamSlack {
		s.position()
		excess := max(len(s.data)-streamLimit, 0)
		s.data, s.start = s.data[:copy(s.data, s.data[excess:])], s.start+uint64(excess)
	}
	if need := len(s.data) + size + 1; need > cap(s.data) {
		s.data = append(make([]byte, 0, max(need, min(4*cap(s.data), streamLimit+streamSlack))), s.data...)
	}
}

// takeText consumes output up to and including the next ESC.
func (s *stream) takeText(output []byte) int {
	if s.gap.open {
		// Only the first byte is known to come before any text.
		if output[0] < ' ' && output[0] != '\n' && output[0] != '\r' && output[0] != '\t' || output[0] == del {
			output = output[:1]
		} else {
			s.closeGap(output[0])
		}
	}
	s.makeRoom(len(output))
	data, n, heldCR, used := s.data[:cap(s.data)], len(s.data), s.heldCR, len(output)
	for i, c := range output {
		if c >= ' ' && c != del || c == '\t' || c == '\b' {
			if heldCR && n > 0 && data[n-1] != '\n' {
				data[n] = '\r'
				n++
			}
		} else if c == escape {
			s.state, used = inEscape, i+1
			break
		} else if c != '\n' {
			heldCR = heldCR || c == '\r'
			continue
		}
		data[n], heldCR = c, false
		n++
	}
	s.data, s.heldCR = data[:n], heldCR
	return used
}

func (s *stream) skip(c byte) {
	switch {
	case c == escape:
		s.state = inEscape
	case c == cancel || c == substitute || c == bell && s.state == inOSC:
		s.state = inText
	case s.state == inOSC || s.state == inControlString:
	case c < ' ':
		// Control characters act even in the middle of a sequence.
		s.takeText([]byte{c})
	case s.state == inCSI && c < '@':
		if len(s.parameters) < 32 {
			s.parameters = append(s.parameters, c)
		}
	case s.state == inCSI:
		s.state = inText
		s.noteFrame(c)
		s.noteMove(c)
	case c < '0':
		s.state = inIntermediate
	case s.state == inEscape && c == '[':
		s.state, s.parameters = inCSI, s.parameters[:0]
	case s.state == inEscape && c == ']':
		s.state = inOSC
	case s.state == inEscape && (c == 'P' || c == 'X' || c == '^' || c == '_'):
		s.state = inControlString
	default:
		s.state = inText
		if c >= utf8.RuneSelf {
			s.takeText([]byte{c})
		}
	}
}

func (s *stream) noteFrame(final byte) {
	if final != 'h' && final != 'l' || !bytes.Contains(s.parameters, []byte("2026")) {
		return
	}
	if !s.inFrame {
		s.frameStart, s.rawFrameStart = s.start+uint64(len(s.data)), s.rawSequenceStart
	}
	s.inFrame = final == 'h'
}

// bounds gives the offsets of what may be read: neither an open frame nor half a character.
func (s *stream) bounds() (first, end uint64) {
	end = s.start + uint64(len(s.data))
	first = end - uint64(min(len(s.data), streamLimit))
	if s.inFrame {
		return first, max(first, s.frameStart)
	}
	for back := 1; back < utf8.UTFMax && back <= len(s.data); back++ {
		if tail := s.data[len(s.data)-back:]; utf8.RuneStart(tail[0]) {
			if !utf8.FullRune(tail) {
				end -= uint64(back)
			}
			break
		}
	}
	return first, end
}

// charBefore gives the last visible character before an offset, or LF if none is kept.
func (s *stream) charBefore(offset uint64) rune {
	for text := s.data[:max(offset, s.start)-s.start]; len(text) > 0; {
		char, size := utf8.DecodeLastRune(text)
		if match.Visible(string(char)) != "" {
			return char
		}
		text = text[:len(text)-size]
	}
	return '\n'
}

// rawInFrame is how many of the last bytes of output, escape sequences included, belong to an open frame.
func (s *stream) rawInFrame() int {
	if !s.inFrame {
		return 0
	}
	return int(s.raw - s.rawFrameStart)
}

// appendFrom adds the text from an offset on. It returns the offset that it reached, and whether some was gone.
func (s *stream) appendFrom(text []byte, from uint64) (_ []byte, end uint64, dropped bool) {
	first, end := s.bounds()
	if from >= end {
		return text, from, false
	}
	return append(text, s.data[max(from, first)-s.start:end-s.start]...), end, from < first
}
