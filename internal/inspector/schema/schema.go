package schema

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// checkLimit bounds the wait for a validation that explodes did not foresee.
const checkLimit = 3 * time.Second

// ErrUnchecked marks a check that could not be made, as against one that failed.
var ErrUnchecked = errors.New("not checked against the schema")

// A Schema describes the arguments of a call, an elicitation's form, or a tool's output.
type Schema struct {
	// Field is the whole value.
	*Field
	raw     json.RawMessage
	compile func() (*jsonschema.Resolved, error)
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
	s.compile = sync.OnceValues(func() (*jsonschema.Resolved, error) {
		root, err := s.decode()
		if err != nil {
			return nil, err
		}
		return root.Resolve(nil)
	})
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

// decode gives the schema as the validator can use it: in a dialect that it knows, and without the patterns that
// Go cannot compile, so that the other rules are still checked.
func (s *Schema) decode() (*jsonschema.Schema, error) {
	if err := s.shapeError(); err != nil {
		return nil, err
	}
	usable := rewrite(s.raw, "", func(_ string, node rawjson.Object) rawjson.Object {
		if _, err := regexp.Compile(node.Text("pattern")); err != nil {
			return node.Without("pattern")
		}
		return node
	})
	root := &jsonschema.Schema{}
	if err := json.Unmarshal(usable, root); err != nil {
		return nil, cmp.Or(firstMisshapen(s.raw), err)
	}
	if strings.Contains(root.Schema, "/draft-0") {
		root.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		root.Schema = ""
	}
	return root, nil
}

// Check validates a value against the whole schema. It returns nil, a *Violation, an error that wraps
// ErrUnchecked, or the context's.
func (s *Schema) Check(ctx context.Context, value json.RawMessage) error {
	verdict := make(chan error, 1)
	go func() { verdict <- s.forDecimalsIn(value).check(value) }()
	select {
	case err := <-verdict:
		return err
	case <-time.After(checkLimit):
		return fmt.Errorf("%w: that took over %v", ErrUnchecked, checkLimit)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *Schema) check(value json.RawMessage) error {
	resolved, err := s.compile()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnchecked, err)
	}
	if s.reading.root.explodes() {
		return fmt.Errorf("%w: its references apply over %d subschemas to one value", ErrUnchecked, maxApplied)
	}
	var instance any
	if err := json.Unmarshal(value, &instance); err != nil {
		return fmt.Errorf("%w: %w", ErrUnchecked, err)
	}
	switch err := resolved.Validate(instance); {
	case err == nil:
		return nil
	case errors.Unwrap(err) == nil:
		// The validator wraps a value's faults. This is the schema's own, such as a circle of references.
		return fmt.Errorf("%w: %w", ErrUnchecked, err)
	default:
		return s.explain(err, "", "", value, rawjson.MaxDepth)
	}
}
