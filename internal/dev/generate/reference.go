package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

//go:embed preface.md
var preface string

const ownStepsPreface = `
## Steps that only scenarios have

` + "`include: FILE`" + ` is replaced by the steps in that file. The three steps below take no session.
`

// reference describes the first toolset and the runner's own steps in full, and other toolsets by their names and fields.
func reference(toolsets []*tools.Toolset) []byte {
	full := toolsets[0].Tools
	arguments := newSide("Argument", "takes", full, func(tool *tools.Tool) []tools.Field { return tool.Arguments })
	results := newSide("Result", "returns", full, func(tool *tools.Tool) []tools.Field { return tool.Results })
	page := bytes.NewBufferString(preface)
	describe := func(level string, tool *tools.Tool) {
		fmt.Fprintf(page, "\n%s %s\n\n%s\n", level, tool.Name, escape(tool.Description))
		arguments.write(page, tool)
		results.write(page, tool)
	}

	writeTable(page, arguments.heading, arguments.shared)
	writeTable(page, results.heading, results.shared)
	for _, tool := range full {
		describe("##", tool)
	}
	page.WriteString(ownStepsPreface)
	for _, step := range scenario.OwnSteps() {
		describe("###", step)
	}
	for _, toolset := range toolsets[1:] {
		fmt.Fprintf(page, "\n## The %s toolset\n\n| Tool | Arguments | Results |\n|---|---|---|\n", toolset.Name)
		for _, tool := range toolset.Tools {
			fmt.Fprintf(page, "| `%s` | %s | %s |\n", tool.Name, listNames(arguments.of(tool)), listNames(results.of(tool)))
		}
	}
	return page.Bytes()
}

// side is the arguments of tools, or their results.
type side struct {
	heading, verb string
	all           func(*tools.Tool) []tools.Field
	// shared has the fields that several tools describe in the same words, and at most one of each name.
	shared []tools.Field
}

func newSide(heading, verb string, table []*tools.Tool, all func(*tools.Tool) []tools.Field) *side {
	const several = 3
	s := &side{heading: heading, verb: verb, all: all}
	uses := map[string]int{}
	for _, tool := range table {
		for _, field := range s.of(tool) {
			uses[row(field)]++
			nameIsTaken := slices.ContainsFunc(s.shared, func(other tools.Field) bool { return other.Name == field.Name })
			if uses[row(field)] == several && field.Description != "" && !nameIsTaken {
				s.shared = append(s.shared, field)
			}
		}
	}
	slices.SortFunc(s.shared, func(a, b tools.Field) int { return strings.Compare(a.Name, b.Name) })
	return s
}

// of gives a tool's fields, without those that the preface describes.
func (s *side) of(tool *tools.Tool) []tools.Field {
	return slices.DeleteFunc(slices.Clone(s.all(tool)), func(field tools.Field) bool {
		return slices.Contains([]string{"session_id", "success", "error", "error_code"}, field.Name)
	})
}

// write describes the fields that are the tool's own, and names the shared ones.
func (s *side) write(page *bytes.Buffer, tool *tools.Tool) {
	var own, shared []tools.Field
	for _, field := range s.of(tool) {
		if slices.ContainsFunc(s.shared, func(other tools.Field) bool { return row(other) == row(field) }) {
			shared = append(shared, field)
		} else {
			own = append(own, field)
		}
	}
	writeTable(page, s.heading, own)
	if len(shared) > 0 {
		fmt.Fprintf(page, "\nIt %s the [shared](#shared-fields) %s.\n", s.verb, listNames(shared))
	}
}

func writeTable(page *bytes.Buffer, heading string, fields []tools.Field) {
	if len(fields) == 0 {
		return
	}
	fmt.Fprintf(page, "\n| %s | Type | Notes |\n|---|---|---|\n", heading)
	for _, field := range fields {
		page.WriteString(row(field))
	}
}

func row(field tools.Field) string {
	kind, notes := string(field.Type), escape(field.Description)
	if len(field.Enum) > 0 {
		kind = "`" + strings.Join(field.Enum, "`, `") + "`"
	}
	if len(field.Fields) > 0 {
		notes = strings.TrimSpace(notes + " Fields: " + listNames(field.Fields) + ".")
	}
	return fmt.Sprintf("| %s | %s | %s |\n", nameOf(field), kind, notes)
}

func listNames(fields []tools.Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = nameOf(field)
	}
	return strings.Join(names, ", ")
}

func nameOf(field tools.Field) string {
	if field.Required {
		return "**`" + field.Name + "`**"
	}
	return "`" + field.Name + "`"
}

func escape(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "$", `\$`).Replace(text)
}
