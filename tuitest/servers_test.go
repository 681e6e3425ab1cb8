package tuitest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

const client = `stty -echo; while read word; do curl -sN -H "X-Word: $word" -d "$word" $API; echo; done`

func TestAMockRunsFromTheTestBinary(t *testing.T) {
	testenv.Program(t, "curl")
	story := tuitest.Route{Path: "/v1", Interval: time.Millisecond, Events: []tuitest.Event{
		{Data: "once"}, {Name: "end", Data: map[string]int{"words": 1}},
	}}
	term := tuitest.Launch(t, client, tuitest.AutoClock(), tuitest.Env("API", "$MOCK_URL/v1"), tuitest.Mock(story))
	term.Type("story\n")
	term.ExpectMatch(`data: once\s+event: end\ndata: \{"words":1\}`)
	term.SetRoutes(tuitest.Route{Status: 503, Body: "busy"})
	term.Type("more\n")
	term.Expect("busy")
	requests := term.Requests()
	if len(requests) != 2 || requests[0].Header.Get("X-Word") != "story" || requests[1].Body != "more" ||
		requests[1].Status != 503 {
		t.Errorf("got %+v", requests)
	}
}

func TestWhatGoesWrongBesideTheProgramFailsTheTest(t *testing.T) {
	testenv.Program(t, "curl")
	spy := observe(func(spy *spyT) {
		term := tuitest.Launch(spy, client, tuitest.Dir(t.TempDir()), tuitest.Env("API", "$MOCK_URL/v2"),
			tuitest.Mock(),
			tuitest.Beside("echo warming up; echo cache is cold > app.log"), tuitest.Logs("app.log"))
		term.Type("hello\n")
	})
	for _, want := range []string{"the mock had no answer to POST /v2", "warming up", "app.log:"} {
		if !spy.failed || !strings.Contains(spy.log, want) {
			t.Errorf("wanted a failure with %q, and got %s", want, spy.log)
		}
	}
}
