package scenario

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const (
	maxSizes    = 100
	maxMistakes = 20
)

// Parse reads the text of the file at path. Its error holds a *Mistake for each step that is wrong.
func Parse(path, text string) (*Scenario, error) {
	r := reader{Scenario: &Scenario{Path: path, Name: scenariofile.NameFor(path), dir: scenariofile.Folder(path)}}
	root, err := r.document(text)
	if err != nil {
		return nil, err
	}
	entries, err := r.entries(root, "a scenario", 0)
	if err != nil {
		return nil, err
	}
	given, known := map[string]*yaml.Node{}, []string{"version", "name", "sizes", "steps"}
	for _, e := range entries {
		given[e.name] = e.node
	}
	// A later version may have other keys, so it is judged first.
	if err := r.readVersion(given["version"]); err != nil {
		return nil, err
	}
	for _, e := range entries {
		if !slices.Contains(known, e.name) {
			return nil, r.unknown(e, "key", known)
		}
	}
	if given["version"] == nil {
		return nil, r.mistake(positionOf(root), "version is missing; start the file with version: %d", scenariofile.Version)
	}
	if given["steps"] == nil {
		return nil, r.mistake(positionOf(root), "steps is missing")
	}
	if err := errors.Join(r.readName(given["name"]), r.readSizes(given["sizes"]), r.readSteps(given["steps"])); err != nil {
		return nil, err
	}
	takesSize := func(s step) bool { return s.tool.Name == launchTool && s.arguments.member("dimensions") == nil }
	usesSize := func(s step) bool { return slices.ContainsFunc(s.references(), isSize) }
	if len(r.sizes) > 0 && !slices.ContainsFunc(r.steps, takesSize) && !slices.ContainsFunc(r.steps, usesSize) {
		return nil, r.mistake(positionOf(given["sizes"]), "sizes would change nothing, since it applies to launches without dimensions; remove those")
	}
	return r.Scenario, nil
}

func (r *reader) readVersion(node *yaml.Node) error {
	if node == nil {
		return nil
	}
	switch version, _ := strconv.ParseFloat(node.Value, 64); {
	case version == scenariofile.Version:
		return nil
	case version > scenariofile.Version:
		return r.mistake(positionOf(node), "version %s needs a newer release of mcp-tui-test; this one reads version %d", fault.Brief(node.Value), scenariofile.Version)
	}
	return r.mistake(positionOf(node), "version must be %d", scenariofile.Version)
}

func (r *reader) readName(node *yaml.Node) error {
	if node == nil {
		return nil
	}
	name, err := r.scalar(node, "name")
	if name = strings.TrimSpace(name); err == nil && (name == "" || strings.ContainsFunc(name, unicode.IsControl)) {
		return r.mistake(positionOf(node), "name must be one line of text")
	}
	r.Name = name
	return err
}

func (r *reader) readSizes(node *yaml.Node) error {
	if node == nil {
		return nil
	}
	items, err := r.items(node)
	if err != nil {
		return err
	}
	if len(items) == 0 || len(items) > maxSizes {
		return r.mistake(positionOf(node), "sizes must list from 1 to %d sizes, such as [80x24, 40x10]", maxSizes)
	}
	for _, item := range items {
		var s size
		width, height, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(item.Value), "x")
		s.width, _ = strconv.Atoi(width)
		s.height, _ = strconv.Atoi(height)
		if s.width < 1 || s.width > screen.MaxWidth || s.height < 1 || s.height > screen.MaxHeight {
			return r.mistake(positionOf(item), "a size must be WIDTHxHEIGHT, from 1x1 to %dx%d, not %q", screen.MaxWidth, screen.MaxHeight, fault.Brief(item.Value))
		}
		if slices.Contains(r.sizes, s) {
			return r.mistake(positionOf(item), "the size %s is given twice", s)
		}
		r.sizes = append(r.sizes, s)
	}
	return nil
}

func (r *reader) readSteps(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		return r.mistake(positionOf(node), "steps must be a list of at least one step, each starting with a dash")
	}
	var mistakes []error
	for _, item := range node.Content {
		s, err := r.readStep(item)
		if err == nil && len(s.references()) == 0 {
			err = Case{Scenario: r.Scenario}.checkStep(&s, &variables{})
		}
		if err == nil && len(mistakes) == 0 {
			err = r.checkSession(&s)
		}
		if err == nil {
			r.steps = append(r.steps, s)
		} else if mistakes = append(mistakes, err); len(mistakes) == maxMistakes || r.expandedBytes > maxExpandedBytes {
			break
		}
	}
	return errors.Join(mistakes...)
}

// checkSession finds a step for a session that no earlier step launches.
func (r *reader) checkSession(s *step) error {
	if s.tool.Name == launchTool || s.tool.Name == "list_sessions" || s.want.member("error_code") != nil {
		return nil
	}
	id := s.arguments.member("session_id")
	var known []string
	for i := range r.steps {
		if r.steps[i].tool.Name != launchTool {
			continue
		}
		launched := r.steps[i].arguments.member("session_id")
		if id == nil || launched != nil && (launched.template.source == id.template.source || len(launched.references())+len(id.references()) > 0) {
			return nil
		}
		if launched != nil {
			known = append(known, launched.template.source)
		}
	}
	if id == nil {
		return r.mistake(s.at, "%s needs a program; start with a %s step", s.tool.Name, launchTool)
	}
	return r.unknown(entry{name: id.template.source, at: id.at}, "session_id", known[:min(len(known), maxMistakes)])
}

func (r *reader) readStep(item *yaml.Node) (step, error) {
	s := step{at: positionOf(item), arguments: value{kind: object}}
	node, err := r.resolve(item)
	if err != nil {
		return s, err
	}
	entries := []entry{{name: node.Value, at: s.at}}
	if node.Kind != yaml.ScalarNode {
		if entries, err = r.entries(node, "a step", 0); err != nil {
			return s, err
		}
	}
	var arguments, want *yaml.Node
	for _, e := range entries {
		switch tool := tools.Full().Tool(e.name); {
		case e.name == "want":
			want = e.node
		case tool != nil && s.tool != nil:
			return s, r.mistake(e.at, "a step is one call; put a dash before %s", e.name)
		case tool != nil:
			s.tool, arguments = tool, e.node
		case s.tool == nil:
			e.node = nil
			return s, r.unknown(e, "tool", toolNames())
		case slices.Contains(fieldNames(s.tool.Arguments), e.name):
			return s, r.mistake(e.at, "%s is an argument of %s; indent it further", e.name, s.tool.Name)
		default:
			return s, r.mistake(e.at, `unknown key %q beside %s; did you mean "want"?`, fault.Brief(e.name), s.tool.Name)
		}
	}
	if s.tool == nil {
		return s, r.mistake(s.at, "the step names no tool; want goes under its step's tool, with no dash of its own")
	}
	if arguments != nil && !isNull(arguments) {
		if s.arguments, err = r.readValue(arguments, tools.Field{Name: s.tool.Name, Type: tools.Object, Fields: s.tool.Arguments}, asArguments); err != nil {
			return s, err
		}
	}
	for _, argument := range s.arguments.items {
		if s.declared(argument.name).Syntax == tools.KeyName && len(argument.references()) > 0 {
			return s, r.mistake(argument.at, "%s takes key names, not references; type a variable's text with keys", argument.name)
		}
	}
	if want != nil {
		s.want, err = r.readValue(want, tools.Field{Name: "want", Type: tools.Object, Fields: s.tool.Results}, asWant)
	}
	return s, err
}

func toolNames() []string {
	var names []string
	for _, tool := range tools.Full().Tools {
		names = append(names, tool.Name)
	}
	return names
}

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
}

var (
	asArguments = use{member: "argument"}
	asWant      = use{member: "result field", wanted: true}
)

// readValue goes by the field's type and not by YAML's, so that 1.10 and no are text where text is expected.
func (r *reader) readValue(node *yaml.Node, field tools.Field, as use) (v value, err error) {
	v = value{at: positionOf(node), name: field.Name}
	switch {
	case as.wanted && isNull(node) && field.Type != tools.Object && field.Type != tools.Array:
		v.json = "null"
	case field.Type == tools.Object:
		v.kind = object
		v.items, err = r.readMembers(node, field, as)
	case field.Type == tools.Array:
		item := tools.Field{Name: field.Name, Type: tools.String, Fields: field.Fields}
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
	for i := 0; err == nil && i < len(entries); i++ {
		member := tools.Field{Name: entries[i].name, Type: tools.String}
		if known := slices.Index(fieldNames(field.Fields), member.Name); known >= 0 {
			member = field.Fields[known]
		} else if !anyName {
			return nil, r.unknown(entries[i], as.member, fieldNames(field.Fields))
		}
		members[i], err = r.readValue(entries[i].node, member, as)
	}
	return members, err
}

func exampleName(fields []tools.Field) string {
	return fields[max(slices.IndexFunc(fields, func(field tools.Field) bool { return field.Name != "session_id" }), 0)].Name
}

func (r *reader) readScalar(v *value, node *yaml.Node, field tools.Field, as use) error {
	written, err := r.scalar(node, fault.Brief(field.Name))
	if err != nil {
		return err
	}
	if as.wanted && node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		// No result's text ends in the newline that ends a block.
		written = strings.TrimSuffix(written, "\n")
	}
	if v.template, err = parseTemplate(written); err != nil {
		return r.mistake(v.at, "%v", err)
	}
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
		switch strings.ToLower(written) {
		case "true", "yes", "on":
			v.json = "true"
		case "false", "no", "off":
			v.json = "false"
		default:
			return r.mistake(v.at, "%s must be true or false, not %q", field.Name, fault.Brief(written))
		}
	default:
		number, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
		v.json = strconv.FormatFloat(number, 'f', -1, 64)
		if whole := field.Type == tools.Integer; err != nil || !json.Valid([]byte(v.json)) || whole && strings.Contains(v.json, ".") {
			expected := "a number of seconds, such as 0.5"
			if whole {
				expected = "a whole number"
			}
			return r.mistake(v.at, "%s must be %s, not %q", field.Name, expected, fault.Brief(written))
		}
	}
	return nil
}
