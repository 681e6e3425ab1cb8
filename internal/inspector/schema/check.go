package schema

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// checkLimit bounds the wait for a validation that explodes did not foresee.
const checkLimit = 3 * time.Second

// address is the name by which the validator knows the schema.
const address = "schema:///root"

// ErrUnchecked marks a check that could not be made, as against one that failed.
var ErrUnchecked = errors.New("not checked against the schema")

// Go servers often write null for these, where they mean to leave them out.
var oftenNull = []string{"properties", "required", "items", "enum", "type"}

// noLoader takes the place of the validator's own, which would read any file that a server's schema names.
type noLoader struct{}

func (noLoader) Load(string) (any, error) { return nil, errors.New("it is outside the schema") }

func (s *Schema) compile() (*jsonschema.Schema, error) {
	if err := s.shapeError(); err != nil {
		return nil, err
	}
	var document any
	if err := json.Unmarshal(rewrite(s.raw, "", withUsableKeywords), &document); err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(noLoader{})
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	if invalid, is := errors.AsType[*jsonschema.SchemaValidationError](err); is {
		if failure, is := errors.AsType[*jsonschema.ValidationError](invalid.Err); is {
			return nil, s.misshapen(failure, strings.TrimPrefix(invalid.URL, address))
		}
	}
	return compiled, err
}

// withUsableKeywords leaves out what cannot be checked, so that the other rules still are.
func withUsableKeywords(_ string, node rawjson.Object) rawjson.Object {
	if _, err := regexp.Compile(node.Text("pattern")); err != nil {
		node = node.Without("pattern")
	}
	if !strings.Contains(node.Text("$schema"), "json-schema.org/draft") {
		node = node.Without("$schema")
	}
	for _, keyword := range oftenNull {
		if rawjson.TypeOf(node.Get(keyword)) == "null" {
			node = node.Without(keyword)
		}
	}
	// Only some drafts make a rule of this, and servers differ on what each format allows.
	return node.Without("format")
}

// Check validates a value against the whole schema. It returns nil, a *Violation, an error that wraps
// ErrUnchecked, or the context's.
func (s *Schema) Check(ctx context.Context, value json.RawMessage) error {
	verdict := make(chan error, 1)
	go func() { verdict <- s.check(value) }()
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
	compiled, err := s.compiled()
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
	failure, failed := errors.AsType[*jsonschema.ValidationError](compiled.Validate(instance))
	switch {
	case !failed:
		return nil
	case hasCycle(failure):
		return fmt.Errorf("%w: it has a reference cycle", ErrUnchecked)
	}
	return s.describe(brokenRules(failure)[0], value)
}

func hasCycle(failure *jsonschema.ValidationError) bool {
	_, isCycle := failure.ErrorKind.(*kind.RefCycle)
	return isCycle || slices.ContainsFunc(failure.Causes, hasCycle)
}
