package inspector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

const maxFileBytes = 16 << 20

// Answers holds the canned replies.
type Answers struct {
	sampling          []*client.SamplingReply
	elicitation       []*client.ElicitationReply
	sampled, elicited atomic.Int64
}

// AddText adds a sampling reply that says text.
func (a *Answers) AddText(text string) error {
	a.sampling = append(a.sampling, client.TextReply(text))
	return nil
}

// AddToolUse adds a sampling reply from "name:{arguments}".
func (a *Answers) AddToolUse(text string) error {
	reply, err := ToolUse(text, len(a.sampling)+1)
	if err == nil {
		a.sampling = append(a.sampling, reply)
	}
	return err
}

// ToolUse reads "name:{arguments}" as the nth reply of a conversation.
func ToolUse(text string, n int) (*client.SamplingReply, error) {
	name, arguments, _ := strings.Cut(text, ":")
	if before, after, ok := strings.Cut(text, ":{"); ok && !strings.Contains(before, "{") {
		name, arguments = before, "{"+after
	}
	if name == "" {
		return nil, errors.New(`write the tool use as name:{"argument":"value"}`)
	}
	if arguments == "" {
		arguments = "{}"
	}
	input, err := rawjson.ParseObject(arguments)
	if err != nil {
		return nil, fmt.Errorf("the tool's arguments: %w", err)
	}
	return client.ToolUseReply(fmt.Sprintf("call_%d", n), name, input), nil
}

// AddSamplingFile adds a sampling reply from a file with text or content, and optionally role, model and stopReason.
func (a *Answers) AddSamplingFile(path string) error {
	template, err := readObject(path)
	if err != nil {
		return err
	}
	if extra := template.Without("text", "content", "role", "model", "stopReason"); len(extra) > 0 {
		return fmt.Errorf("unknown key %q: use text or content, role, model and stopReason", extra[0].Name)
	}
	content := template.Get("content")
	if (content == nil) == (template.Get("text") == nil) {
		return errors.New("the reply needs either text or content")
	} else if content == nil {
		content = template.Get("text")
	}
	switch kind := rawjson.TypeOf(content); {
	case template.Has("text") && kind != "string" && kind != "object" && kind != "array":
		return fmt.Errorf("text must be a string, not %s", content)
	case kind != "string" && kind != "object" && kind != "array":
		return fmt.Errorf("content must be a string, a content block or an array of blocks, not %s", content)
	}
	text, isText := rawjson.AsString(content)
	reply := client.TextReply(text)
	if !isText {
		reply.Content = content
	}
	if err := json.Unmarshal(template.Without("content").Raw(), reply); err != nil {
		return err
	}
	if err := reply.Check(); err != nil {
		return err
	}
	a.sampling = append(a.sampling, reply)
	return nil
}

// AddElicitation adds an answer from a JSON object: the form's fields, or _action and _content.
func (a *Answers) AddElicitation(text string) error {
	object, err := rawjson.ParseObject(text)
	if err != nil {
		return err
	}
	reply := &client.ElicitationReply{Action: client.Accept, Content: object.Without("_action", "_content")}
	if action := object.Get("_action"); action != nil {
		reply.Action = client.Action(rawjson.Display(action))
	}
	if reply.Action != client.Accept && reply.Action != client.Decline && reply.Action != client.Cancel {
		return fmt.Errorf("_action must be accept, decline or cancel, not %q", reply.Action)
	}
	if content := object.Get("_content"); content != nil {
		if len(reply.Content) > 0 {
			return fmt.Errorf("%q stands beside _content: move it inside", reply.Content[0].Name)
		}
		if reply.Content, err = rawjson.ParseObject(string(content)); err != nil {
			return fmt.Errorf("_content: %w", err)
		}
	}
	a.elicitation = append(a.elicitation, reply)
	return nil
}

// AddElicitationFile is AddElicitation for a file.
func (a *Answers) AddElicitationFile(path string) error {
	text, err := files.ReadText(path, maxFileBytes)
	if err != nil {
		return err
	}
	return a.AddElicitation(text)
}

// Install makes options use the answers of each sort that there are any of.
// An answer that breaks the form's schema is an error, unless anyway.
func (a *Answers) Install(options *client.Options, anyway bool) {
	if len(a.sampling) > 0 {
		options.Sample = func(context.Context, *client.Sampling) (*client.SamplingReply, error) {
			return next(a.sampling, &a.sampled), nil
		}
	}
	if len(a.elicitation) > 0 {
		options.Elicit = func(ctx context.Context, request *client.Elicitation) (*client.ElicitationReply, error) {
			reply := next(a.elicitation, &a.elicited)
			if reply.Action != client.Accept || request.IsURL() {
				return &client.ElicitationReply{Action: reply.Action}, nil
			}
			reply, err := Accept(ctx, schema.New(request.Schema), reply.Content)
			if err != nil && !anyway {
				return nil, fmt.Errorf("the stub does not fit the form: %w", err)
			}
			return reply, nil
		}
	}
}

func next[T any](answers []T, used *atomic.Int64) T {
	return answers[min(int(used.Add(1)), len(answers))-1]
}

// ReadRoots reads a file of the form {"roots": [{"name": ..., "uri": ...}]}.
func ReadRoots(path string) ([]client.Root, error) {
	file, err := readObject(path)
	if err != nil {
		return nil, err
	}
	var roots []client.Root
	if json.Unmarshal(file.Get("roots"), &roots) != nil {
		return nil, errors.New(`want {"roots": [{"name": "src", "uri": "file:///path"}]}`)
	}
	for _, root := range roots {
		if err := root.Check(); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

func readObject(path string) (rawjson.Object, error) {
	text, err := files.ReadText(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return rawjson.ParseObject(text)
}
