// Command bare is the least that a go-sdk server can be, to measure start-up against.
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	_ = mcp.NewServer(&mcp.Implementation{Name: "bare", Version: "1"}, nil).Run(context.Background(), &mcp.StdioTransport{})
}
