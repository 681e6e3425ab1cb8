package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestASlipInAFileOfServersIsNamed(t *testing.T) {
	isolate(t)
	for text, want := range map[string]string{
		`{"mcpservers": {"desk": {"command": "node"}}}`:                     `"mcpservers" is not read; did you mean "mcpServers"?`,
		`{"mcp_servers": {"desk": {"command": "node"}}}`:                    `did you mean "mcpServers"?`,
		`{"desk": {"command": "node"}}`:                                     `inside "mcpServers"`,
		`{"command": "node"}`:                                               `inside "mcpServers"`,
		`{"mcpServers": [{"command": "node"}]}`:                             "mcpServers is not an object",
		`{"mcpServers": {"desk": {"command": "node", "arg": ["a"]}}}`:       `"arg" is not read; did you mean "args"?`,
		`{"mcpServers": {"desk": {"command": "node", "arguments": ["a"]}}}`: `did you mean "args"?`,
		`{"mcpServers": {"desk": {"comand": "node"}}}`:                      `did you mean "command"?`,

		`{"mcpServers": {}, "inputs": []}`: "",
		`{"mcpServers": {"desk": {"command": "node", "disabled": false, "timeout": 5, "dev": {}, "name": "", "tools": []}}}`: "<nil>",
	} {
		workspace := t.TempDir()
		write(t, filepath.Join(workspace, ".mcp.json"), text)
		got := ""
		for _, found := range Discover(workspace) {
			got += fmt.Sprint(found.Problem)
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
