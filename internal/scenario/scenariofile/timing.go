package scenariofile

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// A replay has none of the pauses that the caller made between calls. This file orders its waits, and gives them time.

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
	return arguments.With(rawjson.NewMember("timeout", min(math.Ceil(needed), calls.MaxSeconds)))
}
