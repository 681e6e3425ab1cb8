package tui

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A taskList is the tab of the server's tasks, newest first. While it is in view, it polls those that run.
type taskList struct {
	app     *app
	session *client.Session
	tools   *catalog

	tasks  []*client.Task
	list   ui.List
	detail detailPane
	err    error
	// refused holds why the server will not describe a task, as after its expiry. That one is no longer polled.
	refused map[string]error
	// polling is set from a fetch until the next one is due.
	polling, listed bool
}

// show takes over what the session knows, and keeps the cursor on its task, or on the newest.
func (t *taskList) show() {
	var selected *client.Task
	if t.list.Cursor > 0 {
		selected = t.selected()
	}
	t.tasks = t.session.Tasks()
	slices.Reverse(t.tasks)
	t.list.Cursor = max(0, slices.IndexFunc(t.tasks, func(task *client.Task) bool { return selected != nil && task.ID == selected.ID }))
}

func (t *taskList) selected() *client.Task {
	if len(t.tasks) == 0 {
		return nil
	}
	return t.tasks[t.list.Cursor]
}

func (t *taskList) running() []*client.Task {
	return slices.DeleteFunc(t.session.Tasks(), func(task *client.Task) bool { return task.Ended() || t.refused[task.ID] != nil })
}

// poll fetches the list the first time, and then the tasks that run, as often as they allow. An error ends that, until r.
func (t *taskList) poll() {
	running, list := t.running(), !t.listed && t.session.Server.Tasks.List
	if t.polling || t.err != nil || (len(running) == 0 && !list) {
		return
	}
	t.polling, t.listed = true, true
	t.app.request(func(ctx context.Context) update {
		var err error
		if list {
			_, err = t.session.ListTasks(ctx)
		}
		var pause time.Duration
		refused := map[string]error{}
		for _, task := range running {
			_, failure := t.session.GetTask(ctx, task.ID)
			if _, ok := errors.AsType[*client.Refusal](failure); ok {
				refused[task.ID], failure = failure, nil
			}
			err, pause = cmp.Or(err, failure), max(pause, task.PollInterval())
		}
		return func() {
			t.err = err
			maps.Copy(t.refused, refused)
			t.show()
			t.app.run(tea.Tick(pause, func(time.Time) tea.Msg { return update(func() { t.polling = false }) }))
		}
	})
}

const unknownStatus client.TaskStatus = "unknown"

func (t *taskList) status(task *client.Task) client.TaskStatus {
	if t.refused[task.ID] != nil && !task.Ended() {
		return unknownStatus
	}
	return task.Status
}

func taskStyle(task *client.Task) ui.Style {
	switch task.Status {
	case client.TaskCompleted:
		return ui.Good
	case client.TaskFailed:
		return ui.Bad
	case client.TaskCancelled:
		return ui.Dim
	}
	return ui.Caution
}

func (t *taskList) view(width, height int) []ui.Line {
	var state ui.Line
	if t.err != nil {
		state = ui.Text(ui.Bad, "not refreshed: "+plain.Summary(t.err.Error(), 200))
	}
	rule := []ui.Line{ui.Rule(state, t.list.Position(len(t.tasks)), width)}
	if len(t.tasks) == 0 {
		return append(rule, ui.Text(ui.Dim, "No tasks yet. A tool that can run as one has a button for that.").Wrap(width)...)
	}
	task := t.selected()
	t.detail.show(task.ID+string(t.status(task))+task.State()+task.Updated, func() []ui.Line {
		lines := ui.Lines(ui.Plain, inspector.TaskText(task))
		if t.status(task) == unknownStatus {
			return append(errorLines(t.refused[task.ID]), lines...)
		} else if task.Status == client.TaskInputRequired {
			return slices.Insert(lines, 0, ui.Text(ui.Caution, "It waits for an answer. Enter shows the question."))
		}
		return lines
	})
	return append(rule, t.detail.with(width, height-1, len(t.tasks), func(width, height int) []ui.Line {
		return t.list.View(len(t.tasks), width, height, true, func(i int) ui.Line {
			task := t.tasks[i]
			return ui.Text(taskStyle(task), string(t.status(task))).Fit(16).
				Join(ui.Text(ui.Bold, plain.Clip(cmp.Or(task.Tool, task.ID), 200)).Fit(24)).Add(ui.Dim, "  "+plain.Summary(task.Message, 200))
		})
	})...)
}

// follow opens a task. If this session started it, its result is checked against the tool's output schema.
func (t *taskList) follow(task *client.Task) {
	item := &client.Item{Kind: client.TaskResult, Name: task.ID, Description: task.Tool}
	if i := slices.IndexFunc(t.tools.items, func(tool *client.Item) bool { return tool.Name == task.Tool }); i >= 0 {
		item.OutputSchema = t.tools.items[i].OutputSchema
	}
	t.app.push(newCallScreen(t.app, t.session, item))
}

func (t *taskList) help() []ui.Key {
	return keys("Enter", "follow", "↑↓", "select", "x", "cancel", "r", "refresh", "i", "JSON")
}

func (t *taskList) key(name string) bool {
	switch task := t.selected(); {
	case name == "r":
		t.err, t.listed = nil, false
		clear(t.refused)
	case task == nil:
		return false
	case name == "enter":
		t.follow(task)
	case name == "i":
		t.app.readJSON("Task", task.ID, task.Raw)
	case name == "x" && task.Ended():
		t.app.cannot("The task has already ended.")
	case name == "x":
		t.app.request(func(ctx context.Context) update {
			_, err := t.session.CancelTask(ctx, task.ID)
			return func() {
				if t.show(); err != nil {
					t.app.complain("Not cancelled: " + err.Error())
				}
			}
		})
	default:
		return t.detail.key(name) || t.list.Key(name, len(t.tasks))
	}
	return true
}
