// Package inspector is an MCP client for any server. It holds what its commands and its TUI share: using an item,
// wording results, stubbed answers, and verifying a server. It reaches this program's own server over MCP like any other.
package inspector

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

// SchemaOf returns the schema of an item's arguments.
func SchemaOf(item *client.Item) *schema.Schema {
	var parameters []schema.Parameter
	switch item.Kind {
	case client.Tool:
		return schema.New(item.InputSchema)
	case client.Prompt:
		for _, argument := range item.Arguments {
			parameters = append(parameters, schema.Parameter(argument))
		}
	case client.Template:
		if template, err := uritemplate.New(item.URITemplate); err == nil {
			for _, name := range template.Varnames() {
				parameters = append(parameters, schema.Parameter{Name: name})
			}
		}
	}
	return schema.OfStrings(parameters)
}

// RequestFor returns the request that uses an item. A template's arguments go into its URI.
func RequestFor(item *client.Item, arguments rawjson.Object) (client.Request, error) {
	if item.Kind != client.Template {
		return client.Request{Kind: item.Kind, Name: item.Key(), Arguments: arguments, Schema: SchemaOf(item).Raw()}, nil
	}
	template, err := uritemplate.New(item.URITemplate)
	if err != nil {
		return client.Request{}, fmt.Errorf("the URI template is not valid: %w", err)
	}
	values := uritemplate.Values{}
	for _, argument := range arguments {
		values.Set(argument.Name, uritemplate.String(rawjson.Display(argument.Value)))
	}
	uri, err := template.Expand(values)
	return client.Request{Kind: client.Resource, Name: uri}, err
}

// A Report is an outcome and what the checks made of it.
type Report struct {
	*client.Outcome
	// ToolError is the result's isError.
	ToolError bool
	// BadOutput says how the result breaks the tool's output schema.
	BadOutput error
	// Warnings name the violation that was sent anyway, and the checks that could not be made.
	Warnings []string
}

// Failed reports whether anything went wrong.
func (r *Report) Failed() bool { return r.Err != nil || r.ToolError || r.BadOutput != nil }

// A Manner is how an item is to be used.
type Manner struct {
	// Anyway sends what the server's declarations refuse.
	Anyway bool
	// AsTask asks for a task where that is optional. Detach does too, and returns once the task has started.
	AsTask, Detach bool
	// Watch, if set, hears each change in the task's status.
	Watch func(*client.Task)
}

// CanBeTask reports whether a call of the item may start a task.
func CanBeTask(server client.Server, item *client.Item) bool {
	support := item.Execution.TaskSupport
	return item.Kind == client.Tool && server.Tasks.Calls && (server.Tasks.Extension || support == "optional" || support == "required")
}

// Invoke uses an item. If the arguments break its schema it sends nothing and returns the *schema.Violation, unless Anyway.
func Invoke(ctx context.Context, session *client.Session, item *client.Item, arguments rawjson.Object, manner Manner) (*Report, error) {
	request, err := RequestFor(item, arguments)
	if err != nil {
		return nil, err
	}
	anyway, wantsTask, canBeTask := manner.Anyway, manner.AsTask || manner.Detach, CanBeTask(session.Server, item)
	if wantsTask && !canBeTask && !anyway {
		return nil, fmt.Errorf("the server does not offer to run %q as a task", item.Name)
	}
	request.AsTask = wantsTask || (canBeTask && item.Execution.TaskSupport == "required")
	request.Detach, request.Watch = manner.Detach, manner.Watch
	report := &Report{}
	form := SchemaOf(item)
	err = form.Check(ctx, arguments.Raw())
	switch _, violated := errors.AsType[*schema.Violation](err); {
	case violated && anyway:
		report.Warnings = append(report.Warnings, "sent although "+err.Error())
	case errors.Is(err, schema.ErrUnchecked):
		report.Warnings = append(report.Warnings, "arguments "+err.Error())
	case err != nil:
		return nil, err
	}
	report.Warnings = append(report.Warnings, form.Strays(arguments)...)
	request.Unchecked = anyway && (err != nil || (wantsTask && !canBeTask))
	report.Outcome = session.Do(ctx, request)
	if wantsTask && report.Task == nil && report.Err == nil {
		report.Warnings = append(report.Warnings, "the server answered at once, and started no task")
	}
	if (item.Kind == client.Tool || item.Kind == client.TaskResult) && report.Err == nil && !report.Detached {
		report.checkOutput(ctx, item)
	}
	return report, nil
}

func (r *Report) checkOutput(ctx context.Context, tool *client.Item) {
	result, _ := rawjson.AsObject(r.Result)
	r.ToolError = string(result.Get("isError")) == "true"
	if r.ToolError || !hasOutputSchema(tool) {
		return
	}
	structured := result.Get("structuredContent")
	if structured == nil {
		r.BadOutput = errors.New("the tool has an outputSchema, but the result has no structuredContent")
		return
	}
	err := schema.New(tool.OutputSchema).Check(ctx, structured)
	if _, violated := errors.AsType[*schema.Violation](err); violated {
		r.BadOutput = fmt.Errorf("structuredContent breaks the outputSchema: %w", err)
	} else if err != nil {
		r.Warnings = append(r.Warnings, "structuredContent "+err.Error())
	}
}

func hasOutputSchema(tool *client.Item) bool {
	return tool.OutputSchema != nil && rawjson.TypeOf(tool.OutputSchema) != "null"
}

// A Finding is something wrong with one of a tool's schemas.
type Finding struct {
	schema.Finding
	Use schema.Use
}

func (f Finding) String() string { return string(f.Use) + " at " + f.Finding.String() }

// Findings lists what is wrong with a tool's schemas, worst first.
func Findings(tool *client.Item) []Finding {
	var findings []Finding
	for _, finding := range schema.New(tool.InputSchema).Findings(schema.Input) {
		findings = append(findings, Finding{finding, schema.Input})
	}
	if hasOutputSchema(tool) {
		for _, finding := range schema.New(tool.OutputSchema).Findings(schema.Output) {
			findings = append(findings, Finding{finding, schema.Output})
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return int(b.Severity - a.Severity) })
	return findings
}

// Accept returns the reply that submits a form, with the defaults of the fields left empty.
// With a *schema.Violation it still returns the reply, for one that is sent anyway.
func Accept(ctx context.Context, form *schema.Schema, content rawjson.Object) (*client.ElicitationReply, error) {
	reply := &client.ElicitationReply{Action: client.Accept, Content: form.WithDefaults(content)}
	err := form.Check(ctx, reply.Content.Raw())
	if errors.Is(err, schema.ErrUnchecked) {
		err = nil
	}
	return reply, err
}
