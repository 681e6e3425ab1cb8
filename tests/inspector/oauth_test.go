package inspector_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// A vault is an MCP server and its authorization server. A refresh token works once, and a call needs the scope write.
// The conformance suite judges the sign-in itself; this is for what comes before and after.
type vault struct {
	t         *testing.T
	url, home string

	mu                         sync.Mutex
	codes                      map[string]url.Values
	access, refresh            map[string]string // the scopes of each token
	lifetime                   int
	deny, down                 bool
	clients, issued, refreshes int
}

func newVault(t *testing.T) *vault {
	v := &vault{t: t, home: harness.Folder(t), lifetime: 3600, codes: map[string]url.Values{}, access: map[string]string{}, refresh: map[string]string{}}
	server := mcp.NewServer(&mcp.Implementation{Name: "vault"}, nil)
	server.AddTool(&mcp.Tool{Name: "whoami", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			token := strings.TrimPrefix(r.Extra.Header.Get("Authorization"), "Bearer ")
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "you are " + token}}}, nil
		})
	serve := func(*http.Request) *mcp.Server { return server }
	mux := http.NewServeMux()
	mux.Handle("/mcp", v.guard(mcp.NewStreamableHTTPHandler(serve, &mcp.StreamableHTTPOptions{Stateless: true})))
	mux.Handle("/sse", v.guard(mcp.NewSSEHandler(serve, nil)))
	for path, answer := range map[string]func(*http.Request) (status int, body string){
		"/.well-known/oauth-protected-resource/{name}": func(r *http.Request) (int, string) {
			return http.StatusOK, fmt.Sprintf(`{"resource":"%s/%s","authorization_servers":["%[1]s"]}`, v.url, r.PathValue("name"))
		},
		"/.well-known/oauth-authorization-server": func(*http.Request) (int, string) {
			return http.StatusOK, fmt.Sprintf(`{"issuer":"%s","authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token",
				"registration_endpoint":"%[1]s/register","code_challenge_methods_supported":["S256"]}`, v.url)
		},
		"/register": func(*http.Request) (int, string) {
			v.clients++
			return http.StatusCreated, `{"client_id":"inspector","token_endpoint_auth_method":"none"}`
		},
		"/token": v.token,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			v.locked(func() {
				status, body := answer(r)
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(status)
				fmt.Fprint(w, body)
			})
		})
	}
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		query, code := r.URL.Query(), rand.Text()
		answer := "&code=" + code
		v.locked(func() {
			if v.codes[code] = query; v.deny {
				answer = "&error=access_denied"
			}
		})
		http.Redirect(w, r, query.Get("redirect_uri")+"?state="+query.Get("state")+answer, http.StatusFound)
	})
	endpoint := httptest.NewUnstartedServer(mux)
	v.url = "http://" + endpoint.Listener.Addr().String()
	endpoint.Start()
	t.Cleanup(endpoint.Close)
	return v
}

func (v *vault) locked(do func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	do()
}

func (v *vault) token(r *http.Request) (int, string) {
	if v.down {
		return http.StatusServiceUnavailable, "{}"
	}
	var scopes string
	if r.FormValue("grant_type") == "refresh_token" {
		scopes = v.refresh[r.FormValue("refresh_token")]
		delete(v.refresh, r.FormValue("refresh_token"))
		v.refreshes++
	} else if asked := v.codes[r.FormValue("code")]; asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		scopes = asked.Get("scope")
	}
	if scopes == "" || !strings.HasPrefix(r.FormValue("resource"), v.url) {
		return http.StatusBadRequest, `{"error":"invalid_grant"}`
	}
	// The access token looks harmless, so that only knowing it keeps it out of an export.
	v.issued++
	access, refresh := "ticket"+strings.Repeat("x", v.issued), rand.Text()
	v.access[access], v.refresh[refresh] = scopes, scopes
	return http.StatusOK, fmt.Sprintf(`{"token_type":"Bearer","access_token":%q,"refresh_token":%q,"expires_in":%d}`, access, refresh, v.lifetime)
}

func (v *vault) guard(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var scopes []string
		v.locked(func() {
			scopes = strings.Fields(v.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")])
		})
		switch {
		case !slices.Contains(scopes, "read"):
			w.Header().Set("WWW-Authenticate", `Bearer scope="read"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.Header.Get("Mcp-Method") == "tools/call" && !slices.Contains(scopes, "write"):
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
			w.WriteHeader(http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	}
}

func (v *vault) command(args ...string) *exec.Cmd {
	command := inspectCommand(v.t, append([]string{"--url", v.url + "/mcp"}, args...)...)
	command.Env = append(command.Env, "MCP_TUI_HOME="+v.home)
	return command
}

func visit(t *testing.T, address string) (status int) {
	t.Helper()
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

// signIn runs a command, and visits the pages that it shows, which must be so many.
func (v *vault) signIn(status, pages int, args ...string) (stderr string) {
	v.t.Helper()
	command := v.command(append(args, "--oauth", "always")...)
	pipe, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		v.t.Fatal(err)
	}
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		stderr += lines.Text() + "\n"
		if address, ok := strings.CutPrefix(lines.Text(), "  URL:   "); ok {
			page, _ := url.Parse(address)
			if visit(v.t, page.Query().Get("redirect_uri")+"?state=stale&code=1") != http.StatusBadRequest {
				v.t.Error("a redirect with the wrong state was taken")
			}
			visit(v.t, address)
			pages--
		}
	}
	if _ = command.Wait(); command.ProcessState.ExitCode() != status || pages != 0 {
		v.t.Fatalf("%v, with %d pages too few:\n%s", command.ProcessState, pages, stderr)
	}
	return stderr
}

func TestATokenIsKeptForItsServerUntilLogout(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	finish(t, 2, v.command("tool", "list")).remarks("HTTP 401", "--oauth always")
	v.locked(func() {
		if v.clients > 0 {
			t.Error("a script that cannot sign in registered a client")
		}
	})
	v.signIn(0, 1, "tool", "list")
	if info, err := os.Stat(filepath.Join(v.home, "tokens.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Error(info, err)
	}
	finish(t, 0, v.command("tool", "list")).prints("whoami")
	finish(t, 2, v.command("tool", "list", "--oauth", "never")).remarks("HTTP 401")
	finish(t, 2, v.command("tool", "list", "--header", "Authorization: Bearer mine")).remarks("HTTP 401")
	finish(t, 2, v.command("tool", "list", "--url", v.url+"/sse")).remarks("HTTP 401")
	v.signIn(0, 1, "tool", "list", "--url", v.url+"/sse")

	// The wider token still has the scope of the first, which an earlier process got.
	finish(t, 2, v.command("tool", "call", "whoami")).remarks("HTTP 403", "wants the scope write")
	v.signIn(0, 1, "tool", "call", "whoami")

	finish(t, 0, v.command("logout")).remarks("forgotten")
	finish(t, 2, v.command("tool", "list")).remarks("HTTP 401")
	finish(t, 0, v.command("tool", "list", "--url", v.url+"/sse"))
}

func TestATokenIsRefreshedWhenItExpiresOrIsRefused(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	v.locked(func() { v.lifetime = 1 })
	v.signIn(0, 1, "tool", "list")
	v.locked(func() { v.lifetime, v.refreshes = 3600, 0 })
	for _, revoked := range []bool{false, true} {
		if revoked {
			v.locked(func() { clear(v.access) })
		}
		var commands sync.WaitGroup
		for range 4 {
			command := v.command("tool", "list")
			commands.Go(func() {
				if output, err := command.CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, output)
				}
			})
		}
		commands.Wait()
		v.locked(func() {
			if v.refreshes != 1 {
				t.Errorf("four processes refreshed %d times", v.refreshes)
			}
			v.refreshes = 0
		})
	}
	// An outage does not cost the refresh token.
	v.locked(func() { clear(v.access); v.down = true })
	finish(t, 2, v.command("tool", "list")).remarks("could not refresh", "503")
	v.locked(func() { v.down = false })
	finish(t, 0, v.command("tool", "list"))

	v.locked(func() { clear(v.access); clear(v.refresh) })
	v.signIn(0, 1, "tool", "list")
}

func TestARefusedSignInIsNotAskedForAgain(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	v.locked(func() { v.deny = true })
	holds(t, v.signIn(2, 1, "tool", "list"), "access_denied")
}

func TestTokensFromALaterReleaseAreLeftAlone(t *testing.T) {
	t.Parallel()
	v := newVault(t)
	path := write(t, v.home, "tokens.json", `{"version": 2}`)
	holds(t, v.signIn(0, 1, "tool", "list"), "warning: the stored tokens cannot be read", "has version 2")
	finish(t, 2, v.command("logout")).remarks("has version 2")
	holds(t, read(t, path), `{"version": 2}`)
}

// browser installs an opener that only notes its page, and returns a function that waits for one and visits it.
func (ui terminal) browser() (opened string, follow func()) {
	opened = filepath.Join(ui.programs, "opened")
	for _, name := range []string{"xdg-open", "open"} {
		write(ui.t, ui.programs, name, "#!/bin/sh\necho \"$1\" > "+harness.Quote(opened))
	}
	return opened, func() {
		ui.t.Helper()
		var page []byte
		harness.Eventually(ui.t, "the browser is opened", func() bool {
			page, _ = os.ReadFile(opened)
			return strings.HasSuffix(string(page), "\n")
		})
		_ = os.Remove(opened)
		visit(ui.t, strings.TrimSpace(string(page)))
	}
}

func TestTheCLIOpensTheBrowserAtEnter(t *testing.T) {
	t.Parallel()
	v, ui := newVault(t), newTerminal(t)
	_, follow := ui.browser()
	ui.launch("80x24", "--url", v.url+"/mcp", "tool", "list")
	ui.sees("scope: read", "Press Enter")
	ui.Press("enter")
	follow()
	ui.sees("whoami")
	ui.exits()
}

func TestTheTUISignsInAndExportsNoToken(t *testing.T) {
	t.Parallel()
	v, ui := newVault(t), newTerminal(t)
	opened, follow := ui.browser()
	ui.launch("80x24", "--url", v.url+"/mcp")
	ui.sees("[ Open in browser ]", "Scope: read", "Host: 127.0.0.1")
	ui.Press("alt+left")
	ui.sees("Connection failed", "cancelled")
	if _, err := os.Stat(opened); err == nil {
		t.Fatal("the page was opened unasked")
	}
	ui.Press("r")
	ui.sees("[ Open in browser ]")
	ui.Press("enter")
	follow()
	ui.sees("Tools (1)")
	ui.open("whoami")
	ui.Press("enter")
	ui.sees("[ Open in browser ]", "write")
	ui.Press("enter")
	follow()
	ui.sees("you are ticketx")
	ui.Press("ctrl+e")
	trace, script := ui.exported()
	holds(t, read(t, trace), "you are [redacted]")
	lacks(t, read(t, trace)+read(t, script), "ticketx")
}
