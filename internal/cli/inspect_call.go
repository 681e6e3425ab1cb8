package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

const anywayAdvice = "nothing was sent; --send-anyway sends it"

// findToUse is find for a name that --send-anyway sends although it is not listed.
func (r *inspection) findToUse(kind client.Kind, name string) (*client.Item, error) {
	item, err := r.find(kind, name)
	if _, unlisted := errors.AsType[*unlistedError](err); unlisted && r.Anyway {
		return &client.Item{Kind: kind, Name: name, URITemplate: name, InputSchema: json.RawMessage("{}")}, nil
	} else if options := r.Options(); unlisted && kind == client.Tool && (options.Sample == nil || options.Elicit == nil) {
		return nil, fmt.Errorf("%w (some servers list more tools to a client with --sampling-stub or --elicit-stub)", err)
	}
	return item, err
}

// use calls a tool or gets a prompt.
func (r *inspection) use(kind client.Kind, name, base string, assignments []string) error {
	arguments, err := rawjson.ParseObject(base)
	if err != nil {
		return fmt.Errorf("--args: %w", err)
	}
	item, err := r.findToUse(kind, name)
	if err != nil {
		return err
	}
	form := inspector.SchemaOf(item)
	given := map[string]bool{}
	for _, assignment := range assignments {
		key, _, _ := strings.Cut(assignment, "=")
		if key = strings.TrimSuffix(key, ":"); given[key] {
			return fmt.Errorf("%s is given twice; write a list as %[1]s=a,b", key)
		}
		given[key] = true
		err := form.Assign(&arguments, assignment)
		if _, mismatch := errors.AsType[*schema.Mismatch](err); mismatch && !r.Anyway {
			return fmt.Errorf("%w (%s)", err, anywayAdvice)
		} else if err != nil && !mismatch {
			return err
		}
	}
	return r.invoke(item, arguments)
}

func (r *inspection) read(args []string) error {
	return r.invoke(&client.Item{Kind: client.Resource, URI: args[0]}, nil)
}

func (r *inspection) invoke(item *client.Item, arguments rawjson.Object) error {
	ctx, cancel := r.step()
	defer cancel()
	report, err := inspector.Invoke(ctx, r.session, item, arguments, inspector.Manner{
		Anyway: r.Anyway, AsTask: r.asTask, Detach: r.detach,
		Watch: func(task *client.Task) { r.remark("task %s: %s", task.ID, task.State()) },
	})
	if _, violated := errors.AsType[*schema.Violation](err); violated {
		return fmt.Errorf("%w (%s)", err, anywayAdvice)
	} else if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		r.remark("warning: %s", warning)
	}
	for _, line := range inspector.Rounds(report.Outcome) {
		r.remark("%s", line)
	}
	if r.json && report.Result != nil {
		r.printJSON(report.Result)
	} else if report.Detached {
		r.print(plain.Line(report.Task.ID))
	} else {
		r.print(inspector.Text(inspector.Sections(report.Kind, report.Result)))
	}
	if report.Detached && !r.session.OutlivesConnection() {
		r.remark("warning: this connection ends now, and the server may end the task with it")
	}
	return r.verdict(report)
}

func (r *inspection) verdict(report *inspector.Report) error {
	// Whatever the server made of an answer that the flags could not give, the fault is in the usage.
	for _, input := range report.Inputs {
		if _, unanswered := errors.AsType[*client.UnansweredError](input.Err); unanswered {
			return fmt.Errorf("%w: %s", input.Err, stubAdvice)
		} else if input.Err != nil {
			return input.Err
		}
	}
	switch {
	case report.Err != nil:
		return report.Err
	case report.ToolError:
		r.remark("the tool reported an error (isError)")
	case report.BadOutput != nil:
		r.remark("%v", report.BadOutput)
	default:
		return nil
	}
	return exitFailed
}
