package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

type asTaskKey struct{}

// askForTasks adds the member that the SDK's parameters lack to a call whose context has asTaskKey.
func askForTasks(next mcp.MethodHandler) mcp.MethodHandler {
	type params struct {
		*mcp.CallToolParams
		Task struct{} `json:"task"`
	}
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.GetParams().(*mcp.CallToolParams); ok && ctx.Value(asTaskKey{}) != nil {
			session, _ := request.GetSession().(*mcp.ClientSession)
			request = &mcp.ClientRequest[*params]{Session: session, Params: &params{CallToolParams: call}}
		}
		return next(ctx, method, request)
	}
}

// createdTask returns the task that stands in place of a call's result, or nil.
func createdTask(request Request, raw json.RawMessage) json.RawMessage {
	switch result, _ := rawjson.AsObject(raw); {
	case request.Kind == Tool && result.Text("resultType") == "task":
		return raw
	case request.AsTask:
		return result.Get("task")
	}
	return nil
}

// runTask follows the task that a call has started, and cancels it if the call is given up.
func (s *Session) runTask(ctx context.Context, outcome *Outcome, raw, created json.RawMessage) error {
	task, err := s.noteTask(created, outcome.Name)
	if err != nil {
		return err
	}
	if outcome.Detach && (!task.Ended() || task.Status == TaskCompleted) {
		outcome.Task, outcome.Result, outcome.Detached = task, raw, true
		return nil
	}
	err = s.follow(ctx, outcome, task)
	_, lost := errors.AsType[*ConnectionError](err)
	if err != nil && !lost && !outcome.Task.Ended() && s.Server.Tasks.Cancel {
		ctx, cancel := WithTimeout(context.WithoutCancel(ctx), closeGrace)
		defer cancel()
		if task, err := s.CancelTask(ctx, task.ID); err == nil {
			outcome.noteStatus(task)
		} else if s.Err() == nil {
			s.Journal.warn("the task was not cancelled: %v", err)
		}
	}
	return err
}

func (o *Outcome) noteStatus(task *Task) {
	if o.Watch != nil && (o.Task == nil || o.Task.State() != task.State()) {
		o.Watch(task)
	}
	o.Task = task
}

// follow polls a task until it ends, answers what it asks, and gives the outcome its result.
func (s *Session) follow(ctx context.Context, outcome *Outcome, task *Task) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	answered, listening := map[string]bool{}, false
	for outcome.noteStatus(task); !task.Ended(); outcome.noteStatus(task) {
		switch {
		case task.Status != TaskInputRequired:
		case s.Server.Tasks.Extension:
			if err := s.answerTask(ctx, outcome, task, answered); err != nil {
				return err
			}
		case !listening:
			// The server sends its requests while tasks/result is waiting.
			listening = true
			go func(id string) { _, _ = s.custom(ctx, methodTaskResult, customParams{TaskID: id}) }(task.ID)
		}
		select {
		case <-time.After(task.PollInterval()):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if task, err = s.GetTask(ctx, task.ID); err != nil {
			return err
		}
	}
	if task.Status != TaskCancelled {
		outcome.Result, err = s.taskResult(ctx, task)
	}
	if task.Status == TaskCompleted {
		return err
	} else if err != nil {
		return fmt.Errorf("%w; %w", &TaskError{task}, err)
	}
	return &TaskError{task}
}

// answerTask answers the requests of a task that it has not answered yet: the next poll may still list them.
func (s *Session) answerTask(ctx context.Context, outcome *Outcome, task *Task, answered map[string]bool) error {
	var asks inputRequired
	if err := json.Unmarshal(task.Raw, &asks); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, inProtocolTerms(err))
	}
	maps.DeleteFunc(asks.Requests, func(key string, _ inputRequest) bool { return answered[key] })
	responses, err := s.answerAll(ctx, outcome, 0, asks.Requests)
	if err != nil || responses == nil {
		return err
	}
	for key := range responses {
		answered[key] = true
	}
	_, err = s.custom(ctx, methodUpdateTask, customParams{TaskID: task.ID, Responses: responses})
	return err
}

func (s *Session) taskResult(ctx context.Context, task *Task) (_ json.RawMessage, err error) {
	var raw json.RawMessage
	if s.Server.Tasks.Extension {
		// A task that had ended when it was created came without its result.
		if fields, _ := rawjson.AsObject(task.Raw); fields.Text("resultType") == "task" {
			if task, err = s.GetTask(ctx, task.ID); err != nil {
				return nil, err
			}
		}
		fields, _ := rawjson.AsObject(task.Raw)
		if refusal := rawjson.Get[*Refusal](fields, "error"); refusal != nil {
			return nil, refusal
		}
		raw = fields.Get("result")
	} else if raw, err = s.custom(ctx, methodTaskResult, customParams{TaskID: task.ID}); err != nil {
		return nil, err
	}
	if rawjson.TypeOf(raw) != "object" {
		return nil, fmt.Errorf("%w: the task has no result", ErrMalformed)
	} else if err := json.Unmarshal(raw, &mcp.CallToolResult{}); err != nil {
		return raw, fmt.Errorf("%w: %w", ErrMalformed, inProtocolTerms(err))
	}
	return raw, checkFinal(Tool, raw)
}
