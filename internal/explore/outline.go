package explore

import (
	"hash/fnv"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Where more than this many words have stood, a row has a value, such as the text of a field.
const maxWordsInSlot = 12

// outline is a screen without its numbers, and with its values marked. A clock or a text field would make every screen new.
type outline []outlineRow

type outlineRow struct {
	// words[:fixed] come before the row's first value.
	words []string
	fixed int
	// look tells rows apart by those words, and by their spacing and styles unless they have a value.
	look uint64
}

// keysNamed finds the letters and digits that stand alone, as in "q: quit", "[y/n]" or "(d)elete".
func (o outline) keysNamed() map[string]bool {
	named := map[string]bool{}
	for _, row := range o {
		for _, word := range row.words[:row.fixed] {
			for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				if len(part) == 1 {
					named[part], named[strings.ToLower(part)] = true, true
				}
			}
		}
	}
	return named
}

// slot is a place in a row: the one after some words.
type slot struct {
	row    int
	before string
}

// outliner learns where a program shows values.
type outliner struct {
	words  map[slot]map[string]bool
	buffer []byte
}

func (o *outliner) outline(snapshot *screen.Snapshot) outline {
	rows := make(outline, len(snapshot.Rows))
	for i, line := range snapshot.Rows {
		words := strings.Fields(string(withoutNumbers([]byte(line.Text()))))
		fixed := o.fixedWords(i, words)
		if fixed < len(words) {
			o.buffer = append(append(o.buffer[:0], strings.Join(words[:fixed], " ")...), 0)
		} else {
			o.buffer = withoutNumbers(render.AppendANSI(o.buffer[:0], line))
		}
		hash := fnv.New64a()
		hash.Write(o.buffer)
		rows[i] = outlineRow{words, fixed, hash.Sum64()}
	}
	return rows
}

// fixedWords counts the words before a row's first value.
func (o *outliner) fixedWords(row int, words []string) int {
	at := slot{row: row}
	for i, word := range words {
		if o.words[at] == nil {
			o.words[at] = map[string]bool{}
		}
		if len(o.words[at]) > maxWordsInSlot {
			return i
		}
		o.words[at][word] = true
		at.before += word + " "
	}
	return len(words)
}

// withoutNumbers drops numbers of several digits. Those in escape sequences are colours, and stay.
func withoutNumbers(row []byte) []byte {
	isDigit := func(i int) bool { return i < len(row) && '0' <= row[i] && row[i] <= '9' }
	kept, inEscape, inNumber := row[:0], false, false
	for i, c := range row {
		inEscape = c == 0x1b || inEscape && c != 'm'
		if inNumber = !inEscape && isDigit(i) && (inNumber || isDigit(i+1)); !inNumber {
			kept = append(kept, c)
		}
	}
	return kept
}
