package screen

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// startsCluster is a short cut for common characters that never go on with a cluster: Latin, Cyrillic, boxes, kana
// and ideographs.
func startsCluster(char rune) bool {
	return char < 0x300 || char >= 0x400 && char <= 0x482 || char >= 0x2500 && char <= 0x259f ||
		char >= 0x3041 && char <= 0x3096 || char >= 0x30a0 && char <= 0x30ff || char >= 0x4e00 && char <= 0x9fff
}

// standsApart is a second short cut, for characters that go on with a cluster only after one that awaits a
// partner: punctuation, symbols, emoji other than skin tones, and Hangul syllables.
func standsApart(char rune) bool {
	return char >= 0x2010 && char <= 0x2027 || char >= 0x2100 && char <= 0x2bff || char >= 0x3000 && char <= 0x3029 ||
		char >= 0xac00 && char <= 0xd7a3 || char >= 0x1f300 && char <= 0x1faff && !isSkinTone(char)
}

// mayFollow is false if a character is sure not to go on with a cluster that ends in last. It spares most text the
// full rules.
func mayFollow(last, char rune) bool {
	switch {
	case startsCluster(char):
		return false
	case standsApart(char):
		return awaitsPartner(last)
	case isHalfFlag(char):
		return isHalfFlag(last)
	}
	return true
}

// awaitsPartner is true of the zero width joiner, and of the consonants that start a Hangul syllable.
func awaitsPartner(char rune) bool {
	return char == 0x200d || char >= 0x1100 && char <= 0x115f || char >= 0xa960 && char <= 0xa97f
}

func isSkinTone(char rune) bool { return char >= 0x1f3fb && char <= 0x1f3ff }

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

// loneWidths is basicWidths for mode 2027. It has 0 for all but the characters that the two short cuts know, none of
// which goes on with the cluster of another.
var loneWidths = sync.OnceValue(func() *[0x10000]uint8 {
	widths := *basicWidths()
	for char := range rune(len(widths)) {
		if !startsCluster(char) && !standsApart(char) {
			widths[char] = 0
		}
	}
	return &widths
})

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
