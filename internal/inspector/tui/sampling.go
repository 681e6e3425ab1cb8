package tui

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/form"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

const approval = "OK"

// samplingScreen shows the messages that a server wants a model's reply to, and takes the person's instead.
type samplingScreen struct {
	question[client.SamplingReply]
	request *client.Sampling
}

func newSamplingScreen(q question[client.SamplingReply], request *client.Sampling) *samplingScreen {
	s := &samplingScreen{q, request}
	s.name, s.round = "Sampling request", request.Round
	s.words.Set(samplingLines(request))
	s.form = form.New(replySchema(request), form.TitlesOnly,
		form.Button{Name: "Send reply", Press: s.submit}, form.Button{Name: "Reject", Press: s.close})
	return s
}

func samplingLines(request *client.Sampling) []ui.Line {
	settings := fmt.Sprintf("at most %d tokens", request.MaxTokens)
	if request.Temperature != nil {
		settings += fmt.Sprintf(" · temperature %v", *request.Temperature)
	}
	for _, hint := range request.Preferences.Hints {
		settings += " · prefers " + hint.Name
	}
	var sections []inspector.Section
	if request.SystemPrompt != "" {
		sections = append(sections, inspector.Section{Heading: "system", Text: request.SystemPrompt})
	}
	for _, message := range request.Messages {
		sections = append(sections, inspector.Message(message.Role, message.Content)...)
	}
	for _, tool := range request.Tools {
		sections = append(sections, inspector.Section{
			Heading: "offered tool " + tool.Name, Text: inspector.Join("\n", tool.Description, "input: "+rawjson.Compact(tool.InputSchema)),
		})
	}
	return append(ui.Lines(ui.Dim, plain.Clip(settings, 500)), sectionLines(sections)...)
}

func replySchema(request *client.Sampling) *schema.Schema {
	var toolFields string
	if len(request.Tools) > 0 {
		var names []json.RawMessage
		for _, tool := range request.Tools {
			names = append(names, rawjson.Encode(tool.Name))
		}
		toolFields = fmt.Sprintf(`
			"tool": {"title": "Or use a tool", "type": "string", "enum": %s, "description": "Reply with a use of this tool in place of text."},
			"input": {"title": "Tool input", "type": "string", "description": "The tool's arguments, as a JSON object."},`, rawjson.Array(names))
	}
	return schema.New(fmt.Appendf(nil, `{"properties": {
		"text": {"title": "Reply", "type": "string", "description": "What the model would say. Left empty, it is %s."}, %s
		"model": {"title": "Model", "type": "string", "description": "The model's name to report."},
		"stopReason": {"title": "Stop reason", "type": "string", "enum": ["endTurn", "stopSequence", "maxTokens", "toolUse"]}
	}}`, approval, toolFields))
}

func (s *samplingScreen) submit() {
	values, err := s.form.Value()
	reply := client.TextReply(cmp.Or(values.Text("text"), approval))
	if tool := values.Text("tool"); tool != "" && err == nil {
		reply, err = inspector.ToolUse(tool+":"+cmp.Or(values.Text("input"), "{}"), len(s.request.Messages))
	}
	if err != nil {
		s.form.Refuse(err)
		return
	}
	reply.Model, reply.StopReason = cmp.Or(values.Text("model"), reply.Model), cmp.Or(values.Text("stopReason"), reply.StopReason)
	s.answer(reply)
}

func (s *samplingScreen) help() []ui.Key { return s.helpWith("reject") }
