package scenario

import (
	"encoding/json"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Only what JSON would write this way is no text. So 007, no and 2030-01-31 stay as they were written.
var jsonKeywordOrNumber = regexp.MustCompile(`^(true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?)$`)

// readAnyJSON reads a value that has no declared type. name is what messages call it.
func (r *reader) readAnyJSON(node *yaml.Node, name string, depth int) (v value, err error) {
	v = value{at: positionOf(node), name: name}
	switch {
	case depth > rawjson.MaxDepth:
		err = r.mistake(v.at, "%s is nested more than %d deep, or holds itself", name, rawjson.MaxDepth)
	case node.Kind == yaml.MappingNode:
		var entries []entry
		entries, err = r.entries(node, name, 0)
		v.kind, v.items = object, make([]value, len(entries))
		for i := 0; err == nil && i < len(entries); i++ {
			v.items[i], err = r.readAnyJSON(entries[i].node, entries[i].name, depth+1)
		}
	case node.Kind == yaml.SequenceNode:
		var nodes []*yaml.Node
		nodes, err = r.items(node)
		v.kind, v.items = list, make([]value, len(nodes))
		for i := 0; err == nil && i < len(nodes); i++ {
			v.items[i], err = r.readAnyJSON(nodes[i], name, depth+1)
		}
	case node.Style == 0 && jsonKeywordOrNumber.MatchString(node.Value):
		v.json = node.Value
	default:
		err = r.readScalar(&v, node, tools.Field{Name: name, Type: tools.String}, use{anyName: true})
	}
	return v, err
}

// ReadRoutes reads a file that is a list of the mock's routes, written as in a scenario but with no references.
func ReadRoutes(path string) (json.RawMessage, error) {
	text, err := files.ReadText(path, scenariofile.MaxBytes)
	if err != nil {
		return nil, err
	}
	r := newReader(path)
	root, err := r.document(text, "a file of routes is their list")
	if err != nil {
		return nil, err
	}
	mockStep := step{tool: tools.Full().Tool(calls.MockHTTPTool)}
	routes, err := r.readWhole(root, mockStep.declared("routes"), asArguments)
	if err != nil {
		return nil, err
	}
	if references := routes.references(); len(references) > 0 {
		return nil, routes.place().mistake("only a scenario can refer to %s; for the text ${{ itself, write $${{",
			references[0])
	}
	return routes.encode((&variables{}).expand), nil
}
