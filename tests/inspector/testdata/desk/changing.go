package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const counterURI = "desk://callers/today"

// addCounter adds a resource that changes when it is read, the first two times.
func addCounter(server *mcp.Server) {
	var visits atomic.Int32
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "desk://callers/{day}", Name: "visits"},
		func(ctx context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			n := visits.Add(1)
			if n <= 2 {
				_ = server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: r.Params.URI})
			}
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: fmt.Sprint("visit ", n)}}}, nil
		})
}

func complete(_ context.Context, r *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	result := &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{}}}
	for _, value := range map[string][]string{"desk://tickets/{id}": {"T-0977", "T-1042", "T-1043"}, "apology": {"3", "30"}}[r.Params.Ref.URI+r.Params.Ref.Name] {
		if strings.HasPrefix(value, r.Params.Argument.Value) {
			result.Completion.Values = append(result.Completion.Values, value)
		}
	}
	return result, nil
}
