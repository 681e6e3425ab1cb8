// Command mcp-tui-test drives and tests terminal programs. With no arguments it is an MCP server on stdio.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/cli"
	"github.com/mcp-tui-test/mcp-tui-test/internal/explore"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
)

func main() { os.Exit(cli.Run(root())) }

func root() *cobra.Command {
	return cli.Root(scenario.Command(), explore.Command(), inspector.Command())
}
