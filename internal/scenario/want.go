package scenario

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// judge says what is wrong with a step's result, if anything.
func (s *step) judge(result tools.Result, vars *variables) string {
	if result.Held && len(s.want.items) == 0 {
		return ""
	}
	// Wanting an exit code must not excuse a wait that timed out, so a failure passes only if want speaks of it.
	var problems []string
	switch {
	case result.Error != "" && !s.wants("success", "error", "error_code", "outcome"):
		return result.Error
	case result.Error == "" && !result.Held && !s.wants("passed", "found", "diff"):
		return s.describeAssertion(rawjson.ObjectOf(result.JSON))
	case len(s.want.items) > 0:
		problems = s.want.differences("", result.JSON, vars)
	}
	if len(problems) > 0 && result.Error != "" {
		problems = append(problems, "the call failed: "+result.Error)
	}
	return strings.Join(problems, "\n")
}

func (s *step) describeAssertion(result rawjson.Object) string {
	expected := rawjson.Get[string](result, "expected")
	switch {
	case s.own != nil:
		return result.Text("diff")
	case result.Has("diff"):
		return "the screen does not match the snapshot; --update accepts it\n" + strings.TrimRight(rawjson.Get[string](result, "diff"), "\n")
	case s.arguments.isSet("absent"):
		return fmt.Sprintf("expected %q to be absent, but it is there", expected)
	case s.arguments.member("row") != nil:
		return fmt.Sprintf("expected %q at that position, but found %q", expected, rawjson.Get[string](result, "found"))
	}
	return fmt.Sprintf("expected %q, but it is not there", expected)
}

// differences compares a wanted value with a result's. An object needs only the members that are wanted.
func (v *value) differences(path string, got json.RawMessage, vars *variables) (found []string) {
	switch v.kind {
	case fixed:
		if string(got) == v.json {
			return nil
		}
	case text:
		// A reference may stand for a number.
		gotText := string(got)
		if gotText != "null" && (got[0] != '"' || json.Unmarshal(got, &gotText) == nil) && gotText == vars.expand(v) {
			return nil
		}
	case oneOf:
		if slices.ContainsFunc(v.items, func(item value) bool { return item.differences(path, got, vars) == nil }) {
			return nil
		}
	case object:
		members := rawjson.ObjectOf(got)
		for _, item := range v.items {
			member := json.RawMessage("null")
			if members.Has(item.name) {
				member = rawjson.Get[json.RawMessage](members, item.name)
			}
			found = append(found, item.differences(strings.TrimPrefix(path+"."+item.name, "."), member, vars)...)
		}
		return found
	case list:
		var items []json.RawMessage
		if json.Unmarshal(got, &items) != nil || len(items) != len(v.items) {
			return []string{fmt.Sprintf("wanted %d in %s, but got %d: %s", len(v.items), path, len(items), show(got))}
		}
		for i := range items {
			found = append(found, v.items[i].differences(fmt.Sprintf("%s[%d]", path, i), items[i], vars)...)
		}
		return found
	}
	wanted := show(v.encode(vars.expand))
	if v.kind == oneOf {
		wanted = "one of " + wanted
	}
	return []string{fmt.Sprintf("wanted %s to be %s, but it is %s", path, wanted, show(got))}
}

const maxShownBytes = 2000

func show(value json.RawMessage) string {
	return plain.Clip(scenariofile.Flow(value), maxShownBytes)
}

// wantsFailure says that an assertion is meant not to hold, so that trying it again would be pointless.
func (s *step) wantsFailure() bool {
	wantsOther := func(field, onPass string) bool { return s.wants(field) && s.want.member(field).json != onPass }
	if s.wants("passed") {
		return wantsOther("passed", "true")
	}
	return s.wants("found") || wantsOther("success", "true") || wantsOther("diff", "null") || wantsOther("error", "null") || wantsOther("error_code", "null")
}

// lapse describes a result that is a success for its tool, but that no test can have meant without saying so.
func (s *step) lapse(result tools.Result) string {
	switch fields := rawjson.ObjectOf(result.JSON); {
	case result.Error != "":
	case s.tool.Name == runStep:
		return commandLapse(s, fields)
	case s.tool.Name == findTool && string(fields.Get("matches")) == "[]" && !s.wants("matches"):
		return strings.TrimSpace("find_text found nothing; if that is right, add want: {matches: []}\n" + fields.Text("nearest"))
	}
	return ""
}
