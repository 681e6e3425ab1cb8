package screen

import (
	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// plainWidth is a short cut for the commonest characters, none of which goes on with a cluster. It is 0 for the rest.
func plainWidth(char rune) int {
	switch {
	case char < 0x300:
		return 1
	case char >= 0x4e00 && char <= 0x9fff, char >= 0x3041 && char <= 0x3096, char >= 0x30a0 && char <= 0x30ff:
		return 2 // ideographs and kana
	case char >= 0x2500 && char <= 0x259f:
		return 1 // boxes and blocks
	}
	return 0
}

// runeWidth is the width of a character by itself. Programs place their text by wcwidth, so where the library, which
// measures whole clusters, differs from that, wcwidth decides.
func runeWidth(char rune) int {
	if width := plainWidth(char); width > 0 {
		return width
	}
	switch {
	case char >= 0x1f1e6 && char <= 0x1f1ff:
		return 1 // half of a flag
	case char >= 0x1160 && char <= 0x11ff, char >= 0xd7b0 && char <= 0xd7ff:
		return 0 // the vowel or final of a Hangul syllable
	}
	return displaywidth.Rune(char)
}

func isOneCluster(text []byte) bool {
	size, _, _ := graphemes.SplitFunc(text, true)
	return size == len(text)
}

func clusterWidth(text []byte) int { return displaywidth.Bytes(text) }
