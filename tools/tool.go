// Package tools is the operation table. Each tool is declared once, with its typed arguments, typed result and
// handler; MCP registration, the command line, scenarios, the published schemas and the reference all derive from it.
//
// To run tools from Go, pass NewSessions to Tool.Call. Package calls has typed arguments and results for
// that, and for tests package tuitest is shorter.
package tools

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Tool describes one operation. It must not be changed.
type Tool struct {
	Name, Title, Description string
	// Role is calls.Read unless the declaration gives another.
	Role calls.Role
	// The hints have the meanings that MCP gives its tool annotations.
	ReadOnly, Destructive, Idempotent, OpenWorld bool
	Arguments                                    []Field
	// Results is empty for a tool that returns an image.
	Results []Field

	set    *Toolset
	target target
	// ownID is the session that an omitted session_id means, and ownMode an omitted mode.
	ownID, ownMode string
	// ownView is what an omitted view means.
	ownView string
	// standsFor is the tool of the full toolset as which a call is recorded, if not this one.
	standsFor string
	// unrecorded keeps its calls out of the trace.
	unrecorded bool
	// trimmed says that Results lists fewer fields than the handler fills.
	trimmed bool
	// prepare makes a fresh argument struct, and what completes a call from it.
	prepare func() (arguments reflect.Value, complete func(*call) Result)
}

// target is what a tool does about sessions.
type target uint8

const (
	existingSession target = iota
	newSession
	noSession
	// controlSession is an existing session that a person runs in their own terminal.
	controlSession
)

// definition is how a tool is declared. In is a struct whose tags describe the arguments, and Out one that embeds
// status; see Field. If *In has a check method, it judges what the tags cannot, before anything changes.
type definition[In, Out any] struct {
	Tool
	// begin fills the result fields that a failure has too. It may be nil.
	begin func(*In, *Out)
	run   func(*call, *In, *Out) error
	// runRecording takes the place of run where a call is not recorded as it was given. It returns the arguments to record.
	runRecording func(*call, *In, *Out) (rawjson.Object, error)
}

// result is satisfied by embedding status.
type result[Out any] interface {
	*Out
	common() *status
}

func define[In, Out any, R result[Out]](d definition[In, Out]) *Tool {
	tool := d.Tool
	tool.Role = cmp.Or(tool.Role, calls.Read)
	tool.Arguments, tool.Results = slices.Clone(fieldsOf(reflect.TypeFor[In]())), slices.Clone(fieldsOf(reflect.TypeFor[Out]()))
	tool.prepare = func() (reflect.Value, func(*call) Result) {
		in, out := new(In), new(Out)
		return reflect.ValueOf(in).Elem(), func(c *call) Result {
			begin := func() {
				if *out = *new(Out); d.begin != nil {
					d.begin(in, out)
				}
			}
			begin()
			return c.complete(R(out), func() (rawjson.Object, error) {
				if d.runRecording != nil {
					return d.runRecording(c, in, out)
				}
				return nil, c.runFresh(out, begin, func() error { return d.run(c, in, out) })
			})
		}
	}
	return &tool
}

// InputSchema is the JSON Schema of the arguments.
func (t *Tool) InputSchema() json.RawMessage { return objectSchema(nil, t.Arguments, false) }

// OutputSchema is the JSON Schema of the result, or nil for a tool that returns an image.
func (t *Tool) OutputSchema() json.RawMessage {
	if len(t.Results) == 0 {
		return nil
	}
	return objectSchema(nil, t.Results, true)
}

// vocabulary is how a remedy names things to a caller who uses this tool's toolset.
func (t *Tool) vocabulary() fault.Vocabulary {
	v := fault.Vocabulary{
		Tools: map[string]string{}, Arguments: map[string]string{}, MaxSessions: "the server's --max-sessions", Screen: "the screen in this result",
	}
	for _, tool := range t.set.Tools {
		usual := tool.Name
		if tool.standsFor != "" && t.set.Tool(tool.standsFor) == nil {
			usual = tool.standsFor
		}
		v.Tools[usual] = tool.Name
		for _, name := range names(tool.Arguments) {
			v.Arguments[fault.ArgumentKey(usual, name)] = "the " + name + " of " + tool.Name
		}
	}
	for _, name := range names(t.Arguments) {
		v.Arguments[name] = name
	}
	if t.ownView != "" {
		v.Screen = "the view"
	} else if results := names(t.Results); !slices.Contains(results, "screen") && !slices.Contains(results, "screen_excerpt") {
		v.Screen = "what " + v.Tools["capture_screen"] + " shows"
	}
	return v
}

// keepingResults returns a copy whose results have only the named fields.
func (t *Tool) keepingResults(names ...string) *Tool {
	view := *t
	view.trimmed = true
	view.Results = slices.DeleteFunc(slices.Clone(t.Results), func(f Field) bool { return !slices.Contains(names, f.Name) })
	return &view
}
