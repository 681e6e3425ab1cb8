package tools

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
)

// This file refuses the checks that any screen would pass.

// unlikeScreens have nothing in common, so a pattern that matches them all tells no two screens apart.
var unlikeScreens = []string{"a", "Z", "7", "ж", "│", "Some words, 12 and more."}

// refuseEmpty judges plain text to look for. Text of invisible characters is empty too.
func refuseEmpty(argument, text string) error {
	if _, _, found := match.Index(nil, text); found {
		return fault.InvalidArgument.Errorf("%s is empty, so it checks nothing", argument)
	}
	return nil
}

// compileSought compiles a pattern that a check looks for.
func compileSought(argument, source string, options match.Options) (*match.Pattern, error) {
	if err := refuseEmpty(argument, source); err != nil {
		return nil, err
	}
	pattern, err := match.Compile(argument, source, options)
	if err != nil {
		return nil, err
	}
	misses := func(text string) bool { return !pattern.Matches([]byte(text)) }
	if misses("") || slices.ContainsFunc(unlikeScreens, misses) {
		return pattern, nil
	}
	return nil, fault.InvalidArgument.Errorf("%s `%s` is a regex that matches any screen, even a blank one; "+
		`put \ before a |, * or ? that is meant as text, or use + in place of *`, argument, fault.Brief(source))
}

// refuseTotalMask finds masks that would cover all of any screen.
func refuseTotalMask(masks []*match.Pattern) error {
	leavesSome := func(sample string) bool {
		text, left := []byte(sample), []byte(sample)
		for _, mask := range masks {
			mask.Cover(text, func(start, end int) { clear(left[start:end]) })
		}
		return slices.ContainsFunc(left, func(b byte) bool { return b != 0 && b != ' ' })
	}
	if len(masks) == 0 || slices.ContainsFunc(unlikeScreens, leavesSome) {
		return nil
	}
	return fault.InvalidArgument.Errorf("mask covers all text, so nothing is left to compare; mask only what varies")
}
