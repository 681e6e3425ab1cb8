package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

const maxErrorBody = 64 << 10

// httpTransport returns a transport whose sockets all close when life ends.
func (s *Session) httpTransport(life context.Context) (mcp.Transport, error) {
	target, tap := s.Target, s.tap
	endpoint, err := url.Parse(target.URL)
	if err != nil {
		return nil, err
	}
	base := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}
	base.DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{}).DialContext(life, network, address)
		if err == nil {
			context.AfterFunc(life, func() { _ = conn.Close() })
		}
		return conn, err
	}
	headers := http.Header{}
	for _, header := range target.Headers {
		name, value, _ := strings.Cut(header, ":")
		headers.Add(name, strings.TrimSpace(value))
	}
	if headers.Get("Authorization") == "" && endpoint.User == nil && !s.options.NoOAuth {
		s.authorizer = newAuthorizer(target, endpoint, s.options)
	}
	client := &http.Client{Transport: &roundTripper{base: base, origin: originOf(endpoint), headers: headers, tap: tap, authorizer: s.authorizer}}
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: target.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}
	if target.Transport == SSE {
		transport = &mcp.SSEClientTransport{Endpoint: target.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}
	}
	// The SDK tells its connection the negotiated version through an unexported method, which only its own wrapper
	// passes on. That wrapper reports a write after the fact, so writes are tapped in the round tripper.
	return &mcp.LoggingTransport{Transport: transport, Writer: readLog{tap}}, nil
}

// readLog takes the received messages from the log of an mcp.LoggingTransport, which writes one at a time.
type readLog struct{ tap *tap }

func (l readLog) Write(line []byte) (int, error) {
	if raw, ok := bytes.CutPrefix(line, []byte("read: ")); ok {
		raw = bytes.Clone(bytes.TrimSpace(raw))
		if message, err := jsonrpc.DecodeMessage(raw); err == nil {
			l.tap.received(message, raw)
		}
	}
	return len(line), nil
}

type roundTripper struct {
	base    http.RoundTripper
	origin  string
	headers http.Header
	tap     *tap
	// authorizer is nil where OAuth is not used.
	authorizer *authorizer
}

func originOf(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port))
}

func (rt *roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := rt.send(request)
	if err != nil {
		if request.Context().Err() == nil {
			rt.fail(request, err, "")
		}
		return nil, err
	}
	if response.StatusCode >= http.StatusBadRequest {
		rt.readFailure(request, response)
	} else if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessageBytes)
	}
	return response, nil
}

func (rt *roundTripper) send(request *http.Request) (*http.Response, error) {
	// A redirect, or the endpoint that an SSE server names, must not carry the headers to another host.
	if origin := originOf(request.URL); origin != rt.origin {
		return nil, fmt.Errorf("the server points to another origin, %s: connect to that directly if you trust it", origin)
	}
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", version.Name+"/"+version.Number)
	for name, values := range rt.headers {
		request.Header[name] = values
	}
	request.Host = cmp.Or(rt.headers.Get("Host"), request.Host)
	// Signing in is worth it for a call, and for the stream that an SSE connection starts with.
	mayAsk := request.Method == http.MethodGet && rt.authorizer != nil && rt.authorizer.target.Transport == SSE
	if request.GetBody != nil {
		if body, err := request.GetBody(); err == nil {
			raw, _ := io.ReadAll(body)
			if message, err := jsonrpc.DecodeMessage(raw); err == nil {
				rt.tap.sent(request.Context(), message, raw)
				if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() {
					mayAsk = true
					nameTask(request.Header, call)
				}
			}
		}
	}
	if rt.authorizer == nil {
		return rt.base.RoundTrip(request)
	}
	return rt.authorizer.roundTrip(request, mayAsk, rt.base)
}

// nameTask adds the header by which a request about a task is routed to the machine that runs it.
func nameTask(header http.Header, call *jsonrpc.Request) {
	if !strings.HasPrefix(header.Get("Mcp-Method"), "tasks/") {
		return
	}
	params, _ := rawjson.AsObject(call.Params)
	id := params.Text("taskId")
	if strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) || strings.HasPrefix(id, "=?") {
		id = "=?base64?" + base64.StdEncoding.EncodeToString([]byte(id)) + "?="
	}
	header.Set("Mcp-Name", id)
}

// bufferBody reads the start of a refusal's body, and leaves that in its place.
func bufferBody(response *http.Response) []byte {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return body
}

// readFailure records the status and body of a refusal, of which the SDK keeps only the status text.
func (rt *roundTripper) readFailure(request *http.Request, response *http.Response) {
	body := bufferBody(response)
	if message, err := jsonrpc.DecodeMessage(body); err == nil {
		rt.tap.received(message, body)
	}
	text := "HTTP " + response.Status
	if excerpt := plain.Summary(string(body), 300); excerpt != "" && !strings.HasPrefix(excerpt, "<") {
		text += ": " + excerpt
	}
	var advice string
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		advice = " (pass credentials in a header)"
		if scope := challenge(response, "scope"); scope != "" && response.StatusCode == http.StatusForbidden {
			text += "; it wants the scope " + plain.Summary(scope, 300)
		}
		if failure := exchangeOf(request.Context()).signInFailure(); failure != nil {
			advice = " (" + plain.Summary(failure.Error(), maxSummary) + "; you can pass credentials in a header instead)"
		}
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		advice = " (check the URL's path, and whether the transport is http or sse)"
	}
	rt.fail(request, errors.New(text), advice)
}

// fail keeps the advice out of the log, where some refusals, such as that of the optional GET stream, are routine.
func (rt *roundTripper) fail(request *http.Request, err error, advice string) {
	exchangeOf(request.Context()).failHTTP(fmt.Errorf("%w%s", err, advice))
	rt.tap.journal.add(Log, &Entry{Source: Note, Text: fmt.Sprintf("%s %s: %v", request.Method, request.URL.EscapedPath(), err), Trouble: true})
}
