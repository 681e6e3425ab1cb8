package main

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var confirmation = &mcp.ElicitParams{
	Message:         "Are you sure?",
	RequestedSchema: json.RawMessage(`{"type":"object","required":["confirm"],"properties":{"confirm":{"type":"boolean"}}}`),
}

// asking returns a tool that makes one round of requests, and then repeats the answers.
func asking(requests mcp.InputRequestMap) mcp.ToolHandler {
	return func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if r.Params.InputResponses == nil {
			return &mcp.CallToolResult{InputRequests: requests}, nil
		}
		return text("answers " + encode(r.Params.InputResponses)), nil
	}
}

func addAskingTools(server *mcp.Server) {
	summary := &mcp.CreateMessageWithToolsParams{
		SystemPrompt: "You write for busy engineers.", MaxTokens: 200,
		Messages: []*mcp.SamplingMessageV2{{Role: "user", Content: []mcp.Content{&mcp.TextContent{Text: "Summarise ticket T-1042."}}}},
	}
	agent := *summary
	agent.Tools = []*mcp.Tool{{Name: "search", Description: "Searches the handbook.", InputSchema: json.RawMessage(noArguments)}}
	add(server, "triage", "Lets a model use a tool.", noArguments, asking(mcp.InputRequestMap{"step": &agent}))
	add(server, "workspace", "Asks for the roots.", noArguments, asking(mcp.InputRequestMap{"where": &mcp.ListRootsParams{}}))
	add(server, "sign_in", "Asks for a page to be opened.", noArguments, asking(mcp.InputRequestMap{"page": &mcp.ElicitParams{
		Mode: "url", Message: "Sign in to the supplier.", URL: "https://xn--dsk-bma.example/login?state=7", ElicitationID: "7",
	}}))

	routing := &mcp.ElicitParams{Message: "Where should T-1042 go?", RequestedSchema: json.RawMessage(`{"type":"object","required":["priority"],"properties":{
		"priority":{"type":"string","title":"Priority","oneOf":[{"const":"p1","title":"Drop everything"},{"const":"p2","title":"Today"}]},
		"teams":{"type":"array","title":"Teams","minItems":1,"maxItems":2,"items":{"anyOf":[
			{"const":"hw","title":"Hardware"},{"const":"net","title":"Network"},{"const":"sec","title":"Security"}]}},
		"hours":{"type":"integer","title":"Hours","default":4,"description":"How long until the next escalation."}}}`)}
	add(server, "escalate_ticket", "Asks for a route, and then for a summary.", noArguments, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		switch answers := r.Params.InputResponses; {
		case answers["route"] != nil:
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"summary": summary}, RequestState: encode(answers["route"])}, nil
		case answers["summary"] != nil:
			return text("route " + r.Params.RequestState + "\nsummary " + encode(answers["summary"])), nil
		}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"route": routing}}, nil
	})
}
