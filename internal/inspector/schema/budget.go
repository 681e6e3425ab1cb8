package schema

import (
	"encoding/json"
	"strings"
	"sync/atomic"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// Fields are read while a key waits, and references can repeat without end. So the work is metered, in bytes of schema.
const (
	maxFormBytes = 512 << 10
	mergeCost    = 1 << 10
	choiceCost   = 64
	fieldBudget  = 1 << 20
	objectBudget = 3 << 20
)

// A reading is one pass over an object. Its properties and their items share a budget.
type reading struct {
	root  *document
	spent atomic.Int64
}

// field reads one with a budget of its own.
func (d *document) field(name string, raw json.RawMessage) *Field {
	return (&reading{root: d}).field(name, raw)
}

// field reads one. However much is spent, a schema that is written in place is still read.
func (r *reading) field(name string, raw json.RawMessage) *Field {
	f := &Field{Name: name, reading: r}
	granted := max(0, min(objectBudget-int(r.spent.Load()), fieldBudget)) + 2*len(raw) + mergeCost
	budget := granted
	f.merge(raw, &budget)
	r.spent.Add(int64(granted - max(budget, 0) + choiceCost*len(f.Choices)))
	return f
}

// maxApplied bounds the subschemas that may apply to one value. The validator cannot be stopped once it runs, and its
// errors take memory for each of them.
const maxApplied = 10_000

// explodes reports whether references multiply some part of the schema beyond maxApplied.
func (d *document) explodes() bool {
	e := &expansion{root: d, anchors: map[string]json.RawMessage{}, sizes: map[string]int{}}
	var nodes []rawjson.Object
	rewrite(d.raw, "", func(_ string, node rawjson.Object) rawjson.Object {
		if anchor := node.Text("$anchor"); anchor != "" {
			e.anchors["#"+anchor] = node.Raw()
		}
		if node.Get("$ref") != nil {
			nodes = append(nodes, node)
		}
		return node
	})
	for _, node := range nodes {
		if e.size(node) > maxApplied {
			return true
		}
	}
	return false
}

type expansion struct {
	root    *document
	anchors map[string]json.RawMessage
	sizes   map[string]int // by reference
}

// size counts the references that node leads through for the value that it applies to itself.
func (e *expansion) size(node rawjson.Object) int {
	total := 0
	if ref := node.Text("$ref"); ref != "" {
		if _, known := e.sizes[ref]; !known {
			// The validator stops at a circle by itself.
			e.sizes[ref] = 0
			target, anchored := e.anchors[ref]
			if !anchored {
				target = e.root.resolve(ref)
			}
			inner, _ := rawjson.AsObject(target)
			e.sizes[ref] = e.size(inner)
		}
		total = 1 + e.sizes[ref]
	}
	eachSubschema(node, func(route string, raw json.RawMessage) json.RawMessage {
		switch keyword, _, _ := strings.Cut(route[1:], "/"); keyword {
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas":
			inner, _ := rawjson.AsObject(raw)
			total += e.size(inner)
		}
		return raw
	})
	return min(total, maxApplied+1)
}
