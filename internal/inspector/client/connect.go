package client

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

const (
	firstStateless = "2026-07-28"
	lastStateful   = "2025-11-25"
	// probeLimit is how long a server may ignore server/discover before it is taken for an older one.
	probeLimit = 5 * time.Second
)

// Connect starts or reaches the server and shakes hands; ctx bounds only that.
// If the handshake fails the error is a *ConnectionError.
func Connect(ctx context.Context, target Target, options Options) (*Session, error) {
	target, err := target.Checked()
	if err != nil {
		return nil, err
	}
	s, retry, err := attempt(ctx, target, options, target.Protocol)
	if retry != "" && target.Protocol == "" && ctx.Err() == nil {
		options.Journal.restart("trying again with protocol " + retry)
		s, _, err = attempt(ctx, target, options, retry)
	}
	if err != nil {
		return nil, connectionError(options.Journal, fmt.Errorf("could not connect: %w", err))
	}
	options.Journal.note("connected to %s %s over %s, protocol %s", s.Server.Name, s.Server.Version, target.Transport, s.Server.Protocol)
	go s.watchForLoss()
	s.askForLog(ctx)
	return s, nil
}

// attempt makes one handshake. If it fails in a way that another protocol version may cure, retry names that.
func attempt(ctx context.Context, target Target, options Options, protocol string) (_ *Session, retry string, _ error) {
	s := &Session{
		Target: target, Journal: options.Journal, options: options, tap: newTap(options.Journal),
		roots: slices.Clone(options.Roots), pages: map[pageKey]json.RawMessage{},
	}
	s.open, s.end = context.WithCancelCause(context.Background())
	s.questions, s.dropQuestions = context.WithCancelCause(s.open)
	s.client = s.newClient(protocol == "" && target.Transport != HTTP)
	if err := addCustomMethods(s.client); err != nil {
		return nil, "", err
	}
	transport, err := s.openTransport()
	if err != nil {
		s.Close()
		return nil, "", err
	}

	// The SDK does not watch the context at every step of a handshake, but it does notice a closed connection.
	stop := context.AfterFunc(ctx, s.dropTransport)
	handshake, ex := withExchange(ctx)
	s.sdk, err = s.client.Connect(handshake, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	seen := ex.get()
	if stop() && err == nil {
		s.Server = describe(s.sdk.InitializeResult(), seen.result)
		return s, "", nil
	}
	defer s.Close()
	switch {
	case ctx.Err() != nil:
		return nil, "", context.Cause(ctx)
	case seen.http != nil:
		return nil, "", seen.http
	case seen.refused() && s.probeTimedOut.Load():
		// The server was only slow to start, and has no older protocol.
		return nil, firstStateless, seen.asRefusal()
	case seen.refused():
		return nil, "", seen.asRefusal()
	case s.stdio != nil && seen.result == nil:
		// Some older servers exit when the first request is not initialize.
		return nil, lastStateful, s.lossReason(err)
	}
	return nil, "", err
}

func (s *Session) openTransport() (mcp.Transport, error) {
	var sockets context.Context
	sockets, s.closeSockets = context.WithCancel(context.Background())
	if s.Target.Transport != Stdio {
		return s.httpTransport(sockets)
	}
	process, err := startProcess(s.Target, s.Journal)
	if err != nil {
		return nil, err
	}
	s.stdio = newStdioConn(process, s.tap)
	return s.stdio, nil
}

func (s *Session) dropTransport() {
	if s.stdio != nil {
		s.stdio.stop()
	}
	s.closeSockets()
}

//nolint:staticcheck // Deprecated features still need inspecting.
func (s *Session) newClient(limitProbe bool) *mcp.Client {
	options := &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{RootsV2: &mcp.RootCapabilities{ListChanged: s.options.RootsChange}},
		// Session.Do runs the rounds, so that they can be shown.
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}
	if s.options.Sample != nil {
		options.Capabilities.Sampling = &mcp.SamplingCapabilities{Tools: &mcp.SamplingToolsCapabilities{}}
	}
	if s.options.Elicit != nil {
		options.Capabilities.Elicitation = &mcp.ElicitationCapabilities{
			Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{},
		}
	}
	if changed := s.options.ListChanged; changed != nil {
		options.ToolListChangedHandler = func(context.Context, *mcp.ToolListChangedRequest) { changed(Tool) }
		options.PromptListChangedHandler = func(context.Context, *mcp.PromptListChangedRequest) { changed(Prompt) }
		options.ResourceListChangedHandler = func(context.Context, *mcp.ResourceListChangedRequest) { changed(Resource) }
	}
	if updated := s.options.ResourceUpdated; updated != nil {
		options.ResourceUpdatedHandler = func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { updated(r.Params.URI) }
	}
	options.Capabilities.AddExtension(tasksExtension, nil)
	client := mcp.NewClient(&mcp.Implementation{Name: version.Name, Version: version.String()}, options)
	client.AddReceivingMiddleware(s.answerDirectRequests, s.noteSubscriptionStarts)
	client.AddSendingMiddleware(askForTasks, s.noteSubscriptionEnds, s.readSubscribedAfresh)
	if limitProbe {
		client.AddSendingMiddleware(s.limitProbe)
	}
	return client
}

func (s *Session) limitProbe(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method != methodDiscover {
			return next(ctx, method, request)
		}
		ctx, cancel := context.WithTimeout(ctx, probeLimit)
		defer cancel()
		result, err := next(ctx, method, request)
		s.probeTimedOut.Store(ctx.Err() != nil)
		return result, err
	}
}

func describe(result *mcp.InitializeResult, raw json.RawMessage) Server {
	server := Server{Name: "unnamed server", Protocol: result.ProtocolVersion, Handshake: raw}
	if info := result.ServerInfo; info != nil && info.Name != "" {
		server.Name, server.Version = info.Name, info.Version
	}
	if offers := result.Capabilities; offers != nil {
		server.Tools, server.Resources, server.Prompts = offers.Tools != nil, offers.Resources != nil, offers.Prompts != nil
		server.Subscriptions = server.Resources && offers.Resources.Subscribe
		server.Logging = offers.Logging != nil //nolint:staticcheck // Deprecated features still need inspecting.
		server.Completions = offers.Completions != nil
	}
	server.Tasks = taskSupport(server)
	return server
}

// askForLog sets the log level where that is a request of its own. A refusal does not spoil the connection.
func (s *Session) askForLog(ctx context.Context) {
	if s.options.LogLevel == "" || s.Server.Stateless() || !s.Server.Logging {
		return
	}
	_, err := s.request(ctx, func(ctx context.Context) error {
		//nolint:staticcheck // Deprecated features still need inspecting.
		return s.sdk.SetLoggingLevel(ctx, &mcp.SetLoggingLevelParams{Level: mcp.LoggingLevel(s.options.LogLevel)})
	})
	if err != nil {
		s.Journal.note("logging/setLevel: %v", err)
	}
}
