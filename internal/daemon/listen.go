package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
)

const (
	// At the end, answers that are under way get this long.
	lastWordsGrace = time.Second
	headerPatience = 30 * time.Second
	maxHeaderBytes = 64 << 10
)

// server is an HTTP server with the rules of access in front of its routes.
type server struct {
	// host and port are where a client on this machine connects.
	host string
	port int
	// life outlasts the sessions, so that requests can report their end.
	life    context.Context
	endLife context.CancelFunc

	config   Config
	listener net.Listener
	exposed  bool
	http     http.Server
}

type connKey struct{}

func listen(config Config) (*server, error) {
	config.Host = strings.Trim(config.Host, "[]")
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(config.Host, strconv.Itoa(config.Port)))
	if err != nil {
		return nil, fmt.Errorf("%w; check --host and --port", err)
	}
	s := &server{config: config}
	s.host, s.exposed = reach(address.IP)
	if s.listener, err = net.ListenTCP("tcp", address); errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%w; give another --port, or leave it out to get a free one", err)
	} else if err != nil {
		return nil, fmt.Errorf("%w; check --host and --port", err)
	}
	s.port = s.listener.Addr().(*net.TCPAddr).Port
	s.life, s.endLife = context.WithCancel(context.Background())
	return s, nil
}

// reach gives the address to connect to for one that is listened on, and warns if other machines can connect too.
func reach(bound net.IP) (host string, exposed bool) {
	if exposed = !bound.IsLoopback(); exposed {
		// No log level hides this.
		slog.Error("warning: listening beyond loopback, without TLS; anyone who can reach the port and has or overhears the token can run commands as you",
			"address", bound.String())
	}
	if bound == nil || bound.IsUnspecified() {
		return "127.0.0.1", exposed
	}
	return bound.String(), exposed
}

// serve returns when ctx ends. Requests are answered until close.
func (s *server) serve(ctx context.Context, routes http.Handler, token func() string) error {
	s.http = http.Server{
		Handler:           guard{next: routes, token: token, name: s.config.Host, exposed: s.exposed},
		ReadHeaderTimeout: headerPatience, MaxHeaderBytes: maxHeaderBytes, DisableGeneralOptionsHandler: true,
		ErrorLog:    slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return s.life },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
	}
	failed := make(chan error, 1)
	go func() { failed <- s.http.Serve(s.listener) }()
	s.config.Listening(discovery.Record{Host: s.host, Port: s.port}.URL())
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (s *server) close() {
	s.endLife()
	grace, cancel := context.WithTimeout(context.Background(), lastWordsGrace)
	defer cancel()
	_ = s.http.Shutdown(grace)
	_ = s.http.Close()
	_ = s.listener.Close()
}
