// Package mcpserver offers a toolset and the sessions' screens over MCP.
package mcpserver

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Hosts that give up on a slow call restart their clock on progress.
const progressInterval = time.Second

// ControlToolset names the toolset that reaches only what a person runs under control.
const ControlToolset = "control"

// New returns a server for a set of sessions. Its background work ends with ctx.
func New(ctx context.Context, toolset *tools.Toolset, backend Backend) *mcp.Server {
	options := &mcp.ServerOptions{
		Instructions: toolset.Instructions,
		// There are no prompts, but the SDK lists them regardless, and what a server answers it must declare.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}},
	}
	var resources *screens
	// Resources would show the control toolset the screens of other sessions.
	if toolset.Name != ControlToolset {
		resources = newScreens(ctx, backend)
		options.Capabilities.Resources = &mcp.ResourceCapabilities{ListChanged: true, Subscribe: true}
		options.SubscribeHandler, options.UnsubscribeHandler = resources.subscribe, resources.unsubscribe
		options.CompletionHandler = resources.complete
	}
	server := mcp.NewServer(&mcp.Implementation{Name: version.Name, Version: version.String()}, options)
	if resources != nil {
		resources.serve(server)
	}

	// Registering parses every schema several times, which the handshake need not wait for.
	register := sync.OnceFunc(func() {
		for _, tool := range toolset.Tools {
			server.AddTool(Describe(tool), handler(tool, backend))
		}
	})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if strings.HasPrefix(method, "tools/") {
				register()
			}
			return next(ctx, method, request)
		}
	})
	server.AddReceivingMiddleware(containPanics)
	server.AddSendingMiddleware(containPanics)
	return server
}

// containPanics makes a panic cost only its request or notification, whichever goroutine that is in.
func containPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		if failure := fault.Guard(method, func() { result, err = next(ctx, method, request) }); failure != nil {
			return nil, failure
		}
		return result, err
	}
}

// Describe gives a tool as tools/list shows it.
func Describe(tool *tools.Tool) *mcp.Tool {
	described := &mcp.Tool{
		Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.InputSchema(),
		Annotations: &mcp.ToolAnnotations{
			Title: tool.Title, ReadOnlyHint: tool.ReadOnly, IdempotentHint: tool.Idempotent || tool.ReadOnly,
			DestructiveHint: new(tool.Destructive), OpenWorldHint: new(tool.OpenWorld),
		},
	}
	if schema := tool.OutputSchema(); schema != nil {
		described.OutputSchema = schema
	}
	return described
}

func handler(tool *tools.Tool, backend Backend) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx = withLibraryStep(ctx, request.Params.Meta)
		defer reportProgress(ctx, request)()
		// Over HTTP the server has many callers, and only those of a protocol with sessions can be told apart.
		if request.Extra != nil && request.Extra.Header != nil {
			ctx = session.WithViewer(ctx, request.Extra.Header.Get("Mcp-Session-Id"))
		}
		begun := time.Now()
		result, err := backend.Call(ctx, tool, request.Params.Arguments)
		slog.Debug("call", "tool", tool.Name, "session", result.SessionID, "refused", err != nil,
			"error_code", result.ErrorCode, "took", time.Since(begun))
		switch {
		case err != nil:
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: err.Error()}}}, nil
		case result.PNG != nil:
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: result.PNG}}}, nil
		}
		return &mcp.CallToolResult{StructuredContent: result.JSON, Content: []mcp.Content{&mcp.TextContent{Text: string(result.JSON)}}}, nil
	}
}

// reportProgress sends the seconds that have passed, if the caller gave a token. None is sent once stop has returned.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	finished, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		begun := time.Now()
		for pause := progressInterval / 4; ; pause = progressInterval {
			select {
			case <-finished:
				return
			case <-time.After(pause):
				// A client that has gone cancels the call.
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
					ProgressToken: token, Progress: time.Since(begun).Seconds(), Message: request.Params.Name + " is waiting",
				})
			}
		}
	}()
	return func() { close(finished); <-stopped }
}
