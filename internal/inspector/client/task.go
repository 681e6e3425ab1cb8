package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// Tasks come in two forms, and the SDK has neither. In protocol 2025-11-25 the client asks for a task, and fetches its
// result with tasks/result. In the extension that replaced this, the server decides, and tasks/get has everything.
const tasksExtension = "io.modelcontextprotocol/tasks"

// TaskSupport is what a server declares about tasks.
type TaskSupport struct {
	Calls, List, Cancel bool
	// Extension is set for the later form.
	Extension bool
}

func taskSupport(server Server) TaskSupport {
	member := func(raw json.RawMessage, path ...string) json.RawMessage {
		for _, name := range path {
			object, _ := rawjson.AsObject(raw)
			raw = object.Get(name)
		}
		return raw
	}
	declares := func(path ...string) bool {
		return rawjson.TypeOf(member(member(server.Handshake, "capabilities"), path...)) == "object"
	}
	if server.Stateless() || !declares("tasks") {
		has := declares("extensions", tasksExtension)
		return TaskSupport{Calls: has, Cancel: has, Extension: has}
	}
	return TaskSupport{Calls: declares("tasks", "requests", "tools", "call"), List: declares("tasks", "list"), Cancel: declares("tasks", "cancel")}
}

// A TaskStatus is where a task stands.
type TaskStatus string

// The statuses.
const (
	TaskWorking       TaskStatus = "working"
	TaskInputRequired TaskStatus = "input_required"
	TaskCompleted     TaskStatus = "completed"
	TaskFailed        TaskStatus = "failed"
	TaskCancelled     TaskStatus = "cancelled"
)

// A Task is a tool call that the server runs in the background, as it last described it.
type Task struct {
	Raw json.RawMessage `json:"-"`
	// Tool is known only for a task that this session started.
	Tool    string     `json:"-"`
	ID      string     `json:"taskId"`
	Status  TaskStatus `json:"status"`
	Message string     `json:"statusMessage"`
	Created string     `json:"createdAt"`
	Updated string     `json:"lastUpdatedAt"`
}

// Ended reports whether the status is final.
func (t *Task) Ended() bool { return t.Status != TaskWorking && t.Status != TaskInputRequired }

// State is the status with its message.
func (t *Task) State() string {
	if t.Message == "" {
		return string(t.Status)
	}
	return string(t.Status) + ": " + plain.Summary(t.Message, maxSummary)
}

// A TaskError is a task that failed or was cancelled.
type TaskError struct{ Task *Task }

func (e *TaskError) Error() string { return "the task ended as " + e.Task.State() }

var errNoTasks = errors.New("the server does not offer tasks")

// noteTask reads a task and remembers it. Once a task has ended, an answer that was overtaken does not revive it.
func (s *Session) noteTask(raw json.RawMessage, tool string) (*Task, error) {
	task := &Task{Raw: raw, Tool: tool}
	if err := json.Unmarshal(raw, task); err != nil || task.ID == "" {
		return nil, fmt.Errorf("%w: this is not a task: %s", ErrMalformed, plain.Clip(rawjson.Compact(raw), 200))
	}
	if !slices.Contains([]TaskStatus{TaskWorking, TaskInputRequired, TaskCompleted, TaskFailed, TaskCancelled}, task.Status) {
		return nil, fmt.Errorf("%w: a task has the unknown status %q", ErrMalformed, plain.Clip(string(task.Status), 80))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.tasks, func(known *Task) bool { return known.ID == task.ID })
	if i < 0 {
		s.tasks = append(s.tasks[max(0, len(s.tasks)-maxHistory+1):], task)
	} else if task.Tool = cmp.Or(tool, s.tasks[i].Tool); task.Ended() || !s.tasks[i].Ended() {
		s.tasks[i] = task
	}
	return task, nil
}

// Tasks returns the tasks that the session has heard of, in that order.
func (s *Session) Tasks() []*Task {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tasks)
}

// GetTask asks for a task's status.
func (s *Session) GetTask(ctx context.Context, id string) (*Task, error) {
	raw, err := s.custom(ctx, methodGetTask, customParams{TaskID: id})
	if IsUnknownMethod(err) && !s.Server.Tasks.Calls {
		return nil, errNoTasks
	} else if err != nil {
		return nil, err
	}
	return s.noteAnswer(raw, id)
}

// noteAnswer is noteTask for the answer to a request about one task.
func (s *Session) noteAnswer(raw json.RawMessage, id string) (*Task, error) {
	task, err := s.noteTask(raw, "")
	if err == nil && task.ID != id {
		return nil, fmt.Errorf("%w: asked for the task %q, it describes %q", ErrMalformed, plain.Clip(id, 80), plain.Clip(task.ID, 80))
	}
	return task, err
}

// CancelTask asks for a task to be stopped, and returns its status after that, which need not be final.
func (s *Session) CancelTask(ctx context.Context, id string) (*Task, error) {
	if !s.Server.Tasks.Cancel {
		return nil, errors.New("the server does not offer to cancel tasks")
	}
	raw, err := s.custom(ctx, methodCancelTask, customParams{TaskID: id})
	if err != nil {
		return nil, err
	} else if s.Server.Tasks.Extension {
		return s.GetTask(ctx, id)
	}
	return s.noteAnswer(raw, id)
}

// ListTasks follows the pages of the server's list.
func (s *Session) ListTasks(ctx context.Context) (tasks []*Task, _ error) {
	if !s.Server.Tasks.List {
		return nil, errors.New("the server does not offer a list of tasks")
	}
	err := followPages(TaskResult, func(cursor string) (string, error) {
		raw, err := s.custom(ctx, methodListTasks, customParams{Cursor: cursor})
		if err != nil {
			return "", err
		}
		page, _ := rawjson.AsObject(raw)
		elements, ok := rawjson.AsArray(page.Get("tasks"))
		if !ok {
			return "", fmt.Errorf(`%w: a list result has no "tasks" array`, ErrMalformed)
		}
		for _, element := range elements {
			task, err := s.noteTask(element, "")
			if err != nil {
				return "", err
			}
			tasks = append(tasks, task)
		}
		return page.Text("nextCursor"), nil
	})
	return tasks, err
}

// PollInterval is how long the server wants to be left alone, within bounds that neither flood it nor look like a hang.
func (t *Task) PollInterval() time.Duration {
	fields, _ := rawjson.AsObject(t.Raw)
	milliseconds := cmp.Or(rawjson.Get[float64](fields, "pollIntervalMs"), rawjson.Get[float64](fields, "pollInterval"), 1000)
	return time.Duration(min(max(milliseconds, 50), 30_000)) * time.Millisecond
}
