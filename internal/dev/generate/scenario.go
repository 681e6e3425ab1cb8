package main

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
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
	OneOf       []*schema          `json:"oneOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	MinMembers  int                `json:"minProperties,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Patterned   map[string]*schema `json:"patternProperties,omitempty"`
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
	return atLeastOne(orNull(single))
}

func orNull(single *schema) *schema {
	return &schema{AnyOf: []*schema{single, ofType("null")}}
}

func oneOrMany(item *schema) *schema {
	return &schema{AnyOf: []*schema{item, {Types: []string{"array"}, Items: item}}}
}

func atLeastOne(item *schema) *schema {
	return &schema{AnyOf: []*schema{item, {Types: []string{"array"}, MinItems: 1, Items: item}}}
}

// ownKeys lets the author add keys that start with x-.
func ownKeys(object *schema) *schema {
	object.Patterned = map[string]*schema{"^x-": {Description: "Ignored."}}
	return object
}

func described(description string, s *schema) *schema {
	s.Description = description
	return s
}

func listOf(item string) *schema {
	return &schema{Types: []string{"array"}, MinItems: 1, Items: defined(item)}
}

// defineSteps adds each tool's arguments and want, and a step.
func defineSteps(defs map[string]*schema) {
	var steps []*schema
	var bare []string
	name := described("Shown when it fails.", defined("text"))
	for _, tool := range slices.Concat(tools.Full().Tools, scenario.OwnSteps()) {
		arguments := described(tool.Description, fieldsSchema(tool.Arguments, false))
		defs[tool.Name] = arguments
		defs[tool.Name+wantedSuffix] = described("Result fields to expect. A list for one value gives alternatives.", fieldsSchema(tool.Results, true))
		step := map[string]*schema{tool.Name: defined(tool.Name), "want": defined(tool.Name + wantedSuffix)}
		step["want"] = &schema{Ref: step["want"].Ref, MinMembers: 1}
		switch step["name"] = name; {
		case tool.Name == "launch_tui":
			// The file's launch may give the command.
			optional := *arguments
			optional.Types, optional.Required = []string{"object", "null"}, nil
			defs["launch"], step[tool.Name] = &optional, defined("launch")
		case tool.Name == "run":
			arguments.Types = append(arguments.Types, "string", "boolean")
		case tool.Name == "write_files":
			arguments.Additional, arguments.MinMembers = nil, 1
		case len(arguments.Required) == 0:
			arguments.Types, bare = append(arguments.Types, "null"), append(bare, tool.Name)
		}
		steps = append(steps, ownKeys(closedObject(step, tool.Name)))
	}
	include := described("A file that is a list of steps, relative to this one.", defined("text"))
	defs["step"] = &schema{AnyOf: append(steps,
		ownKeys(closedObject(map[string]*schema{"include": include, "name": name}, "include")), &schema{Enum: append(slices.Clone(bare), "launch_tui")})}
}

// fileSchemas has one for a scenario, and one for an included file.
func fileSchemas() []*schema {
	name := described("Default the file's name.", defined("text"))
	sizes := described("Run once at each of these sizes, such as [80x24, 40x10].", atLeastOne(&schema{Types: []string{"string"}, Pattern: `^[0-9]+ *[xX×] *[0-9]+$`}))
	version := &schema{Description: "The version of the format.", AnyOf: []*schema{{Const: 2}, {Const: 1}}}
	const inOrder = "Taken in order until one fails."
	tags, steps := described("For --tag and --skip-tag.", oneOrMany(defined("text"))), described(inOrder, listOf("step"))
	matrix := described("Run once with each combination of these values, which ${{ matrix.NAME }} stands for.", ofType("object"))
	matrix.Patterned, matrix.Additional = map[string]*schema{"^[A-Za-z0-9_-]+$": atLeastOne(defined("text"))}, new(false)
	test := ownKeys(closedObject(map[string]*schema{"name": defined("text"), "tags": tags, "matrix": matrix, "steps": steps}, "name", "steps"))
	file := ownKeys(closedObject(map[string]*schema{
		"version": version, "name": name, "sizes": sizes, "tags": tags, "matrix": matrix, "steps": steps,
		"isolate":  described("Give each test a fresh working folder and HOME, and TZ=UTC.", defined("boolean")),
		"env":      described("Variables for every launch_tui and run. null unsets one.", ofType("object")),
		"launch":   described("Defaults for every launch_tui.", defined("launch")),
		"setup":    described("Taken before each test.", listOf("step")),
		"teardown": described("Taken after each test, also after a failure.", listOf("step")),
		"tests":    {Description: "In place of steps.", Types: []string{"array"}, MinItems: 1, Items: test},
	}, "version"))
	file.OneOf = []*schema{{Required: []string{"steps"}}, {Required: []string{"tests"}}}
	return []*schema{file, described("A file for include.", listOf("step"))}
}

// scenarioSchema is for editors. It takes what the parser takes, which is more than a tool's own schema does: YAML
// gives 123 and no other types than text, and a reference may stand for a number or a boolean.
func scenarioSchema() *schema {
	root := &schema{AnyOf: fileSchemas()}
	root.Dialect, root.Title = "https://json-schema.org/draft/2020-12/schema", "mcp-tui-test scenario"
	reference := &schema{Types: []string{"string"}, Pattern: `\$\{\{.*\}\}`}
	root.Defs = map[string]*schema{
		"text":      ofType("string", "number", "boolean"),
		"reference": reference,
		"integer":   {AnyOf: []*schema{ofType("integer"), defined("reference")}},
		"number":    {AnyOf: []*schema{ofType("number"), defined("reference")}},
		"boolean":   {AnyOf: []*schema{ofType("boolean"), {Enum: []string{"yes", "no", "on", "off"}}, defined("reference")}},
	}
	for _, name := range []string{"text", "integer", "number", "boolean"} {
		root.Defs[name+wantedSuffix] = wantedAs(defined(name))
	}
	defineSteps(root.Defs)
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
	case field.AnyJSON:
		return ofType("object", "array", "string", "number", "boolean")
	case field.Type == tools.Array && len(field.Fields) > 0:
		return oneOrMany(fieldsSchema(field.Fields, wanted))
	case field.Type == tools.Array && wanted:
		return oneOrMany(orNull(defined("text")))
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
