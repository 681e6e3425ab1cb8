package daemon

import (
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

const (
	// Screens go out no closer together than this.
	screenInterval    = 50 * time.Millisecond
	keepAliveInterval = 15 * time.Second
	// A reader that takes nothing for this long is dropped, since it keeps its session alive.
	readerPatience = 10 * time.Minute
	// Left alone, the kernel would queue megabytes of old screens for a slow reader.
	sendBufferBytes = 32 << 10
)

// event is a server-sent event. One without a name is a message.
type event struct{ name, data string }

type eventStream struct {
	w       http.ResponseWriter
	control *http.ResponseController
}

func openEvents(w http.ResponseWriter, r *http.Request) eventStream {
	if conn, ok := r.Context().Value(connKey{}).(*net.TCPConn); ok {
		_ = conn.SetWriteBuffer(sendBufferBytes)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream := eventStream{w, http.NewResponseController(w)}
	stream.write("")
	return stream
}

// write is false once the reader has gone.
func (s eventStream) write(text string) bool {
	_ = s.control.SetWriteDeadline(time.Now().Add(readerPatience))
	_, err := io.WriteString(s.w, text)
	return err == nil && s.control.Flush() == nil
}

func (s eventStream) send(e event) bool {
	text := "data: " + strings.ReplaceAll(e.data, "\n", "\ndata: ") + "\n\n"
	if e.name != "" {
		text = "event: " + e.name + "\n" + text
	}
	return s.write(text)
}

// relay sends an event for each value. It is true if the values ended before the reader did.
func relay[T any](stream eventStream, values <-chan T, describe func(T) event) bool {
	keepAlive := time.NewTicker(keepAliveInterval)
	defer keepAlive.Stop()
	for reading := true; reading; {
		select {
		case value, more := <-values:
			if !more {
				return true
			}
			reading = stream.send(describe(value))
		case <-keepAlive.C:
			reading = stream.write(":\n\n")
		}
	}
	return false
}

func (d *daemon) serveSSE(w http.ResponseWriter, r *http.Request) {
	s, release, err := d.watch(r.PathValue("id"))
	if err != nil {
		status := http.StatusBadRequest
		if fault.CodeOf(err) == fault.NoSession {
			status = http.StatusNotFound
		}
		refuse(w, status, inGraphQL().Explain(err))
		return
	}
	defer release()
	defer d.holdStream()()
	stream := openEvents(w, r)
	feed := followScreen(r.Context(), s)
	if !relay(stream, feed.texts, func(text string) event { return event{data: text} }) || r.Context().Err() != nil {
		return
	}
	if err := feed.failure(); err != nil {
		stream.send(event{name: "error", data: string(rawjson.Encode(wire.Problem{Message: err.Error()}))})
	} else {
		stream.send(event{name: "end", data: string(rawjson.Encode(endOf(s)))})
	}
}

// screenFeed gives a screen's text now and whenever it has changed, up to the program's last. It holds one text, the
// newest, however slowly they are taken.
type screenFeed struct {
	texts  chan string
	failed chan error
}

func followScreen(ctx context.Context, s *session.Session) screenFeed {
	feed := screenFeed{texts: make(chan string), failed: make(chan error, 1)}
	go func() {
		defer close(feed.texts)
		feed.failed <- fault.Guard("a stream of screens", func() { feed.offer(ctx, s) })
	}()
	return feed
}

// failure says why the texts have ended early, or is nil.
func (f screenFeed) failure() error {
	select {
	case err := <-f.failed:
		return err
	default:
		return nil
	}
}

func (f screenFeed) offer(ctx context.Context, s *session.Session) {
	// No screen's text ends in a newline.
	sent := "\n"
	for ctx.Err() == nil {
		ended := s.HasEnded()
		_, snapshot, changed := s.WatchScrolling(math.MaxUint64)
		text, pace := snapshot.Text(), time.After(screenInterval)
		if text == sent && ended {
			return
		}
		offer := f.texts
		if text == sent {
			offer = nil
		}
		// The text stays on offer until the pace allows another look, and there is something new to see.
		var again, end <-chan struct{}
		for waiting := true; waiting; {
			select {
			case offer <- text:
				sent, offer, waiting = text, nil, !ended
			case <-pace:
				if !ended {
					again, end = changed, s.Ended()
				}
			case <-again:
				waiting = false
			case <-end:
				waiting = false
			case <-ctx.Done():
				waiting = false
			}
		}
	}
}

// endOf describes a session that has ended.
func endOf(s *session.Session) *wire.End {
	exit, _ := s.Exit()
	end := &wire.End{Reason: "the program " + session.DescribeExit(exit), Status: exit.Code}
	if exit.Signal != 0 {
		end.Status = 128 + int(exit.Signal)
	}
	select {
	case <-s.Removed():
		end.Closed, end.Reason = true, "the session was closed, and "+end.Reason
	default:
	}
	return end
}
