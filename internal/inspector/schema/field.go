// Package schema turns JSON Schemas into fields, and what people type into checked arguments.
package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A Choice is one value of an enum, and what to call it.
type Choice struct {
	Value json.RawMessage
	Title string
}

// A Field is what a schema says of one value, with references followed and unions merged.
// Its properties and items are worked out on demand, so a schema may refer to itself.
type Field struct {
	Name, Title, Description string
	Required, Nullable       bool
	// Types lacks "null". It is empty if any type will do.
	Types   []string
	Choices []Choice
	Default json.RawMessage

	reading    *reading
	item       atomic.Pointer[Field]
	keywords   rawjson.Object // those that are looked up later
	properties rawjson.Object
	declared   map[string]json.RawMessage // properties, by name
	required   []string
	items      json.RawMessage
	// closed is false if a union has a branch that is not limited to Choices.
	closed bool
	// obstacle says why the properties do not describe the value.
	obstacle string
}

// merge adds a schema that applies as well as those merged before, which take precedence.
func (f *Field) merge(raw json.RawMessage, budget *int) {
	if *budget -= len(raw) + mergeCost; *budget < 0 {
		f.obstacle = "its references go round in a circle, or are too many"
		return
	}
	node, _ := rawjson.AsObject(raw)
	f.mergeKeywords(node)
	if ref := node.Text("$ref"); ref != "" {
		if target := f.reading.root.resolve(ref); target != nil {
			f.merge(target, budget)
		} else {
			f.obstacle = fmt.Sprintf("the reference %s cannot be followed", ref)
		}
	}
	parts, _ := rawjson.AsArray(node.Get("allOf"))
	for _, part := range parts {
		f.merge(part, budget)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches, ok := rawjson.AsArray(node.Get(keyword)); ok {
			f.mergeUnion(keyword, branches, budget)
		}
	}
}

func (f *Field) mergeKeywords(node rawjson.Object) {
	f.Title, f.Description = cmp.Or(f.Title, node.Text("title")), cmp.Or(f.Description, node.Text("description"))
	if f.Default == nil {
		f.Default = node.Get("default")
	}
	if f.items == nil && node.Get("prefixItems") == nil {
		f.items = node.Get("items")
	}
	f.keep(node)
	if len(f.Types) == 0 {
		for _, name := range stringsOf(node.Get("type")) {
			f.addType(name)
		}
	}
	properties, _ := rawjson.AsObject(node.Get("properties"))
	f.addProperties(properties)
	f.required = append(f.required, stringsOf(node.Get("required"))...)

	values, _ := rawjson.AsArray(node.Get("enum"))
	titles := stringsOf(node.Get("enumNames"))
	if value := node.Get("const"); value != nil {
		values, titles = []json.RawMessage{value}, nil
	}
	if len(f.Choices) > 0 || len(values) == 0 {
		return
	}
	f.closed = true
	for i, value := range values {
		choice := Choice{Value: value, Title: rawjson.Display(value)}
		if len(titles) == len(values) {
			choice.Title = titles[i]
		}
		if rawjson.TypeOf(value) == "null" {
			f.Nullable = true
		} else {
			f.Choices = append(f.Choices, choice)
		}
	}
}

func (f *Field) keep(node rawjson.Object) {
	for _, name := range [...]string{"format", "writeOnly", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems",
		"properties", "patternProperties", "additionalProperties"} {
		if value := node.Get(name); value != nil && f.keywords.Get(name) == nil {
			f.keywords.Set(name, value)
		}
	}
}

// maxTypes is more than JSON Schema has.
const maxTypes = 16

func (f *Field) addType(name string) {
	if name == "null" {
		f.Nullable = true
	} else if len(f.Types) < maxTypes && !slices.Contains(f.Types, name) {
		f.Types = append(f.Types, name)
	}
}

func (f *Field) addProperties(properties rawjson.Object) {
	if f.declared == nil && len(properties) > 0 {
		f.declared = map[string]json.RawMessage{}
	}
	for _, property := range properties {
		if f.declared[property.Name] == nil {
			f.declared[property.Name], f.properties = property.Value, append(f.properties, property)
		}
	}
}

func (f *Field) mergeUnion(keyword string, raws []json.RawMessage, budget *int) {
	var branches, shapes []*Field
	for _, raw := range raws {
		branch := &Field{reading: f.reading}
		// A long titled enum is not what the budget guards against.
		if node, _ := rawjson.AsObject(raw); node.Get("const") != nil {
			branch.mergeKeywords(node)
		} else {
			branch.merge(raw, budget)
		}
		f.Nullable, f.obstacle = f.Nullable || branch.Nullable, cmp.Or(f.obstacle, branch.obstacle)
		if branch.Nullable && len(branch.Types) == 0 && len(branch.Choices) == 0 {
			continue
		}
		if branches = append(branches, branch); len(branch.properties) > 0 {
			shapes = append(shapes, branch)
		}
	}
	typed := len(f.Types) == 0 && !slices.ContainsFunc(branches, func(b *Field) bool { return len(b.valueTypes()) == 0 })
	ownChoices := len(f.Choices) > 0
	f.closed = ownChoices || !slices.ContainsFunc(branches, func(b *Field) bool { return !b.closed })
	for _, branch := range branches {
		if typed {
			for _, name := range branch.valueTypes() {
				f.addType(name)
			}
		}
		if len(branch.Choices) == 1 && branch.Title != "" {
			branch.Choices[0].Title = branch.Title
		}
		if !ownChoices {
			f.Choices = append(f.Choices, branch.Choices...)
		}
		if f.items == nil {
			f.items = branch.items
		}
	}
	if len(branches) == 1 {
		f.keep(branches[0].keywords)
		f.Description = cmp.Or(f.Description, branches[0].Description)
	}
	f.mergeShapes(keyword, shapes, len(branches) == 1)
}

// mergeShapes takes the properties of a union's branches. Only one branch can add to what the form shows.
func (f *Field) mergeShapes(keyword string, shapes []*Field, only bool) {
	known := len(f.properties)
	for _, shape := range shapes {
		f.addProperties(shape.properties)
		if only || (known == 0 && len(shapes) == 1) {
			f.required = append(f.required, shape.required...)
		}
	}
	if len(shapes) > 1 && len(f.properties) > known {
		f.obstacle = fmt.Sprintf("it is a choice between %d objects (%s)", len(shapes), keyword)
	}
}

// valueTypes is Types or, without any, what the other keywords imply.
func (f *Field) valueTypes() []string {
	if len(f.Types) > 0 {
		return f.Types
	}
	if len(f.properties) > 0 {
		return []string{"object"}
	}
	var types []string
	for _, choice := range f.Choices {
		if name := rawjson.TypeOf(choice.Value); !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	return types
}

// Is reports whether the field's only type, apart from null, is name.
func (f *Field) Is(name string) bool { return slices.Equal(f.valueTypes(), []string{name}) }

// Properties returns the declared properties in their written order, and then any that are only required.
func (f *Field) Properties() []*Field {
	var fields []*Field
	seen, pass := map[string]*Field{}, &reading{root: f.reading.root}
	for _, property := range f.properties {
		seen[property.Name] = pass.field(property.Name, property.Value)
		fields = append(fields, seen[property.Name])
	}
	for _, name := range f.required {
		if seen[name] == nil {
			// These all repeat one schema, which so does not count as written in place.
			var raw json.RawMessage
			if pass.spent.Load() < objectBudget {
				raw = f.schemaOf(name)
			}
			seen[name] = pass.field(name, raw)
			fields = append(fields, seen[name])
		}
		seen[name].Required = true
	}
	return fields
}

// Property returns one property. One that is not declared has the schema of additional properties, if any.
func (f *Field) Property(name string) *Field {
	return f.reading.root.field(name, f.schemaOf(name))
}

func (f *Field) schemaOf(property string) json.RawMessage {
	if raw := f.declared[property]; raw != nil || f.keywords.Get("patternProperties") != nil {
		return raw
	}
	return f.keywords.Get("additionalProperties")
}

// Item describes the elements of an array.
func (f *Field) Item() *Field {
	if f.item.Load() == nil {
		f.item.Store(f.reading.field("", f.items))
	}
	return f.item.Load()
}

// IsSecret reports whether the schema marks the value as a password, or as never to be read back.
func (f *Field) IsSecret() bool {
	return f.keywords.Text("format") == "password" || string(f.keywords.Get("writeOnly")) == "true"
}

// IsForm reports whether the field is an object that its properties describe.
func (f *Field) IsForm() bool { return len(f.properties) > 0 && f.obstacle == "" }

// IsFormList reports whether the field is an array of such objects.
func (f *Field) IsFormList() bool { return f.items != nil && f.Item().IsForm() }

// Options returns the values to pick from: an enum's, or a boolean's two.
func (f *Field) Options() []Choice {
	if len(f.Choices) == 0 && f.Is("boolean") {
		return []Choice{{json.RawMessage("true"), "true"}, {json.RawMessage("false"), "false"}}
	}
	return f.Choices
}

// MultiChoices returns the values that an array's elements are limited to.
func (f *Field) MultiChoices() []Choice {
	if f.Is("array") && f.Item().closed {
		return f.Item().Choices
	}
	return nil
}

// stringsOf reads a string or an array of them.
func stringsOf(raw json.RawMessage) []string {
	if one, ok := rawjson.AsString(raw); ok {
		return []string{one}
	}
	var many []string
	if raw == nil || json.Unmarshal(raw, &many) != nil {
		return nil
	}
	return many
}
