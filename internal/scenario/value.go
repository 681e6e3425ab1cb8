package scenario

import (
	"encoding/json"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

type kind uint8

const (
	// fixed is a number, a boolean or null.
	fixed kind = iota
	text
	list
	object
	// oneOf is a wanted field's alternatives.
	oneOf
	// varying is a boolean that the matrix gives. It is fixed in each cell.
	varying
)

// value is part of a step, read as the type that the tool table gives it.
type value struct {
	at position
	// name is set for an object's member.
	name string
	kind kind
	// syntax is how the tool reads a text, given the step's other arguments.
	syntax   tools.Syntax
	json     string
	template template
	items    []value
	// bareNull marks a text that was written as null, without quotes.
	bareNull bool
	file     *source
}

func (v *value) place() place { return place{v.file, v.at} }

// setFile says where the value and its parts were written.
func (v *value) setFile(file *source) {
	v.file, v.template.dir = file, file.dir
	for i := range v.items {
		v.items[i].setFile(file)
	}
}

func (v *value) member(name string) *value {
	if i := slices.IndexFunc(v.items, func(item value) bool { return item.name == name }); i >= 0 {
		return &v.items[i]
	}
	return nil
}

// isSet says whether a member is true.
func (v *value) isSet(name string) bool {
	member := v.member(name)
	return member != nil && member.json == "true"
}

// takePatternsAsText follows literal, which reaches the patterns beside it and within those.
func (v *value) takePatternsAsText() {
	if v.syntax == tools.Pattern {
		v.syntax = ""
	}
	for i := range v.items {
		v.items[i].takePatternsAsText()
	}
}

// inCell gives a copy whose booleans are those of a run's matrix.
func (v *value) inCell(vars *variables) value {
	chosen := *v
	if v.kind == varying {
		chosen.kind, chosen.json = fixed, booleanJSON(vars.expand(v))
	}
	chosen.items = make([]value, len(v.items))
	for i := range v.items {
		chosen.items[i] = v.items[i].inCell(vars)
	}
	if chosen.isSet("literal") {
		chosen.takePatternsAsText()
	}
	return chosen
}

// references lists the variables that the value and its parts use.
func (v *value) references() []reference {
	references := slices.Clone(v.template.references)
	for i := range v.items {
		references = append(references, v.items[i].references()...)
	}
	return references
}

// encode writes the value as JSON, with what textOf gives for each string.
func (v *value) encode(textOf func(*value) string) json.RawMessage {
	switch v.kind {
	case fixed:
		return json.RawMessage(v.json)
	case text, varying:
		return rawjson.Encode(textOf(v))
	case object:
		members := make(rawjson.Object, len(v.items))
		for i := range v.items {
			members[i] = rawjson.Member{Name: v.items[i].name, Value: v.items[i].encode(textOf)}
		}
		return members.Raw()
	}
	items := make([]json.RawMessage, len(v.items))
	for i := range v.items {
		items[i] = v.items[i].encode(textOf)
	}
	return rawjson.Encode(items)
}

// source is the value as written.
func (v *value) source() json.RawMessage {
	return v.encode(func(v *value) string { return v.template.source })
}
