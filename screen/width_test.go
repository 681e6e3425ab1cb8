package screen

import "testing"

func TestTheShortCutsForClustersAgreeWithTheFullRules(t *testing.T) {
	// One cluster for each way of ending: a letter, marks, a joiner, Hangul of each kind, a flag, a virama.
	endings := []string{"a", "e\u0301", "❤\ufe0f", "👍🏽", "👩\u200d", "ᄀ", "ꥠ", "가", "각", "🇯", "🇯🇵", "क्", "中"}
	for char := rune(0xa0); char <= 0x1faff; char++ {
		if !startsCluster(char) && !standsApart(char) && !isHalfFlag(char) && !isSkinTone(char) || runeWidth(char) == 0 {
			continue
		}
		for _, ending := range endings {
			runes := []rune(ending)
			mayJoin := mayFollow(runes[len(runes)-1], char)
			// The signs of copyright and trade marks are pictographs, but stand in no emoji sequence.
			isSign := char == '©' || char == '®'
			if joins := isOneCluster([]byte(ending + string(char))); joins && !mayJoin && !isSign || isSkinTone(char) && !joins {
				t.Fatalf("U+%04X after %+q joins: %t", char, ending, joins)
			}
		}
	}
}
