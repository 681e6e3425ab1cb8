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
		if accept := r.Header.Get("Accept"); !subscribed && (!strings.Contains(accept, "text/event-stream") || strings.Contains(accept, "json")) {
			answer(w, http.StatusOK, <-responses)
			return
		}
		// This is the distinct connections mode of the GraphQL over SSE protocol.
		stream := openEvents(w, r)
		if relay(stream, responses, func(response any) event { return event{name: "next", data: string(rawjson.Encode(response))} }) {
			stream.send(event{name: "complete"})
		}
	})
}

// subscribedKey holds a *bool, which a subscription's resolver sets.
type subscribedKey struct{}

// execute runs any kind of operation. subscribed says that more than one response may come.
func execute(ctx context.Context, schema *graphql.Schema, request graphQLRequest) (responses <-chan any, subscribed bool) {
	var response *graphql.Response
	if operation := request.operation(); operation == nil || operation.Operation != ast.Subscription {
		response = schema.Exec(ctx, request.Query, request.OperationName, request.Variables)
	} else {
		// The error is for a schema without subscriptions.
		responses, _ = schema.Subscribe(context.WithValue(ctx, subscribedKey{}, &subscribed), request.Query, request.OperationName, request.withDefaults(operation))
		if subscribed {
			return responses, true
		}
		// The library reports a subscription's bad argument, and then panics for want of its field.
		if response, _ = (<-responses).(*graphql.Response); response != nil && len(response.Errors) > 1 {
			response.Errors = slices.DeleteFunc(response.Errors, func(err *gqlerrors.QueryError) bool { return errors.Is(err, errPanicked) })
		}
	}
	only := make(chan any, 1)
	only <- response
	close(only)
	return only, false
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
