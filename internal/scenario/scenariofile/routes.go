package scenariofile

import (
	"encoding/json"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// WithRouteFiles gives a step's arguments with another path for each file that a route of the mock serves.
func WithRouteFiles(arguments rawjson.Object, move func(path string) string) rawjson.Object {
	if arguments.Has("mock") {
		return arguments.With(rawjson.NewMember("mock", WithRouteFiles(rawjson.ObjectOf(arguments.Get("mock")), move)))
	}
	routes := rawjson.Get[[]json.RawMessage](arguments, "routes")
	if routes == nil {
		return arguments
	}
	for i := range routes {
		if route := rawjson.ObjectOf(routes[i]); route.Has("file") {
			routes[i] = route.With(rawjson.NewMember("file", move(route.Text("file")))).Raw()
		}
	}
	return arguments.With(rawjson.NewMember("routes", routes))
}
