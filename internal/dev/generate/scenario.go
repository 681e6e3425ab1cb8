package main

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// schema is the part of JSON Schema that describes scenario files.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Types       []string           `json:"type,omitempty"`
	Const       int                `json:"const,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Additional  *bool              `json:"additionalProperties,omitempty"`
	Defs        map[string]*schema `json:"$defs,omitempty"`
}

func ofType(types ...string) *schema { return &schema{Types: types} }
func defined(name string) *schema    { return &schema{Ref: "#/$defs/" + name} }

func closedObject(properties map[string]*schema, required ...string) *schema {
	return &schema{Types: []string{"object"}, Properties: properties, Required: required, Additional: new(false)}
}

const wantedSuffix = "Wanted"

// wantedAs also takes null, and a list of alternatives.
func wantedAs(single *schema) *schema {
	return oneOrMany(&schema{AnyOf: []*schema{single, ofType("null")}})
}

func oneOrMany(item *schema) *schema {
	return &schema{AnyOf: []*schema{item, {Types: []string{"array"}, Items: item}}}
}

// scenarioSchema is for editors. It takes what the parser takes, which is more than a tool's own schema does: YAML
// gives 123 and no other types than text, and a reference may stand for a number.
func scenarioSchema() *schema {
	var steps []*schema
	var withoutArguments []string
	for _, tool := range tools.Full().Tools {
		arguments := fieldsSchema(tool.Arguments, false)
		if arguments.Description = tool.Description; len(arguments.Required) == 0 {
			arguments.Types, withoutArguments = append(arguments.Types, "null"), append(withoutArguments, tool.Name)
		}
		want := fieldsSchema(tool.Results, true)
		want.Description = "Result fields to expect. A list for one value gives alternatives."
		steps = append(steps, closedObject(map[string]*schema{tool.Name: arguments, "want": want}, tool.Name))
	}
	root := closedObject(map[string]*schema{
		"version": {Description: "The version of the format.", Const: scenariofile.Version},
		"name":    {Description: "Default the file's name.", Ref: defined("text").Ref},
		"sizes":   oneOrMany(&schema{Types: []string{"string"}, Pattern: `^[0-9]+ *[xX×] *[0-9]+$`}),
		"steps": {
			Description: "Tool calls, taken in order until one fails.", Types: []string{"array"}, MinItems: 1,
			Items: &schema{AnyOf: append(steps, &schema{Enum: withoutArguments})},
		},
	}, "version", "steps")
	root.Properties["sizes"].Description = "Run once at each of these sizes, such as [80x24, 40x10]."
	root.Dialect, root.Title = "https://json-schema.org/draft/2020-12/schema", "mcp-tui-test scenario"
	reference := &schema{Types: []string{"string"}, Pattern: `\$\{\{.*\}\}`}
	root.Defs = map[string]*schema{
		"text":      ofType("string", "number", "boolean"),
		"reference": reference,
		"integer":   {AnyOf: []*schema{ofType("integer"), defined("reference")}},
		"number":    {AnyOf: []*schema{ofType("number"), defined("reference")}},
		"boolean":   {AnyOf: []*schema{ofType("boolean"), {Enum: []string{"yes", "no", "on", "off"}}}},
	}
	for _, name := range []string{"text", "integer", "number", "boolean"} {
		root.Defs[name+wantedSuffix] = wantedAs(defined(name))
	}
	return root
}

func fieldsSchema(fields []tools.Field, wanted bool) *schema {
	object := closedObject(map[string]*schema{})
	for _, field := range fields {
		object.Properties[field.Name] = fieldSchema(field, wanted)
		object.Properties[field.Name].Description = field.Description
		if field.Required && !wanted {
			object.Required = append(object.Required, field.Name)
		}
	}
	return object
}

func fieldSchema(field tools.Field, wanted bool) *schema {
	var single *schema
	switch {
	case field.Type == tools.Array && len(field.Fields) > 0:
		return oneOrMany(fieldsSchema(field.Fields, wanted))
	case field.Type == tools.Array:
		return oneOrMany(defined("text"))
	case len(field.Fields) > 0:
		return fieldsSchema(field.Fields, wanted)
	case field.Type == tools.Object:
		return ofType("object")
	case len(field.Enum) > 0:
		single = &schema{AnyOf: []*schema{{Enum: field.Enum}, defined("reference")}}
	case field.Type == tools.String:
		single = defined("text")
	default:
		single = defined(string(field.Type))
	}
	switch {
	case !wanted:
		return single
	case single.Ref != "":
		return &schema{Ref: single.Ref + wantedSuffix}
	}
	return wantedAs(single)
}
