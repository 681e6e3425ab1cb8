package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A Schema describes the arguments of a call, an elicitation's form, or a tool's output.
type Schema struct {
	// Field is the whole value.
	*Field
	raw      json.RawMessage
	compiled func() (*jsonschema.Schema, error)
}

// New reads a schema. It takes anything: Obstacle and Findings say what is wrong with it.
func New(raw json.RawMessage) *Schema {
	root := newDocument(raw)
	s := &Schema{raw: raw, Field: root.field("", nil)}
	if len(raw) > maxFormBytes {
		s.obstacle = fmt.Sprintf("it is larger than %d KiB", maxFormBytes>>10)
	} else if !rawjson.TooDeep(raw) {
		s.Field = root.field("", raw)
	}
	s.compiled = sync.OnceValues(s.compile)
	return s
}

// Raw is the schema as it was written.
func (s *Schema) Raw() json.RawMessage { return s.raw }

// A Parameter is a string that a prompt or a URI template takes.
type Parameter struct {
	Name, Description string
	Required          bool
}

// OfStrings returns the schema of an object that has exactly these parameters.
func OfStrings(parameters []Parameter) *Schema {
	var properties rawjson.Object
	var required []json.RawMessage
	for _, p := range parameters {
		properties.Set(p.Name, fmt.Appendf(nil, `{"type":"string","description":%s}`, rawjson.Encode(p.Description)))
		if p.Required {
			required = append(required, rawjson.Encode(p.Name))
		}
	}
	return New(fmt.Appendf(nil, `{"type":"object","properties":%s,"required":%s,"additionalProperties":false}`,
		properties.Raw(), rawjson.Array(required)))
}

// Obstacle says why a form cannot hold the schema, or is "".
func (s *Schema) Obstacle() string {
	types := s.valueTypes()
	switch err := s.shapeError(); {
	case err != nil:
		return err.Error()
	case s.obstacle != "":
		return s.obstacle
	case len(types) > 0 && !slices.Contains(types, "object"):
		return "it describes " + s.expectation() + ", not an object"
	case s.keywords.Get("properties") != nil && rawjson.TypeOf(s.keywords.Get("properties")) != "object":
		return "its properties are not an object"
	case len(s.properties) > 0:
		return ""
	}
	extra := rawjson.Compact(s.keywords.Get("additionalProperties"))
	if s.keywords.Get("patternProperties") != nil || (extra != "" && extra != "false" && s.keywords.Get("properties") == nil) {
		return "it does not name its properties"
	}
	return ""
}

func (s *Schema) shapeError() error {
	switch {
	case s.raw == nil:
		return errors.New("there is no schema")
	case rawjson.TypeOf(s.raw) != "object":
		return errors.New("the schema is not a JSON object")
	case rawjson.TooDeep(s.raw):
		return fmt.Errorf("the schema is nested more than %d deep", rawjson.MaxDepth)
	}
	return nil
}
