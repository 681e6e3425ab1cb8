package core

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func mockOf(routes ...args) args { return args{"mock": args{"routes": routes}} }

// ask plays the program's part, and gives the answer's status, type and body, or how it broke.
func ask(t *testing.T, method, url, body string) string {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	request.Header.Set("X-Client", "test")
	// A connection that was used before would be tried again after a drop.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "no answer"
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		answer = append(answer, " (broken)"...)
	}
	return fmt.Sprintf("%d %s|%s", response.StatusCode, response.Header.Get("Content-Type"), answer)
}

func TestTheFirstRouteThatMatchesAnswers(t *testing.T) {
	s := start(t)
	s.Write("logo.png", "\x89\x00\r\n")
	url := s.Launch("cat", mockOf(
		args{"path": "/user", "status": 503, "times": 1},
		args{"path": "/user", "method": "post", "contains": "Ada", "status": 201, "body": "made"},
		args{"path": "/user?id=7", "json": []any{args{"camelCase": 1.5}, nil}},
		args{"path": "/user", "json": "<plain>"},
		args{"path": "/files/*.png", "file": "logo.png"},
		args{"path": "/events",
			"events": []any{"two\nlines", 7, args{"event": "done", "id": 3, "data": args{"a": true}}}},
		args{"path": "/chunks", "chunks": []string{"a", "b"}, "headers": args{"content-type": "text/x-mine"}},
		args{"path": "/half", "body": "so far", "drop": true},
		args{"path": "/none", "drop": true},
	)).String("mock_url")
	const text = "text/plain; charset=utf-8"
	for _, c := range []struct{ method, path, body, want string }{
		{"GET", "/user", "", "503 " + text + "|"},
		{"POST", "/user", "I am Ada", "201 " + text + "|made"},
		{"POST", "/user", "I am Bob", `200 application/json|"<plain>"`},
		{"GET", "/user?a=b&id=7", "", `200 application/json|[{"camelCase":1.5},null]`},
		{"GET", "/files/a/b.png", "", "200 image/png|\x89\x00\r\n"},
		{"GET", "/events", "",
			"200 text/event-stream|data: two\ndata: lines\n\ndata: 7\n\nevent: done\nid: 3\ndata: {\"a\":true}\n\n"},
		{"GET", "/chunks", "", "200 text/x-mine|ab"},
		{"GET", "/half", "", "200 " + text + "|so far (broken)"},
		{"GET", "/none", "", "no answer"},
	} {
		// The harness escapes < in JSON, and a route keeps a value as it was written.
		got := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(ask(t, c.method, url+c.path, c.body))
		if got != c.want {
			t.Errorf("%s %s gave %q, want %q", c.method, c.path, got, c.want)
		}
	}
	equal(t, len(s.OK("mock_http", nil).Objects("requests")), 9)
	posts := s.OK("mock_http", args{"method": "POST", "path": "/u*", "contains": "Ada"}).Objects("requests")
	equal(t, len(posts), 1)
	s.Has(posts[0], args{"path": "/user", "query": "", "body": "I am Ada", "status": 201, "state": "answered"})
	s.Has(posts[0].Object("headers"), args{"x-client": "test"})
	s.Has(s.OK("mock_http", args{"path": "/none"}).Objects("requests")[0], args{"status": 0, "state": "dropped"})
	s.Has(s.OK("close_session", nil), args{"problem": nil})
	equal(t, ask(t, "GET", url+"/user", ""), "no answer")
}

func TestARequestWithoutARouteIsAProblemThatSaysWhy(t *testing.T) {
	s := start(t)
	s.Write("secret.txt", "not served")
	url := s.Launch("cat", mockOf(args{"path": "/chat", "method": "POST"})).String("mock_url")
	hasAll(t, ask(t, "GET", url+"/chat", ""), "404", "is for POST")
	hasAll(t, ask(t, "GET", url+"/secret.txt", ""), "404", "no route has that path")
	s.OK("mock_http", args{"routes": []args{{"path": "/secret.txt", "body": "new"}}})
	hasAll(t, ask(t, "GET", url+"/secret.txt", ""), "|new")
	hasAll(t, ask(t, "POST", url+"/chat", ""), "404")
	closed := s.OK("close_session", nil)
	equal(t, closed.String("problem"),
		"the mock had no answer to GET /chat (routes[0] has that path, but is for POST), nor to 2 later requests")
	hasAll(t, closed.String("logs"), "request 2: GET /secret.txt", "answer 3: 200 OK\n      new")
}

func hasAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

func TestABadRouteIsRefusedByItsField(t *testing.T) {
	s := start(t)
	for want, route := range map[string]args{
		"routes[1].status is 99":                      {"status": 99},
		"routes[1].times is 0":                        {"times": 0},
		"routes[1].delay is -1":                       {"delay": -1},
		"routes[1].path is":                           {"path": "http://localhost/a"},
		"routes[1].method is":                         {"method": "GET POST"},
		"routes[1] has body and json":                 {"body": "", "json": args{}},
		"routes[1].body cannot be sent":               {"status": 204, "body": "a"},
		"routes[1].interval is only":                  {"body": "a", "interval": 1},
		"routes[1].headers has":                       {"headers": args{"A": "b\r\nC: d"}},
		"routes[1].file cannot be served":             {"file": "missing"},
		"not a regular file":                          {"file": "."},
		"routes[1].events[0] is an object without":    {"events": []args{{"type": "delta"}}},
		`"routes[1].events[0].name"`:                  {"events": []args{{"data": "a", "name": "b"}}},
		"routes[1].events[0] has a line break":        {"events": []args{{"data": "a", "event": "b\nc"}}},
		"routes[1] the routes pass the limit of 1000": {"chunks": make([]string, 100_001)},
	} {
		routes := []args{{"body": "fine"}, route}
		s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "mock": args{"routes": routes}},
			strings.TrimPrefix(want, `"`))
	}
	s.Write("big", strings.Repeat("x", 9<<20))
	s.Fails("invalid_argument", "launch_tui",
		args{"command": "cat", "mock": args{"routes": []args{{"file": "big"}, {"file": "big"}}}}, "16 MiB")
	s.Launch("cat")
	s.Fails("invalid_argument", "mock_http", nil, "has no mock")
}

func TestTheMockKeepsOnlySoMuch(t *testing.T) {
	s := start(t)
	url := s.Launch("cat", mockOf(args{"body": "ok"})).String("mock_url")
	for i := range 9 {
		ask(t, "POST", fmt.Sprint(url, "/", i), strings.Repeat("x", 1<<20+i))
	}
	kept := s.OK("mock_http", args{"path": "/8"})
	equal(t, kept.Int("omitted"), 2)
	equal(t, kept.Objects("requests")[0].String("body"), strings.Repeat("x", 1<<20)+"…")
	ask(t, "POST", url+"/huge", strings.Repeat("x", 32<<20+1))
	hasAll(t, s.OK("close_session", nil).String("problem"), "POST /huge", "32 MiB")
}

func TestTheMockTakesItsPortOnLoopbackOrSaysWhyNot(t *testing.T) {
	s := start(t)
	url := s.Launch("cat", args{"session_id": "a", "mock": args{}}).String("mock_url")
	address, err := net.ResolveTCPAddr("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil || !address.IP.IsLoopback() {
		t.Fatal(url, err)
	}
	s.Fails("launch_failed", "launch_tui", args{"command": "cat", "mock": args{"port": address.Port}},
		"address already in use")
	s.Has(s.Launch("cat", args{"session_id": "a", "mock": args{"port": address.Port}}), args{"mock_url": url})
}

// fetching runs curl for each line that is typed, as a user with a proxy would.
func fetching(s *harness.Server, clock string, routes ...args) {
	s.Script(`stty -echo; while read path; do curl -sSN -m 100 $API/$path; echo "end $?"; done`, mockOf(routes...),
		args{"clock": clock, "timeout": 600,
			"env": args{"API": "${MOCK_URL}/v1", "http_proxy": "$MOCK_URL/as-a-proxy"}})
}

func TestTheMockWaitsOnTheProgramsClock(t *testing.T) {
	testenv.Program(t, "curl")
	s := startVirtual(t)
	fetching(s, "virtual",
		args{"path": "/v1/story", "delay": 30, "interval": 10,
			"events": []any{"one", "two", args{"data": "three", "delay": 5}}},
		args{"path": "/v1/never", "delay": 3600})
	s.Type("story\n")
	s.Sees("two")
	hasRun(t, s, 40.6)
	equal(t, s.Screen(), "data: one\n\ndata: two")
	s.Has(s.OK("mock_http", nil).Objects("requests")[0], args{"state": "pending"})
	s.Sees("end 0")
	hasRun(t, s, 45.6)
	s.Type("never\n")
	s.Sees("end 28")
	slow := s.OK("mock_http", args{"path": "/v1/never"}).Objects("requests")[0]
	s.Has(slow, args{"state": "cancelled"})
	// Through a proxy, curl would have added a header.
	equal(t, slow.Object("headers")["proxy-connection"], nil)
}

func TestOnTheRealClockACallCoversAQuickAnswer(t *testing.T) {
	testenv.Program(t, "curl")
	s := start(t)
	fetching(s, "real", args{"path": "/v1/a", "body": "quick\n"})
	s.Type("a\n")
	equal(t, s.Screen(), "quick\nend 0")
}
