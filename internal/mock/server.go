package mock

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// Config is a mock as it starts.
type Config struct {
	// Port is 0 for a free one.
	Port   int
	Routes []Route
}

// In a test binary, some of the user's packages are initialised before the mock takes over. They find what they found
// when this process started.
var (
	firstEnvironment = os.Environ()
	firstFolder, _   = os.Getwd()
)

// Server is this side of a mock. Its methods are safe for concurrent use.
type Server struct {
	// URL is its address, without a slash at the end.
	URL string
	// listener and theirOrders are the files that its process inherits.
	listener, theirOrders *os.File
	observer              Observer

	// ordering is held while routes are written to orders, and guards ordered, which counts those lists.
	ordering sync.Mutex
	orders   *os.File
	ordered  int

	mutex sync.Mutex
	// unread is the start of a line of its output.
	unread []byte
	// applied counts the lists that are in force, and changed is closed when that grows.
	applied int
	changed chan struct{}
	history history
}

// Observer is told what a mock does, in order.
type Observer interface {
	// Received comes before any text about that request.
	Received(request Exchange)
	// Logged is given whole lines.
	Logged(text string)
}

// Listen takes the port, so that the program can connect at once. The caller must start the Companion, and Close.
func Listen(port int, observer Observer) (*Server, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, fmt.Errorf("the mock cannot listen: %w", err)
	}
	defer listener.Close()
	s := &Server{URL: "http://" + listener.Addr().String(), observer: observer, changed: make(chan struct{})}
	if s.listener, err = listener.File(); err == nil {
		s.theirOrders, s.orders, err = os.Pipe()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("the mock cannot start: %w", err)
	}
	return s, nil
}

// Companion is the mock's process.
func (s *Server) Companion(routes []Route) pty.Companion {
	dir := firstFolder
	if _, err := os.Stat(dir); err != nil {
		dir = "/"
	}
	// Go takes the first of two settings. One thread is enough, and makes runs alike.
	env := slices.Concat([]string{variable + "=1", "GOMAXPROCS=1", "GORACE=atexit_sleep_ms=0"}, firstEnvironment)
	return pty.Companion{
		Args: []string{"tui-mock"}, Env: env, Dir: dir, Input: s.theirOrders, Extra: s.listener, Output: s.take,
		AwaitReady: func(ctx context.Context) error {
			s.closeTheirFiles()
			return s.SetRoutes(ctx, routes)
		},
	}
}

// closeTheirFiles lets the end of its process free the port, and fail SetRoutes.
func (s *Server) closeTheirFiles() { _, _ = s.listener.Close(), s.theirOrders.Close() }

// Close frees what this side holds.
func (s *Server) Close() {
	s.closeTheirFiles()
	_ = s.orders.Close()
}

// SetRoutes returns once they are in force. Answers that are under way go on.
func (s *Server) SetRoutes(ctx context.Context, routes []Route) error {
	count, err := s.order(ctx, routes)
	for err == nil {
		s.mutex.Lock()
		applied, changed := s.applied, s.changed
		s.mutex.Unlock()
		if applied >= count {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			err = errors.New("it does not take its routes")
		}
	}
	return err
}

func (s *Server) order(ctx context.Context, routes []Route) (count int, err error) {
	s.ordering.Lock()
	defer s.ordering.Unlock()
	// A call that is only cancelled still writes its list whole, or the next could not be read.
	deadline, _ := ctx.Deadline()
	_ = s.orders.SetWriteDeadline(deadline)
	s.ordered++
	return s.ordered, json.NewEncoder(s.orders).Encode(routes)
}

// take receives the output of the mock's process.
func (s *Server) take(output []byte) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for part := range bytes.Lines(output) {
		if s.unread = append(s.unread, part...); part[len(part)-1] == '\n' {
			s.takeLine(string(s.unread))
			s.unread = nil
		}
	}
}

func (s *Server) takeLine(line string) {
	var r report
	printed, encoded, _ := strings.Cut(line, reportMark)
	if printed != "" {
		s.observer.Logged(strings.TrimSuffix(printed, "\n") + "\n")
	}
	switch {
	case json.Unmarshal([]byte(encoded), &r) != nil:
	case r.Began != nil:
		s.history.add(*r.Began)
		s.observer.Received(*r.Began)
		s.observer.Logged(r.Began.describe())
	case r.Ended != nil:
		if exchange := s.history.end(*r.Ended); exchange != nil {
			s.observer.Logged(exchange.describeAnswer(*r.Ended))
		}
	default:
		s.applied = r.Applied
		close(s.changed)
		s.changed = make(chan struct{})
	}
}

// Exchanges gives the requests that are kept, oldest first, and how many older ones were dropped.
func (s *Server) Exchanges() (kept []Exchange, dropped int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.history.kept), s.history.dropped
}

// Problem says that a request has found no route, or is empty.
func (s *Server) Problem() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.history.problem()
}
