package tools

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mock"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const maxBeside, maxLogs = 16, 16

// besideIn is embedded in the arguments of a launch.
type besideIn struct {
	Beside []string `json:"beside" syntax:"command" doc:"Commands, such as a database, to start first and in order. They have no terminal, share the clock, and end with the session."`
	Mock   *mockIn  `json:"mock" doc:"An HTTP server on the session's clock. Its address is MOCK_URL in the environment, and replaces $MOCK_URL in env."`
	Logs   []string `json:"logs" doc:"Files to follow, relative to cwd. Their new lines go into failures and traces."`
}

type mockIn struct {
	Routes []routeIn `json:"routes,omitempty" unlisted:"parts" doc:"As in mock_http. The first that matches answers; no match is a 404, and a problem."`
	Port   int       `json:"port,omitempty" range:"0 65535" doc:"Default a free one."`
}

func (in *besideIn) checkBeside() error {
	switch {
	case len(in.Beside) > maxBeside:
		return fault.InvalidArgument.Errorf("beside has %d commands, and the limit is %d", len(in.Beside), maxBeside)
	case len(in.Logs) > maxLogs:
		return fault.InvalidArgument.Errorf("logs has %d files, and the limit is %d", len(in.Logs), maxLogs)
	case slices.ContainsFunc(in.Logs, func(path string) bool { return checkPath(path) != nil }):
		return fault.InvalidArgument.Errorf("logs has an entry that is not the name of a file")
	case in.Mock != nil:
		return checkRoutes(in.Mock.Routes, "mock.routes")
	}
	return nil
}

// addTo reads the files that the routes name.
func (in *besideIn) addTo(spec *session.Spec) error {
	spec.Beside, spec.Logs = in.Beside, in.Logs
	if in.Mock == nil {
		return nil
	}
	routes, err := loadRoutes(in.Mock.Routes, "mock.routes")
	spec.Mock = &mock.Config{Port: in.Mock.Port, Routes: routes}
	return err
}

type mockHTTPIn struct {
	inSession
	Routes   []routeIn `json:"routes" doc:"Replace the routes with these. Answers that are under way go on."`
	Method   string    `json:"method" doc:"Return only the requests with this method."`
	Path     string    `json:"path" doc:"Return only those for this path, read as a route's is."`
	Contains string    `json:"contains" doc:"Return only those whose body holds this text."`
}

func (in *mockHTTPIn) check() error {
	if err := checkRoutePath(in.Path, "path"); err != nil {
		return err
	}
	return checkRoutes(in.Routes, "routes")
}

type mockRequest struct {
	Method  string            `json:"method"`
	Path    string            `json:"path" doc:"Without the query."`
	Query   string            `json:"query" doc:"What follows the ?."`
	Headers map[string]string `json:"headers" doc:"Their names are in lower case."`
	Body    string            `json:"body" doc:"Up to 1 MiB of it."`
	Status  int               `json:"status" doc:"Of the answer. 0 if the route only drops the connection."`
	State   string            `json:"state" enum:"pending answered cancelled dropped" doc:"Of the answer. It is cancelled if the program hung up first."`
}

type mockHTTPOut struct {
	sessionStatus
	Requests []mockRequest `json:"requests" doc:"Those so far, oldest first."`
	Omitted  int           `json:"omitted" doc:"How many older ones are no longer kept."`
}

func mockHTTP() *Tool {
	return define(definition[mockHTTPIn, mockHTTPOut]{
		Tool: Tool{
			Name: "mock_http", Title: "Read or change the mock", Role: calls.Input,
			Description: "Return the requests that the session's mock has had. With routes, also replace its routes.",
		},
		run: func(c *call, in *mockHTTPIn, out *mockHTTPOut) error {
			if c.session.MockURL() == "" {
				return fault.Advise(fault.InvalidArgument.Errorf("the session has no mock"),
					fault.Try("launch it with %s", fault.ArgumentOf(calls.LaunchTUITool, "mock")))
			}
			defer out.list(c.session, mock.NewFilter(in.Method, in.Path, in.Contains))
			if in.Routes != nil {
				return replaceRoutes(c, in.Routes)
			}
			return awaitRequests(c)
		},
	})
}

func replaceRoutes(c *call, written []routeIn) error {
	routes, err := loadRoutes(written, "routes")
	if err != nil {
		return err
	}
	// A request that the last input set off is for the old routes.
	if _, err := c.session.AwaitAnswer(c, 0); err != nil {
		return err
	}
	return c.session.SetMockRoutes(c, routes)
}

// awaitRequests makes sure that a request which is not listed is not merely yet to be sent.
func awaitRequests(c *call) error {
	timeout := c.session.Spec.Timeout
	answered, err := c.session.AwaitAnswer(c, timeout)
	if err != nil || answered {
		return err
	}
	return fault.Timeout.Errorf("after %v s the program is still at work, so more requests may come", timeout.Seconds())
}

func (out *mockHTTPOut) list(s *session.Session, filter mock.Filter) {
	exchanges, dropped := s.MockExchanges()
	out.Omitted = dropped
	for _, e := range exchanges {
		if filter.Matches(e) {
			out.Requests = append(out.Requests, mockRequest{
				Method: e.Method, Path: e.Path, Query: e.Query, Headers: e.Headers, Body: e.Body,
				Status: e.Status, State: string(e.State),
			})
		}
	}
}
