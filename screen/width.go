package screen

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// startsCluster is a short cut for common characters that never go on with a cluster: Latin, boxes and ideographs.
func startsCluster(char rune) bool {
	return char < 0x300 || char >= 0x2500 && char <= 0x259f || char >= 0x4e00 && char <= 0x9fff
}

func isHalfFlag(char rune) bool { return char >= 0x1f1e6 && char <= 0x1f1ff }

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
	case isHalfFlag(char):
		return 1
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

// makesWideEmoji reports whether a narrow cluster becomes an emoji by its last character: a pictograph by U+FE0F, a
// skin tone or a wide partner, and a keycap by U+FE0F.
func makesWideEmoji(cluster []byte, last rune) bool {
	const emojiSelector, joinedEmoji = 0xfe0f, "\u200d🙂"
	if last != emojiSelector && runeWidth(last) < 2 {
		return false
	}
	base, _ := utf8.DecodeRune(cluster)
	if base < utf8.RuneSelf {
		return last == emojiSelector && strings.ContainsRune("#*0123456789", base)
	}
	// The library does not export Extended_Pictographic, but only such a character joins an emoji this way.
	var probe [utf8.UTFMax + len(joinedEmoji)]byte
	return isOneCluster(append(utf8.AppendRune(probe[:0], base), joinedEmoji...))
}
