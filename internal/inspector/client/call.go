package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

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
}

// History returns the latest calls, oldest first.
func (s *Session) History() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.history)
}

// Do makes a request, and answers the server's requests for input until it has a result.
func (s *Session) Do(ctx context.Context, request Request) *Outcome {
	outcome := &Outcome{Call: Call{Request: request, Roots: s.Roots()}}
	ctx, release := bound(ctx, s.open)
	defer release()
	s.mu.Lock()
	s.running = outcome
	s.mu.Unlock()

	start := time.Now()
	outcome.Err = s.runRounds(ctx, outcome)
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
	s.history = append(s.history[max(0, len(s.history)-maxHistory+1):], outcome.Call)
	return outcome
}

// A retry is what a request carries over from the round before.
type retry struct {
	responses mcp.InputResponseMap
	state     string
}

// inputRequired is the part of a result that asks for another round.
type inputRequired struct {
	ResultType string `json:"resultType"`
	Requests   map[string]struct {
		Method string          `json:"method"`
		Params json.RawMessage `json:"params"`
	} `json:"inputRequests"`
	State string `json:"requestState"`
}

func (s *Session) runRounds(ctx context.Context, outcome *Outcome) error {
	var carried retry
	for outcome.Rounds < maxRounds {
		outcome.Rounds++
		raw, err := s.request(ctx, func(ctx context.Context) error { return s.send(ctx, outcome.Request, carried) })
		if err != nil {
			outcome.Result = raw
			return err
		}
		if outcome.Kind == Resource && outcome.Rounds == 1 {
			raw, outcome.Cached = s.recallRead(outcome.Name, raw)
		}
		var asks inputRequired
		if json.Unmarshal(raw, &asks) != nil || asks.ResultType != "input_required" {
			outcome.Result = raw
			return nil
		}
		carried = retry{state: asks.State}
		for _, key := range slices.Sorted(maps.Keys(asks.Requests)) {
			input := Input{Round: outcome.Rounds, Key: key, Method: asks.Requests[key].Method}
			response, err := s.answer(ctx, &input, asks.Requests[key].Params)
			s.record(outcome, input)
			if err != nil {
				return fmt.Errorf("round %d, input %q: %w", outcome.Rounds, key, err)
			}
			if carried.responses == nil {
				carried.responses = mcp.InputResponseMap{}
			}
			carried.responses[key] = response
		}
	}
	return fmt.Errorf("%w: it still asks for input after %d rounds", ErrMalformed, maxRounds)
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
		_, err = s.sdk.CallTool(ctx, &mcp.CallToolParams{
			Meta: meta, Name: request.Name, Arguments: request.Arguments.Raw(),
			InputResponses: carried.responses, RequestState: carried.state,
		})
	case Prompt:
		arguments := map[string]string{}
		for _, member := range request.Arguments {
			arguments[member.Name] = rawjson.Display(member.Value)
		}
		_, err = s.sdk.GetPrompt(ctx, &mcp.GetPromptParams{
			Meta: meta, Name: request.Name, Arguments: arguments,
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
