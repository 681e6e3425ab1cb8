package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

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

// explain turns the validator's error into one that names the argument. The validator wraps its error once for each
// subschema that it entered, and names that by its pointer; it says nothing of where in the value it was.
// It began with the subschema at pointer, and the value at path. It is followed into at most so many unions.
func (s *Schema) explain(err error, path, pointer string, value json.RawMessage, unions int) *Violation {
	for inner := errors.Unwrap(err); inner != nil; err, inner = inner, errors.Unwrap(inner) {
		next := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "validating "), ": "+inner.Error())
		if !strings.HasPrefix(next, "/") {
			next = ""
		}
		if rest, below := strings.CutPrefix(next, pointer+"/"); below {
			if step, ok := s.culprit(pointer, next, steps("/"+rest), value); ok {
				if rawjson.TypeOf(value) == "array" {
					path += "[" + step + "]"
				} else {
					path = Join(path, step)
				}
				value = child(value, step)
			}
		}
		pointer = next
	}
	keyword, _, _ := strings.Cut(err.Error(), ":")
	if branch, ok := s.meantBranch(pointer, keyword, value); ok && unions > 0 {
		// The outermost wrapping is that of the reference to the branch.
		if err := errors.Unwrap(s.apply(branch, value)); err != nil {
			return s.explain(err, path, branch, value, unions-1)
		}
	}
	return s.describe(path, s.at(pointer), value, err.Error())
}

// meantBranch finds the one branch of a union that has the value's type, as with an object that may also be null.
func (s *Schema) meantBranch(pointer, keyword string, value json.RawMessage) (string, bool) {
	if keyword != "anyOf" && keyword != "oneOf" {
		return "", false
	}
	var meant []string
	branches, _ := rawjson.AsArray(child(s.at(pointer), keyword))
	for i, raw := range branches {
		branch := s.reading.field("", raw)
		if onlyNull := branch.Nullable && len(branch.valueTypes()) == 0; !onlyNull && branch.takes(branch.typeOf(value)) {
			meant = append(meant, fmt.Sprintf("%s/%s/%d", pointer, keyword, i))
		}
	}
	if len(meant) != 1 {
		return "", false
	}
	return meant[0], true
}

// apply returns the validator's error for value under the subschema at pointer, if it can be applied.
func (s *Schema) apply(pointer string, value json.RawMessage) error {
	var instance any
	if part, err := s.subschema(pointer); err == nil && json.Unmarshal(value, &instance) == nil {
		return part.Validate(instance)
	}
	return nil
}

func (s *Schema) at(pointer string) json.RawMessage {
	raw := s.raw
	for _, step := range steps(pointer) {
		raw = child(raw, step)
	}
	return raw
}

// culprit finds the part of value that the subschema at pointer, reached from parent by route, was applied to.
func (s *Schema) culprit(parent, pointer string, route []string, value json.RawMessage) (string, bool) {
	var candidates []string
	members, _ := rawjson.AsObject(value)
	switch keyword := route[0]; {
	case len(route) == 2 && (keyword == "properties" || keyword == "prefixItems" || keyword == "items"):
		return route[1], true
	case keyword == "items":
		elements, _ := rawjson.AsArray(value)
		prefix, _ := rawjson.AsArray(child(s.at(parent), "prefixItems"))
		for i := len(prefix); i < len(elements); i++ {
			candidates = append(candidates, strconv.Itoa(i))
		}
	case len(route) == 2 && keyword == "patternProperties":
		for _, member := range members {
			if matched, _ := regexp.MatchString(route[1], member.Name); matched {
				candidates = append(candidates, member.Name)
			}
		}
	case keyword == "additionalProperties" || keyword == "unevaluatedProperties":
		candidates = undeclared(s.at(parent), members)
	}
	if len(candidates) == 0 {
		return "", false
	}
	part, err := s.subschema(pointer)
	if err != nil {
		return "", false
	}
	for _, candidate := range candidates {
		var instance any
		if json.Unmarshal(child(value, candidate), &instance) == nil && part.Validate(instance) != nil {
			return candidate, true
		}
	}
	return "", false
}

func (s *Schema) subschema(pointer string) (*jsonschema.Resolved, error) {
	root, err := s.decode()
	if err != nil {
		return nil, err
	}
	ref := url.URL{Scheme: "schema", Host: "root", Fragment: pointer}
	return (&jsonschema.Schema{Schema: root.Schema, Ref: ref.String()}).Resolve(&jsonschema.ResolveOptions{
		Loader: func(*url.URL) (*jsonschema.Schema, error) { return root, nil },
	})
}

// undeclared names the members that neither properties nor patternProperties covers.
func undeclared(node json.RawMessage, members rawjson.Object) []string {
	properties, _ := rawjson.AsObject(child(node, "properties"))
	patterns, _ := rawjson.AsObject(child(node, "patternProperties"))
	var names []string
	for _, member := range members {
		covered := properties.Get(member.Name) != nil
		for _, pattern := range patterns {
			matched, _ := regexp.MatchString(pattern.Name, member.Name)
			covered = covered || matched
		}
		if !covered {
			names = append(names, member.Name)
		}
	}
	return names
}

// describe words the rule of node that value broke. The validator's message starts with the keyword.
func (s *Schema) describe(path string, node, value json.RawMessage, message string) *Violation {
	keyword, _, _ := strings.Cut(message, ":")
	members, _ := rawjson.AsObject(value)
	if keyword == "required" {
		for _, name := range stringsOf(child(node, keyword)) {
			if members.Get(name) == nil {
				return &Violation{Join(path, name), "is required"}
			}
		}
	}
	if strings.HasPrefix(keyword, "dependentRequired") {
		for _, member := range members {
			for _, name := range dependents(node, member.Name) {
				if members.Get(name) == nil {
					return &Violation{Join(path, name), "is required with " + member.Name}
				}
			}
		}
	}
	if extra := undeclared(node, members); strings.HasPrefix(message, "unexpected additional") && len(extra) > 0 {
		problem := "is not allowed"
		problem += s.reading.root.field("", node).didYouMean(extra[0])
		return &Violation{Join(path, extra[0]), problem}
	}
	if rawjson.Compact(node) == "false" {
		return &Violation{path, "is not allowed"}
	}
	rule := child(node, keyword)
	if keyword == "anyOf" || keyword == "oneOf" {
		if union := s.reading.field("", node); union.closed && len(union.Choices) > 0 && IndexOf(union.Choices, value) < 0 {
			keyword, rule = "enum", valuesOf(union.Choices)
		}
	}
	if wording := wordingOf(keyword); wording != "" && rule != nil {
		shown := func(raw json.RawMessage, limit int) string { return plain.Clip(rawjson.Compact(raw), limit) }
		return &Violation{path, fmt.Sprintf(wording, shown(value, 60), shown(rule, 200))}
	}
	return &Violation{path, plain.Summary(message, 300)}
}

// dependents names the properties that must come with one. Draft 7 has another keyword for them.
func dependents(node json.RawMessage, property string) []string {
	return append(stringsOf(child(child(node, "dependentRequired"), property)), stringsOf(child(child(node, "dependencies"), property))...)
}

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
