package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const preface = `<!-- Generated from the tool table by "go generate ./schemas". -->

# Tool reference

[How the tools behave](behaviour.md) explains results, sessions, settling, matching and limits, and
[Seeing the screen](seeing.md) the view, areas and locators. The exact schemas are in [schemas/](../schemas).

In the full toolset, every tool but ` + "`list_sessions` takes and returns `session_id`, and every result has `success`,\n" +
	"`error` and `error_code`. The tables leave these out. With one session, `session_id` can be omitted.\nRequired arguments are in bold.\n"

// reference describes the first toolset in full, and the others by their names and fields.
func reference(toolsets []*tools.Toolset) []byte {
	page := bytes.NewBufferString(preface)
	for _, tool := range toolsets[0].Tools {
		fmt.Fprintf(page, "\n## %s\n\n%s\n", tool.Name, escape(tool.Description))
		writeTable(page, "Argument", tool.Arguments)
		writeTable(page, "Result", tool.Results)
	}
	for _, toolset := range toolsets[1:] {
		fmt.Fprintf(page, "\n## The %s toolset\n\n| Tool | Arguments | All result fields |\n|---|---|---|\n", toolset.Name)
		for _, tool := range toolset.Tools {
			fmt.Fprintf(page, "| `%s` | %s | %s |\n", tool.Name, listNames(tool.Arguments), listNames(tool.Results))
		}
	}
	return page.Bytes()
}

func writeTable(page *bytes.Buffer, heading string, fields []tools.Field) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(field tools.Field) bool {
		return slices.Contains([]string{"session_id", "success", "error", "error_code"}, field.Name)
	})
	if len(fields) == 0 {
		return
	}
	fmt.Fprintf(page, "\n| %s | Type | Notes |\n|---|---|---|\n", heading)
	for _, field := range fields {
		kind, notes := string(field.Type), escape(field.Description)
		if len(field.Enum) > 0 {
			kind = "`" + strings.Join(field.Enum, "`, `") + "`"
		}
		if len(field.Fields) > 0 {
			notes = strings.TrimSpace(notes + " Fields: " + listNames(field.Fields) + ".")
		}
		fmt.Fprintf(page, "| %s | %s | %s |\n", nameOf(field), kind, notes)
	}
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
