package client

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

const (
	// secretVariable holds the secret of Target.ClientID, which a flag would show to every user of the machine.
	secretVariable = "MCP_TUI_OAUTH_SECRET"
	signInLimit    = 10 * time.Minute
	redirectPath   = "/callback"
)

// A SignIn is the page on which the person can let the inspector use a server.
type SignIn struct {
	URL    string
	Scopes []string
}

// signIn runs the SDK's flow: discovery, registration, and the exchange of a code under PKCE. It also asks for the scopes kept.
func (a *authorizer) signIn(ctx context.Context, refusal *http.Response, kept []string) (grant Grant, err error) {
	// The resource is the server's own URL, whichever request it refused.
	resource := &url.URL{Scheme: a.endpoint.Scheme, Host: a.endpoint.Host, Path: a.endpoint.Path, RawPath: a.endpoint.RawPath}
	found, rejected := a.findMetadata(ctx, resource, challenge(refusal, "resource_metadata"))
	if says(rejected, sdkPrivate) || errors.Is(rejected, errOtherResource) {
		return grant, a.advise(rejected)
	}
	challenges := refusal.Header.Values("WWW-Authenticate")
	if found != nil {
		// The SDK follows the first challenge that names metadata.
		resource, challenges = found.resource, append([]string{fmt.Sprintf("Bearer resource_metadata=%q", found.url)}, challenges...)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(a.target.RedirectPort)))
	if err != nil {
		return grant, fmt.Errorf("no port for the browser to return to: %w", err)
	}
	defer listener.Close()
	config := a.clientConfig("http://" + listener.Addr().String() + redirectPath)
	config.ScopeFilter = func(scopes []string) []string { return slices.Concat(kept, scopes) }
	config.AuthorizationCodeFetcher = func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		page, err := url.Parse(args.URL)
		if err != nil || (page.Scheme != "https" && page.Scheme != "http") {
			return nil, errors.New("the authorization endpoint is not a web page")
		}
		grant.Resource = page.Query().Get("resource")
		return a.awaitCode(ctx, listener, page)
	}
	config.NewTokenSource = func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		grant.ClientID, grant.ClientSecret, grant.Scopes = c.ClientID, c.ClientSecret, c.Scopes
		grant.TokenURL, grant.AuthStyle = c.Endpoint.TokenURL, c.Endpoint.AuthStyle
		grant = grant.with(token)
		return oauth2.StaticTokenSource(token), nil
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return grant, err
	}
	err = handler.Authorize(ctx, &http.Request{URL: resource}, &http.Response{
		StatusCode: refusal.StatusCode, Header: http.Header{"Www-Authenticate": challenges}, Body: http.NoBody,
	})
	switch {
	case err == nil || grant.Resource != "":
		return grant, err
	case rejected != nil:
		err = fmt.Errorf("%w; without that metadata: %w", rejected, err)
	}
	return grant, a.advise(err)
}

func (a *authorizer) clientConfig(redirect string) *auth.AuthorizationCodeHandlerConfig {
	config := &auth.AuthorizationCodeHandlerConfig{RedirectURL: redirect, Client: a.http, RequestRefreshToken: true, AcceptUnadvertisedIss: true}
	config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
		ClientName: version.Name, RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: "none",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}}
	if a.target.hasClientDocument() {
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: a.target.ClientID}
	} else if a.target.ClientID != "" {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: a.target.ClientID}
		if secret := os.Getenv(secretVariable); secret != "" {
			config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: secret}
		}
	}
	return config
}

// awaitCode shows the page to the person, and waits for their browser to come back from it.
func (a *authorizer) awaitCode(ctx context.Context, listener net.Listener, page *url.URL) (*auth.AuthorizationResult, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, signInLimit, fmt.Errorf("the browser did not return within %v", signInLimit))
	defer cancel()
	returned := make(chan url.Values, 1)
	server := &http.Server{Handler: redirectHandler(page.Query().Get("state"), returned), ReadHeaderTimeout: oauthRequestLimit}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	refused := make(chan error, 1)
	go func() {
		refused <- a.options.SignIn(ctx, &SignIn{URL: page.String(), Scopes: strings.Fields(page.Query().Get("scope"))})
	}()
	select {
	case err := <-refused:
		return nil, err
	case query := <-returned:
		if query.Get("code") == "" {
			return nil, fmt.Errorf("the authorization server gave no code: %s", plain.Summary(query.Get("error")+" "+query.Get("error_description"), 300))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
	}
}

// redirectHandler passes on the query of the request that has the state. Any other leaves the sign-in waiting.
func redirectHandler(state string, returned chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != redirectPath || r.URL.Query().Get("state") != state {
			http.Error(w, "This is not the sign-in that the inspector is waiting for.", http.StatusBadRequest)
			return
		}
		// The page is complete before the server can be closed.
		const text = "You can close this page, and go back to the inspector.\n"
		w.Header().Set("Content-Length", strconv.Itoa(len(text)))
		_, _ = w.Write([]byte(text))
		_ = http.NewResponseController(w).Flush()
		offer(returned, r.URL.Query())
	}
}
