package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// library is the tool table as the Python and JavaScript libraries, and Go callers, see it.
type library struct {
	// records lists each type after those that it uses.
	records []*record
	methods []method
	// launch has types but no method, since a terminal is what it makes.
	launch method
	// freeForm has the fields whose keys are the user's, such as env.
	freeForm map[string]bool
}

// record is an object with known fields.
type record struct {
	name    string
	result  bool
	members []member
}

type member struct {
	tools.Field
	// record is the type of the object, or of each in the list.
	record *record
}

// method is a tool. Its required arguments come in order, and the others by name.
type method struct {
	*tools.Tool
	required []member
	// options is nil if there are none, and result for an image.
	options, result *record
}

// Other objects are named after their field.
var (
	argumentTypeNames = map[string]string{"routes": "Route", "find": "Locator", "hide": "Area", "style": "StyleFilter"}
	resultTypeNames   = map[string]string{"requests": "MockRequest", "matches": "Span", "spans": "Span", "sessions": "Session", "survivors": "Survivor"}
)

// handledByLibrary lists the fields that users never see: a terminal knows its session, and a failure is an exception.
var handledByLibrary = []string{"session_id", "success", "error", "error_code"}

func newLibrary(table []*tools.Tool) *library {
	l := &library{freeForm: map[string]bool{}}
	visible := func(fields []tools.Field) []tools.Field {
		return slices.DeleteFunc(slices.Clone(fields), func(f tools.Field) bool { return slices.Contains(handledByLibrary, f.Name) })
	}
	for _, tool := range table {
		m, owner := method{Tool: tool}, pascalCase(tool.Name)
		options := &record{name: owner + "Options"}
		for _, argument := range l.members(owner, visible(tool.Arguments), false) {
			if argument.Required {
				m.required = append(m.required, argument)
			} else {
				options.members = append(options.members, argument)
			}
		}
		if len(options.members) > 0 {
			m.options, l.records = options, append(l.records, options)
		}
		if len(tool.Results) > 0 {
			m.result = &record{name: owner + "Result", result: true, members: l.members(owner, visible(tool.Results), true)}
			l.records = append(l.records, m.result)
		}
		if tool.Name == "launch_tui" {
			l.launch = m
		} else {
			l.methods = append(l.methods, m)
		}
	}
	return l
}

// members describes arguments or results.
func (l *library) members(owner string, fields []tools.Field, result bool) []member {
	members, names := make([]member, len(fields)), argumentTypeNames
	if result {
		names = resultTypeNames
	}
	for i, field := range fields {
		members[i].Field = field
		if len(field.Fields) > 0 {
			members[i].record = l.intern(owner, &record{
				name: cmp.Or(names[field.Name], pascalCase(field.Name)), result: result, members: l.members(owner, field.Fields, result),
			})
		} else if field.Type == tools.Object || field.AnyJSON {
			l.freeForm[field.Name] = true
		}
	}
	return members
}

// intern lets tools share a type. One of the same name and another shape gets its tool's name in front.
func (l *library) intern(owner string, r *record) *record {
	i := slices.IndexFunc(l.records, func(known *record) bool { return known.name == r.name })
	if i < 0 {
		l.records = append(l.records, r)
		return r
	}
	known := l.records[i]
	if known.result != r.result || !slices.EqualFunc(known.members, r.members, sameMember) {
		r.name = owner + r.name
		return l.intern(owner, r)
	}
	for i := range known.members {
		known.members[i].Description = cmp.Or(known.members[i].Description, r.members[i].Description)
	}
	return known
}

func sameMember(a, b member) bool {
	return a.Name == b.Name && a.Type == b.Type && a.Required == b.Required && a.Nullable == b.Nullable && a.record == b.record &&
		slices.Equal(a.Enum, b.Enum)
}

func (l *library) freeFormNames() []string { return slices.Sorted(maps.Keys(l.freeForm)) }

func pascalCase(name string) string { return fault.CamelCase("_" + name) }

func quoted(values []string, separator string) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprintf("%q", value)
	}
	return strings.Join(words, separator)
}
