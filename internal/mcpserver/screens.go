package mcpserver

import (
	"context"
	"net/url"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

const (
	uriPrefix, uriSuffix = "tui://", "/screen"
	mimeType             = "text/plain"
	// The protocol's default would let a gateway serve one user's screens and commands to another.
	cacheScope = "private"
)

func screenURI(id string) string {
	return uriPrefix + strings.ReplaceAll(url.QueryEscape(id), "+", "%20") + uriSuffix
}

func sessionIDOf(uri string) (string, error) {
	rest, hasPrefix := strings.CutPrefix(uri, uriPrefix)
	escaped, hasSuffix := strings.CutSuffix(rest, uriSuffix)
	if id, err := url.PathUnescape(escaped); hasPrefix && hasSuffix && id != "" && err == nil {
		return id, nil
	}
	return "", mcp.ResourceNotFoundError(uri)
}

// screens offers each session's screen as a resource.
type screens struct {
	ctx     context.Context
	backend Backend
	server  *mcp.Server

	mutex     sync.Mutex
	followers map[string]*follower
	// clients holds those whose end is being waited for.
	clients map[*mcp.ServerSession]bool
}

// follower notifies the subscribers of one URI.
type follower struct {
	subscribers map[*mcp.ServerSession]bool
	stop        context.CancelFunc
}

func newScreens(ctx context.Context, backend Backend) *screens {
	return &screens{ctx: ctx, backend: backend, followers: map[string]*follower{}, clients: map[*mcp.ServerSession]bool{}}
}

func (s *screens) serve(server *mcp.Server) {
	s.server = server
	s.addTemplate()
	// Listing on demand is never behind a launch. AddResource would also panic on an escaped ID.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if listing, ok := result.(*mcp.ListResourcesResult); ok && err == nil {
				listing.CacheScope = cacheScope
				listing.Resources, err = s.list(ctx)
			}
			return result, err
		}
	})
	go s.announceListChanges(s.backend.Changes(s.ctx, ""))
}

func (s *screens) addTemplate() {
	s.server.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "screen", Title: "Session screen", Description: "A session's screen as text.",
		URITemplate: uriPrefix + "{session_id}" + uriSuffix, MIMEType: mimeType,
	}, s.read)
}

func (s *screens) list(ctx context.Context) ([]*mcp.Resource, error) {
	sessions, err := s.backend.List(ctx)
	resources := make([]*mcp.Resource, len(sessions))
	for i, live := range sessions {
		resources[i] = &mcp.Resource{URI: screenURI(live.ID), Name: live.ID, Description: "The screen of " + live.Command, MIMEType: mimeType}
	}
	return resources, err
}

// complete offers the IDs for the template.
func (s *screens) complete(ctx context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	const maxValues = 100
	completion := mcp.CompletionResultDetails{Values: []string{}}
	sessions, err := s.backend.List(ctx)
	for _, live := range sessions {
		if argument := request.Params.Argument; argument.Name == "session_id" && strings.HasPrefix(live.ID, argument.Value) {
			if completion.HasMore = len(completion.Values) == maxValues; !completion.HasMore {
				completion.Values = append(completion.Values, live.ID)
			}
		}
	}
	return &mcp.CompleteResult{Completion: completion}, err
}

// read leaves the result's lifetime at 0, so that no client caches a screen.
func (s *screens) read(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	id, err := sessionIDOf(request.Params.URI)
	if err != nil {
		return nil, err
	}
	text, err := s.backend.Screen(ctx, id)
	if err != nil {
		notFound := mcp.ResourceNotFoundError(request.Params.URI)
		if wire, ok := notFound.(*jsonrpc.Error); ok { //nolint:errorlint // just made, so not wrapped
			wire.Message += ": " + Explain(err)
		}
		return nil, notFound
	}
	return &mcp.ReadResourceResult{Cacheable: mcp.Cacheable{CacheScope: cacheScope}, Contents: []*mcp.ResourceContents{{Text: text}}}, nil
}

// Explain words the failure to read a screen for an MCP client. Every toolset with resources has the same names for its tools.
func Explain(err error) string {
	names := map[string]string{}
	for _, tool := range tools.Full().Tools {
		names[tool.Name] = tool.Name
	}
	return fault.Vocabulary{Tools: names}.Explain(err)
}

func (s *screens) announceListChanges(changes <-chan struct{}) {
	for range changes {
		// Only a change to its own lists makes the SDK tell clients of every protocol version.
		s.addTemplate()
	}
}

// subscribe also takes an ID that is not launched yet, and follows it through replacements.
func (s *screens) subscribe(_ context.Context, request *mcp.SubscribeRequest) error {
	uri, client := request.Params.URI, request.Session
	// Nothing under another scheme ever changes, and the protocol's conformance suite expects that to be accepted.
	if !strings.HasPrefix(uri, uriPrefix) {
		return nil
	}
	id, err := sessionIDOf(uri)
	if err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.followers[uri] == nil {
		ctx, stop := context.WithCancel(s.ctx)
		s.followers[uri] = &follower{subscribers: map[*mcp.ServerSession]bool{}, stop: stop}
		go s.follow(ctx, uri, s.backend.Changes(ctx, id))
	}
	s.followers[uri].subscribers[client] = true
	if !s.clients[client] {
		s.clients[client] = true
		go s.forgetAtEnd(client)
	}
	return nil
}

func (s *screens) unsubscribe(_ context.Context, request *mcp.UnsubscribeRequest) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.drop(request.Params.URI, request.Session)
	return nil
}

func (s *screens) forgetAtEnd(client *mcp.ServerSession) {
	_ = client.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.clients, client)
	for uri := range s.followers {
		s.drop(uri, client)
	}
}

func (s *screens) drop(uri string, client *mcp.ServerSession) {
	if f := s.followers[uri]; f != nil {
		if delete(f.subscribers, client); len(f.subscribers) == 0 {
			f.stop()
			delete(s.followers, uri)
		}
	}
}

func (s *screens) follow(ctx context.Context, uri string, changes <-chan struct{}) {
	for range changes {
		_ = s.server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: uri})
	}
}
