package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A Severity says how much a finding matters.
type Severity int

// The severities, least first.
const (
	// Risky is valid, but some hosts or models cannot use it.
	Risky Severity = iota
	// Rejected is valid, but hosts refuse the tool for it.
	Rejected
	// Invalid is not JSON Schema, or not what the protocol asks for.
	Invalid
)

// A Finding is something wrong with a schema, at a JSON Pointer.
type Finding struct {
	Severity         Severity
	Pointer, Problem string
}

func (f Finding) String() string { return cmp.Or(f.Pointer, "the root") + ": " + f.Problem }

// A Use is what a schema is for. Hosts hand input schemas to models, and so ask more of them.
type Use string

// The uses, by the name of their field in a tool.
const (
	Input  Use = "inputSchema"
	Output Use = "outputSchema"
)

type linter struct {
	use      Use
	findings []Finding
}

func (l *linter) add(severity Severity, pointer, format string, args ...any) {
	l.findings = append(l.findings, Finding{severity, pointer, fmt.Sprintf(format, args...)})
}

// Findings lists what is wrong with the schema, worst first.
func (s *Schema) Findings(use Use) []Finding {
	l := &linter{use: use}
	if err := s.shapeError(); err != nil {
		return []Finding{{Invalid, "", err.Error()}}
	}
	_, err := s.compiled()
	if findings, is := errors.AsType[misshapenError](err); is {
		l.findings = slices.Clone(findings)
	} else if err != nil {
		l.add(Invalid, "", "%v", err)
	}
	if rootType, _ := rawjson.AsString(child(s.raw, "type")); rootType != "object" && use == Input {
		l.add(Invalid, "", `the type must be "object"`)
	} else if rootType != "object" {
		l.add(Risky, "", `before protocol 2026-07-28 the type must be "object"`)
	}
	rewrite(s.raw, "", func(pointer string, node rawjson.Object) rawjson.Object {
		l.checkValidity(pointer, node)
		l.checkPortability(pointer, node)
		return node
	})
	slices.SortStableFunc(l.findings, func(a, b Finding) int { return int(b.Severity - a.Severity) })
	return l.findings
}

// A misshapenError lists the parts of a schema that its dialect does not allow.
type misshapenError []Finding

func (e misshapenError) Error() string { return "it is not JSON Schema at " + e[0].String() }

// misshapen takes the failure of the subschema that a reference such as "#" leads to.
func (s *Schema) misshapen(failure *jsonschema.ValidationError, reference string) (findings misshapenError) {
	subschema := s.reading.root.resolve(reference)
	for _, rule := range brokenRules(failure) {
		pointer := strings.TrimPrefix(reference, "#")
		for _, step := range rule.InstanceLocation {
			pointer += "/" + escaped(step)
		}
		value, _ := locate(subschema, rule.InstanceLocation)
		problem := "it cannot be " + shown(value, 60)
		// The names of types are the only list that a dialect has.
		if _, isUnlisted := rule.ErrorKind.(*kind.Enum); isUnlisted {
			problem = shown(value, 60) + " is not a JSON Schema type"
		}
		findings = append(findings, Finding{Invalid, pointer, problem})
	}
	// Each vocabulary of a dialect objects by itself.
	return slices.Compact(findings)
}

func (l *linter) checkValidity(pointer string, node rawjson.Object) {
	for _, keyword := range oftenNull {
		if rawjson.TypeOf(node.Get(keyword)) == "null" {
			l.add(Invalid, pointer, "%s is null", keyword)
		}
	}
	if _, err := regexp.Compile(node.Text("pattern")); err != nil {
		l.add(Risky, pointer, "the pattern is not checked, since RE2 cannot compile it: %v", err)
	}
}

func (l *linter) checkPortability(pointer string, node rawjson.Object) {
	if types := node.Get("type"); rawjson.TypeOf(types) == "array" {
		l.add(Rejected, pointer, "the type is an array, %s; give one type", rawjson.Compact(types))
	}
	eachSubschema(node, func(route string, raw json.RawMessage) json.RawMessage {
		switch text := rawjson.Compact(raw); {
		case rawjson.TypeOf(raw) != "boolean", route == "/additionalProperties" && text == "false":
		case route == "/additionalProperties":
			l.add(Risky, pointer+route, "the subschema is true, which is the default; leave it out")
		default:
			l.add(Rejected, pointer+route, "the subschema is the boolean %s; write an object", text)
		}
		return raw
	})
	if l.use != Input {
		return
	}
	if node.Get("$ref") != nil {
		l.add(Risky, pointer, "not every host follows $ref; write the schema in place")
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		if node.Get(keyword) != nil && pointer == "" {
			l.add(Rejected, pointer, "%s stands at the top; declare plain properties", keyword)
		} else if node.Get(keyword) != nil {
			l.add(Risky, pointer, "not every host takes %s", keyword)
		}
	}
	if node.Text("type") == "array" && node.Get("items") == nil && node.Get("prefixItems") == nil {
		l.add(Risky, pointer, "not every host takes an array without items")
	}
}

// rewrite passes a schema and each object subschema of it through change.
func rewrite(raw json.RawMessage, pointer string, change func(pointer string, node rawjson.Object) rawjson.Object) json.RawMessage {
	node, ok := rawjson.AsObject(raw)
	if !ok {
		return raw
	}
	node = change(pointer, node)
	eachSubschema(node, func(route string, sub json.RawMessage) json.RawMessage { return rewrite(sub, pointer+route, change) })
	return node.Raw()
}

// eachSubschema replaces the direct subschemas of node by what visit returns. Values such as defaults are not schemas.
func eachSubschema(node rawjson.Object, visit func(route string, raw json.RawMessage) json.RawMessage) {
	for i, keyword := range node {
		route := "/" + keyword.Name
		switch keyword.Name {
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
			if members, ok := rawjson.AsObject(keyword.Value); ok {
				for j, member := range members {
					members[j].Value = visit(route+"/"+escaped(member.Name), member.Value)
				}
				node[i].Value = members.Raw()
			}
		case "allOf", "anyOf", "oneOf", "prefixItems", "items", "additionalItems", "additionalProperties", "contains",
			"propertyNames", "unevaluatedItems", "unevaluatedProperties", "not", "if", "then", "else":
			if elements, ok := rawjson.AsArray(keyword.Value); ok {
				for j, element := range elements {
					elements[j] = visit(route+"/"+strconv.Itoa(j), element)
				}
				node[i].Value = rawjson.Array(elements)
			} else {
				node[i].Value = visit(route, keyword.Value)
			}
		}
	}
}
