package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	// expiryMargin has a token refreshed before it can expire on its way.
	expiryMargin = 10 * time.Second
	// oauthRequestLimit bounds each request to an authorization server.
	oauthRequestLimit = 30 * time.Second
	// maxSignIns allows a request one sign-in for a token, and one more for a wider scope.
	maxSignIns = 2
)

// errNeedsSignIn is why a request fails if the server wants OAuth and Options has no SignIn.
var errNeedsSignIn = errors.New("if it uses OAuth, sign in at a terminal or with --oauth always")

// A Grant is what a sign-in gave, with all that refreshing it takes. Its JSON form is part of the file of tokens.
type Grant struct {
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
	Scopes       []string  `json:"scopes,omitempty"`
	Resource     string    `json:"resource"`
	TokenURL     string    `json:"token_url"`
	ClientID     string    `json:"client_id"`
	ClientSecret string    `json:"client_secret,omitempty"`
	// AuthStyle is where the client's secret goes: 1 in the form, 2 in a header, 0 wherever works.
	AuthStyle oauth2.AuthStyle `json:"auth_style"`
}

func (g Grant) expired() bool { return !g.Expiry.IsZero() && time.Until(g.Expiry) < expiryMargin }

func (g Grant) with(token *oauth2.Token) Grant {
	g.AccessToken, g.RefreshToken, g.Expiry = token.AccessToken, token.RefreshToken, token.Expiry
	if scope, _ := token.Extra("scope").(string); scope != "" {
		g.Scopes = strings.Fields(scope)
	}
	return g
}

// Grants keeps a Grant for each server's URL. The zero Grant stands for none.
type Grants interface {
	Load(server string) (Grant, error)
	// Change replaces a grant. No other process changes it meanwhile, since a refresh token may work only once.
	Change(ctx context.Context, server string, change func(Grant) Grant) error
}

// An authorizer gets, keeps and refreshes the token of one server. It sits under the SDK's transports, since the
// SDK's own hook is missing from SSE, and neither refreshes a refused token nor keeps requests from asking twice.
type authorizer struct {
	target   Target
	endpoint *url.URL
	options  Options
	http     *http.Client
	// busy is held during a refresh or a sign-in, so that requests that fail together share one.
	busy chan struct{}
	// failure is how the latest sign-in failed, at failedAt. busy guards them.
	failure  error
	failedAt time.Time

	mu      sync.Mutex
	grant   Grant
	secrets []string
}

func newAuthorizer(target Target, endpoint *url.URL, options Options) *authorizer {
	a := &authorizer{target: target, endpoint: endpoint, options: options, busy: make(chan struct{}, 1)}
	a.http = &http.Client{Timeout: oauthRequestLimit}
	if options.Grants != nil {
		grant, err := options.Grants.Load(target.URL)
		if err != nil {
			options.Journal.warn("the stored tokens cannot be read, and are left as they are: %v", err)
			a.options.Grants = nil
		} else if a.isOurs(grant) {
			a.adopt(grant)
		}
	}
	return a
}

// isOurs is false for a grant that was made to another client than the one asked for.
func (a *authorizer) isOurs(grant Grant) bool {
	return grant.AccessToken != "" && (a.target.ClientID == "" || a.target.ClientID == grant.ClientID || a.target.hasClientDocument())
}

func (a *authorizer) current() Grant {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.grant
}

func (a *authorizer) adopt(grant Grant) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.grant = grant
	a.secrets = append(a.secrets, grant.AccessToken, grant.RefreshToken, grant.ClientSecret)
}

// Secrets returns every token and client secret that the session has held, so that an export can leave them out.
func (s *Session) Secrets() []string {
	if s.authorizer == nil {
		return nil
	}
	s.authorizer.mu.Lock()
	defer s.authorizer.mu.Unlock()
	return slices.Clone(s.authorizer.secrets)
}

// change replaces the grant, here and in the store. It starts from the stored one, which another process may have renewed.
func (a *authorizer) change(ctx context.Context, change func(Grant) Grant) {
	changed := false
	apply := func(stored Grant) Grant {
		if changed = true; !a.isOurs(stored) {
			stored = a.current()
		}
		a.adopt(change(stored))
		return a.current()
	}
	if a.options.Grants != nil {
		if err := a.options.Grants.Change(ctx, a.target.URL, apply); err != nil {
			a.options.Journal.warn("the tokens were not stored: %v", err)
			// The stored grant is now older than ours.
			if ctx.Err() == nil {
				a.options.Grants = nil
			}
		}
	}
	if !changed {
		apply(Grant{})
	}
}

// alone runs work while no other request renews the token. Time that the person takes is not the server's to answer in.
func (a *authorizer) alone(ctx context.Context, work func() error) error {
	defer pauseTimeout(ctx)()
	select {
	case a.busy <- struct{}{}:
		defer func() { <-a.busy }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// lingering returns a context that outlasts ctx a little: a token that is on its way may be the only one that works.
func lingering(ctx context.Context) (context.Context, context.CancelFunc) {
	detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), oauthRequestLimit)
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(closeGrace, cancel) })
	return detached, func() {
		stop()
		cancel()
	}
}

// refresh replaces a token, unless that has been done. A grant that the authorization server refuses is dropped.
func (a *authorizer) refresh(ctx context.Context, stale string) error {
	return a.alone(ctx, func() (err error) {
		ctx, cancel := lingering(ctx)
		defer cancel()
		ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		})
		a.change(ctx, func(g Grant) Grant {
			if g.RefreshToken == "" || (g.AccessToken != stale && !g.expired()) {
				return g
			}
			// Unlike oauth2's own refresh, this can name the resource, as MCP requires.
			token, failure := (&clientcredentials.Config{
				ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
				EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}, "resource": {g.Resource}},
			}).Token(ctx)
			switch refusal, refused := errors.AsType[*oauth2.RetrieveError](failure); {
			case failure == nil:
				a.options.Journal.note("refreshed the OAuth token")
				return g.with(token)
			case refused && refusal.Response.StatusCode < http.StatusTooManyRequests:
				a.options.Journal.note("the OAuth token was not refreshed: %s", cmp.Or(refusal.ErrorCode, refusal.Response.Status))
				return Grant{}
			}
			err = fmt.Errorf("could not refresh the OAuth token: %w", failure)
			return g
		})
		return err
	})
}

// roundTrip sends a request with the token, and again whenever a refresh or a sign-in may have cured a refusal.
// Only with mayAsk is the person troubled. If a sign-in fails, the refusal is returned, and the exchange has the cause.
func (a *authorizer) roundTrip(request *http.Request, mayAsk bool, next http.RoundTripper) (*http.Response, error) {
	ctx, began := request.Context(), time.Now()
	ex := exchangeOf(ctx)
	refreshed, signIns, lastDemand := false, 0, ""
	if grant := a.current(); grant.expired() && grant.RefreshToken != "" {
		if err := a.refresh(ctx, grant.AccessToken); err != nil {
			return nil, err
		}
		refreshed = true
	}
	for {
		grant := a.current()
		response, err := next.RoundTrip(withToken(request, grant.AccessToken))
		if err != nil {
			return nil, err
		}
		unknown := response.StatusCode == http.StatusUnauthorized
		narrow := response.StatusCode == http.StatusForbidden && lacksScope(response, grant)
		if !unknown && !narrow {
			return response, nil
		}
		// The connection must not be held while the person signs in.
		bufferBody(response)
		if unknown && !refreshed && signIns == 0 && grant.RefreshToken != "" {
			if refreshed, err = true, a.refresh(ctx, grant.AccessToken); err != nil {
				return nil, err
			}
			continue
		}
		switch demand := response.Status + challenge(response, "scope"); {
		case !mayAsk || ex.signInFailure() != nil:
			return response, nil
		case signIns == maxSignIns || (signIns > 0 && (unknown || demand == lastDemand)):
			err = errors.New("the server refuses the token that signing in gave")
		default:
			signIns, lastDemand = signIns+1, demand
			err = a.signInOnce(ctx, began, grant, response)
		}
		if err != nil {
			ex.failSignIn(err)
			return response, nil
		}
	}
}

// signInOnce signs in, unless another request has done so, or failed to, since this one began.
func (a *authorizer) signInOnce(ctx context.Context, began time.Time, refused Grant, refusal *http.Response) error {
	if a.options.SignIn == nil {
		return errNeedsSignIn
	}
	return a.alone(ctx, func() error {
		if token := a.current().AccessToken; token != "" && token != refused.AccessToken {
			return nil
		} else if a.failedAt.After(began) {
			return a.failure
		}
		var kept []string
		if refusal.StatusCode == http.StatusForbidden {
			kept = refused.Scopes
		}
		grant, err := a.signIn(ctx, refusal, kept)
		if err != nil {
			a.failure, a.failedAt = fmt.Errorf("signing in with OAuth failed: %w", err), time.Now()
			a.options.Journal.note("%v", a.failure)
			return a.failure
		}
		ctx, cancel := lingering(ctx)
		defer cancel()
		a.change(ctx, func(Grant) Grant { return grant })
		a.options.Journal.note("signed in with OAuth, for the scopes %q", grant.Scopes)
		return nil
	})
}

func withToken(request *http.Request, token string) *http.Request {
	request = request.Clone(request.Context())
	if request.GetBody != nil {
		request.Body, _ = request.GetBody()
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request
}

// challenge returns a parameter of the response's Bearer challenge.
func challenge(response *http.Response, name string) string {
	challenges, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate"))
	for _, c := range challenges {
		if c.Scheme == "bearer" && c.Params[name] != "" {
			return c.Params[name]
		}
	}
	return ""
}

// lacksScope reports whether signing in again could give what the server wants.
func lacksScope(response *http.Response, grant Grant) bool {
	wanted := strings.Fields(challenge(response, "scope"))
	return challenge(response, "error") == "insufficient_scope" &&
		(len(wanted) == 0 || slices.ContainsFunc(wanted, func(scope string) bool { return !slices.Contains(grant.Scopes, scope) }))
}
