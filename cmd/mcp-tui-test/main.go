// Command mcp-tui-test drives and tests terminal programs. With no arguments it is an MCP server on stdio.
package main

import (
	"os"

	"github.com/mcp-tui-test/mcp-tui-test/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:])) }
