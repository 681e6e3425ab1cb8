package daemon_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func graphQLBody(query string, variables args) string {
	body, _ := json.Marshal(args{"query": query, "variables": variables})
	return string(body)
}

func (r *rig) graphQL(query string, variables args) harness.Result {
	r.t.Helper()
	status, text := r.fetch("POST", "/graphql", graphQLBody(query, variables))
	equal(r.t, "the HTTP status", status, http.StatusOK)
	return decode(r.t, text)
}

func (r *rig) data(query string, variables args) harness.Result {
	r.t.Helper()
	response := r.graphQL(query, variables)
	if response["errors"] != nil {
		r.t.Fatalf("%s: %v", query, response["errors"])
	}
	return response.Object("data")
}

// events gives a function that reads the next server-sent event.
func events(t *testing.T, stream io.Reader) func() (name, data string) {
	lines := bufio.NewScanner(stream)
	return func() (name, data string) {
		t.Helper()
		var parts []string
		for lines.Scan() {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); {
			case field == "event":
				name = value
			case field == "data":
				parts = append(parts, value)
			case lines.Text() == "" && parts != nil:
				return name, strings.Join(parts, "\n")
			}
		}
		t.Fatalf("the stream ended: %v", lines.Err())
		return "", ""
	}
}

func TestEveryRouteIsGuarded(t *testing.T) {
	r := newRig(t)
	r.serve()
	token := r.record().Token
	for _, route := range append(daemon.Routes(), daemon.Route{Pattern: "GET /unknown"}) {
		method, path, _ := strings.Cut(strings.ReplaceAll(route.Pattern, "{id}", "x"), " ")
		for _, refusal := range []struct {
			header, value string
			status        int
		}{
			{"Authorization", "", 401}, {"Authorization", "Bearer ", 401}, {"Authorization", "Bearer " + token + "x", 401},
			{"Authorization", "Basic " + token, 401}, {"Host", "elsewhere.example", 403}, {"Host", "localhost.example", 403},
			{"Origin", "http://elsewhere.example", 403}, {"Origin", "http://127.0.0.1:1", 403}, {"Origin", "null", 403},
		} {
			status, text := r.fetch(method, path, "", refusal.header, refusal.value)
			equal(t, fmt.Sprint(route.Pattern, refusal), status, refusal.status)
			equal(t, "the token's presence", strings.Contains(text, token), false)
		}
	}
	status, text := r.fetch("GET", "/control/v1/status", "", "Host", "localhost:9", "Origin", "http://localhost:9")
	equal(t, "the status through a tunnel", status, http.StatusOK)
	equal(t, "the service", decode(t, text).String("service"), "mcp-tui-test")
}

func TestSizeAndDepthAreLimited(t *testing.T) {
	r := newRig(t)
	r.serve()
	for _, path := range []string{"/graphql", "/mcp", "/control/v1/call"} {
		// A reader of unknown length is sent in chunks, and so has no Content-Length to go by.
		body := io.MultiReader(strings.NewReader(strings.Repeat(" ", 16<<20+1)))
		status, _ := r.request("POST", path, body, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
		equal(t, path, status, http.StatusRequestEntityTooLarge)
	}
	nested := func(depth int) string {
		return `{__type(name:"Query"){` + strings.Repeat("ofType{", depth-2) + "name" + strings.Repeat("}", depth)
	}
	r.data(nested(20), nil)
	mentions(t, fmt.Sprint(r.graphQL(nested(21), nil)["errors"]), "exceeds max depth 20")
	status, text := r.fetch("POST", "/graphql", "query { listSessions { id } }")
	equal(t, "the status for a body that is not JSON", status, http.StatusBadRequest)
	mentions(t, text, "JSON")
}

func TestGraphQLDrivesASession(t *testing.T) {
	r := newRig(t)
	r.serve()
	id := r.data(`mutation($cwd: String!) { createSession(command: "read line; echo \"<$line>\"; exit 4", cwd: $cwd) }`, args{"cwd": r.dir}).String("createSession")
	on := args{"id": id[:8]}
	const look = `query($id: SessionID!) { getOutput(sessionId: $id) getSessionStatus(sessionId: $id) listSessions { id cwd exitCode } }`
	equal(t, "the status", r.data(look, on).String("getSessionStatus"), "RUNNING")

	_, stream := r.request("POST", "/graphql", strings.NewReader(graphQLBody(`subscription($id: SessionID!) { screenChanges(sessionId: $id) }`, on)))
	next := events(t, stream)
	_, first := next()
	equal(t, "the first screen", first, `{"data":{"screenChanges":""}}`)

	sent := r.data(`mutation($id: SessionID!, $key: String = "Enter") {
		a: sendKeys(sessionId: $id, keys: "hi ") b: sendKeys(sessionId: $id, keys: "Tab", literal: true) c: sendKeys(sessionId: $id, keys: $key) }`, on)
	equal(t, "the results", fmt.Sprint(sent), "map[a:true b:true c:true]")
	var last string
	for name, data := next(); name != "complete"; name, data = next() {
		last = decode(t, data).Object("data").String("screenChanges")
	}
	equal(t, "the last screen", last, "hi Tab\n<hi Tab>")
	equal(t, "the end", fmt.Sprint(r.data(look, on)),
		fmt.Sprintf("map[getOutput:%s getSessionStatus:STOPPED listSessions:[map[cwd:%s exitCode:4 id:%s]]]", last, r.dir, id))

	const closing = `mutation($id: SessionID!) { closeSession(sessionId: $id) }`
	code := func(query string, variables args) string {
		return r.graphQL(query, variables).Objects("errors")[0].Object("extensions").String("code")
	}
	equal(t, "the code for an empty ID", code(closing, args{"id": ""}), "invalid_argument")
	equal(t, "closeSession", r.data(closing, on).Bool("closeSession"), true)
	equal(t, "the code", code(closing, on), "no_session")
	equal(t, "the code", code(`subscription { screenChanges(sessionId: "gone") }`, nil), "no_session")
	equal(t, "the code", code(`mutation { createSession(command: "no-such-program", cwd: "/") }`, nil), "launch_failed")
	mentions(t, fmt.Sprint(r.data(`{ __schema { subscriptionType { fields { name } } } }`, nil)), "screenChanges")
}

func TestGraphQLVariablesMayBeLeftOut(t *testing.T) {
	r := newRig(t)
	r.ok("call", "launch_tui", "--session-id", "s", "--command", "read line")
	r.data(`mutation($literal: Boolean) { a: sendKeys(sessionId: "s", keys: "hi", literal: null) b: sendKeys(sessionId: "s", keys: "Enter", literal: $literal) }`, nil)
	for fallback, variables := range map[string]args{"s": nil, "other": {"id": "s"}} {
		_, stream := r.fetch("POST", "/graphql", graphQLBody(`subscription($id: SessionID = "`+fallback+`") { screenChanges(sessionId: $id) }`, variables))
		mentions(t, stream, `{"data":{"screenChanges":"hi"}}`, "event: complete")
	}
	for _, variables := range []args{{"id": nil}, {"id": 5}} {
		problems := r.graphQL(`subscription($id: SessionID = "s") { screenChanges(sessionId: $id) }`, variables).Objects("errors")
		equal(t, fmt.Sprint("the count of ", problems), len(problems), 1)
		mentions(t, problems[0].String("message"), "SessionID")
	}
}

func TestCurlListsAndStreams(t *testing.T) {
	testenv.Program(t, "curl")
	r := newRig(t)
	id := r.ok("create", "echo one; echo; echo '  two'")
	r.ok("call", "wait_for", "--exit", "--timeout", "30")
	r.env = append(r.env, "url="+r.record().URL(), "auth=Authorization: Bearer "+r.record().Token, "id="+id)
	mentions(t, r.script(`curl -s -X POST $url/graphql -H "$auth" -H "Content-Type: application/json" -d '{"query": "query { listSessions { id command cwd } }"}'`), id, r.dir)
	equal(t, "the stream", r.script(`curl -sN $url/sse/$id -H "$auth"`),
		"data: one\ndata: \ndata:   two\n\nevent: end\n"+`data: {"reason":"the program exited with status 0","status":0}`+"\n")
}

func TestStreamFollowsTheScreenUntilTheSessionIsClosed(t *testing.T) {
	r := newRig(t)
	id := r.ok("create", "cat")
	status, _ := r.fetch("GET", "/sse/none", "")
	equal(t, "the status for no session", status, http.StatusNotFound)
	_, stream := r.request("GET", "/sse/"+id, nil)
	next := events(t, stream)
	for _, want := range []string{"", "a", "ab"} {
		if want != "" {
			r.ok("send", id, want[len(want)-1:])
		}
		_, screen := next()
		equal(t, "the screen", screen, want)
	}
	r.ok("stop")
	name, data := next()
	equal(t, "the event", name, "end")
	equal(t, "closed", decode(t, data).Bool("closed"), true)
}

func TestReaderThatTakesNothingHoldsUpNoProgramAndGetsTheLastScreen(t *testing.T) {
	r := newRig(t)
	id := r.ok("create", "--size", "400x100", `read line; seq -f %0399g 20000; echo last`)
	_, stream := r.request("GET", "/sse/"+id, nil)
	r.ok("send", id, "Enter")
	r.ok("call", "wait_for", "--exit", "--timeout", "60")
	next, last := events(t, stream), ""
	for name, data := next(); name != "end"; name, data = next() {
		last = data
	}
	equal(t, "the last screen", last, r.ok("output", id))
}
