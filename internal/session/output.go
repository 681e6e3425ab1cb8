package session

import (
	"bytes"
	"unicode/utf8"
)

// Transcript is a part of the stream as lines.
type Transcript struct {
	// Lines are as they last stood, without their ends.
	Lines [][]byte
	// Lost counts the lines before them that the stream no longer has. Head may have the first of those.
	Lost int
	Head [][]byte
	// lastIsOpen says that the last line has no end yet.
	lastIsOpen bool
}

// Count gives the number of lines that were written.
func (o Transcript) Count() int { return o.Lost + len(o.Lines) }

// First gives lines from the very start, or none if those are lost.
func (o Transcript) First() [][]byte {
	if o.Lost > 0 {
		return o.Head
	}
	return o.Lines
}

// position is a place in the stream.
type position struct {
	offset uint64
	// line counts the line ends before it.
	line int
}

// position gives the end of the stream. It reads only what has come since it was last asked.
func (s *stream) position() position {
	s.counted.line += bytes.Count(s.data[s.counted.offset-s.start:], []byte{'\n'})
	s.counted.offset = s.start + uint64(len(s.data))
	return s.counted
}

// text copies what is kept between two positions, and counts the lines before it that are not.
func (s *stream) text(from, to position) (text []byte, lost int) {
	first, _ := s.bounds()
	if to.offset <= first {
		return nil, to.line - from.line
	}
	text = bytes.Clone(s.data[min(max(from.offset, first), to.offset)-s.start : to.offset-s.start])
	if from.offset >= first {
		return text, 0
	}
	// The oldest line has lost its start.
	if _, whole, found := bytes.Cut(text, []byte{'\n'}); found {
		text = whole
	}
	return text, to.line - from.line - bytes.Count(text, []byte{'\n'})
}

// TranscriptSince gives what the program has written since the last input, or else since its launch. After a command
// that RunCommand typed, that is the command's output alone.
func (s *Session) TranscriptSince(lastInput bool) Transcript {
	s.lockToRead()
	defer s.endRead()
	var from position
	if c := s.shells.command; lastInput && c != nil && !s.shells.typed {
		return c.output(&s.stream, false)
	}
	if lastInput {
		from = s.lastInput.position
	}
	text, lost := s.stream.text(from, s.stream.position())
	return Transcript{Lines: plainLines(text), Lost: lost}
}

// plainLines takes over text.
func plainLines(text []byte) [][]byte {
	lines := bytes.Split(text, []byte{'\n'})
	for i, line := range lines {
		lines[i] = asLastDrawn(line)
	}
	if last := len(lines) - 1; len(lines[last]) == 0 {
		return lines[:last]
	}
	return lines
}

// asLastDrawn keeps only the last state of a line that was drawn again, as a progress bar is. It works in place.
func asLastDrawn(line []byte) []byte {
	line = line[bytes.LastIndexByte(line, '\r')+1:]
	if bytes.IndexByte(line, '\b') < 0 {
		return line
	}
	// Going back erases only where something is written afterwards.
	line = bytes.TrimRight(line, "\b")
	drawn := line[:0]
	for _, c := range line {
		if c != '\b' {
			drawn = append(drawn, c)
			continue
		}
		_, size := utf8.DecodeLastRune(drawn)
		drawn = drawn[:len(drawn)-size]
	}
	return drawn
}

// PassMatch makes searches with AfterMatch start after a match in the stream. It returns the text since the last.
func (s *Session) PassMatch(match *Match) (before string) {
	s.lockToRead()
	defer s.endRead()
	text, _ := s.stream.text(position{offset: s.matchedTo}, position{offset: match.place.start})
	s.matchedTo = max(s.matchedTo, match.place.end)
	return string(text)
}
