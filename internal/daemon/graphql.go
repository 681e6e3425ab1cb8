package daemon

import (
	"context"
	_ "embed"
	"net/http"
	"strings"
	"sync"

	"github.com/graph-gophers/graphql-go"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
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
			graphql.MaxDepth(maxQueryDepth), graphql.MaxQueryLength(maxQueryBytes),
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
		if relay(stream, responses, func(response any) event { return event{name: "next", data: string(wire.Encode(response))} }) {
			stream.send(event{name: "complete"})
		}
	})
}

// subscribedKey holds a *bool, which a subscription's resolver sets.
type subscribedKey struct{}

// execute runs any kind of operation. The library does not say which kind one is, and its Subscribe, which takes them
// all, gives queries neither introspection nor the defaults of variables.
func execute(ctx context.Context, schema *graphql.Schema, request graphQLRequest) (responses <-chan any, subscribed bool) {
	response := schema.Exec(ctx, request.Query, request.OperationName, request.Variables)
	// Without data nothing has run: the request is a subscription, or is invalid.
	if response.Data == nil && ctx.Err() == nil {
		responses, err := schema.Subscribe(context.WithValue(ctx, subscribedKey{}, &subscribed), request.Query, request.OperationName, request.Variables)
		if err == nil {
			return responses, subscribed
		}
	}
	only := make(chan any, 1)
	only <- response
	close(only)
	return only, false
}
