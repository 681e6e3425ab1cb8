package scenariofile

import (
	"math"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// A replay has none of the pauses that the caller made between calls. This file puts waits where those pauses mattered.

// between returns the events after one time, up to another.
func between(events []record.Event, from, to time.Duration) []record.Event {
	after := func(at time.Duration) int {
		return sort.Search(len(events), func(i int) bool { return events[i].At > at })
	}
	return events[after(from):after(max(from, to))]
}

// inCausalOrder moves a wait behind the input that satisfied it. Calls are recorded as they finish, and a wait that
// was pending finishes first.
func inCausalOrder(recorded []record.Call, events []record.Event) []*record.Call {
	var ordered, pending []*record.Call
	var lastAction time.Duration
	for i := range recorded {
		call := &recorded[i]
		isWait := call.Tool == calls.WaitForTool || call.Tool == calls.ExpectTextTool
		switch {
		case calls.RoleOf(call.Tool) == calls.Input:
			ordered, pending, lastAction = append(append(ordered, call), pending...), nil, call.At
		case isWait && slices.ContainsFunc(between(events, lastAction, call.At), func(e record.Event) bool { return e.Kind != record.Output }):
			pending = append(pending, call)
		default:
			ordered = append(ordered, call)
		}
	}
	return append(ordered, pending...)
}

// lateness is for how long output went on between the last step and a call.
func (c *converter) lateness(call *record.Call) time.Duration {
	for _, event := range slices.Backward(between(c.Events, c.previous.At, call.At)) {
		if event.Kind == record.Output {
			return event.At - c.previous.At
		}
	}
	return 0
}

// withTimeFor raises a wait's timeout to twice what the program took.
func (c *converter) withTimeFor(call *record.Call, arguments rawjson.Object) rawjson.Object {
	const maxSeconds = 600
	needed, timeout := 2*c.lateness(call).Seconds(), c.Timeout.Seconds()
	if arguments.Has("timeout") {
		timeout = rawjson.Get[float64](arguments, "timeout")
	}
	switch {
	case needed <= timeout:
		return arguments
	case needed <= c.Timeout.Seconds():
		return arguments.Without("timeout")
	}
	return arguments.With(rawjson.NewMember("timeout", min(math.Ceil(needed), maxSeconds)))
}

// awaitLook waits for some text that was on a screen which the caller saw, and not on that of the last step.
func (c *converter) awaitLook(call *record.Call, seen *screen.Snapshot) {
	if c.lateness(call) == 0 || c.previous.ByHand || seen == nil || c.previous.Screen == nil {
		return
	}
	text := newText(c.previous.Screen, c.Secrets.HideOnScreen(seen))
	if text != "" && !strings.Contains(text, "**") && !c.Secrets.Mentions(text) {
		c.steps = append(c.steps, Step{
			Comment: "This text appeared before the next step. It is a guess at what to wait for, so it cannot fail.",
			Tool:    calls.WaitForTool, Arguments: c.withTimeFor(call, c.written(rawjson.Encode(calls.WaitFor{Text: &text, Literal: true}))),
			Want: rawjson.Object{rawjson.NewMember("outcome", []string{"found", "timeout", "eof"})},
		})
	}
}

// newText picks the lowest words that are new. Numbers are left out, since times and IDs differ between runs.
func newText(before, after *screen.Snapshot) string {
	old := before.Text()
	for _, row := range slices.Backward(after.Rows) {
		for words := range strings.FieldsFuncSeq(row.Text(), unicode.IsDigit) {
			if words = strings.TrimSpace(words); strings.ContainsFunc(words, unicode.IsLetter) && !strings.Contains(old, words) {
				return words
			}
		}
	}
	return ""
}
