package tools

import (
	"fmt"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A bound above this only keeps numbers sane, and no caller needs to hear of it.
const largestListedBound = 500_000

// objectSchema keeps to the forms that every host takes: no type arrays, references or boolean subschemas, and unions
// only for a result that can be null. Writing it out directly keeps the fields in their order.
func objectSchema(schema []byte, fields []Field, result bool) []byte {
	schema = appendProperties(append(schema, `{"type":"object"`...), fields, result)
	// Results stay open, so that a client that holds today's schema accepts a later release's fields. An unknown part of an
	// argument is refused too, but saying so for each would cost a model 500 bytes.
	if !result {
		schema = append(schema, `,"additionalProperties":false`...)
	}
	return append(schema, '}')
}

func appendProperties(schema []byte, fields []Field, result bool) []byte {
	var required []string
	schema = append(schema, `,"properties":{`...)
	for i := range fields {
		field := &fields[i]
		if i > 0 {
			schema = append(schema, ',')
		}
		schema = appendFieldSchema(append(appendJSON(schema, field.Name), ':'), field, result)
		if result || field.Required {
			required = append(required, field.Name)
		}
	}
	schema = append(schema, '}')
	if len(required) > 0 {
		schema = appendJSON(append(schema, `,"required":`...), required)
	}
	return schema
}

func appendFieldSchema(schema []byte, field *Field, result bool) []byte {
	nullable := result && field.Nullable
	if nullable {
		schema = append(schema, `{"anyOf":[`...)
	}
	schema = append(append(append(schema, `{"type":"`...), field.Type...), '"')
	switch {
	case len(field.Enum) > 0:
		schema = appendJSON(append(schema, `,"enum":`...), field.Enum)
	case field.Type == Integer && field.most > largestListedBound:
		schema = fmt.Appendf(schema, `,"minimum":%.0f`, field.least)
	case field.Type == Integer && field.least != field.most:
		schema = fmt.Appendf(schema, `,"minimum":%.0f,"maximum":%.0f`, field.least, field.most)
	case field.Type == Array && field.unlisted == "parts":
		schema = append(schema, `,"items":{"type":"object"}`...)
	case field.Type == Array && len(field.Fields) > 0:
		schema = append(appendProperties(append(schema, `,"items":{"type":"object"`...), field.Fields, result), '}')
	case field.Type == Array:
		schema = append(schema, `,"items":{"type":"string"}`...)
	case len(field.Fields) > 0:
		schema = appendProperties(schema, field.Fields, result)
	case field.Type == Object && result:
		schema = append(schema, `,"additionalProperties":{"type":"string"}`...)
	}
	if nullable {
		schema = append(schema, `},{"type":"null"}]`...)
	}
	if field.Description != "" && field.unlisted != "doc" {
		schema = appendJSON(append(schema, `,"description":`...), field.Description)
	}
	return append(schema, '}')
}

func appendJSON[T any](data []byte, value T) []byte { return append(data, rawjson.Encode(value)...) }
