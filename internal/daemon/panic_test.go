package daemon

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/discovery"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// fragile is a daemon in this process, with the sessions "doomed" and "other". Its end checks that only the first was lost.
type fragile struct {
	*testing.T
	ctx    context.Context
	home   discovery.Home
	doomed *session.Session
}

func serveFragile(t *testing.T) fragile {
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	f, sessions := fragile{T: t, ctx: ctx, home: discovery.Home(t.TempDir())}, session.NewManager(session.Config{})
	for _, id := range []string{"other", "doomed"} {
		spec := session.NewSpec(`printf '\033[?1002hready\n'; exec cat`)
		spec.ID = id
		var err error
		f.doomed, _, err = sessions.Launch(spec)
		f.must(err)
	}
	listening, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- Serve(ctx, Config{Home: f.home, Host: "127.0.0.1", Toolset: tools.Full(), Listening: func(string) { close(listening) }}, sessions)
	}()
	select {
	case <-listening:
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := sessions.ScreenText("other"); err != nil {
			t.Error(err)
		}
		stop()
		<-ended
	})
	return f
}

func (f fragile) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

type snapshotPanics struct{ screen.Emulator }

func (snapshotPanics) Snapshot() *screen.Snapshot { panic("planted") }

// plant makes the doomed session's snapshots panic. No input is known to do that, so it reaches into the session.
func (f fragile) plant() {
	mutex, emulator := field[sync.Mutex](f.doomed, "mutex"), field[screen.Emulator](f.doomed, "emulator")
	mutex.Lock()
	defer mutex.Unlock()
	*emulator = snapshotPanics{*emulator}
}

func field[T any](s *session.Session, name string) *T {
	private := reflect.ValueOf(s).Elem().FieldByName(name)
	return reflect.NewAt(private.Type(), private.Addr().UnsafePointer()).Interface().(*T)
}

// streamAfterPanic reads a stream up to the first screen, plants the panic, and gives the rest.
func (f fragile) streamAfterPanic(method, path, body string) string {
	record, err := f.home.Read()
	f.must(err)
	request, err := http.NewRequestWithContext(f.ctx, method, record.URL()+path, strings.NewReader(body))
	f.must(err)
	request.Header.Set("Authorization", "Bearer "+record.Token)
	response, err := new(http.Transport).RoundTrip(request)
	f.must(err)
	defer response.Body.Close()
	stream := bufio.NewReader(response.Body)
	for line := ""; !strings.Contains(line, "ready"); {
		line, err = stream.ReadString('\n')
		f.must(err)
	}
	f.plant()
	// The program's end has the stream take another snapshot.
	process, err := os.FindProcess(f.doomed.PID())
	f.must(err)
	f.must(process.Kill())
	rest, err := io.ReadAll(stream)
	f.must(err)
	return string(rest)
}

func TestAPanicEndsAnEventStreamWithAnError(t *testing.T) {
	rest := serveFragile(t).streamAfterPanic("GET", "/sse/doomed", "")
	if !strings.Contains(rest, "event: error\n") || !strings.Contains(rest, "planted") || strings.Contains(rest, "event: end") {
		t.Error(rest)
	}
}

func TestAPanicEndsASubscriptionWithAnError(t *testing.T) {
	rest := serveFragile(t).streamAfterPanic("POST", "/graphql", `{"query": "subscription { screenChanges(sessionId: \"doomed\") }"}`)
	if !strings.Contains(rest, `planted","extensions":{"code":"internal"}`) || !strings.Contains(rest, "event: complete") {
		t.Error(rest)
	}
}

func TestAPanicGivesAnAttachedTerminalBack(t *testing.T) {
	f := serveFragile(t)
	daemon, err := client.Find(f.ctx, f.home)
	f.must(err)
	defer daemon.Close()
	conn, err := daemon.Attach(f.ctx)
	f.must(err)
	defer func() { _ = conn.CloseNow() }()
	f.must(wsjson.Write(f.ctx, conn, wire.Hello{Session: "doomed", Size: wire.Size{Width: 80, Height: 24}}))
	next := func() (frame wire.Frame) {
		f.must(wsjson.Read(f.ctx, conn, &frame))
		return frame
	}
	for !strings.Contains(string(next().Draw), "ready") {
		f.must(wsjson.Write(f.ctx, conn, wire.Event{Drawn: true}))
	}
	f.plant()
	f.must(wsjson.Write(f.ctx, conn, wire.Event{Drawn: true, Size: &wire.Size{Width: 30, Height: 5}}))
	if last := next(); last.End == nil || !strings.Contains(last.End.Error, "planted") || !strings.Contains(string(last.Restore), "1002l") {
		t.Errorf("the last frame has the end %+v, and restores with %q", last.End, last.Restore)
	}
}

func TestAPanicInForwardingInputEndsOnlyItsAttachment(t *testing.T) {
	ctx, disconnect := context.WithTimeout(t.Context(), time.Minute)
	defer disconnect()
	// Without a session, forwarding panics.
	a := attachment{failed: make(chan error, 1), disconnect: disconnect}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.conn, _ = websocket.Accept(w, r, nil); a.conn != nil {
			a.receive(ctx)
		}
	}))
	defer server.Close()
	conn, _, err := websocket.Dial(ctx, server.URL, nil) //nolint:bodyclose // the connection takes the body over
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.CloseNow() }()
	_ = wsjson.Write(ctx, conn, wire.Event{Input: []byte("x")})
	if <-ctx.Done(); len(a.failed) == 0 {
		t.Error("no failure was reported")
	}
}
