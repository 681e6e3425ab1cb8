package fault

import (
	"fmt"
	"strings"
)

// Only the start of a name is compared, which bounds the work on absurd input.
const maxCompared = 64

// Nearest returns the known name that name most likely stands for, ignoring case, or "" if none is near.
// The earlier name wins a tie.
func Nearest(name string, known []string) string {
	typed := comparedPart(name)
	nearest, least := "", -1
	for _, candidate := range known {
		other := comparedPart(candidate)
		d := distance(typed, other)
		// That allows about one slip in four letters.
		misspelt := d <= (len(typed)+len(other))*3/8
		if (least < 0 || d < least) && (misspelt || overlap(string(typed), string(other))) {
			nearest, least = candidate, d
		}
	}
	return nearest
}

// DidYouMean ends a sentence about an unknown name: with a question if a known one is near, and otherwise with "".
func DidYouMean(name string, known []string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", Brief(nearest))
	}
	return ""
}

func comparedPart(name string) []rune {
	runes := []rune(strings.ToLower(name))
	return runes[:min(len(runes), maxCompared)]
}

// overlap reports whether typed is a known name cut short, some of its words, or all of it with more words after.
func overlap(typed, known string) bool {
	words := func(name string) string {
		return " " + strings.NewReplacer("_", " ", "-", " ", ".", " ").Replace(name) + " "
	}
	return (len(typed) >= 3 && strings.HasPrefix(known, typed)) ||
		strings.Contains(words(known), words(typed)) || strings.HasPrefix(words(typed), words(known))
}

// distance weighs insertions, deletions and swaps of neighbours as 2 and substitutions as 3,
// so that a name that was cut short is nearer to its whole than to an unrelated short name.
func distance(a, b []rune) int {
	before, previous, current := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = 2 * j
	}
	for i := range a {
		current[0] = 2 * (i + 1)
		for j := range b {
			substitute := previous[j]
			if a[i] != b[j] {
				substitute += 3
			}
			current[j+1] = min(substitute, previous[j+1]+2, current[j]+2)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], before[j-1]+2)
			}
		}
		before, previous, current = previous, current, before
	}
	return previous[len(b)]
}
