package scenario

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

func fieldNames(fields []tools.Field) []string {
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].Name
	}
	return names
}

// use is what a value is read as part of.
type use struct {
	// member is what messages call a name, and wanted allows null and alternatives.
	member string
	wanted bool
	// content is for the files that a step writes, and anyName for a member whose name is the author's own.
	content, anyName bool
	// listed is for an item of a list, which counts even if it is empty.
	listed bool
}

var (
	asArguments = use{member: "argument"}
	asWant      = use{member: "result field", wanted: true}
)

// readValue goes by the field's type and not by YAML's, so that 1.10 and no are text where text is expected.
func (r *reader) readValue(node *yaml.Node, field tools.Field, as use) (v value, err error) {
	v = value{at: positionOf(node), name: field.Name, syntax: field.Syntax}
	switch {
	case as.wanted && isEmpty(node) && field.Type != tools.Object && field.Type != tools.Array:
		err = r.mistake(v.at, "%s has no value; write null if it should have none", field.Name)
	case as.wanted && node.Kind == yaml.MappingNode && len(node.Content) == 0 && !as.listed:
		err = r.mistake(v.at, "%s names no field, so it checks nothing; give one, or [] for a list without items", field.Name)
	case field.Name == "absent" && field.Syntax == tools.Pattern && node.Style == 0 && booleanJSON(node.Value) != "":
		err = r.mistake(v.at, "here absent takes the pattern itself, as in {absent: Loading}; for the text %s, put it in quotes", node.Value)
	case as.wanted && isNull(node) && field.Type != tools.Object && field.Type != tools.Array:
		v.json = "null"
	case field.AnyJSON:
		return r.readAnyJSON(node, field.Name, 0)
	case field.Type == tools.Object:
		v.kind = object
		v.items, err = r.readMembers(node, field, as)
	case field.Type == tools.Array:
		item := tools.Field{Name: field.Name, Type: tools.String, Fields: field.Fields, Syntax: field.Syntax}
		if len(field.Fields) > 0 {
			item.Type = tools.Object
		}
		v.kind = list
		v.items, err = r.readItems(node, item, as)
	case as.wanted && node.Kind == yaml.SequenceNode && len(node.Content) > 0:
		v.kind = oneOf
		v.items, err = r.readItems(node, field, as)
	default:
		err = r.readScalar(&v, node, field, as)
	}
	return v, err
}

func (r *reader) readItems(node *yaml.Node, field tools.Field, as use) ([]value, error) {
	nodes, err := r.items(node)
	items := make([]value, len(nodes))
	as.listed = true
	for i := 0; err == nil && i < len(nodes); i++ {
		if nodes[i].Kind == yaml.SequenceNode {
			return nil, r.mistake(positionOf(nodes[i]), "%s cannot hold a list in a list; put text that starts with [ in quotes", field.Name)
		}
		items[i], err = r.readValue(nodes[i], field, as)
	}
	return items, err
}

func (r *reader) readMembers(node *yaml.Node, field tools.Field, as use) ([]value, error) {
	if node.Kind != yaml.MappingNode && len(field.Fields) > 0 {
		return nil, r.mistake(positionOf(node), "%s must be a mapping, such as {%s: …}; the names are %s",
			field.Name, exampleName(field.Fields), strings.Join(fieldNames(field.Fields), ", "))
	}
	entries, err := r.entries(node, field.Name, 0)
	// Tools and results have their own fields even when they have none; only env and its like take any name.
	anyName := len(field.Fields) == 0 && field.Name != "want" && tools.Full().Tool(field.Name) == nil
	members := make([]value, len(entries))
	as.listed, as.anyName = false, anyName
	for i := 0; err == nil && i < len(entries); i++ {
		member := tools.Field{Name: entries[i].name, Type: tools.String}
		if as.wanted && field.Name == "headers" {
			// A request has them in lower case, so Authorization: null would hold for any.
			member.Name = strings.ToLower(member.Name)
		}
		if known := slices.Index(fieldNames(field.Fields), member.Name); known >= 0 {
			member = field.Fields[known]
		} else if !anyName {
			return nil, r.unknown(entries[i], as.member, fieldNames(field.Fields))
		}
		members[i], err = r.readValue(entries[i].node, member, as)
	}
	if whole := (value{items: members}); whole.isSet("literal") {
		whole.takePatternsAsText()
	}
	return members, err
}

func exampleName(fields []tools.Field) string {
	return fields[max(slices.IndexFunc(fields, func(field tools.Field) bool { return field.Name != "session_id" }), 0)].Name
}

func (r *reader) readScalar(v *value, node *yaml.Node, field tools.Field, as use) error {
	written, err := r.text(node, fault.Brief(field.Name), purposeOf(field, as))
	if err != nil {
		return err
	}
	if v.template, err = parseTemplate(written); err != nil {
		return r.mistake(v.at, "%v", err)
	}
	v.bareNull = isNull(node)
	switch {
	case len(v.template.references) > 0 && field.Type != tools.Boolean:
		v.kind = text
	case field.Type == tools.String:
		known := slices.IndexFunc(field.Enum, func(name string) bool { return strings.EqualFold(name, written) })
		if v.kind = text; known >= 0 {
			v.template.texts[0] = field.Enum[known]
		} else if len(field.Enum) > 0 {
			return r.unknown(entry{name: written, at: v.at}, field.Name, field.Enum)
		}
	case field.Type == tools.Boolean:
		if t := v.template; len(t.references) == 1 && t.references[0].isMatrix() && t.texts[0]+t.texts[1] == "" {
			v.kind = varying
		} else if v.json = booleanJSON(written); v.json == "" {
			return r.mistake(v.at, "%s must be true or false, not %q", field.Name, fault.Brief(written))
		}
	default:
		number, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
		v.json = strconv.FormatFloat(number, 'f', -1, 64)
		if whole := field.Type == tools.Integer; err != nil || !json.Valid([]byte(v.json)) || whole && strings.Contains(v.json, ".") {
			expected := "a number of seconds, such as 0.5"
			if whole {
				expected = "a whole number"
			} else if field.Syntax == tools.Ratio {
				expected = "a ratio, such as 4.5"
			}
			return r.mistake(v.at, "%s must be %s, not %q", field.Name, expected, fault.Brief(written))
		}
	}
	return nil
}

// booleanJSON gives "" for text that is no boolean.
func booleanJSON(written string) string {
	switch strings.ToLower(written) {
	case "true", "yes", "on":
		return "true"
	case "false", "no", "off":
		return "false"
	}
	return ""
}
