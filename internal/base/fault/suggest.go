package fault

import "strings"

// Only the start of a name is compared, which bounds the work on absurd input.
const maxCompared = 64

// Nearest returns the known name that takes the fewest edits to reach from name, ignoring case.
// The earlier name wins a tie. It returns "" only if known is empty.
func Nearest(name string, known []string) string {
	typed := []rune(strings.ToLower(name))
	typed = typed[:min(len(typed), maxCompared)]
	nearest, least := "", -1
	for _, candidate := range known {
		if d := distance(typed, []rune(strings.ToLower(candidate))); least < 0 || d < least {
			nearest, least = candidate, d
		}
	}
	return nearest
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
