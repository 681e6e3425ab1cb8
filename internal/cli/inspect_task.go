package cli

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

func (s *inspectSettings) taskCommands() *cobra.Command {
	showing := func(ask func(*client.Session, context.Context, string) (*client.Task, error)) func(*inspection, []string) error {
		return func(r *inspection, args []string) error {
			ctx, cancel := r.step()
			defer cancel()
			task, err := ask(r.session, ctx, args[0])
			if err == nil && r.json {
				r.printJSON(task.Raw)
			} else if err == nil {
				r.print(inspector.TaskText(task))
			}
			return err
		}
	}
	return commandGroup("task", "Follow and cancel the tasks that tool call --detach started",
		s.leaf("list", "List the tasks", 0, 0, (*inspection).listTasks),
		s.leaf("get ID", "Show a task's status", 1, 1, showing((*client.Session).GetTask)),
		s.leaf("result ID", "Wait for a task, and show its result", 1, 1, func(r *inspection, args []string) error {
			return r.invoke(&client.Item{Kind: client.TaskResult, Name: args[0]}, nil)
		}),
		s.leaf("cancel ID", "Cancel a task", 1, 1, showing((*client.Session).CancelTask)))
}

func (r *inspection) listTasks([]string) error {
	ctx, cancel := r.step()
	defer cancel()
	tasks, err := r.session.ListTasks(ctx)
	if err != nil {
		return err
	}
	var rows [][]string
	var raws []json.RawMessage
	for _, task := range tasks {
		rows, raws = append(rows, []string{task.ID, task.Created, task.State()}), append(raws, task.Raw)
	}
	if r.json {
		r.printJSON(rawjson.Object{{Name: "tasks", Value: rawjson.Array(raws)}}.Raw())
		return nil
	} else if len(rows) == 0 {
		r.remark("the server has no tasks")
	}
	r.print(table("", rows))
	return nil
}
