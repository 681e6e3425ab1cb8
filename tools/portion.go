package tools

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// portion is how much of a long output to give: at most so many lines from its start and from its end, in room
// bytes of JSON.
type portion struct{ head, tail, room int }

// shortOutput is a portion's text.
type shortOutput struct {
	text string
	// omitted counts the lines that are not in it.
	omitted int
	// truncated says that there was no room for something that the portion asks for.
	truncated bool
}

// of takes an output of total lines, which starts with first and ends with last. They may overlap.
func (p portion) of(first, last [][]byte, total int) shortOutput {
	const forTheGap = 40
	wanted := min(p.head+p.tail, total)
	room := p.room - forTheGap
	var heads, tails []string
	clipped := false
	take := func(taken []string, line []byte, share int) ([]string, bool) {
		text := strings.ToValidUTF8(string(line), "\uFFFD")
		if sizeInJSON(text) > room {
			// The line at either end is given in part, since it may be all there is.
			if len(taken) > 0 {
				return taken, false
			}
			text, clipped = withoutMiddle(text, share), true
		}
		room -= sizeInJSON(text)
		return append(taken, text), true
	}
	// The two ends take turns, so that each gets half of the room, and what the other leaves.
	headGoesOn, tailGoesOn, headSize, tailSize := true, true, 0, 0
	for len(heads)+len(tails) < wanted {
		headGoesOn = headGoesOn && len(heads) < min(p.head, len(first))
		tailGoesOn = tailGoesOn && len(tails) < min(p.tail, len(last))
		before := room
		if headGoesOn && (!tailGoesOn || headSize <= tailSize) {
			share := room
			if tailGoesOn && wanted > 1 {
				share /= 2
			}
			heads, headGoesOn = take(heads, first[len(heads)], share)
			headSize += before - room
		} else if tailGoesOn {
			tails, tailGoesOn = take(tails, last[len(last)-1-len(tails)], room)
			tailSize += before - room
		} else {
			break
		}
	}
	given := len(heads) + len(tails)
	result := shortOutput{omitted: total - given, truncated: clipped || given < wanted}
	if result.omitted > 0 && len(heads) > 0 && len(tails) > 0 {
		heads = append(heads, fmt.Sprintf("[%d lines omitted]", result.omitted))
	}
	for i := range tails {
		heads = append(heads, tails[len(tails)-1-i])
	}
	result.text = strings.Join(heads, "\n")
	return result
}

// sizeInJSON counts a line with its end.
func sizeInJSON(line string) int {
	size := len(line) + len(`\n`)
	for _, escaped := range [...]string{`"`, `\`, "\t"} {
		size += strings.Count(line, escaped)
	}
	return size
}

// withoutMiddle cuts a line to at most room bytes of JSON, or to nothing but the mark of the cut.
func withoutMiddle(line string, room int) string {
	for half := min(room, len(line)) / 2; half > 0; half = half * 9 / 10 {
		cut := wholeCharacters([]byte(line[:half])) + "[…]" + wholeCharacters([]byte(line[len(line)-half:]))
		if sizeInJSON(cut) <= room {
			return cut
		}
	}
	return "[…]"
}

// wholeCharacters drops what is left of a character at either end of a cut.
func wholeCharacters(text []byte) string {
	return string(bytes.TrimFunc(text, func(char rune) bool { return char == utf8.RuneError }))
}
