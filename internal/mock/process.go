package mock

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// variable marks a process as a mock.
const variable = "MCP_TUI_INTERNAL_MOCK"

// How much of an answer's body is reported.
const maxPreview = 2 << 10

func init() {
	if os.Getenv(variable) == "" {
		return
	}
	// This goroutine is locked to its thread during init, which would make every switch to it a system call.
	ended := make(chan error)
	go func() { ended <- run(os.Stdin, os.Stdout, os.NewFile(pty.ExtraFD, "listener")) }()
	if err := <-ended; err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// reportMark starts each report, as in RFC 7464. It sets them apart from whatever else the process prints.
const reportMark = "\x1e"

// report is a line from the mock's process. It has one of its fields.
type report struct {
	// Applied counts the lists of routes that have come into force.
	Applied int       `json:",omitempty"`
	Began   *Exchange `json:",omitempty"`
	Ended   *ending   `json:",omitempty"`
}

// ending is how the answer to a request ended.
type ending struct {
	Number int
	State  State
	// Sent counts the parts that were sent, of Parts, and Preview is how they start.
	Sent, Parts int
	Preview     string
}

// run serves each list of routes that comes in orders, until those end.
func run(orders io.Reader, reports io.Writer, listenerFile *os.File) error {
	listener, err := net.FileListener(listenerFile)
	if err != nil {
		return err
	}
	h := &handler{reports: reports}
	server := &http.Server{Handler: h, Protocols: new(http.Protocols), DisableGeneralOptionsHandler: true}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	defer server.Close()
	for decoder, count := json.NewDecoder(orders), 1; ; count++ {
		var routes []Route
		if err := decoder.Decode(&routes); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		h.setRoutes(routes)
		h.report(report{Applied: count})
		if count == 1 {
			go func() { _ = server.Serve(listener) }()
		}
	}
}

// activeRoute is a route that is in force.
type activeRoute struct {
	Route
	filter Filter
	used   int
}

type handler struct {
	// mutex keeps requests in one order, for the routes' counts and for the reports.
	mutex    sync.Mutex
	reports  io.Writer
	routes   []*activeRoute
	requests int
}

func (h *handler) setRoutes(routes []Route) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.routes = nil
	for _, route := range routes {
		h.routes = append(h.routes,
			&activeRoute{Route: route, filter: NewFilter(route.Method, route.Path, route.Contains)})
	}
}

func (h *handler) report(r report) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.reportLocked(r)
}

func (h *handler) reportLocked(r report) {
	line, _ := json.Marshal(r)
	// If this fails, the session is gone and the end of this process is near.
	_, _ = fmt.Fprintf(h.reports, "%s%s\n", reportMark, line)
}

func (h *handler) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, readErr := io.ReadAll(http.MaxBytesReader(w, request.Body, MaxRequestBytes))
	_, tooLarge := errors.AsType[*http.MaxBytesError](readErr)
	if readErr != nil && !tooLarge {
		// The program gave up before it had sent its request.
		panic(http.ErrAbortHandler)
	}
	number, route := h.begin(request, string(body), tooLarge)
	end := answer(w, request, route)
	end.Number = number
	// The program may act on the end of the answer, which is sent only once this returns.
	h.report(report{Ended: &end})
	if end.State != Answered {
		panic(http.ErrAbortHandler)
	}
}

// begin reports a request, and gives its number and what to answer.
func (h *handler) begin(request *http.Request, body string, tooLarge bool) (int, Route) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.requests++
	exchange := Exchange{
		Number: h.requests, Method: request.Method, Query: request.URL.RawQuery,
		// CONNECT has a host in place of a path.
		Path:    cmp.Or(request.URL.Path, request.URL.Host),
		Headers: map[string]string{"host": request.Host}, Body: body, State: Pending,
	}
	for name, values := range request.Header {
		exchange.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	var route Route
	if tooLarge {
		exchange.Refusal = fmt.Sprintf("its body is larger than the limit of %d MiB", MaxRequestBytes>>20)
		route = refusal(http.StatusRequestEntityTooLarge, exchange.Refusal)
	} else if route, exchange.Refusal = h.choose(exchange); exchange.Refusal != "" {
		route = refusal(http.StatusNotFound, exchange.Refusal)
	}
	exchange.Status, exchange.Body = route.Status, plain.Clip(body, MaxKeptBody)
	h.reportLocked(report{Began: &exchange})
	return h.requests, route
}

// choose gives the first route that matches, or else why none does.
func (h *handler) choose(request Exchange) (chosen Route, whyNone string) {
	whyNone = "no route has that path"
	for i, route := range h.routes {
		if !route.filter.path.MatchString(request.Path) {
			continue
		}
		objection := route.filter.objection(request)
		if objection == "" && route.Times > 0 && route.used == route.Times {
			objection = "has used up its times"
		}
		if objection == "" {
			route.used++
			return route.Route, ""
		}
		whyNone = fmt.Sprintf("routes[%d] has that path, but %s", i, objection)
	}
	return Route{}, whyNone
}

func refusal(status int, reason string) Route {
	return Route{Status: status, Parts: []Part{{Data: []byte("The mock has no answer: " + reason + ".\n")}}}
}

// answer sends what a route says, for as long as the program listens.
func answer(w http.ResponseWriter, request *http.Request, route Route) ending {
	end := ending{State: Cancelled, Parts: len(route.Parts)}
	// Each wait counts from when the last was due, so that a long stream does not drift.
	due := time.Now()
	wait := func(length time.Duration) (listening bool) {
		if due = due.Add(length); length > 0 {
			select {
			case <-time.After(time.Until(due)):
			case <-request.Context().Done():
			}
		}
		return request.Context().Err() == nil
	}
	flush := func() {
		if route.Streams || route.Drop {
			_ = http.NewResponseController(w).Flush()
		}
	}

	if !wait(route.Delay) {
		return end
	}
	if route.Status != 0 {
		writeHead(w, route)
		if len(route.Parts) == 0 || route.Parts[0].Wait > 0 {
			flush()
		}
	}
	for _, part := range route.Parts {
		if !wait(part.Wait) {
			return end
		}
		if _, err := w.Write(part.Data); err != nil {
			return end
		}
		flush()
		if end.Sent++; len(end.Preview) < maxPreview {
			end.Preview += plain.Clip(string(part.Data), maxPreview)
		}
	}
	if end.State = Answered; route.Drop {
		end.State = Dropped
	}
	return end
}

func writeHead(w http.ResponseWriter, route Route) {
	if !route.Streams && !route.Drop && len(route.Parts) == 1 {
		w.Header().Set("Content-Length", strconv.Itoa(len(route.Parts[0].Data)))
	}
	for name, values := range route.Headers {
		w.Header()[name] = values
	}
	w.WriteHeader(route.Status)
}
