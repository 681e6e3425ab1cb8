package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const pythonPreface = `# Generated from the tool table by "go generate ./schemas". DO NOT EDIT.
"""Every tool as a method, with the types of its arguments and its result."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Literal, TypedDict, cast

if TYPE_CHECKING:
    from typing_extensions import Unpack

_VERSION = %q
`

const pythonBase = `

class Tools(ABC):
    """The tools of one session. A call that fails, or an assertion that does not hold, raises TuiError."""

    @abstractmethod
    def _call(self, tool: str, arguments: Mapping[str, object]) -> object: ...
`

func (l *library) python() []byte {
	var source bytes.Buffer
	fmt.Fprintf(&source, pythonPreface, version.Number)
	for _, r := range l.records {
		total := ", total=False"
		if r.result {
			total = ""
		}
		fmt.Fprintf(&source, "\n\nclass %s(TypedDict%s):\n", r.name, total)
		if len(r.members) == 0 {
			source.WriteString("    pass\n")
		}
		for _, m := range r.members {
			fmt.Fprintf(&source, "    %s: %s\n%s", m.Name, pythonType(m, r.result), docstring("    ", m.Description))
		}
	}
	source.WriteString(pythonBase)
	for _, m := range l.methods {
		parameters, arguments, result := []string{"self"}, []string(nil), "bytes"
		for _, required := range m.required {
			parameters = append(parameters, required.Name+": "+pythonType(required, false))
			arguments = append(arguments, fmt.Sprintf("%q: %[1]s", required.Name))
		}
		if m.options != nil {
			parameters, arguments = append(parameters, "**options: Unpack["+m.options.name+"]"), append(arguments, "**options")
		}
		if m.result != nil {
			result = m.result.name
		}
		fmt.Fprintf(&source, "\n    def %s(%s) -> %s:\n%s        return cast(%[3]q, self._call(%[1]q, {%[5]s}))\n",
			m.Name, strings.Join(parameters, ", "), result, docstring("        ", m.Description), strings.Join(arguments, ", "))
	}
	return source.Bytes()
}

func pythonType(m member, result bool) string {
	name := map[tools.Type]string{tools.Integer: "int", tools.Number: "float", tools.Boolean: "bool"}[m.Type]
	list, mapping := "Sequence", "Mapping"
	if result {
		list, mapping = "list", "dict"
	}
	switch {
	case name != "":
	case m.AnyJSON:
		name = "object"
	case m.record != nil:
		name = m.record.name
	case m.Type == tools.Object:
		name = mapping + "[str, str]"
	case len(m.Enum) > 0:
		name = "Literal[" + quoted(m.Enum, ", ") + "]"
	case m.Syntax == tools.Path:
		name = "str | PathLike[str]"
	default:
		name = "str"
	}
	if m.Type == tools.Array {
		name = list + "[" + name + "]"
	}
	if result && m.Nullable {
		name += " | None"
	}
	return name
}

func docstring(indent, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%s\"\"%q\"\"\n", indent, text)
}
