package tuitest

import (
	"net/http"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Route says which requests the mock answers, and how. The zero Route answers all with an empty 200.
type Route struct {
	// Method, Path and Contains, which is for the body, match any request if they are empty. In Path a * stands for any
	// text, and ?name=value asks for a parameter.
	Method, Path, Contains string
	// Times is how often it answers, or 0 for always.
	Times int

	Status  int
	Headers map[string]string
	// The answer has at most one of these. JSON is any value that encoding/json takes.
	Body   string
	JSON   any
	File   string
	Events []Event
	Chunks []string

	// Delay comes before the answer, and Interval between its events or chunks. Both are the program's time.
	Delay, Interval time.Duration
	// Drop breaks the connection at the end.
	Drop bool
}

// Event is a server-sent event.
type Event struct {
	// Data is a string, or a value to send as JSON.
	Data     any
	Name, ID string
	// Delay, if it is not 0, takes the place of the interval before it.
	Delay time.Duration
}

// Request is one that the mock has had.
type Request struct {
	Method, Path, Query string
	Header              http.Header
	Body                string
	// Status is the answer's. State is "pending", "answered", "dropped", or "cancelled" if the program hung up first.
	Status int
	State  string
}

// Mock starts an HTTP server on the program's clock. Its address is MOCK_URL in the program's environment, and replaces
// $MOCK_URL in the values of Env. The first route that matches a request answers, and if none does the test fails.
func Mock(routes ...Route) Option {
	return func(l *launch) { l.Mock = &calls.Mock{Routes: encodeRoutes(routes)} }
}

// Beside starts command lines, such as a database, in order and before the program. They have no terminal, share its
// clock and end with it. If one of them fails, so does the test.
func Beside(commands ...string) Option {
	return func(l *launch) { l.Beside = append(l.Beside, commands...) }
}

// Logs follows files, relative to the program's folder. A failure and its trace show their new lines.
func Logs(paths ...string) Option { return func(l *launch) { l.Logs = append(l.Logs, paths...) } }

// MockURL is the mock's address, or "" without one.
func (term *Terminal) MockURL() string { return term.session.MockURL() }

// SetRoutes replaces the mock's routes. Answers that are under way go on.
func (term *Terminal) SetRoutes(routes ...Route) {
	term.t.Helper()
	do(term, "SetRoutes", calls.MockHTTP{Routes: encodeRoutes(routes)})
}

// Requests lets the program settle, and gives the requests that the mock has had, oldest first.
func (term *Terminal) Requests() (requests []Request) {
	term.t.Helper()
	for _, r := range do(term, "Requests", calls.MockHTTP{}).Requests {
		header := http.Header{}
		for name, value := range r.Headers {
			header.Set(name, value)
		}
		requests = append(requests, Request{
			Method: r.Method, Path: r.Path, Query: r.Query, Header: header, Body: r.Body, Status: r.Status,
			State: r.State,
		})
	}
	return requests
}

// encodeRoutes is never nil, which would leave the routes as they are.
func encodeRoutes(routes []Route) []calls.Route {
	encoded := make([]calls.Route, len(routes))
	for i, r := range routes {
		encoded[i] = calls.Route{
			Method: r.Method, Path: r.Path, Contains: r.Contains, Times: unlessZero(r.Times),
			Status: unlessZero(r.Status), Headers: r.Headers,
			Body: unlessZero(r.Body), JSON: r.JSON, File: unlessZero(r.File), Chunks: r.Chunks,
			Delay: r.Delay.Seconds(), Interval: r.Interval.Seconds(), Drop: r.Drop,
		}
		for _, event := range r.Events {
			encoded[i].Events = append(encoded[i].Events,
				encodedEvent{event.Data, event.Name, event.ID, event.Delay.Seconds()})
		}
	}
	return encoded
}

type encodedEvent struct {
	Data  any     `json:"data"`
	Event string  `json:"event,omitzero"`
	ID    string  `json:"id,omitzero"`
	Delay float64 `json:"delay,omitzero"`
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
