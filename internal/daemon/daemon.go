// Package daemon hosts sessions for other processes, over HTTP. docs/http.md is its reference.
package daemon

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mcpserver"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Config is a daemon's settings.
type Config struct {
	Home discovery.Home
	Host string
	// Port is any free one if 0.
	Port int
	// Toolset is what the MCP route offers.
	Toolset *tools.Toolset
	// IdleExit is how long the daemon stays without sessions; 0 is for ever.
	IdleExit time.Duration
	// Listening is called once clients can connect.
	Listening func(url string)
}

// RunningError says that the folder has its daemon already.
type RunningError struct {
	PID int
	URL string
}

func (e *RunningError) Error() string {
	return fmt.Sprintf("a daemon is already running at %s (pid %d); use it, end it with `%s stop`, or set %s to run another",
		e.URL, e.PID, version.Name, discovery.Variable)
}

type daemon struct {
	config       Config
	sessions     *session.Manager
	graphQL, mcp http.Handler
	stop         context.CancelFunc
	// streams is read-locked by the viewers, who are told of their session's end before the daemon goes.
	streams sync.RWMutex
	door    door
	lent    sizeLoans
	// used is told of each call on the MCP route, whose clients could not start another daemon.
	used  session.Wakeup
	mutex sync.Mutex
	// stoppers are the connections of those who wait for the daemon's end.
	stoppers []net.Conn
}

// Serve runs the daemon until ctx ends, it is stopped, or it has been idle. It then ends every session.
func Serve(ctx context.Context, config Config, sessions *session.Manager) error {
	d := &daemon{config: config, sessions: sessions, used: session.NewWakeup()}
	defer d.releaseStoppers()
	// A daemon that holds the lock and does not answer is starting or ending.
	unlock, err := config.Home.Take(ctx, discovery.DaemonLock, func() error { return alreadyRunning(ctx, config.Home) })
	if err != nil {
		return err
	}
	defer unlock()

	ctx, d.stop = context.WithCancel(ctx)
	defer d.stop()
	s, err := listen(config)
	if err != nil {
		return err
	}
	defer s.close()
	d.graphQL = newGraphQL(d)
	d.mcp = mcpserver.HTTPHandler(mcpserver.New(s.life, config.Toolset, mcpBackend{mcpserver.Local{Sessions: sessions}, d}))
	record := discovery.Record{PID: os.Getpid(), Host: s.host, Port: s.port, Token: rand.Text()}
	if err := config.Home.Publish(record); err != nil {
		return err
	}
	var upkeep sync.WaitGroup
	upkeep.Go(func() { d.tend(ctx, record) })
	err = s.serve(ctx, d.routes(), func() string { return record.Token })
	d.stop()
	upkeep.Wait()
	config.Home.Withdraw(record)
	d.sessions.Shutdown()
	d.awaitStreams()
	return err
}

func alreadyRunning(ctx context.Context, home discovery.Home) error {
	running, err := client.FindAnyVersion(ctx, home)
	if client.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	running.Close()
	return &RunningError{PID: running.Status.PID, URL: running.URL()}
}

// Relay serves only the MCP route, on the sessions of whichever daemon runs, and takes that daemon's token.
func Relay(ctx context.Context, config Config) error {
	record, err := config.Home.Read()
	if err != nil {
		return err
	}
	var mutex sync.Mutex
	// Between daemons the last token stays good, so that a client can be told that none is running.
	token := func() string {
		mutex.Lock()
		defer mutex.Unlock()
		if current, err := config.Home.Read(); err == nil {
			record = current
		}
		return record.Token
	}
	s, err := listen(config)
	if err != nil {
		return err
	}
	defer s.close()
	backend := client.Backend{Home: config.Home, Toolset: config.Toolset.Name, Find: client.Find, Life: ctx}
	routes := http.NewServeMux()
	routes.Handle(mcpPath, mcpserver.HTTPHandler(mcpserver.New(s.life, config.Toolset, backend)))
	return s.serve(ctx, routes, token)
}

// serveStop takes the connection from the HTTP server, so that it stays open for longer than the server does.
func (d *daemon) serveStop(w http.ResponseWriter, _ *http.Request) {
	defer d.stop()
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = conn.Write([]byte("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"))
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.stoppers = append(d.stoppers, conn)
}

func (d *daemon) releaseStoppers() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, conn := range d.stoppers {
		_ = conn.Close()
	}
}

// holdStream counts a viewer until release.
func (d *daemon) holdStream() (release func()) {
	d.streams.RLock()
	return d.streams.RUnlock
}

func (d *daemon) awaitStreams() {
	told := make(chan struct{})
	go func() {
		d.streams.Lock()
		defer d.streams.Unlock()
		close(told)
	}()
	select {
	case <-told:
	case <-time.After(lastWordsGrace):
	}
}
