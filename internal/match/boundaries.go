package match

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// boundarySearch runs a compiled pattern as the regexp package does, on all its paths at once and so in linear time.
// It differs only in \b and \B, which that package fixes to ASCII and gives no way to replace.
type boundarySearch struct {
	program *syntax.Prog
	// reached holds, for each instruction, the last junction at which a path came to it.
	reached []junction
}

// path is one way in which the pattern may still match.
type path struct {
	next *syntax.Inst
	// groups is as regexp's indexes. Paths share it, so it is copied before a change.
	groups []int
}

// junction lies between two characters of the text.
type junction struct {
	offset int
	// holds has the conditions, such as ^ and \b, that are true there. One of \b and \B always is.
	holds syntax.EmptyOp
}

func junctionBetween(before, after rune, offset int) junction {
	asASCII := func(char rune) rune {
		if isWordChar(char) {
			return 'a'
		}
		return char
	}
	return junction{offset, syntax.EmptyOpContext(asASCII(before), asASCII(after))}
}

// firstChar gives -1 at the end of the text, as the syntax package expects.
func firstChar(text []byte) (char rune, size int) {
	if len(text) == 0 {
		return -1, 0
	}
	return utf8.DecodeRune(text)
}

// findByBoundaries is findFrom for a text with words in other scripts.
func (p *Pattern) findByBoundaries(text []byte, from int) (match []int) {
	s := boundarySearch{program: p.program(), reached: make([]junction, len(p.program().Inst))}
	noGroups := slices.Repeat([]int{-1}, 2*(p.regexp.NumSubexp()+1))
	before := rune(-1)
	if from > 0 {
		before, _ = utf8.DecodeLastRune(text[:from])
	}
	char, size := firstChar(text[from:])
	here := junctionBetween(before, char, from)
	// Paths are in the order in which the pattern prefers them.
	var paths, onward []path
	for read := 1; ; read++ {
		if match == nil {
			paths = s.follow(paths, uint32(s.program.Start), noGroups, here)
		}
		nextChar, nextSize := firstChar(text[here.offset+size:])
		next := junctionBetween(char, nextChar, here.offset+size)
		for _, way := range paths {
			if way.next.Op == syntax.InstMatch {
				match = way.groups
				break
			}
			if size > 0 && way.next.MatchRune(char) {
				onward = s.follow(onward, way.next.Out, way.groups, next)
			}
		}
		if size == 0 || match != nil && len(onward) == 0 {
			return match
		}
		if p.stop != nil && read%(stepsBetweenChecks/p.states) == 0 && p.stop() {
			return nil
		}
		paths, onward, here, char, size = onward, paths[:0], next, nextChar, nextSize
	}
}

// follow adds the paths that lead on from an instruction without taking a character.
func (s *boundarySearch) follow(paths []path, index uint32, groups []int, at junction) []path {
	if s.reached[index] == at {
		return paths
	}
	s.reached[index] = at
	switch instruction := &s.program.Inst[index]; instruction.Op {
	case syntax.InstFail:
		return paths
	case syntax.InstAlt, syntax.InstAltMatch:
		return s.follow(s.follow(paths, instruction.Out, groups, at), instruction.Arg, groups, at)
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(instruction.Arg)&^at.holds != 0 {
			return paths
		}
		return s.follow(paths, instruction.Out, groups, at)
	case syntax.InstNop:
		return s.follow(paths, instruction.Out, groups, at)
	case syntax.InstCapture:
		groups = slices.Clone(groups)
		groups[instruction.Arg] = at.offset
		return s.follow(paths, instruction.Out, groups, at)
	default:
		return append(paths, path{instruction, groups})
	}
}

// compileProgram makes the whole match group 0, so that its bounds are kept like any other's.
func compileProgram(tree *syntax.Regexp) *syntax.Prog {
	// Compile has no error to give.
	program, _ := syntax.Compile(&syntax.Regexp{Op: syntax.OpCapture, Sub: []*syntax.Regexp{tree.Simplify()}})
	return program
}
