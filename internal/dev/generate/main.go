// Command generate writes the files that derive from the tool table into the repository at its argument.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"github.com/mcp-tui-test/mcp-tui-test/internal/mcpserver"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate REPOSITORY")
	}
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(os.Args[1], name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// generate maps paths in the repository to their content.
func generate() (map[string][]byte, error) {
	files := map[string][]byte{}
	var toolsets []*tools.Toolset
	for _, name := range tools.ToolsetNames() {
		toolset, err := tools.Lookup(name)
		if err != nil {
			return nil, err
		}
		toolsets = append(toolsets, toolset)
		dir := "schemas"
		if toolset != tools.Full() {
			dir = filepath.Join(dir, name)
		}
		for _, tool := range toolset.Tools {
			if files[filepath.Join(dir, tool.Name+".json")], err = indented(mcpserver.Describe(tool)); err != nil {
				return nil, err
			}
		}
	}
	files["docs/tools.md"] = reference(toolsets)
	library := newLibrary(tools.Full().Tools)
	var err error
	if files["tools/calls/calls.go"], err = library.golang(); err != nil {
		return nil, err
	}
	files["clients/python/mcp_tui_test/tools.py"] = library.python()
	files["clients/js/src/tools.ts"], files["clients/js/src/table.ts"] = library.typeScript(), library.typeScriptFacts()
	files["schemas/scenario.json"], err = indented(scenarioSchema())
	return files, err
}

func indented[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return text.Bytes(), err
}
