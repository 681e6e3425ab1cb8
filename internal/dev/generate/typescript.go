package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const typeScriptHeader = "// Generated from the tool table by \"go generate ./schemas\". DO NOT EDIT.\n"

const typeScriptFacts = typeScriptHeader + `
export const version = %q;
/** The fields whose keys are the user's own. */
export const freeForm: readonly string[] = [%s];
`

const typeScriptBase = `
/** The tools of one session. A call that fails, or an assertion that does not hold, rejects with a TuiError. */
export abstract class Tools {
  protected abstract call<Result>(tool: string, args: object): Promise<Result>;
`

func (l *library) typeScriptFacts() []byte {
	return fmt.Appendf(nil, typeScriptFacts, version.Number, quoted(l.freeFormNames(), ", "))
}

func (l *library) typeScript() []byte {
	source := bytes.NewBufferString(typeScriptHeader)
	for _, r := range l.records {
		fmt.Fprintf(source, "\nexport interface %s {\n", r.name)
		for _, m := range r.members {
			optional := "?"
			if r.result || m.Required {
				optional = ""
			}
			fmt.Fprintf(source, "%s  %s%s: %s;\n", docComment(m.Description), fault.CamelCase(m.Name), optional, typeScriptType(m, r.result))
		}
		source.WriteString("}\n")
	}
	source.WriteString(typeScriptBase)
	for _, m := range l.methods {
		var parameters, arguments []string
		for _, required := range m.required {
			name := fault.CamelCase(required.Name)
			parameters, arguments = append(parameters, name+": "+typeScriptType(required, false)), append(arguments, name)
		}
		if m.options != nil {
			parameters, arguments = append(parameters, "options: "+m.options.name+" = {}"), append(arguments, "...options")
		}
		result := "Uint8Array"
		if m.result != nil {
			result = m.result.name
		}
		fmt.Fprintf(source, "\n%s  async %s(%s): Promise<%s> {\n    return await this.call(%q, {%s});\n  }\n",
			docComment(m.Description), fault.CamelCase(m.Name), strings.Join(parameters, ", "), result, m.Name, strings.Join(arguments, ", "))
	}
	source.WriteString("}\n")
	return source.Bytes()
}

func typeScriptType(m member, result bool) string {
	name := map[tools.Type]string{tools.Integer: "number", tools.Number: "number", tools.Boolean: "boolean"}[m.Type]
	switch {
	case name != "":
	case m.AnyJSON:
		name = "unknown"
	case m.record != nil:
		name = m.record.name
	case m.Type == tools.Object:
		name = "Record<string, string>"
	case len(m.Enum) > 0:
		name = quoted(m.Enum, " | ")
	default:
		name = "string"
	}
	if m.Type == tools.Array && result {
		name = "Array<" + name + ">"
	} else if m.Type == tools.Array {
		name = "ReadonlyArray<" + name + ">"
	}
	if result && m.Nullable {
		name += " | null"
	}
	return name
}

func docComment(text string) string {
	if text == "" {
		return ""
	}
	return "  /** " + strings.ReplaceAll(text, "*/", `*\/`) + " */\n"
}
