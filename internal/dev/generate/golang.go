package main

import (
	"bytes"
	"fmt"
	"go/format"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const goPreface = `// Code generated from the tool table by "go generate ./schemas". DO NOT EDIT.

package calls

import "context"
`

const goMethods = `
// Tool implements Call.
func (%[1]s) Tool() string { return %[1]sTool }

// Do implements Call.
func (in %[1]s) Do(ctx context.Context, caller Caller) (%[1]sResult, error) { return do(ctx, caller, in) }
`

// golang writes package calls.
func (l *library) golang() ([]byte, error) {
	source := bytes.NewBufferString(goPreface)
	all := slices.Concat([]method{l.launch}, l.methods)
	source.WriteString("\n// The names of the tools.\nconst (\n")
	for _, m := range all {
		fmt.Fprintf(source, "%sTool = %q\n", goName(m.Name), m.Name)
	}
	source.WriteString(")\n\nvar roles = map[string]Role{\n")
	for _, m := range all {
		fmt.Fprintf(source, "%sTool: %s,\n", goName(m.Name), goName(string(m.Role)))
	}
	source.WriteString("}\n")
	for _, m := range all {
		writeGoCall(source, m)
	}
	for _, r := range l.records {
		if !slices.ContainsFunc(all, func(m method) bool { return m.options == r || m.result == r }) {
			fmt.Fprintf(source, "\n// %s is a part of a call or its result.\n", r.name)
			writeGoStruct(source, r.name, "", r.members, r.result)
		}
	}
	return format.Source(source.Bytes())
}

func writeGoCall(source *bytes.Buffer, m method) {
	name, arguments, shared := goName(m.Name), slices.Clone(m.required), ""
	if m.options != nil {
		arguments = append(arguments, m.options.members...)
	}
	if slices.ContainsFunc(m.Arguments, func(f tools.Field) bool { return f.Name == "session_id" }) {
		shared = "SessionID string `json:\"session_id,omitzero\"`\n"
	}
	fmt.Fprintf(source, "\n// %s calls %s. %s\n", name, m.Name, m.Description)
	writeGoStruct(source, name, shared, arguments, false)
	var results []member
	if m.result != nil {
		results = m.result.members
	}
	fmt.Fprintf(source, "\n// %[1]sResult is what %[1]s gives.\n", name)
	writeGoStruct(source, name+"Result", "Status\n", results, true)
	fmt.Fprintf(source, goMethods, name)
}

func writeGoStruct(source *bytes.Buffer, name, shared string, members []member, result bool) {
	fmt.Fprintf(source, "type %s struct {\n%s", name, shared)
	for _, m := range members {
		tag := m.Name
		if !result && !m.Required {
			tag += ",omitzero"
		}
		if m.Description != "" {
			fmt.Fprintf(source, "// %s\n", m.Description)
		}
		fmt.Fprintf(source, "%s %s `json:%q`\n", goName(m.Name), goType(m, result), tag)
	}
	source.WriteString("}\n")
}

func goType(m member, result bool) string {
	name := map[tools.Type]string{tools.Integer: "int", tools.Number: "float64", tools.Boolean: "bool"}[m.Type]
	switch {
	case name != "":
	case m.AnyJSON:
		name = "any"
	case m.record != nil:
		name = m.record.name
	case m.Type == tools.Object:
		return "map[string]string"
	default:
		name = "string"
	}
	switch {
	case m.Type == tools.Array:
		return "[]" + name
	case m.Nullable && (!result || m.Type != tools.String):
		return "*" + name
	}
	return name
}

// goName turns session_id into SessionID.
func goName(name string) string {
	initialisms := []string{"ansi", "bg", "cpu", "fg", "http", "id", "json", "pid", "ttl", "tui", "url"}
	words := strings.Split(name, "_")
	for i, word := range words {
		words[i] = pascalCase(word)
		if slices.Contains(initialisms, word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, "")
}
