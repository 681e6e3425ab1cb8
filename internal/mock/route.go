// Package mock is an HTTP server that answers from a list of routes.
//
// It runs as a companion of the program under test, so its waits are on the program's clock. That process is the
// running binary started again, which takes over in init; process.go is its side. Server, in server.go, is the other.
package mock

import (
	"fmt"
	"net/http"
	"regexp"
	"time"
)

// The limits.
const (
	MaxRoutes = 200
	// MaxAnswerBytes is for all routes together, and MaxParts too.
	MaxAnswerBytes = 16 << 20
	MaxParts       = 100_000
	// MaxRequestBytes is the largest body that is read, and MaxKeptBody how much of it is kept.
	MaxRequestBytes = 32 << 20
	MaxKeptBody     = 1 << 20
	// Past either of these, the oldest requests are dropped.
	MaxKeptRequests = 1000
	MaxKeptBytes    = 8 << 20
)

// Route is which requests to answer, and how.
type Route struct {
	// Method, Path and Contains make its Filter.
	Method, Path, Contains string
	// Times is how often it answers, or 0 for always.
	Times int

	// Delay comes before the status line.
	Delay time.Duration
	// Status is 0 for no answer at all, which only makes sense with Drop.
	Status  int
	Headers http.Header
	Parts   []Part
	// Streams says that each part is sent on its own, and no length is announced.
	Streams bool
	// Drop breaks the connection after the last part.
	Drop bool
}

// Size is what counts toward MaxAnswerBytes.
func (r Route) Size() int {
	size := 0
	for _, part := range r.Parts {
		size += len(part.Data)
	}
	for name, values := range r.Headers {
		size += len(name) + len(values[0])
	}
	return size
}

// Part is a piece of an answer's body, and the time between it and the one before.
type Part struct {
	Wait time.Duration `json:",omitempty"`
	Data []byte
}

var lineBreak = regexp.MustCompile(`\r\n|\r|\n`)

// Event encodes a server-sent event. The name and the ID may be empty, and must be on one line.
func Event(name, id, data string) []byte {
	var event []byte
	if name != "" {
		event = fmt.Appendf(event, "event: %s\n", name)
	}
	if id != "" {
		event = fmt.Appendf(event, "id: %s\n", id)
	}
	for _, line := range lineBreak.Split(data, -1) {
		event = fmt.Appendf(event, "data: %s\n", line)
	}
	return append(event, '\n')
}
