package match

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// folded is text in which what looks the same is the same: no-break spaces are spaces, accents are composed, and
// invisible characters are left out.
type folded struct {
	text []byte
	// edits is empty if text is the original.
	edits []edit
}

// edit says that the original's bytes from was[0] to was[1] became those from now[0] to now[1].
type edit struct{ was, now [2]int32 }

// fold leaves the text before from as it is.
func fold(text []byte, from int) folded {
	var f folded
	copied := 0
	replace := func(start, end int, with []byte) {
		if f.text == nil {
			f.text = make([]byte, 0, len(text))
		}
		f.text = append(f.text, text[copied:start]...)
		f.edits = append(f.edits, edit{[2]int32{int32(start), int32(end)}, [2]int32{int32(len(f.text)), int32(len(f.text) + len(with))}})
		f.text, copied = append(f.text, with...), end
	}
	var composed []byte
	for at := from; ; {
		if at += asciiPrefix(text[at:]); at == len(text) {
			break
		}
		char, size := utf8.DecodeRune(text[at:])
		switch {
		case char == '\u00a0' || char == '\u2007' || char == '\u202f':
			replace(at, at+size, []byte{' '})
		case neverComposes(char):
		case isInvisible(char):
			replace(at, at+size, nil)
		default:
			start, properties := at, norm.NFC.Properties(text[at:])
			if properties.BoundaryBefore() && properties.Decomposition() == nil {
				break
			}
			if !properties.BoundaryBefore() && at > max(from, copied) {
				_, before := utf8.DecodeLastRune(text[max(from, copied):at])
				start -= before
			}
			end := max(start+norm.NFC.NextBoundary(text[start:], true), at+size)
			if part := text[start:end]; norm.NFC.QuickSpan(part) < len(part) {
				if composed = norm.NFC.Append(composed[:0], part...); !bytes.Equal(composed, part) {
					replace(start, end, composed)
				}
			}
			size = end - at
		}
		at += size
	}
	if f.edits == nil {
		return folded{text: text}
	}
	f.text = append(f.text, text[copied:]...)
	return f
}

// isInvisible is true of direction marks and isolates, variation selectors, and the spaces that have no width.
// The joiners U+200C and U+200D are not among them, since they change what is drawn.
func isInvisible(char rune) bool {
	const first = '\u061c'
	return char >= first && (char == '\u200b' || char == '\u2060' || char == '\ufeff' ||
		unicode.In(char, unicode.Bidi_Control, unicode.Variation_Selector))
}

// Visible gives a text without the characters that searches ignore.
func Visible(text string) string {
	return strings.Map(func(char rune) rune {
		if isInvisible(char) {
			return -1
		}
		return char
	}, text)
}

// neverComposes spares a look-up for what floods are made of: Latin letters, lines, blocks, braille, ideographs and emoji.
func neverComposes(char rune) bool {
	return char < 0x300 || 0x2500 <= char && char < 0x2a00 || 0x3400 <= char && char < 0xa000 || char == utf8.RuneError || 0x1f000 <= char && char < 0x20000
}

func asciiPrefix(text []byte) int {
	length := 0
	for len(text)-length >= 8 && binary.LittleEndian.Uint64(text[length:])&0x8080808080808080 == 0 {
		length += 8
	}
	for length < len(text) && text[length] < utf8.RuneSelf {
		length++
	}
	return length
}

// original gives the bytes that a range of the folded text came from. It takes in all of an edit that the range cuts.
// What was left out goes with the character before it, whose cell it shares.
func (f folded) original(start, end int) (int, int) {
	place := func(offset, side int) int {
		isLater := func(i int) bool { return int(f.edits[i].now[0]) >= offset && int(f.edits[i].now[1]) > offset }
		i := sort.Search(len(f.edits), isLater) - 1
		switch {
		case i < 0:
			return offset
		case offset < int(f.edits[i].now[1]):
			return int(f.edits[i].was[side])
		}
		return offset + int(f.edits[i].was[1]-f.edits[i].now[1])
	}
	return place(start, 0), place(end, 1)
}

func foldString(text string) string { return string(fold([]byte(text), 0).text) }

// foldTree folds the characters that a pattern names, also those written as escapes. It says whether any changed.
func foldTree(node *syntax.Regexp) (changed bool) {
	switch node.Op {
	case syntax.OpLiteral:
		if runes := []rune(foldString(string(node.Rune))); string(runes) != string(node.Rune) {
			node.Rune, changed = runes, true
		}
		if len(node.Rune) == 0 {
			node.Op = syntax.OpEmptyMatch
		}
	case syntax.OpCharClass:
		if isInvisibleClass(node.Rune) {
			node.Op, node.Rune = syntax.OpEmptyMatch, nil
			return true
		}
		// Only a character that stands alone was named. \S holds the no-break space too, and must not gain the space.
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] != bounds[1] {
				continue
			}
			if runes := []rune(foldString(string(bounds[0]))); len(runes) == 1 && !classHolds(node.Rune, runes[0]) {
				node.Rune, changed = append(slices.Clip(node.Rune), runes[0], runes[0]), true
			}
		}
	}
	for _, part := range node.Sub {
		changed = foldTree(part) || changed
	}
	return changed
}

func isInvisibleClass(ranges []rune) bool {
	for bounds := range slices.Chunk(ranges, 2) {
		for char := bounds[0]; char <= bounds[1]; char++ {
			if !isInvisible(char) {
				return false
			}
		}
	}
	return len(ranges) > 0
}

// Index finds plain text of any length, by the same rules as a Pattern. It returns the bytes of text that matched.
func Index(text []byte, plain string) (start, end int, found bool) {
	within, wanted := fold(text, 0), fold([]byte(plain), 0).text
	if start = bytes.Index(within.text, wanted); start < 0 {
		return 0, 0, false
	}
	start, end = within.original(start, start+len(wanted))
	return start, end, true
}
