package client

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

// inMemory answers every request itself, so that no address in a test is ever connected to.
type inMemory struct{ http.Handler }

func (m inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	m.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

func TestAFailedSignInGivesTheAdviceThatFits(t *testing.T) {
	const private, plainHTTP, register = "on a private address", "only over https", "--oauth-client-id"
	for _, c := range []struct{ server, issuer, want string }{
		{"https://desk.example", "https://10.0.0.1", private},
		{"https://10.0.0.1", "https://login.example", private},
		{"http://desk.example", "https://login.example", plainHTTP},
		{"https://desk.example", "https://login.example", register},
		{"https://desk.example", "https://down.example", "bad status 503"},
	} {
		endpoint, _ := url.Parse(c.server + "/mcp")
		a := newAuthorizer(Target{URL: endpoint.String()}, endpoint, Options{
			Journal: NewJournal(nil), SignIn: func(context.Context, *SignIn) error { return ErrRejected },
		})
		a.http.Transport = inMemory{http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch {
			case strings.Contains(r.URL.Path, "oauth-protected-resource"):
				fmt.Fprintf(w, `{"resource":%q,"authorization_servers":[%q]}`, endpoint, c.issuer)
			case r.URL.Host == "down.example":
				w.WriteHeader(http.StatusServiceUnavailable)
			default:
				w.WriteHeader(http.StatusNotFound)
			}
		})}
		_, err := a.signIn(t.Context(), &http.Response{StatusCode: http.StatusUnauthorized}, nil)
		if text := fmt.Sprint(err); !strings.Contains(text, c.want) || strings.Contains(text, register) != (c.want == register) {
			t.Errorf("%s with %s: %v", c.server, c.issuer, err)
		}
	}
}

func TestTheServerMayNameAResourceThatHoldsItsURL(t *testing.T) {
	const site = "https://desk.example"
	for _, c := range []struct {
		path, declared string
		accepted       bool
	}{
		{"/mcp", site + "/mcp", true},
		{"/mcp", site + "/mcp/", true},
		{"/mcp/", site + "/mcp", true},
		{"/mcp?team=red", site + "/mcp", true},
		{"/mcp?team=red", site + "/mcp?team=red", true},
		{"/api/mcp", site + "/api", true},
		{"/mcp", site, true},
		{"/mcp", "https://DESK.example:443/", true},
		{"/mcp", site + "/mc", false},
		{"/mcp", site + "/mcp/admin", false},
		{"/mcp", site + ":8443/mcp", false},
		{"/mcp", "http://desk.example/mcp", false},
		{"/mcp", "https://bank.example/mcp", false},
		{"/mcp", "https://desk.example@bank.example/mcp", false},
	} {
		for _, header := range []string{`Bearer scope="read"`, `Bearer scope="read", resource_metadata="` + site + `/oauth-protected-resource"`} {
			var shown *SignIn
			endpoint, _ := url.Parse(site + c.path)
			a := newAuthorizer(Target{URL: endpoint.String(), ClientID: "known"}, endpoint, Options{
				Journal: NewJournal(nil), SignIn: func(_ context.Context, page *SignIn) error { shown = page; return ErrRejected },
			})
			a.http.Transport = inMemory{http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if w.Header().Set("Content-Type", "application/json"); !strings.Contains(r.URL.Path, "oauth-protected-resource") {
					w.WriteHeader(http.StatusNotFound)
				}
				fmt.Fprintf(w, `{"resource":%q,"authorization_servers":["https://login.example"]}`, c.declared)
			})}
			refusal := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": {header}}}
			grant, err := a.signIn(t.Context(), refusal, nil)
			signsIn := shown != nil && strings.HasPrefix(shown.URL, "https://login.example/") && fmt.Sprint(shown.Scopes) == "[read]"
			if c.accepted && (!signsIn || grant.Resource != c.declared) || !c.accepted && (shown != nil || !says(err, c.declared)) {
				t.Errorf("%s as %s: the page is %v, for %q: %v", c.path, c.declared, shown, grant.Resource, err)
			}
		}
	}
}
