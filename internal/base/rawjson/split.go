package rawjson

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// AsObject splits raw into its members, if it is an object. Their values share raw's memory.
func AsObject(raw json.RawMessage) (Object, bool) {
	parts, ok := split(raw, "object")
	if !ok {
		return nil, false
	}
	object := make(Object, len(parts)/2)
	for i := range object {
		object[i].Name, _ = AsString(parts[2*i])
		object[i].Value = parts[2*i+1]
	}
	return object, true
}

// ObjectOf is AsObject where any other value may count as empty.
func ObjectOf(raw json.RawMessage) Object {
	object, _ := AsObject(raw)
	return object
}

// AsArray splits raw into its elements, if it is an array. They share raw's memory.
func AsArray(raw json.RawMessage) ([]json.RawMessage, bool) { return split(raw, "array") }

// split cuts a valid object or array at its own commas and colons.
// Schemas are split while a key waits, and a json.Decoder takes many times as long.
func split(raw json.RawMessage, kind string) ([]json.RawMessage, bool) {
	if TypeOf(raw) != kind || !json.Valid(raw) {
		return nil, false
	}
	inside := bytes.TrimSpace(raw)[1:]
	parts := []json.RawMessage{}
	for i, start, depth := 0, 0, 0; i < len(inside); i++ {
		switch c := inside[i]; {
		case c == '"':
			for i++; inside[i] != '"'; i++ {
				if inside[i] == '\\' {
					i++
				}
			}
		case c == '{' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
		case depth == 0 && (c == ',' || c == ':' || i == len(inside)-1):
			if part := bytes.TrimSpace(inside[start:i]); len(part) > 0 {
				parts = append(parts, part[:len(part):len(part)])
			}
			start = i + 1
		}
	}
	return parts, true
}

// AsString decodes raw, if it is a string.
func AsString(raw json.RawMessage) (string, bool) {
	if TypeOf(raw) != "string" {
		return "", false
	}
	if text, closed := bytes.CutSuffix(raw[1:], []byte{'"'}); closed && raw[0] == '"' && utf8.Valid(text) &&
		!bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return string(text), true
	}
	var s string
	err := json.Unmarshal(raw, &s)
	return s, err == nil
}
