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
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// objection says why a step's result fails the test, or is "".
func (s *step) objection(result tools.Result, vars *variables) string {
	var problems []string
	switch {
	// Wanting an exit code must not excuse a wait that timed out, so a failure passes only if want speaks of it.
	case result.Error != "" && !s.wants("success", "error", "error_code", "outcome"):
		return result.Error
	case result.Error == "" && !result.Held && !s.wants("passed", "found", "diff"):
		return result.Failure
	case len(s.want.items) > 0:
		problems = s.want.differences("", result.JSON, vars)
	}
	switch {
	case len(problems) > 0 && result.Error != "":
		problems = append(problems, "the call failed: "+result.Error)
	case len(problems) == 0 && result.Error == "":
		return s.unstatedFailure(result)
	}
	return strings.Join(problems, "\n")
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

// intent reads from the step's want what the test expects of it.
func (s *step) intent() tools.Intent {
	wantsThis := func(field, json string) bool { return s.wants(field) && s.want.member(field).json == json }
	wantsOther := func(field, onPass string) bool { return s.wants(field) && !wantsThis(field, onPass) }
	// find_text lists its matches, and read_output counts them.
	wantsNoMatch := wantsThis("matches", "0") ||
		s.tool.Name == calls.FindTextTool && s.wants("matches") && len(s.want.partsOf("matches")) == 0
	switch {
	case wantsThis("passed", "true"):
		return tools.ToHold
	case wantsThis("passed", "false"), wantsThis("found", "null") && !s.arguments.isSet("absent"), wantsNoMatch:
		return tools.ToMiss
	case s.wants("passed", "found"), wantsOther("success", "true"), wantsOther("diff", "null"), wantsOther("error", "null"),
		wantsOther("error_code", "null"):
		return tools.ToInspect
	}
	return tools.ToHold
}
