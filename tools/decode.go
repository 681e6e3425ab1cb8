package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// ArgumentError is a call that does not fit the input schema: an argument is missing, unknown or of the wrong type.
// It has no typed result. A bad value of the right type gets one, with the code invalid_argument.
type ArgumentError struct {
	// Argument is the name at fault, with a dot before a part of an object.
	Argument string
	message  string
}

func (e *ArgumentError) Error() string { return e.message }

// decoder fills an argument struct from what hosts really send.
type decoder struct {
	// badValue is the first value of the right type that is out of bounds.
	badValue error
}

// object returns the fields that were given. prefix is the path to the object, for messages.
func (d *decoder) object(into reflect.Value, fields []Field, members map[string]json.RawMessage, prefix string) ([]Field, error) {
	known := names(fields)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if slices.Contains(known, name) {
			continue
		}
		advice := "; this tool takes no arguments"
		if len(known) > 0 {
			advice = cmp.Or(fault.DidYouMean(name, known), ".") + " The arguments are " + strings.Join(known, ", ")
		}
		return nil, &ArgumentError{prefix + name, fmt.Sprintf("unknown argument %q%s", fault.Brief(prefix+name), advice)}
	}
	var given []Field
	for _, field := range fields {
		path := prefix + field.Name
		value := members[field.Name]
		if value == nil || string(value) == "null" {
			if field.Required {
				return nil, &ArgumentError{path, fmt.Sprintf("missing required argument %q (%s)", path, field.expectation())}
			}
			continue
		}
		if err := d.value(into.FieldByIndex(field.index), &field, value, path); err != nil {
			return nil, err
		}
		given = append(given, field)
	}
	return given, nil
}

func (d *decoder) value(into reflect.Value, field *Field, value json.RawMessage, path string) error {
	if field.Nullable {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	// Hosts put numbers, booleans, arrays and objects inside strings.
	var text string
	inner, quoted := value, json.Unmarshal(value, &text) == nil
	if quoted {
		inner = bytes.TrimSpace([]byte(text))
	}
	if field.AnyJSON {
		setAnyJSON(into, field, value, inner)
		return nil
	}
	ok := false
	switch field.Type {
	case String:
		ok = quoted
		into.SetString(d.enumValue(field, text, path))
	case Boolean:
		isTrue := bytes.EqualFold(inner, []byte("true"))
		ok = isTrue || bytes.EqualFold(inner, []byte("false"))
		into.SetBool(isTrue)
	case Integer, Number:
		ok = d.number(into, field, inner, path)
	case Array:
		if len(field.Fields) > 0 {
			return d.objects(into, field, inner, path)
		}
		var list []string
		if ok = json.Unmarshal(inner, &list) == nil && list != nil; !ok && quoted {
			list, ok = []string{text}, true
		}
		into.Set(reflect.ValueOf(list))
	case Object:
		var members map[string]json.RawMessage
		if ok = json.Unmarshal(inner, &members) == nil; ok && len(field.Fields) > 0 {
			_, err := d.object(into, field.Fields, members, path+".")
			return err
		}
		ok = ok && scalarMap(into, members)
	}
	if !ok {
		return &ArgumentError{path, fmt.Sprintf("argument %q must be %s, not %s", path, field.expectation(), fault.Brief(string(value)))}
	}
	return nil
}

// setAnyJSON takes a string for itself, unless its inner text is an object or an array. One value is a list of one.
func setAnyJSON(into reflect.Value, field *Field, value, inner json.RawMessage) {
	isContainer := json.Valid(inner) && (inner[0] == '{' || inner[0] == '[')
	var items []json.RawMessage
	switch {
	case field.Type == Array && isContainer && json.Unmarshal(inner, &items) == nil:
		into.Set(reflect.ValueOf(items))
	case field.Type == Array:
		into.Set(reflect.ValueOf([]json.RawMessage{value}))
	case isContainer:
		into.SetBytes(inner)
	default:
		into.SetBytes(value)
	}
}

// decodePart fills a struct from an object inside an argument that takes any JSON. path is the object's, for messages.
func decodePart[T any](into *T, object json.RawMessage, path string) error {
	var d decoder
	field := Field{Type: Object, Fields: fieldsOf(reflect.TypeFor[T]())}
	if err := d.value(reflect.ValueOf(into).Elem(), &field, object, path); err != nil {
		return fault.InvalidArgument.Errorf("%v", err)
	}
	return d.badValue
}

// objects fills a list, and takes one object for a list of one.
func (d *decoder) objects(into reflect.Value, field *Field, value json.RawMessage, path string) error {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.value(into.Index(i), &Field{Type: Object, Fields: field.Fields}, item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) enumValue(field *Field, text, path string) string {
	if len(field.Enum) == 0 {
		return text
	}
	if i := slices.IndexFunc(field.Enum, func(value string) bool { return strings.EqualFold(value, text) }); i >= 0 {
		return field.Enum[i]
	}
	d.refuse("%s is %q, but must be one of %s%s", path, fault.Brief(text), strings.Join(field.Enum, ", "), fault.DidYouMean(text, field.Enum))
	return ""
}

func (d *decoder) number(into reflect.Value, field *Field, text []byte, path string) bool {
	number, err := strconv.ParseFloat(string(text), 64)
	// ParseFloat also takes "nan" and "inf", and gives an infinity with its error for what is too large.
	if !json.Valid(text) || err != nil && !math.IsInf(number, 0) || field.Type == Integer && number != math.Trunc(number) {
		return false
	}
	least, most, unit := field.least, field.most, ""
	if field.Type == Number && field.Syntax != Ratio {
		unit = " seconds"
	} else if least == most {
		least, most = math.MinInt32, math.MaxInt32
	}
	switch {
	case number < least || number > most:
		d.refuse("%s is %s, but must be from %.0f to %.0f%s", path, fault.Brief(string(text)), least, most, unit)
	case field.Type == Integer:
		into.SetInt(int64(number))
	default:
		into.SetFloat(number)
	}
	return true
}

// scalarMap takes a boolean or a number as its JSON text.
func scalarMap(into reflect.Value, members map[string]json.RawMessage) bool {
	texts := make(map[string]string, len(members))
	for name, value := range members {
		text := string(value)
		if strings.IndexByte("[{n", value[0]) >= 0 || value[0] == '"' && json.Unmarshal(value, &text) != nil {
			return false
		}
		texts[name] = text
	}
	into.Set(reflect.ValueOf(texts))
	return true
}

func (d *decoder) refuse(format string, args ...any) {
	if d.badValue == nil {
		d.badValue = fault.InvalidArgument.Errorf(format, args...)
	}
}

func (f *Field) expectation() string {
	switch {
	case f.Type == Array && len(f.Fields) > 0:
		return "a list of objects"
	case f.Type == Array:
		return "a list of strings"
	case f.Type == Object && len(f.Fields) == 0:
		return "an object of strings, numbers or booleans"
	case f.Type == Object || f.Type == Integer:
		return "an " + string(f.Type)
	}
	return "a " + string(f.Type)
}
