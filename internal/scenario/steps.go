package scenario

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const (
	includeKey      = "include"
	maxIncludeDepth = 32
)

// readSteps notes the mistakes, and gives the other steps. An include is replaced by the steps of its file.
func (r *reader) readSteps(node *yaml.Node, what string) (steps []step) {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		r.note(r.mistake(positionOf(node), "%s must be a list of at least one step, each starting with a dash", what))
		return nil
	}
	for i := 0; i < len(node.Content) && !r.hasGivenUp(); i++ {
		read, err := r.readItem(node.Content[i])
		r.note(err)
		steps = append(steps, read...)
	}
	return steps
}

func (r *reader) readItem(item *yaml.Node) ([]step, error) {
	node, err := r.resolve(item)
	if err != nil {
		return nil, err
	}
	if item.Kind == yaml.AliasNode && node.Kind == yaml.SequenceNode {
		return nil, r.mistake(positionOf(item), "*%s is a list of steps, and YAML does not splice one list into another; "+
			"put those steps in setup, or in a file to include", fault.Brief(item.Value))
	}
	entries := []entry{{name: node.Value, at: positionOf(item)}}
	if node.Kind != yaml.ScalarNode {
		if entries, err = r.entries(node, "a step", 0); err != nil {
			return nil, err
		}
	}
	entries = slices.DeleteFunc(entries, isIgnored)
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.name == includeKey && e.node != nil }); i >= 0 {
		return r.include(entries[i], entries)
	}
	s, err := r.readStep(positionOf(item), entries)
	if err == nil && len(s.references()) == 0 {
		err = Case{Scenario: r.Scenario}.checkStep(&s, &variables{})
	}
	return []step{s}, err
}

func (r *reader) include(e entry, beside []entry) ([]step, error) {
	if _, err := r.byName(beside, []string{includeKey, "name"}); err != nil {
		return nil, err
	}
	name, err := r.text(e.node, includeKey, asSetting)
	if err != nil {
		return nil, err
	}
	at, outer := place{r.file, positionOf(e.node)}, r.file
	if strings.Contains(name, scenariofile.ReferenceStart) {
		return nil, at.mistake("include takes no reference; its path starts at the folder of this file")
	}
	// The path is kept short for messages, unless a link would give ".." another meaning.
	path := filepath.Join(filepath.Dir(outer.path), name)
	if filepath.IsAbs(name) {
		path = name
	} else if real := filepath.Join(outer.dir, name); identityOf(real) != identityOf(path) {
		path = real
	}
	if err := checkIncludeChain(at, path); err != nil {
		return nil, err
	}
	r.file = &source{path: path, dir: scenariofile.Folder(path), includedAt: &at}
	defer func() { r.file = outer }()
	root, err := r.readIncluded(at)
	if err != nil {
		return nil, err
	}
	return r.readSteps(root, "an included file"), nil
}

func checkIncludeChain(at place, path string) error {
	chain := []string{path}
	for from := &at; from != nil; from = from.file.includedAt {
		chain = append([]string{from.file.path}, chain...)
		if filepath.Base(from.file.path) == filepath.Base(path) && identityOf(from.file.path) == identityOf(path) {
			return at.mistake("these files include each other in a cycle: %s", strings.Join(chain, " → "))
		}
	}
	if len(chain) > maxIncludeDepth {
		return at.mistake("includes are nested more than %d deep", maxIncludeDepth)
	}
	return nil
}

// readIncluded gives the content of the file that the reader has just turned to.
func (r *reader) readIncluded(at place) (*yaml.Node, error) {
	identity := filepath.Join(r.file.dir, filepath.Base(r.file.path))
	// Following an include costs far more than reading its line, and a few small files can ask for millions.
	const includeBytes = 1 << 10
	r.expandedBytes += includeBytes
	root := r.lists[identity]
	if root == nil {
		text, err := files.ReadText(r.file.path, scenariofile.MaxBytes)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, at.mistake("there is no file %s; an include's path starts at the folder of the file that it is in", r.file.path)
		} else if err != nil {
			return nil, at.mistake("%v", err)
		}
		if root, err = r.document(text, "an included file is a list of steps"); err != nil {
			return nil, err
		}
		r.lists[identity], r.included = root, append(r.included, identity)
	}
	return r.resolve(root)
}

func (r *reader) readStep(at position, entries []entry) (s step, err error) {
	s = step{at: place{r.file, at}, arguments: value{kind: object}}
	var arguments, want *yaml.Node
	for _, e := range entries {
		switch tool, own := toolNamed(e.name); {
		case e.name == "want":
			want = e.node
		case e.name == "name":
			if s.name, err = r.readName(e.node, ""); err != nil {
				return s, err
			}
		case tool != nil && s.tool != nil:
			return s, r.mistake(e.at, "a step is one call; put a dash before %s", e.name)
		case tool != nil:
			s.tool, s.own, arguments = tool, own, e.node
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
		return s, r.mistake(at, "the step names no tool; want goes under its step's tool, with no dash of its own")
	}
	if err := r.readArguments(&s, arguments); err != nil {
		return s, err
	}
	if want != nil {
		s.want, err = r.readWhole(want, tools.Field{Name: "want", Type: tools.Object, Fields: s.tool.Results}, asWant)
	}
	return s, err
}

// readWhole reads a value that is no part of another.
func (r *reader) readWhole(node *yaml.Node, field tools.Field, as use) (value, error) {
	v, err := r.readValue(node, field, as)
	v.setFile(r.file)
	return v, err
}

func (r *reader) readArguments(s *step, node *yaml.Node) (err error) {
	switch {
	case node == nil || isNull(node):
	case s.tool.Name == runStep && node.Kind == yaml.ScalarNode:
		var command value
		command, err = r.readWhole(node, s.declared("command"), asArguments)
		s.arguments.items = []value{command}
	default:
		as := asArguments
		as.content = s.tool.Name == writeStep
		s.arguments, err = r.readWhole(node, tools.Field{Name: s.tool.Name, Type: tools.Object, Fields: s.tool.Arguments}, as)
	}
	if err == nil && s.tool.Name == writeStep {
		err = readFileNames(&s.arguments)
	}
	if err != nil {
		return err
	}
	for _, argument := range s.arguments.items {
		// A matrix is the author's own text, so it may choose a key.
		if s.declared(argument.name).Syntax == tools.KeyName && slices.ContainsFunc(argument.references(), func(r reference) bool { return !r.isMatrix() }) {
			return r.mistake(argument.at, "%s takes key names, not references; type a variable's text with keys", argument.name)
		}
	}
	s.shown = showStep(s)
	return r.applyDefaults(s)
}

func toolNamed(name string) (*tools.Tool, *ownStep) {
	for _, own := range ownSteps() {
		if own.Name == name {
			return &own.Tool, own
		}
	}
	return tools.Full().Tool(name), nil
}

func toolNames() (names []string) {
	for _, tool := range tools.Full().Tools {
		names = append(names, tool.Name)
	}
	return append(names, runStep, writeStep, fileStep, includeKey)
}

func (s *step) actsOnSession() bool {
	return s.own == nil && s.tool.Name != calls.LaunchTUITool && s.tool.Name != calls.ListSessionsTool
}

// checkSession finds a step for a session that no earlier step launches.
func checkSession(s *step, launches []*step) error {
	if !s.actsOnSession() || s.wants("error_code") {
		return nil
	}
	id := s.arguments.member("session_id")
	var known []string
	for _, launch := range launches {
		launched := launch.arguments.member("session_id")
		if id == nil || launched != nil && (launched.template.source == id.template.source || len(launched.references())+len(id.references()) > 0) {
			return nil
		}
		if launched != nil {
			known = append(known, launched.template.source)
		}
	}
	if id == nil {
		return s.at.mistake("%s needs a program; start with a %s step", s.tool.Name, calls.LaunchTUITool)
	}
	return id.place().unknown("session_id", id.template.source, known[:min(len(known), maxMistakes)], false)
}

// checkMatrix finds a reference to a name that the test's matrix lacks, or whose values do not fit.
func checkMatrix(s *step, t *test) error {
	var known []string
	for _, a := range t.matrix {
		known = append(known, a.name)
	}
	var check func(values ...value) error
	check = func(values ...value) error {
		for _, v := range values {
			for _, r := range v.template.references {
				i := slices.Index(known, r.member())
				if r.isMatrix() && i < 0 {
					return v.place().unknown("name in the matrix", r.member(), known, false)
				}
				if v.kind != varying {
					continue
				}
				for _, chosen := range t.matrix[i].choices {
					if booleanJSON(chosen.value) == "" {
						return v.place().mistake("%s must be true or false, but %s has %q", v.name, r, fault.Brief(chosen.value))
					}
				}
			}
			if err := check(v.items...); err != nil {
				return err
			}
		}
		return nil
	}
	return check(s.arguments, s.want)
}
