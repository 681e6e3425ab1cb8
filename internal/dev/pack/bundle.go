package main

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// startScript runs the binary, also where a host has unpacked it without the right to run, as Claude Desktop is reported to.
const startScript = `[ -x "$0" ] || /bin/chmod u+x "$0"; exec "$0" "$@"`

// bundle is an MCPB file, which a desktop host installs with a double click.
func (b build) bundle() tree {
	const entryPoint = "server/" + version.Name
	agent, err := tools.Lookup("agent")
	if err != nil {
		panic(err)
	}
	var offered []object
	for _, tool := range agent.Tools {
		offered = append(offered, object{"name": tool.Name, "description": tool.Title})
	}
	return b.files("server").with(tree{"manifest.json": object{
		"manifest_version": "0.3", "name": version.Name, "version": version.Number, "description": summary, "license": "MIT",
		"author":     object{"name": "The " + version.Name + " project"},
		"repository": object{"type": "git", "url": repository},
		"server": object{
			"type": "binary", "entry_point": entryPoint,
			"mcp_config": object{
				"command": "/bin/sh", "args": []string{"-c", startScript, "${__dirname}/" + entryPoint, "--toolset", agent.Name},
			},
		},
		"tools":         offered,
		"compatibility": object{"platforms": []string{b.os}},
	}.file()})
}
