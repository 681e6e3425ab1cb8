package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// Parse reads typed text as a value of the field's type. With several types, the text decides: JSON of one of them
// is that, and anything else is a string. If it fails it still returns a value, for a call that is sent anyway.
func (f *Field) Parse(text string) (json.RawMessage, error) {
	for _, choice := range f.Choices {
		if rawjson.Display(choice.Value) == text {
			return choice.Value, nil
		}
	}
	if i := slices.IndexFunc(f.Choices, func(c Choice) bool { return c.Title == text }); i >= 0 {
		return f.Choices[i].Value, nil
	}
	if f.Is("string") {
		return rawjson.Encode(text), nil
	}
	trimmed := strings.TrimSpace(text)
	if lower := strings.ToLower(trimmed); f.Is("boolean") && (lower == "true" || lower == "false") {
		trimmed = lower
	}
	if !f.takes("string") {
		trimmed = jsonNumber(trimmed)
	}
	value := rawjson.Encode(text)
	if json.Valid([]byte(trimmed)) {
		literal := json.RawMessage(rawjson.Compact(json.RawMessage(trimmed)))
		if f.takes(f.typeOf(literal)) {
			return literal, nil
		}
		if !f.takes("string") {
			value = literal
		}
	}
	if f.takes("string") {
		return value, nil
	}
	if list, ok := f.parseList(trimmed); ok {
		return list, nil
	}
	return value, fmt.Errorf("%q is not %s", plain.Clip(text, 60), f.expectation())
}

var decimal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\+|(-))?(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`) })

// jsonNumber respells a number that people write and JSON refuses, such as .5, +2 or 08. Other text stays as it is.
func jsonNumber(text string) string {
	parts := decimal().FindStringSubmatch(text)
	if parts == nil || parts[2]+parts[3] == "" {
		return text
	}
	sign, whole, fraction, exponent := parts[1], cmp.Or(strings.TrimLeft(parts[2], "0"), "0"), parts[3], parts[4]
	return sign + strings.TrimSuffix(whole+"."+fraction, ".") + exponent
}

// parseList reads "a, b" for an array of plain values.
func (f *Field) parseList(text string) (json.RawMessage, bool) {
	item := f.Item()
	if !f.takes("array") || strings.HasPrefix(text, "[") || slices.Contains(item.valueTypes(), "array") || item.Is("object") {
		return nil, false
	}
	elements := []json.RawMessage{}
	for part := range strings.SplitSeq(text, ",") {
		if text == "" {
			break
		}
		element, err := item.Parse(strings.TrimSpace(part))
		if err != nil {
			return nil, false
		}
		elements = append(elements, element)
	}
	return rawjson.Array(elements), true
}

func (f *Field) takes(name string) bool {
	types := f.valueTypes()
	switch {
	case len(types) == 0:
		return true
	case name == "null":
		return f.Nullable
	}
	return slices.Contains(types, name) || (name == "integer" && slices.Contains(types, "number"))
}

var wholeNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d+(\.0+)?([eE]\+?\d+)?$`) })

// typeOf names a value's type in the field's own terms: 5 is a number, unless the field knows integers.
func (f *Field) typeOf(value json.RawMessage) string {
	if slices.Contains(f.Types, "integer") && wholeNumber().Match(value) {
		return "integer"
	}
	return rawjson.TypeOf(value)
}

func (f *Field) expectation() string {
	var phrases []string
	for _, name := range f.valueTypes() {
		switch name {
		case "boolean":
			phrases = append(phrases, "true or false")
		case "integer":
			phrases = append(phrases, "an integer")
		case "array", "object":
			phrases = append(phrases, "a JSON "+name)
		default:
			phrases = append(phrases, "a "+name)
		}
	}
	return strings.Join(phrases, " or ")
}

// Text is how a value is shown in the field: by its title if it has one.
func (f *Field) Text(value json.RawMessage) string {
	if i := IndexOf(f.Choices, value); i >= 0 {
		return f.Choices[i].Title
	}
	return rawjson.Display(value)
}

// IndexOf finds a value among choices, or returns -1.
func IndexOf(choices []Choice, value json.RawMessage) int {
	compact := rawjson.Compact(value)
	return slices.IndexFunc(choices, func(c Choice) bool { return rawjson.Compact(c.Value) == compact })
}

// A Mismatch is typed text that is not of its argument's type.
type Mismatch struct {
	Argument string
	Err      error
}

func (m *Mismatch) Error() string { return m.Argument + ": " + m.Err.Error() }

// Assign sets one argument from a command line: key=text, or key:=JSON. A key that is not a property itself may
// be a path of them, as in address.city. After a *Mismatch the argument is set all the same.
func (f *Field) Assign(arguments *rawjson.Object, assignment string) error {
	key, text, ok := strings.Cut(assignment, "=")
	key, literal := strings.CutSuffix(key, ":")
	if !ok || key == "" {
		return fmt.Errorf("write the argument %q as key=value, or as key:=JSON", assignment)
	}
	if literal && !json.Valid([]byte(text)) {
		return fmt.Errorf("%s: what follows := must be JSON, and %q is not", key, plain.Clip(text, 60))
	}
	var mismatch error
	f.assign(arguments, key, func(leaf *Field) json.RawMessage {
		if literal {
			return json.RawMessage(text)
		}
		value, err := leaf.Parse(text)
		if err != nil {
			mismatch = &Mismatch{key, err}
		}
		return value
	})
	return mismatch
}

func (f *Field) assign(object *rawjson.Object, key string, read func(*Field) json.RawMessage) {
	head, rest, dotted := strings.Cut(key, ".")
	if !dotted || f.declared[key] != nil || f.declared[head] == nil {
		object.Set(key, read(f.Property(key)))
		return
	}
	inner, _ := rawjson.AsObject(object.Get(head))
	f.Property(head).assign(&inner, rest, read)
	object.Set(head, inner.Raw())
}

// Assignment writes an argument so that Assign reads the same value back. It fails for a name that Assign would split.
func (f *Field) Assignment(argument rawjson.Member) (string, bool) {
	forms := []string{argument.Name + "=" + rawjson.Display(argument.Value), argument.Name + ":=" + plain.JSON(rawjson.Compact(argument.Value))}
	for _, form := range forms {
		var read rawjson.Object
		if !strings.ContainsFunc(form, plain.Unsafe) && f.Assign(&read, form) == nil &&
			rawjson.Equal(read.Raw(), rawjson.Object{argument}.Raw()) {
			return form, true
		}
	}
	return "", false
}

// WithDefaults adds the default of each property that values lacks.
func (f *Field) WithDefaults(values rawjson.Object) rawjson.Object {
	values = slices.Clone(values)
	for _, property := range f.Properties() {
		if property.Default != nil && values.Get(property.Name) == nil {
			values.Set(property.Name, property.Default)
		}
	}
	return values
}

// Strays describes the arguments that are allowed only because the schema says nothing of other properties.
// They are most often slips, which a server ignores.
func (f *Field) Strays(arguments rawjson.Object) []string {
	if !f.IsForm() || f.keywords.Get("additionalProperties") != nil || f.keywords.Get("patternProperties") != nil {
		return nil
	}
	var strays []string
	for _, argument := range arguments {
		if f.declared[argument.Name] == nil && !slices.Contains(f.required, argument.Name) {
			strays = append(strays, argument.Name+" is not among the schema's properties"+f.didYouMean(argument.Name))
		}
	}
	return strays
}

// didYouMean suggests the declared property that name may have meant.
func (f *Field) didYouMean(name string) string {
	var names []string
	for _, property := range f.properties {
		names = append(names, property.Name)
	}
	return fault.DidYouMean(name, names)
}
