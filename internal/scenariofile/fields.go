package scenariofile

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Field is a member of a JSON object.
type Field struct {
	Name  string
	Value json.RawMessage
}

// Fields is a JSON object that keeps its order. Its methods return changed copies.
type Fields []Field

// NewField encodes a value, which must be of a type that always encodes.
func NewField[T any](name string, value T) Field {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Field{name, data}
}

// FieldsOf lists the members of a JSON object, and nothing for any other value.
func FieldsOf(object json.RawMessage) Fields {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil
	}
	var fields Fields
	for decoder.More() {
		var field Field
		token, err := decoder.Token()
		if err != nil || decoder.Decode(&field.Value) != nil {
			return nil
		}
		field.Name, _ = token.(string)
		fields = append(fields, field)
	}
	return fields
}

// Get decodes a member. One that is missing or of another type gives the zero value.
func Get[T any](fields Fields, name string) (value T) {
	if i := fields.index(name); i >= 0 {
		_ = json.Unmarshal(fields[i].Value, &value)
	}
	return value
}

func (f Fields) index(name string) int {
	return slices.IndexFunc(f, func(field Field) bool { return field.Name == name })
}

// Has says whether there is such a member.
func (f Fields) Has(name string) bool { return f.index(name) >= 0 }

// With replaces or adds a member.
func (f Fields) With(field Field) Fields {
	changed := slices.Clone(f)
	if i := f.index(field.Name); i >= 0 {
		changed[i] = field
		return changed
	}
	return append(changed, field)
}

// Without removes members.
func (f Fields) Without(names ...string) Fields {
	return slices.DeleteFunc(slices.Clone(f), func(field Field) bool { return slices.Contains(names, field.Name) })
}

// MarshalJSON implements json.Marshaler.
func (f Fields) MarshalJSON() ([]byte, error) { return f.JSON(), nil }

// JSON is the object.
func (f Fields) JSON() json.RawMessage {
	data := []byte{'{'}
	for i, field := range f {
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(append(data, NewField("", field.Name).Value...), ':'), field.Value...)
	}
	return append(data, '}')
}
