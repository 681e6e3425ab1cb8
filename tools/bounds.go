package tools

import (
	"encoding/json"
	"reflect"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// The limits of a bounded toolset.
const (
	// Hosts cut a result somewhere between 8 and 12 KB, and not where it would hurt least.
	maxResultBytes = 8000
	// This is for a call that asks for a number of lines.
	maxAskedBytes  = 32 << 10
	maxPictureSide = 2000
)

func (c *call) resultLimit() int {
	if in, ok := c.arguments.Addr().Interface().(interface{ asksForMore() bool }); ok && in.asksForMore() {
		return maxAskedBytes
	}
	return maxResultBytes
}

// roomForView is what the other fields of a result leave for the view's rows. They give way if that is too little.
func (c *call) roomForView(out interface{ common() *status }) int {
	const forNotesAndError, least = 1500, 3000
	others := len(encodeFields(reflect.ValueOf(out).Elem(), c.tool.Results).Raw())
	return max(c.resultLimit()-others-forNotesAndError, least)
}

// withinLimit cuts the longest values of a result until it fits. The view has cut itself, and knows what it left out.
func withinLimit(result json.RawMessage, limit int) json.RawMessage {
	const leastRoom = 64
	fields := rawjson.ObjectOf(result)
	for room := limit; len(result) > limit && room > 0; room = room * 3 / 4 {
		cut := make(rawjson.Object, len(fields))
		for i, field := range fields {
			switch cut[i] = field; field.Name {
			case "truncated":
				cut[i].Value = rawjson.Encode(true)
			case "view":
				// Only one row of many combining marks can be too long alone.
				if room < leastRoom {
					cut[i].Value = shortened(field.Value, room*leastRoom, false)
				}
			default:
				cut[i].Value = shortened(field.Value, max(room, leastRoom), field.Name == "screen" || field.Name == "match")
			}
		}
		result = cut.Raw()
	}
	return result
}

// shortened cuts each string in a value to room bytes, and each list to that many items.
func shortened(value json.RawMessage, room int, keepEnd bool) json.RawMessage {
	var text string
	var items []json.RawMessage
	switch {
	case len(value) <= room:
	case value[0] == '"' && json.Unmarshal(value, &text) == nil && keepEnd:
		return rawjson.Encode(lastBytes(text, room))
	case value[0] == '"':
		return rawjson.Encode(plain.Clip(text, room))
	case value[0] == '[' && json.Unmarshal(value, &items) == nil:
		items = items[:min(len(items), room)]
		for i := range items {
			items[i] = shortened(items[i], room, keepEnd)
		}
		return rawjson.Encode(items)
	case value[0] == '{':
		members := rawjson.ObjectOf(value)
		members = members[:min(len(members), room)]
		for i := range members {
			members[i].Value = shortened(members[i].Value, room, keepEnd)
		}
		return members.Raw()
	}
	return value
}
