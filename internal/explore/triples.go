package explore

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// triples presses every three keys in a row, for a program that keeps state which no screen shows. All keys would take
// millions of steps, so it starts with small groups of related keys.
type triples struct {
	// groups hold indexes of letters. The first is in use.
	groups [][]int
	// turns says which of the group is next after each two. Taking turns, unlike drawing, hardly repeats a triple.
	turns map[[2]int]int
	last  [2]int
	spent int
}

func newTriples(letters []letter) *triples {
	keysAmong := func(names string) (group []int) {
		for i, letter := range letters {
			if letter.kind == pressKey && (names == "" || slices.Contains(strings.Fields(names), letter.text)) {
				group = append(group, i)
			}
		}
		return group
	}
	const digits, alphabet = "0 1 2 3 4 5 6 7 8 9 ", "a b c d e f g h i j k l m n o p q r s t u v w x y z "
	t, all := &triples{turns: map[[2]int]int{}}, keysAmong("")
	for _, names := range [...]string{commonKeys, digits, alphabet + "up down left right", digits + alphabet + commonKeys} {
		if group := keysAmong(names); len(group) > 1 && len(group) < len(all)/2 {
			t.groups = append(t.groups, group)
		}
	}
	t.groups = append(t.groups, all)
	return t
}

// next gives the index of a letter.
func (t *triples) next(random *rand.Rand) int {
	// Some triples are cut in two by other inputs, so a group gets more than one round.
	if n := len(t.groups[0]); t.spent > n*n*n*3/2 {
		t.groups, t.spent = append(t.groups[1:], t.groups[0]), 0
		clear(t.turns)
	}
	group := t.groups[0]
	turn, met := t.turns[t.last]
	if !met {
		turn = random.IntN(len(group))
	}
	t.turns[t.last] = (turn + 1) % len(group)
	t.last, t.spent = [2]int{t.last[1], group[turn]}, t.spent+1
	return group[turn]
}
