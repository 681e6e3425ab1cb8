package scenariofile

import (
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file writes the steps that type.

// addKeys turns what is hidden into references. A reference cannot stand among key names, so one there starts a new step.
func (c *converter) addKeys(call *record.Call, step Step) {
	if call.Failed && !c.keepsFailure(call) {
		// Without its wait the call succeeds, unless the keys themselves were cut short.
		code := calls.Decode[calls.Status](call.Result).ErrorCode
		if call.Result == nil {
			step.Want = rawjson.Object{rawjson.NewMember("success", []bool{true, false})}
		} else if code != fault.Timeout || !step.Arguments.Has("expect") {
			step.Want = rawjson.Object{rawjson.NewMember("error_code", []*fault.Code{nil, &code})}
		}
		if expect := step.Arguments.Get("expect"); expect != nil {
			c.drop(call.Tool, rawjson.Object{{Name: "expect", Value: expect}}, "it failed, and only the keys are kept")
		}
		step.Arguments = step.Arguments.Without("expect", "timeout")
	}
	if words := rawjson.Get[[]string](step.Arguments, "sequence"); len(words) > 0 {
		for i, word := range words {
			words[i] = c.nameHidden(word)
		}
		step.Arguments = step.Arguments.With(rawjson.NewMember("sequence", words))
		c.steps = append(c.steps, step)
		return
	}
	keys, press := c.nameHidden(rawjson.Get[string](step.Arguments, "keys")), []string(nil)
	add := func(others rawjson.Object) {
		var typing rawjson.Object
		if keys != "" || len(press) == 0 {
			typing = append(typing, rawjson.NewMember("keys", keys))
		}
		if len(press) > 0 {
			typing = append(typing, rawjson.NewMember("press", press))
		}
		part := Step{Tool: step.Tool, Arguments: append(typing, others...), Want: step.Want}
		if !c.joinTyping(call, part) {
			c.steps = append(c.steps, part)
		}
	}
	others := step.Arguments.Without("keys", "press")
	for _, key := range rawjson.Get[[]string](step.Arguments, "press") {
		if key != record.Hidden {
			press, c.inPassword = append(press, key), false
			continue
		}
		if len(press) > 0 {
			add(others.Without("expect", "delay"))
			keys, press = "", nil
		}
		keys += c.nameHidden(key)
	}
	if keys != "" || len(press) > 0 || len(others) > 0 {
		add(others)
	}
}

// nameHidden gives one variable to a password, also if it was typed in several calls.
func (c *converter) nameHidden(keys string) string {
	var named strings.Builder
	for i, text := range strings.Split(keys, record.Hidden) {
		if i > 0 && !c.inPassword {
			c.passwords++
			named.WriteString(c.referTo(secret.PasswordVariable(c.passwords)))
		}
		c.inPassword = (c.inPassword || i > 0) && text == ""
		named.WriteString(text)
	}
	return named.String()
}

// joinTyping adds a person's keys to the last step, if that is the text just before them.
func (c *converter) joinTyping(call *record.Call, step Step) (joined bool) {
	last := &c.steps[len(c.steps)-1]
	if !call.ByHand || !c.previous.ByHand || last.Tool != calls.SendKeysTool {
		return false
	}
	first, second := calls.Decode[calls.SendKeys](last.Arguments.Raw()), calls.Decode[calls.SendKeys](step.Arguments.Raw())
	if first.Keys == nil || len(first.Press) > 0 || first.Paste || second.Paste {
		return false
	}
	keys := *first.Keys + step.Arguments.Text("keys")
	if second.Keys != nil && len(keys) > input.MaxTyped {
		return false
	}
	last.Arguments = rawjson.ObjectOf(rawjson.Encode(calls.SendKeys{Keys: &keys, Press: second.Press}))
	return true
}
