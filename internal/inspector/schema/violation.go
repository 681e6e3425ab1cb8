package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A Violation is a rule of the schema that a value breaks.
type Violation struct {
	// Path leads to the offending part, as in "items[2].name". It is empty if the rule is about the whole.
	Path    string
	Problem string
}

func (v *Violation) Error() string {
	if v.Path == "" {
		return v.Problem
	}
	return v.Path + ": " + v.Problem
}

// Join extends a violation's path by a property.
func Join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// brokenRules lists the failures that a person would mend, in the order of their places in the value.
func brokenRules(failure *jsonschema.ValidationError) (rules []*jsonschema.ValidationError) {
	switch failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			rules = append(rules, brokenRules(cause)...)
		}
	case *kind.AnyOf, *kind.OneOf:
		rules = rulesOfMeantBranch(failure)
	}
	if len(rules) == 0 {
		return []*jsonschema.ValidationError{failure}
	}
	slices.SortStableFunc(rules, func(a, b *jsonschema.ValidationError) int {
		return slices.Compare(a.InstanceLocation, b.InstanceLocation)
	})
	return rules
}

// rulesOfMeantBranch looks into a union of which only one branch has the value's type, such as an object that may also
// be null.
func rulesOfMeantBranch(union *jsonschema.ValidationError) (meant []*jsonschema.ValidationError) {
	for _, branch := range union.Causes {
		rules := brokenRules(branch)
		_, isAboutType := rules[0].ErrorKind.(*kind.Type)
		if isAboutType && slices.Equal(rules[0].InstanceLocation, union.InstanceLocation) {
			continue
		}
		if meant != nil {
			return nil
		}
		meant = rules
	}
	return meant
}

// locate finds a part of a value, and writes the way there as a Violation's path.
func locate(value json.RawMessage, location []string) (part json.RawMessage, path string) {
	for _, step := range location {
		if rawjson.TypeOf(value) == "array" {
			path += "[" + step + "]"
		} else {
			path = Join(path, step)
		}
		value = child(value, step)
	}
	return value, path
}

// describe words a rule that some part of a value broke.
func (s *Schema) describe(failure *jsonschema.ValidationError, whole json.RawMessage) *Violation {
	value, path := locate(whole, failure.InstanceLocation)
	node := s.reading.root.resolve(strings.TrimPrefix(failure.SchemaURL, address))
	var keyword string
	if keywords := failure.ErrorKind.KeywordPath(); len(keywords) > 0 {
		keyword = keywords[0]
	}
	switch broken := failure.ErrorKind.(type) {
	case *kind.Required:
		return &Violation{Join(path, broken.Missing[0]), "is required"}
	case *kind.DependentRequired:
		return &Violation{Join(path, broken.Missing[0]), "is required with " + broken.Prop}
	case *kind.Dependency:
		return &Violation{Join(path, broken.Missing[0]), "is required with " + broken.Prop}
	case *kind.AdditionalProperties:
		name := slices.Min(broken.Properties)
		return &Violation{Join(path, name), "is not allowed" + s.reading.root.field("", node).didYouMean(name)}
	case *kind.FalseSchema:
		return &Violation{path, "is not allowed"}
	case *kind.Not:
		keyword = "not"
	}
	rule := child(node, keyword)
	if keyword == "anyOf" || keyword == "oneOf" {
		union := s.reading.field("", node)
		if union.closed && len(union.Choices) > 0 && IndexOf(union.Choices, value) < 0 {
			keyword, rule = "enum", valuesOf(union.Choices)
		}
	}
	if wording := wordingOf(keyword); wording != "" && rule != nil {
		return &Violation{path, fmt.Sprintf(wording, shown(value, 60), shown(rule, 200))}
	}
	return &Violation{path, plain.Summary(failure.BasicOutput().Error.String(), 300)}
}

func shown(raw json.RawMessage, limit int) string { return plain.Clip(rawjson.Compact(raw), limit) }

func valuesOf(choices []Choice) json.RawMessage {
	values := make([]json.RawMessage, len(choices))
	for i, choice := range choices {
		values[i] = choice.Value
	}
	return rawjson.Array(values)
}

// wordingOf returns a format that takes the value and the keyword's own.
func wordingOf(keyword string) string {
	switch keyword {
	case "type":
		return "%s is not of type %s"
	case "enum":
		return "%s is not one of %s"
	case "const":
		return "%s is not %s"
	case "minimum":
		return "%s is below the minimum of %s"
	case "maximum":
		return "%s is above the maximum of %s"
	case "exclusiveMinimum":
		return "%s is not above %s"
	case "exclusiveMaximum":
		return "%s is not below %s"
	case "multipleOf":
		return "%s is not a multiple of %s"
	case "minLength":
		return "%s is shorter than %s characters"
	case "maxLength":
		return "%s is longer than %s characters"
	case "pattern":
		return "%s does not match the pattern %s"
	case "minItems":
		return "%s has too few items; the least is %s"
	case "maxItems":
		return "%s has too many items; the most is %s"
	case "uniqueItems":
		return "%[1]s has an item twice"
	case "not":
		return "%s must not match %s"
	case "anyOf":
		return "%s matches none of %s"
	case "oneOf":
		return "%s must match exactly one of %s"
	}
	return ""
}
