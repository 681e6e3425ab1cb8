package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func add(server *mcp.Server, name, description, schema string, handler mcp.ToolHandler) {
	server.AddTool(&mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(schema)}, handler)
}

func encode(value any) string {
	raw, _ := json.Marshal(value)
	return string(raw)
}

func text(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}

func echo(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return text("got " + string(r.Params.Arguments)), nil
}

const noArguments = `{"type":"object"}`

func addTools(server *mcp.Server) {
	yes := true
	server.AddTool(&mcp.Tool{
		Name: "search_tickets", Title: "Search tickets",
		Description: "Finds the tickets whose subject or body has the words of the query, newest first.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true},
		InputSchema: json.RawMessage(`{"type":"object","required":["query"],"additionalProperties":false,"properties":{
			"query":{"type":"string","description":"Words to look for."},
			"status":{"type":"string","enum":["open","pending","closed"]},
			"limit":{"type":"integer","minimum":1,"maximum":50,"default":10},
			"queue":{"anyOf":[{"type":"integer"},{"type":"string"}],"description":"A queue's number or name."},
			"assignee":{"anyOf":[{"type":"string"},{"type":"null"}],"description":"null finds the unassigned."},
			"opened":{"type":"object","properties":{"after":{"type":"string","format":"date"},"before":{"type":"string","format":"date"}}}}}`),
		OutputSchema: json.RawMessage(`{"type":"object","required":["total"],"properties":{"total":{"type":"integer"}}}`),
	}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		found := fmt.Sprintf(`{"total":2,"tickets":[
			{"id":"T-1042","subject":"Printer on floor 3 is offline","urgent":true,"assignee":null},
			{"id":"T-0977","subject":"Printer queue is stuck","urgent":false,"assignee":"hardware"}],"searched":%s}`, r.Params.Arguments)
		result := text(found)
		result.StructuredContent = json.RawMessage(found)
		return result, nil
	})
	server.AddTool(&mcp.Tool{
		Name: "order_parts", Description: "Orders spare parts from a supplier.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: &yes, OpenWorldHint: &yes},
		InputSchema: json.RawMessage(`{"type":"object","properties":{
			"parts":{"type":"array","items":{"$ref":"#/$defs/part"}},
			"express":{"type":"boolean"},
			"phone":{"type":"string"},
			"api_key":{"type":"string"}},
			"if":{"properties":{"express":{"const":true}},"required":["express"]},"then":{"required":["phone"]},
			"$defs":{"part":{"type":"object","required":["sku"],"properties":{"sku":{"type":"string"},"count":{"type":"integer","minimum":1}}}}}`),
	}, echo)
	add(server, "notify", "Sends a mail or a text message.", `{"type":"object","oneOf":[
		{"properties":{"mail":{"type":"string"}},"required":["mail"]},{"properties":{"sms":{"type":"string"}},"required":["sms"]}]}`, echo)
	add(server, "attachments", "Returns one content block of each type.", noArguments, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{StructuredContent: json.RawMessage(`{"serial":12345678901234567890}`), Content: []mcp.Content{
			&mcp.TextContent{Text: "Three attachments."},
			&mcp.ImageContent{MIMEType: "image/png", Data: make([]byte, 2048)},
			&mcp.AudioContent{MIMEType: "audio/wav", Data: make([]byte, 100)},
			&mcp.ResourceLink{URI: "desk://handbook", Name: "handbook"},
		}}, nil
	})
	add(server, "history", "Returns 200 lines.", noArguments, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var lines strings.Builder
		for i := range 200 {
			fmt.Fprintf(&lines, "entry %03d\n", i+1)
		}
		return text(lines.String()), nil
	})
	add(server, "reindex", "Logs, reports progress, and adds a tool.", noArguments, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_ = r.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "debug", Logger: "desk.index", Data: "opening the index"})
		_ = r.Session.Log(ctx, &mcp.LoggingMessageParams{Level: "error", Logger: "desk.index", Data: "one ticket is unreadable"})
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Total: 2, Message: "halfway"})
		add(server, "undo_reindex", "Restores the old index.", noArguments, echo)
		return text("reindexed"), nil
	})
	add(server, "wait", "Runs until it is cancelled.", noArguments, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Message: fmt.Sprint("waiting in process ", os.Getpid())})
		<-ctx.Done()
		fmt.Fprintln(os.Stderr, "the wait was cancelled")
		return nil, ctx.Err()
	})
	add(server, "merge_tickets", "Always fails.", noArguments, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := text("nothing to merge")
		result.IsError = true
		return result, nil
	})
}
