package input

import (
	"regexp"
	"sync"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// MaxTyped is the longest text, in characters, that is typed a character at a time.
const MaxTyped = 256

// spelt matches a sequence that a caller has spelt out: a paste, a legacy mouse report, CSI, a control string, SS3, or alt.
var spelt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^\x1b+(?:\[200~.*?(?:\x1b\[201~|$)|\[M...|\[\[?[0-?]*[ -/]*.|[\]P_^X].*?(?:\a|\x1b\\|$)|O[0-9;]*.|.?)`)
})

// Keystrokes is EncodeText cut into what a keyboard would send at once: a character with its accents, or a sequence.
func Keystrokes(text string, modes screen.Modes) (strokes [][]byte) {
	for text != "" {
		var stroke string
		if text[0] == esc {
			// From here on EncodeText leaves the text as it is.
			stroke, modes = spelt().FindString(text), screen.Modes{}
		} else {
			characters := graphemes.FromString(text)
			characters.Next()
			stroke = characters.Value()
		}
		strokes, text = append(strokes, EncodeText(stroke, modes)), text[len(stroke):]
	}
	return strokes
}

// Piece is text to type, or else one key to press.
type Piece struct {
	Text string
	Key  Key
}

// AppendLines adds text with Enter between its lines. Text that follows text joins it.
func AppendLines(pieces []Piece, lines ...string) []Piece {
	for i, line := range lines {
		if i > 0 {
			pieces = append(pieces, Piece{Key: Enter()})
		}
		if last := len(pieces) - 1; last >= 0 && pieces[last].Text != "" {
			pieces[last].Text += line
		} else if line != "" {
			pieces = append(pieces, Piece{Text: line})
		}
	}
	return pieces
}

// AppendKeys adds keys by name, as ParseKeys reads them.
func AppendKeys(pieces []Piece, names ...string) ([]Piece, error) {
	keys, err := ParseKeys(names)
	for _, key := range keys {
		pieces = append(pieces, Piece{Key: key})
	}
	return pieces, err
}
