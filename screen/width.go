package screen

import (
	"sync"
	"unicode"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// startsCluster is a short cut for common characters that never go on with a cluster: Latin, boxes and ideographs.
func startsCluster(char rune) bool {
	return char < 0x300 || char >= 0x2500 && char <= 0x259f || char >= 0x4e00 && char <= 0x9fff
}

var widthCache struct {
	once   sync.Once
	widths [0x10000]uint8
}

// basicWidths has the widths of the Basic Multilingual Plane, which are several times faster to read than to look up.
func basicWidths() *[0x10000]uint8 {
	widthCache.once.Do(func() {
		for char := range widthCache.widths {
			widthCache.widths[char] = uint8(lookUpWidth(rune(char)))
		}
	})
	return &widthCache.widths
}

// runeWidth is the width of a character by itself.
func runeWidth(char rune) int {
	if char >= 0x300 && char <= 0xffff {
		return int(basicWidths()[char])
	}
	return lookUpWidth(char)
}

// lookUpWidth asks the library, which measures whole clusters. Programs place their text by wcwidth, so where the two
// differ for a character by itself, wcwidth decides.
func lookUpWidth(char rune) int {
	switch {
	case char < 0x300:
		return 1 // even the soft hyphen
	case char >= 0x1f1e6 && char <= 0x1f1ff:
		return 1 // half of a flag
	case char >= 0x1160 && char <= 0x11ff, char >= 0xd7b0 && char <= 0xd7ff:
		return 0 // the vowel or final of a Hangul syllable
	}
	width := displaywidth.Rune(char)
	if width == 0 && unicode.Is(unicode.Prepended_Concatenation_Mark, char) {
		return 1
	}
	return width
}

func isOneCluster(text []byte) bool {
	size, _, _ := graphemes.SplitFunc(text, true)
	return size == len(text)
}

func clusterWidth(text []byte) int { return displaywidth.Bytes(text) }
