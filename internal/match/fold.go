package match

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sort"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// folded is text in which what looks the same is the same: no-break spaces are spaces, and accents are composed.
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
func (f folded) original(start, end int) (int, int) {
	place := func(offset, side int) int {
		i := sort.Search(len(f.edits), func(i int) bool { return int(f.edits[i].now[0]) >= offset }) - 1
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
	case syntax.OpCharClass:
		// Only a character that stands alone was named. \S holds the no-break space too, and must not gain the space.
		for bounds := range slices.Chunk(node.Rune, 2) {
			if runes := []rune(foldString(string(bounds[0]))); bounds[0] == bounds[1] && len(runes) == 1 && runes[0] != bounds[0] {
				node.Rune, changed = append(slices.Clip(node.Rune), runes[0], runes[0]), true
			}
		}
	}
	for _, part := range node.Sub {
		changed = foldTree(part) || changed
	}
	return changed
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
