package scenariofile

import (
	"regexp"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// Version 2 is stricter than the tools about checks that cannot fail. Its reader and its writer both go by this file.

// AnyText is the pattern whose absence says that a screen is meant to be blank.
const AnyText = `\S`

// sought has the arguments that say what a tool looks for, and whether a match of no characters satisfies it.
var sought = map[string]map[string]bool{
	"assert_contains": {"text": false}, "assert_at_position": {"text": false}, "send_mouse": {"text": false}, "find_text": {"pattern": false},
	"expect_text": {"pattern": true}, "send_keys": {"expect": true}, "wait_for": {"text": true, "absent": true, "title": true},
}

// Hollow names an argument that any screen would satisfy, or none, and says why. The name is "" if there is none.
func Hollow(tool string, arguments rawjson.Object) (name, why string) {
	for _, argument := range arguments {
		isRegex, isSought := sought[tool][argument.Name]
		switch text := arguments.Text(argument.Name); {
		case isSought && string(argument.Value) == `""`, argument.Name == "find" && string(rawjson.ObjectOf(argument.Value).Get("pattern")) == `""`:
			return argument.Name, "looks for empty text, so it checks nothing"
		case isRegex && text != "" && !rawjson.Get[bool](arguments, "literal") && needsNoText(text):
			return argument.Name, `is a regex that matches any screen, even a blank one; put \ before a |, * or ? that is meant as text`
		}
	}
	return "", ""
}

// needsNoText tries a pattern between two letters, where ^, $ and \b do not hold.
func needsNoText(pattern string) bool {
	matched, _ := regexp.MatchString(`\Aa(?:`+pattern+`)a\z`, "aa")
	return matched
}

// SeeksOnlyAbsence says that a call asks for something not to be on the screen, and for nothing to be.
func SeeksOnlyAbsence(tool string, arguments rawjson.Object) bool {
	if tool != "wait_for" {
		return tool == "assert_contains" && rawjson.Get[bool](arguments, "absent")
	}
	none := rawjson.Display(arguments.Get("count")) == "0"
	return (arguments.Has("absent") || none) && !arguments.Has("text") && (none || !arguments.Has("find")) && !rawjson.Get[bool](arguments, "exit")
}

// AcceptsBlank says that a call which seeks only absence has blankness in mind, or one moment whatever it shows.
func AcceptsBlank(arguments rawjson.Object) bool {
	return arguments.Text("absent") == AnyText || rawjson.Display(arguments.Get("timeout")) == "0"
}

// withoutHollow says too whether what is left of a call still does anything.
func withoutHollow(tool string, arguments rawjson.Object) (rawjson.Object, bool) {
	name, _ := Hollow(tool, arguments)
	switch name {
	case "":
		return arguments, true
	case "find":
		arguments = arguments.Without("count")
	}
	arguments, _ = withoutHollow(tool, arguments.Without(name))
	return arguments, roleOf(tool) == acting || tool == "wait_for" &&
		(rawjson.Get[bool](arguments, "exit") || slices.ContainsFunc([]string{"text", "absent", "title", "find", "stable", "state"}, arguments.Has))
}
