// Package client finds the daemon, starts it when needed, and talks to it.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const statusPatience = 5 * time.Second

// AbsentError says that no daemon is running.
type AbsentError struct {
	// Reason names the control file, since two processes with different variables look for different ones.
	Reason string
}

func (e *AbsentError) Error() string { return "no daemon is running (" + e.Reason + ")" }

// IsAbsent says whether err is an *AbsentError.
func IsAbsent(err error) bool {
	var absent *AbsentError
	return errors.As(err, &absent)
}

// Client talks to one daemon. Its methods are safe for concurrent use.
type Client struct {
	// Status is as of when the daemon was found.
	Status    wire.Status
	record    discovery.Record
	transport *http.Transport
}

// FindAnyVersion returns the daemon that the control file names, having checked that it is one.
func FindAnyVersion(ctx context.Context, home discovery.Home) (*Client, error) {
	stale := func(format string, args ...any) error {
		return &AbsentError{Reason: "stale control file " + home.ControlFile() + ": " + fmt.Sprintf(format, args...)}
	}
	record, err := home.Read()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &AbsentError{Reason: "there is no " + home.ControlFile()}
	case errors.Is(err, discovery.ErrDamaged):
		return nil, stale("%v", err)
	case err != nil:
		return nil, err
	case !host.IsRunning(record.PID):
		return nil, stale("pid %d is not running", record.PID)
	}
	// A bare transport uses no proxy and follows no redirect, so the token goes nowhere else.
	c := &Client{record: record, transport: &http.Transport{DisableCompression: true}}
	limited, cancel := context.WithTimeout(ctx, statusPatience)
	defer cancel()
	err = c.get(limited, wire.StatusPath, &c.Status)
	if err == nil && c.Status.Service == version.Name && c.Status.PID == record.PID {
		return c, nil
	}
	c.Close()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// Its sessions are still there, and no other daemon could start.
	if limited.Err() != nil && home.IsTaken(discovery.DaemonLock) {
		return nil, fmt.Errorf("the daemon with pid %d has not answered in %v; if it is suspended, resume it with `kill -CONT %[1]d`", record.PID, statusPatience)
	}
	return nil, stale("port %d does not answer as the daemon with pid %d", record.Port, record.PID)
}

// Find is FindAnyVersion for a daemon of this version.
func Find(ctx context.Context, home discovery.Home) (*Client, error) {
	c, err := FindAnyVersion(ctx, home)
	if err == nil && c.Status.Version != version.String() {
		c.Close()
		return nil, fmt.Errorf("the running daemon is version %s, and this is %s; run `%s stop`, which ends its sessions (%d), and try again, "+
			"or set %s to keep the two apart", c.Status.Version, version.String(), version.Name, c.Status.Sessions, discovery.Variable)
	}
	return c, err
}

// Finder is a way to get a daemon.
type Finder func(context.Context, discovery.Home) (*Client, error)

// Ask finds a daemon and makes a request of it. If the daemon leaves for want of sessions between the two, it has not
// run the request, which then goes to the next one.
func Ask[Answer any](ctx context.Context, home discovery.Home, find Finder, request func(*Client) (Answer, error)) (answer Answer, err error) {
	for range 2 {
		var c *Client
		if c, err = find(ctx, home); err != nil {
			break
		}
		answer, err = request(c)
		c.Close()
		if err == nil || c.Status.Sessions > 0 {
			break
		}
		// The file of a daemon that crashed, perhaps in the middle of the request, is still there.
		if published, _ := home.Read(); published == c.record {
			break
		}
	}
	return answer, err
}

// URL is where the daemon's routes start.
func (c *Client) URL() string { return c.record.URL() }

// Port is the one that the daemon listens on.
func (c *Client) Port() int { return c.record.Port }

// Close frees the connections that are not in use.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

func (c *Client) header() http.Header {
	return http.Header{"Authorization": {"Bearer " + c.record.Token}}
}

// open returns the body of a successful answer. A refusal is a *wire.Problem.
func (c *Client) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL()+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = c.header()
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, lost(err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	problem := &wire.Problem{Message: "the daemon answered " + response.Status, Status: response.StatusCode}
	_ = json.NewDecoder(io.LimitReader(response.Body, wire.MaxBodyBytes)).Decode(problem)
	return nil, problem
}

func lost(cause error) error {
	return fmt.Errorf("the connection to the daemon was lost (%w); if it has ended, so have its sessions", cause)
}

func (c *Client) exchange(ctx context.Context, method, path string, body []byte, answer any) error {
	stream, err := c.open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer stream.Close()
	// Reading to the end lets the connection be used again.
	data, err := io.ReadAll(stream)
	if err != nil {
		return lost(err)
	}
	return json.Unmarshal(data, answer)
}

func (c *Client) get(ctx context.Context, path string, answer any) error {
	return c.exchange(ctx, http.MethodGet, path, nil, answer)
}

// Call runs a tool from this process's folder and environment. Arguments that do not fit the tool are a *wire.Problem.
func (c *Client) Call(ctx context.Context, call wire.Call) (result tools.Result, err error) {
	call.Caller = wire.Here()
	body := rawjson.Encode(call)
	if len(body) > wire.MaxBodyBytes {
		return result, &wire.Problem{Message: "the arguments are longer than the limit of 16 MiB", Status: http.StatusBadRequest}
	}
	err = c.exchange(ctx, http.MethodPost, wire.CallPath, body, &result)
	return result, err
}

// List gives the sessions without using up the notices of those that were reaped, as list_sessions would.
func (c *Client) List(ctx context.Context) (list []session.Listed, err error) {
	err = c.get(ctx, wire.SessionsPath, &list)
	return list, err
}

func withID(path, id string) string { return path + "?id=" + url.QueryEscape(id) }

// Stop ends the daemon, and returns once its sessions are gone and another can start.
func (c *Client) Stop(ctx context.Context) error {
	stream, err := c.open(ctx, http.MethodPost, wire.StopPath, nil)
	if err != nil {
		return err
	}
	// The answer ends when the daemon does.
	_, _ = io.Copy(io.Discard, stream)
	return stream.Close()
}

// Attach opens the connection of a person's terminal.
func (c *Client) Attach(ctx context.Context) (*websocket.Conn, error) {
	//nolint:bodyclose // the connection takes the body over
	conn, _, err := websocket.Dial(ctx, c.URL()+wire.AttachPath, &websocket.DialOptions{
		HTTPClient: &http.Client{Transport: c.transport}, HTTPHeader: c.header(),
	})
	if err != nil {
		return nil, lost(err)
	}
	conn.SetReadLimit(-1)
	return conn, nil
}
