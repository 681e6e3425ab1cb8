package mock

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

// State is how far the answer to a request has come.
type State string

// The states. Cancelled means that the program hung up first, and Dropped that the route did.
const (
	Pending   State = "pending"
	Answered  State = "answered"
	Cancelled State = "cancelled"
	Dropped   State = "dropped"
)

// Exchange is a request, and what became of it.
type Exchange struct {
	// Number counts the requests from 1.
	Number              int
	Method, Path, Query string
	// Headers has names in lower case.
	Headers map[string]string
	Body    string

	// Status is 0 if the route only drops the connection.
	Status int
	State  State
	// Refusal is why no route answers it, if so.
	Refusal string
}

func (e *Exchange) size() int {
	size := len(e.Path) + len(e.Query) + len(e.Body)
	for name, value := range e.Headers {
		size += len(name) + len(value)
	}
	return size
}

func (e *Exchange) name() string {
	return plain.Line(fault.Brief(e.Method) + " " + plain.Clip(e.Path, 200))
}

// How much of a body goes into the log.
const maxLoggedBody = 300

func indented(body string) string {
	if body = strings.Join(strings.Fields(body), " "); body == "" {
		return ""
	}
	return "    " + plain.Line(plain.Clip(body, maxLoggedBody)) + "\n"
}

// describe leaves out the headers and the query, which is where keys travel.
func (e *Exchange) describe() string {
	return fmt.Sprintf("request %d: %s\n%s", e.Number, e.name(), indented(e.Body))
}

func (e *Exchange) describeAnswer(end ending) string {
	outcome := fmt.Sprint(e.Status, " ", http.StatusText(e.Status))
	switch {
	case end.State == Cancelled && end.Sent == 0:
		outcome = "the program hung up while it waited"
	case end.State == Cancelled:
		outcome += fmt.Sprintf("; the program hung up after %d of %d parts", end.Sent, end.Parts)
	case e.Status == 0:
		outcome = "the mock dropped the connection"
	case end.State == Dropped:
		outcome += "; the mock then dropped the connection"
	}
	return fmt.Sprintf("answer %d: %s\n%s", e.Number, outcome, indented(end.Preview))
}

// history keeps the newest exchanges.
type history struct {
	kept          []Exchange
	size, dropped int
	// firstRefusal is the sentence on the first request without a route, and refusals counts those requests.
	firstRefusal string
	refusals     int
}

func (h *history) add(exchange Exchange) {
	if exchange.Refusal != "" {
		if h.refusals++; h.refusals == 1 {
			h.firstRefusal = fmt.Sprintf("the mock had no answer to %s (%s)", exchange.name(), exchange.Refusal)
		}
	}
	h.kept, h.size = append(h.kept, exchange), h.size+exchange.size()
	for len(h.kept) > MaxKeptRequests || h.size > MaxKeptBytes {
		h.size -= h.kept[0].size()
		h.kept[0] = Exchange{}
		h.kept, h.dropped = h.kept[1:], h.dropped+1
	}
}

// end gives the exchange that has ended, or nil if it is no longer kept.
func (h *history) end(end ending) *Exchange {
	index := end.Number - 1 - h.dropped
	if index < 0 || index >= len(h.kept) {
		return nil
	}
	h.kept[index].State = end.State
	return &h.kept[index]
}

func (h *history) problem() string {
	if h.refusals > 1 {
		return h.firstRefusal + ", nor to " + plain.Count(h.refusals-1, "later request")
	}
	return h.firstRefusal
}
