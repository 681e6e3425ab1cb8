package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

const (
	maxRounds  = 20
	maxHistory = 1000
)

// A Request calls a tool, reads a resource or gets a prompt.
type Request struct {
	Kind Kind
	// Name is the tool's or prompt's name, or the resource's URI.
	Name      string
	Arguments rawjson.Object
	// Schema is what the arguments were read by.
	Schema json.RawMessage
	// Unchecked records that the request goes out although the schema refuses it.
	Unchecked bool
	// AsTask asks for a task, where the protocol leaves that to the client. Detach returns once there is one.
	AsTask, Detach bool
	// Watch, if set, hears each change in the status of the call's task.
	Watch func(*Task)
}

// A Call is a request that was made, with what the client contributed to it.
type Call struct {
	Request
	Roots  []Root
	Inputs []Input
}

// An Outcome is a call and how it ended.
type Outcome struct {
	Call
	// Result is as the server wrote it. It may be there beside an Err that wraps ErrMalformed.
	Result json.RawMessage
	Err    error
	// Rounds is the number of requests that the call took.
	Rounds  int
	Cached  bool
	Elapsed time.Duration
	// Task is the last that was heard of the call's task. With Detached, Result only announces it.
	Task     *Task
	Detached bool
}

// History returns the latest calls, oldest first.
func (s *Session) History() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.history)
}

// Calls is how many calls were ever begun.
func (s *Session) Calls() int64 { return s.calls.Load() }

// AwaitCalls gives the calls that were given up a moment to tell the server, and to cancel their tasks.
func (s *Session) AwaitCalls() {
	ended := make(chan struct{})
	go func() {
		s.calling.Lock()
		defer s.calling.Unlock()
		close(ended)
	}()
	within(closeGrace, ended)
}

// Do makes a request, and answers the server's requests for input until it has a result.
func (s *Session) Do(ctx context.Context, request Request) *Outcome {
	s.calling.RLock()
	defer s.calling.RUnlock()
	s.calls.Add(1)
	outcome := &Outcome{Call: Call{Request: request, Roots: s.Roots()}}
	ctx, release := bound(ctx, s.open)
	defer release()
	s.mu.Lock()
	s.running = outcome
	s.mu.Unlock()

	start := time.Now()
	if request.Kind != TaskResult {
		outcome.Err = s.runRounds(ctx, outcome)
	} else if task, err := s.GetTask(ctx, request.Name); err != nil {
		outcome.Err = err
	} else {
		outcome.Rounds = 1
		outcome.Err = s.follow(ctx, outcome, task)
	}
	outcome.Elapsed = time.Since(start)

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == outcome {
		s.running = nil
	}
	if ctx.Err() != nil {
		s.dropQuestions(context.Cause(ctx))
		s.questions, s.dropQuestions = context.WithCancelCause(s.open)
	}
	// A task's ID means nothing to a replay.
	if request.Kind != TaskResult {
		s.history = append(s.history[max(0, len(s.history)-maxHistory+1):], outcome.Call)
	}
	return outcome
}

// A retry is what a request carries over from the round before.
type retry struct {
	responses mcp.InputResponseMap
	state     string
}

// inputRequired is the part of a result that asks for another round.
type inputRequired struct {
	ResultType string                  `json:"resultType"`
	Requests   map[string]inputRequest `json:"inputRequests"`
	State      string                  `json:"requestState"`
}

type inputRequest struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

func (s *Session) runRounds(ctx context.Context, outcome *Outcome) error {
	var carried retry
	for visited := false; outcome.Rounds < maxRounds; {
		outcome.Rounds++
		raw, err := s.request(ctx, func(ctx context.Context) error { return s.send(ctx, outcome.Request, carried) })
		// Only once, since a stub would accept the same page for ever.
		if refusal, ok := errors.AsType[*Refusal](err); ok && !visited && s.offerPages(ctx, outcome, refusal.Pages()) {
			visited = true
			continue
		} else if ok && ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			outcome.Result = raw
			return err
		}
		if outcome.Kind == Resource && outcome.Rounds == 1 {
			raw, outcome.Cached = s.recallRead(outcome.Name, raw)
		}
		if created := createdTask(outcome.Request, raw); created != nil {
			return s.runTask(ctx, outcome, raw, created)
		}
		var asks inputRequired
		if json.Unmarshal(raw, &asks) != nil || asks.ResultType != "input_required" {
			outcome.Result = raw
			return checkFinal(outcome.Kind, raw)
		}
		carried = retry{state: asks.State}
		if carried.responses, err = s.answerAll(ctx, outcome, outcome.Rounds, asks.Requests); err != nil {
			return fmt.Errorf("round %d, %w", outcome.Rounds, err)
		}
	}
	return fmt.Errorf("%w: it still asks for input after %d rounds", ErrMalformed, maxRounds)
}

// checkFinal refuses what the SDK would read as an empty success, though it is not the result of a call of that kind.
func checkFinal(kind Kind, raw json.RawMessage) error {
	result, _ := rawjson.AsObject(raw)
	if given := result.Text("resultType"); given != "" && given != "complete" {
		return fmt.Errorf("%w: the result has the unknown resultType %q", ErrMalformed, plain.Clip(given, 80))
	}
	member := map[Kind]string{Tool: "content", Resource: "contents", Prompt: "messages"}[kind]
	if result.Get(member) == nil && (kind != Tool || result.Get("structuredContent") == nil) {
		return fmt.Errorf("%w: the result has no %q", ErrMalformed, member)
	}
	return nil
}

// answerAll returns nil for no requests.
func (s *Session) answerAll(ctx context.Context, outcome *Outcome, round int, requests map[string]inputRequest) (responses mcp.InputResponseMap, _ error) {
	for _, key := range slices.Sorted(maps.Keys(requests)) {
		input := Input{Round: round, Key: key, Method: requests[key].Method}
		response, err := s.answer(ctx, &input, requests[key].Params)
		s.record(outcome, input)
		if err != nil {
			return nil, fmt.Errorf("input %q: %w", key, err)
		}
		if responses == nil {
			responses = mcp.InputResponseMap{}
		}
		responses[key] = response
	}
	return responses, nil
}

// offerPages puts the pages of a refusal to the person, and reports whether there are any and all were accepted.
func (s *Session) offerPages(ctx context.Context, outcome *Outcome, pages []*Elicitation) bool {
	if s.options.Elicit == nil {
		return false
	}
	for _, page := range pages {
		page.Retries = true
		input := Input{Round: outcome.Rounds, Method: MethodElicit}
		input.Elicited, input.Err = s.options.Elicit(ctx, page)
		if s.record(outcome, input); input.Err != nil || input.Elicited.Action != Accept {
			return false
		}
	}
	return len(pages) > 0
}

// recallRead is remember for a resource, whose content is kept only if the SDK will cache it too.
func (s *Session) recallRead(uri string, raw json.RawMessage) (_ json.RawMessage, cached bool) {
	var lifetime struct {
		Milliseconds int64 `json:"ttlMs"`
	}
	if raw != nil && (json.Unmarshal(raw, &lifetime) != nil || lifetime.Milliseconds <= 0) {
		return raw, false
	}
	return s.remember(pageKey{cursor: uri}, raw)
}

// record adds an input to a call, unless that has ended meanwhile.
func (s *Session) record(outcome *Outcome, input Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if outcome != nil && (input.Round > 0 || s.running == outcome) {
		outcome.Inputs = append(outcome.Inputs, input)
	}
}

func (s *Session) send(ctx context.Context, request Request, carried retry) (err error) {
	meta := s.meta()
	meta["progressToken"] = s.tokens.Add(1)
	switch request.Kind {
	case Tool:
		if request.AsTask && !s.Server.Tasks.Extension {
			ctx = context.WithValue(ctx, asTaskKey{}, true)
		}
		_, err = s.sdk.CallTool(ctx, &mcp.CallToolParams{
			Meta: meta, Name: request.Name, Arguments: request.Arguments.Raw(),
			InputResponses: carried.responses, RequestState: carried.state,
		})
	case Prompt:
		_, err = s.sdk.GetPrompt(ctx, &mcp.GetPromptParams{
			Meta: meta, Name: request.Name, Arguments: asStrings(request.Arguments),
			InputResponses: carried.responses, RequestState: carried.state,
		})
	default:
		_, err = s.sdk.ReadResource(ctx, &mcp.ReadResourceParams{
			Meta: meta, URI: request.Name,
			InputResponses: carried.responses, RequestState: carried.state,
		})
	}
	return err
}
