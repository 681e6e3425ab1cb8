package daemon_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

type bearer string

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(request)
}

// httpHost is an MCP client on Streamable HTTP.
type httpHost struct {
	*mcp.ClientSession
	t       *testing.T
	updated chan string
}

func (r *rig) connect(url, protocol string) httpHost {
	r.t.Helper()
	host := httpHost{t: r.t, updated: make(chan string, 1024)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, update *mcp.ResourceUpdatedNotificationRequest) {
			host.updated <- update.Params.URI
		},
	})
	transport := &mcp.StreamableClientTransport{Endpoint: url + "/mcp", HTTPClient: &http.Client{Transport: bearer(r.record().Token)}}
	var err error
	host.ClientSession, err = client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	must(r.t, err)
	r.t.Cleanup(func() { _ = host.Close() })
	equal(r.t, "the protocol", host.InitializeResult().ProtocolVersion, protocol)
	return host
}

func (h httpHost) call(tool string, arguments args) harness.Result {
	h.t.Helper()
	result, err := h.CallTool(h.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	must(h.t, err)
	structured, _ := json.Marshal(result.StructuredContent)
	return decode(h.t, string(structured))
}

func (h httpHost) toolCount() int {
	h.t.Helper()
	listing, err := h.ListTools(h.t.Context(), nil)
	must(h.t, err)
	return len(listing.Tools)
}

func TestStreamableHTTPInEveryProtocol(t *testing.T) {
	for _, protocol := range []string{"2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			r := newRig(t)
			host := r.connect(r.serve().url, protocol)
			equal(t, "the count of tools", host.toolCount(), len(tools.Full().Tools))
			equal(t, "the launch", host.call("launch_tui", args{"command": "cat", "session_id": "s"}).Bool("success"), true)
			must(t, host.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "tui://s/screen"}))
			// The stream that carries updates may still be opening.
			harness.Eventually(t, "an update has come", func() bool {
				r.ok("send", "s", "x")
				return len(host.updated) > 0
			})
			equal(t, "the screen", host.call("capture_screen", nil).String("screen"), r.ok("output", "s"))
		})
	}
}

func TestSharedServerActsOnTheDaemonsSessions(t *testing.T) {
	r := newRig(t)
	s := harness.StartWith(t, harness.Options{Flags: []string{"--shared", "--max-sessions", "2"}, Env: append([]string{"MINE=first"}, r.env...)})
	equal(t, "the resources without a daemon", len(s.Request("resources/list", args{}).Objects("resources")), 0)
	equal(t, "a daemon's presence", r.hasControlFile(), false)
	s.Launch("cat")
	s.Await("notifications/resources/list_changed")
	s.Request("resources/subscribe", args{"uri": "tui://s/screen"})
	r.ok("send", "s", "<typed>")
	s.Await("notifications/resources/updated")
	equal(t, "the resource", s.Request("resources/read", args{"uri": "tui://s/screen"}).Objects("contents")[0].String("text"), "<typed>")
	completed := s.Request("completion/complete", args{
		"ref": args{"type": "ref/resource", "uri": "tui://{session_id}/screen"}, "argument": args{"name": "session_id", "value": ""},
	})
	s.Has(completed.Object("completion"), args{"values": []string{"s"}})
	equal(t, "the image's type", s.Request("tools/call", args{"name": "screenshot"}).Objects("content")[0].String("mimeType"), "image/png")
	refused := s.Request("tools/call", args{"name": "get_line", "arguments": args{"rwo": 1}})
	equal(t, "isError", refused.Bool("isError"), true)
	mentions(t, refused.Objects("content")[0].String("text"), "rwo")

	second := harness.StartWith(t, harness.Options{Flags: []string{"--toolset", "classic"}, Env: append([]string{"MINE=second", "MCP_TUI_SHARED=1"}, r.env...)})
	second.Has(second.OK("launch_tui", args{"command": `echo $MINE; pwd -P; cat`}), args{"session_id": "default"})
	second.OK("expect_text", args{"pattern": "second\n" + second.Dir, "timeout": 30})
	s.Fails("session_limit", "launch_tui", args{"command": "cat"})

	s.Send("tools/call", args{"name": "expect_text", "arguments": args{"session_id": "s", "pattern": "never", "timeout": 600}})
	s.CloseStdin()
	<-s.Exited
	equal(t, "the session after its server", r.ok("status", "s"), "running")
}

func TestSharedServerOutlivesADaemon(t *testing.T) {
	r := newRig(t)
	s := r.stdio("--shared")
	s.Launch("cat")
	r.ok("stop")
	s.Fails("no_session", "capture_screen", args{"session_id": "s"})
	s.Launch("echo again")
	s.Sees("again")
}

func TestCancellingASharedCallEndsItInTheDaemon(t *testing.T) {
	r := newRig(t)
	s := r.stdio("--shared")
	s.Launch("cat")
	// The call holds the session's input through its interval, so other input gets through only once it has ended.
	pending := s.Send("tools/call", args{"name": "send_keys", "arguments": args{"press": []string{"a", "b"}, "interval": 600}})
	r.sees("s", "a")
	s.WriteLine(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, pending.ID))
	r.ok("send", "s", "c")
	r.sees("s", "^ac$")
}

func TestEachCallerHasItsOwnLastView(t *testing.T) {
	r := newRig(t)
	url := r.serve().url
	asked := args{"session_id": "s", "view": "changes"}
	overHTTP := func(protocol string) func() string {
		host := r.connect(url, protocol)
		return func() string { return host.call("capture_screen", asked).String("view") }
	}
	shared := func() func() string {
		s := r.stdio("--shared")
		return func() string { return s.OK("capture_screen", asked).String("view") }
	}
	callers := []func() string{
		overHTTP("2025-11-25"), overHTTP("2025-11-25"), shared(), shared(), func() string { return r.ok("output", "s", "--view", "changes") },
	}
	r.ok("call", "launch_tui", "--session-id", "s", "--command", "seq 5; cat")
	r.sees("s", "5")
	for _, want := range []string{"whole screen", "no row changed"} {
		for _, view := range callers {
			mentions(t, view(), want)
		}
	}
	r.ok("send", "s", "typed")
	for _, view := range callers {
		mentions(t, view(), "changed rows\n5|typed")
	}
	stateless := overHTTP("2026-07-28")
	mentions(t, stateless(), "whole screen")
	mentions(t, stateless(), "whole screen")
}
