// Package rawjson handles JSON as it was written: members keep their order and numbers their digits.
package rawjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A Member is one name and value of an object.
type Member struct {
	Name  string
	Value json.RawMessage
}

// NewMember encodes a value, as Encode does.
func NewMember[T any](name string, value T) Member { return Member{name, Encode(value)} }

// An Object is a JSON object in its written order.
type Object []Member

// ParseObject is AsObject for text that a person wrote: its error says what is wrong.
func ParseObject(text string) (Object, error) {
	var raw json.RawMessage
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && strings.Contains(strings.TrimSpace(text), "\n") {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), err)
		}
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	object, ok := AsObject(raw)
	if !ok {
		return nil, fmt.Errorf("want a JSON object, got %s", TypeOf(raw))
	}
	return object, nil
}

// Get returns the value of a member, or nil. Of repeated names the last counts, as it does for decoders.
func (o Object) Get(name string) json.RawMessage {
	for _, member := range slices.Backward(o) {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}

// Get decodes a member. One that is missing or of another type gives the zero value.
func Get[T any](object Object, name string) (value T) {
	_ = json.Unmarshal(object.Get(name), &value)
	return value
}

// Has says whether there is such a member.
func (o Object) Has(name string) bool { return o.Get(name) != nil }

// Text returns a member that is a string, or "".
func (o Object) Text(name string) string {
	s, _ := AsString(o.Get(name))
	return s
}

// Set replaces a member, or adds it at the end.
func (o *Object) Set(name string, value json.RawMessage) {
	for i := range slices.Backward(*o) {
		if (*o)[i].Name == name {
			(*o)[i].Value = value
			return
		}
	}
	*o = append(*o, Member{name, value})
}

// With returns a copy in which a member is Set.
func (o Object) With(member Member) Object {
	changed := slices.Clone(o)
	changed.Set(member.Name, member.Value)
	return changed
}

// Without returns a copy that lacks the named members.
func (o Object) Without(names ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m Member) bool { return slices.Contains(names, m.Name) })
}

// Raw writes the object out.
func (o Object) Raw() json.RawMessage {
	out := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, Encode(member.Name)...), ':'), member.Value...)
	}
	return append(out, '}')
}

// MarshalJSON implements json.Marshaler.
func (o Object) MarshalJSON() ([]byte, error) { return o.Raw(), nil }

// Array writes elements out as an array.
func Array(elements []json.RawMessage) json.RawMessage {
	out := []byte{'['}
	for i, element := range elements {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, element...)
	}
	return append(out, ']')
}

// Encode gives JSON that leaves <, > and & readable. The value must be of a type that always encodes.
func Encode[T any](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// TypeOf gives the JSON Schema type of a valid value, or "" for none. Integers count as numbers.
func TypeOf(raw json.RawMessage) string {
	raw = bytes.TrimSpace(raw)
	if len(raw) == 0 {
		return ""
	}
	switch raw[0] {
	case '{':
		return "object"
	case '[':
		return "array"
	case '"':
		return "string"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
}

// Compact gives raw on one line.
func Compact(raw json.RawMessage) string {
	if !bytes.ContainsAny(raw, " \t\r\n") {
		return string(raw)
	}
	var out bytes.Buffer
	if json.Compact(&out, raw) != nil {
		return string(raw)
	}
	return out.String()
}

// MaxDepth is the deepest nesting that is laid out or walked; the work grows with the square of the depth.
const MaxDepth = 64

// Indent lays raw out over lines, unless it is nested too deeply to be read that way.
func Indent(raw json.RawMessage) string {
	var out bytes.Buffer
	if TooDeep(raw) || json.Indent(&out, bytes.TrimSpace(raw), "", "  ") != nil {
		return Compact(raw)
	}
	return out.String()
}

// TooDeep reports whether raw is nested beyond MaxDepth.
func TooDeep(raw json.RawMessage) bool {
	depth, quoted := 0, false
	for i := 0; i < len(raw) && depth <= MaxDepth; i++ {
		switch c := raw[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > MaxDepth
}

// Display gives a string without its quotes, and any other value as compact JSON.
func Display(raw json.RawMessage) string {
	if s, ok := AsString(raw); ok {
		return s
	}
	return Compact(raw)
}

// Equal reports whether a and b are valid and hold the same value.
func Equal(a, b json.RawMessage) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}
