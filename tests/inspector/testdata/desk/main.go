// Desk is a help desk's MCP server, with a tool for each thing that the inspector shows.
// The SDK turns its requests for input into rounds on protocol 2026-07-28, and into direct requests before that.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	overHTTP := flag.Bool("http", false, "serve on a loopback port, and print its address")
	token := flag.String("token", "", "the bearer token that HTTP requests need")
	many := flag.Int("many", 0, "add so many tools")
	flag.Parse()

	options := &mcp.ServerOptions{
		PageSize: 5 + *many/10,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) {
			c.TTLMs, c.CacheScope = 600_000, "private"
		},
		CompletionHandler: complete,
		SubscribeHandler: func(_ context.Context, r *mcp.SubscribeRequest) error {
			if r.Params.URI != counterURI {
				return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "that never changes"}
			}
			return nil
		},
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		RootsListChangedHandler: func(ctx context.Context, r *mcp.RootsListChangedRequest) {
			_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: "roots", Message: "heard that the roots changed"})
		},
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "help-desk", Version: "1.4.0"}, options)
	addTools(server)
	addAskingTools(server)
	addDocuments(server)
	addCounter(server)
	for i := range *many {
		add(server, fmt.Sprintf("tool_%04d", i+1), "One of many.", `{"type":"object"}`, echo)
	}
	if !*overHTTP {
		_ = server.Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	serve := func(*http.Request) *mcp.Server { return server }
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(serve, &mcp.StreamableHTTPOptions{Stateless: true}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if *token != "" && r.Header.Get("Authorization") != "Bearer "+*token {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	})))
}

func addDocuments(server *mcp.Server) {
	read := func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: "contents of " + r.Params.URI}}}, nil
	}
	server.AddResource(&mcp.Resource{URI: "desk://handbook", Name: "handbook", MIMEType: "text/plain", Description: "How the desk works."}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "desk://tickets/{id}", Name: "ticket", Description: "One ticket."}, read)
	server.AddResource(&mcp.Resource{URI: "desk://payroll", Name: "payroll", Description: "Asks before it is read."},
		func(ctx context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			if r.Params.InputResponses == nil {
				return &mcp.ReadResourceResult{InputRequests: mcp.InputRequestMap{"sure": confirmation}}, nil
			}
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: encode(r.Params.InputResponses)}}}, nil
		})

	say := func(text string) *mcp.GetPromptResult {
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}
	}
	server.AddPrompt(&mcp.Prompt{Name: "apology", Description: "Apologise for a delay.", Arguments: []*mcp.PromptArgument{{Name: "days", Required: true}}},
		func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return say("Apologise for " + r.Params.Arguments["days"] + " days of silence."), nil
		})
	server.AddPrompt(&mcp.Prompt{Name: "farewell", Description: "Asks before it is given."},
		func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			if r.Params.InputResponses == nil {
				return &mcp.GetPromptResult{InputRequests: mcp.InputRequestMap{"sure": confirmation}}, nil
			}
			return say(encode(r.Params.InputResponses)), nil
		})
}
