package daemon

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/graph-gophers/graphql-go"
	gqlerrors "github.com/graph-gophers/graphql-go/errors"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

const (
	// The usual introspection query is 15 deep.
	maxQueryDepth = 20
	// Long input can go in variables.
	maxQueryBytes = 64 << 10
)

//go:embed schema.graphql
var schemaText string

type graphQLRequest struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
}

func newGraphQL(d *daemon) http.Handler {
	schema := sync.OnceValue(func() *graphql.Schema {
		return graphql.MustParseSchema(schemaText, &resolver{d}, graphql.UseStringDescriptions(), graphql.UseFieldResolvers(),
			graphql.MaxDepth(maxQueryDepth), graphql.MaxQueryLength(maxQueryBytes), graphql.PanicHandler(panicMarker{}),
			// The library drops a screen that is not taken in this time, and it may be the last.
			graphql.SubscribeResolverTimeout(2*readerPatience))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request graphQLRequest
		if !readBody(w, r, &request) {
			return
		}
		defer d.holdStream()()
		responses, subscribed := execute(r.Context(), schema(), request)
		if accept := r.Header.Get("Accept"); subscribed == nil && (!strings.Contains(accept, "text/event-stream") || strings.Contains(accept, "json")) {
			answer(w, http.StatusOK, <-responses)
			return
		}
		// This is the distinct connections mode of the GraphQL over SSE protocol.
		stream := openEvents(w, r)
		next := func(response any) event { return event{name: "next", data: string(rawjson.Encode(response))} }
		if !relay(stream, responses, next) {
			return
		}
		if subscribed != nil {
			if err := subscribed.failure(); err != nil {
				stream.send(next(graphql.Response{Errors: []*gqlerrors.QueryError{subscriptionError(err)}}))
			}
		}
		stream.send(event{name: "complete"})
	})
}

// subscribedKey holds a **screenFeed, which a subscription's resolver sets.
type subscribedKey struct{}

// execute runs any kind of operation. Unless subscribed is nil, more than one response may come.
func execute(ctx context.Context, schema *graphql.Schema, request graphQLRequest) (responses <-chan any, subscribed *screenFeed) {
	var response *graphql.Response
	if operation := request.operation(); operation == nil || operation.Operation != ast.Subscription {
		response = schema.Exec(ctx, request.Query, request.OperationName, request.Variables)
	} else {
		// The error is for a schema without subscriptions.
		responses, _ = schema.Subscribe(context.WithValue(ctx, subscribedKey{}, &subscribed), request.Query, request.OperationName, request.withDefaults(operation))
		if subscribed != nil {
			return responses, subscribed
		}
		// The library reports a subscription's bad argument, and then panics for want of its field.
		if response, _ = (<-responses).(*graphql.Response); response != nil && len(response.Errors) > 1 {
			response.Errors = slices.DeleteFunc(response.Errors, func(err *gqlerrors.QueryError) bool { return errors.Is(err, errPanicked) })
		}
	}
	only := make(chan any, 1)
	only <- response
	close(only)
	return only, nil
}

// subscriptionError has its extensions set, since the library does not ask a subscription's error for them.
func subscriptionError(err error) *gqlerrors.QueryError {
	return &gqlerrors.QueryError{Message: inGraphQL().Explain(err), Extensions: toolError{code: string(fault.CodeOf(err))}.Extensions()}
}

var errPanicked = errors.New("internal error")

// panicMarker makes the library's recovered panics recognisable.
type panicMarker struct{}

func (panicMarker) MakePanicError(_ context.Context, cause any) *gqlerrors.QueryError {
	return &gqlerrors.QueryError{Err: errPanicked, Message: fmt.Sprintf("%v, please report it: %v", errPanicked, cause)}
}

// operation is nil for a request that the schema will refuse. The schema's library keeps its own parser private.
func (r graphQLRequest) operation() *ast.OperationDefinition {
	if len(r.Query) > maxQueryBytes {
		return nil
	}
	document, err := parser.ParseQuery(&ast.Source{Input: r.Query})
	if err != nil {
		return nil
	}
	return document.Operations.ForName(r.OperationName)
}

// withDefaults completes the variables, which the library does for every kind of operation but a subscription.
func (r graphQLRequest) withDefaults(operation *ast.OperationDefinition) map[string]any {
	variables := map[string]any{}
	for _, definition := range operation.VariableDefinitions {
		if value, err := definition.DefaultValue.Value(nil); err == nil && value != nil {
			variables[definition.Variable] = value
		}
	}
	maps.Copy(variables, r.Variables)
	return variables
}
