package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// Frames go out no closer together than this, so that a flood costs a viewer little.
	frameInterval = 8 * time.Millisecond
	// This much of what a person types can wait for a program that is not reading. More is dropped.
	maxQueuedInput = 16 << 20
)

// attachment is one person's terminal on one session.
type attachment struct {
	conn     *websocket.Conn
	session  *session.Session
	readOnly bool
	lent     *sizeLoans
	drawn    session.Wakeup
	// sizes holds the newest size that has not been drawn for.
	sizes chan wire.Size
	// restore is that of the last frame.
	restore []byte
	// failed holds the first panic of any of its goroutines, and disconnect ends the showing.
	failed     chan error
	disconnect context.CancelFunc
}

// guard makes a panic cost only this attachment.
func (a *attachment) guard(work func()) {
	if err := fault.Guard("an attached terminal", work); err != nil {
		select {
		case a.failed <- err:
		default:
		}
		a.disconnect()
	}
}

func (d *daemon) serveAttach(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer d.holdStream()()
	defer conn.Close(websocket.StatusNormalClosure, "")
	conn.SetReadLimit(wire.MaxBodyBytes)
	ctx, disconnect := context.WithCancel(r.Context())
	defer disconnect()
	var hello wire.Hello
	if wsjson.Read(ctx, conn, &hello) != nil {
		return
	}
	hello.Size = withinLimits(hello.Size)
	s, release, err := d.join(hello)
	if err != nil {
		_ = wsjson.Write(ctx, conn, wire.Frame{End: &wire.End{Error: hello.Vocabulary.Explain(err)}})
		return
	}
	defer release()
	defer s.Attend()()
	a := attachment{
		conn: conn, session: s, readOnly: hello.ReadOnly, lent: &d.lent, drawn: session.NewWakeup(), sizes: make(chan wire.Size, 1),
		failed: make(chan error, 1), disconnect: disconnect,
	}
	go func() {
		defer disconnect()
		// Ending a read would drop the connection before the last frame has been taken.
		a.guard(func() { a.receive(r.Context()) })
	}()
	owner := hello.Command != ""
	defer d.lent.giveBack(&a)
	a.guard(func() { a.show(ctx, hello.Size, owner) })
	select {
	case err := <-a.failed:
		_ = wsjson.Write(r.Context(), conn, wire.Frame{Restore: a.restore, End: &wire.End{Error: err.Error()}})
	default:
	}
	// As in any terminal that goes away, the program is hung up on.
	if _, exited := s.Exit(); owner && !exited {
		_ = d.sessions.Close(s)
	}
}

func withinLimits(size wire.Size) wire.Size {
	return wire.Size{Width: min(max(size.Width, 1), screen.MaxWidth), Height: min(max(size.Height, 1), screen.MaxHeight)}
}

func (d *daemon) join(hello wire.Hello) (s *session.Session, release func(), err error) {
	if hello.Command == "" {
		if s, release, err = d.acquire(hello.Session); err == nil && s.PID() == hello.Leader && !s.HasEnded() {
			release()
			return nil, nil, errors.New("this terminal is that session's own, which would show itself without end; attach from another terminal")
		}
		return s, release, err
	}
	// There is no waiting for the program to settle, as launch_tui would: the person watches it start.
	spec, from := session.NewSpec(hello.Command), wire.Call{Caller: hello.Caller}.Request()
	spec.Dir, spec.BaseEnv, spec.Width, spec.Height, spec.Control = from.Dir, from.Env, hello.Size.Width, hello.Size.Height, true
	if s, release, err = d.sessions.Launch(spec); err == nil {
		call := wire.Launch{Command: spec.Command, Dimensions: fmt.Sprintf("%dx%d", spec.Width, spec.Height)}.Call()
		s.RecordCall(record.Call{Tool: call.Tool, Arguments: call.Arguments, Result: rawjson.Object{rawjson.NewMember("success", true)}.Raw()})
	}
	return s, release, err
}

// inputQueue never makes the reader of the connection wait, which would miss the answers to frames, and the disconnect.
type inputQueue struct {
	deliver func(input []byte)

	mutex   sync.Mutex
	waiting [][]byte
	// size counts the input that is being delivered too.
	size int
}

func (q *inputQueue) add(input []byte) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.size+len(input) > maxQueuedInput {
		return
	}
	if q.size == 0 {
		go q.drain()
	}
	q.waiting, q.size = append(q.waiting, input), q.size+len(input)
}

func (q *inputQueue) drain() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.size > 0 {
		input := q.waiting[0]
		q.waiting = q.waiting[1:]
		q.mutex.Unlock()
		q.deliver(input)
		q.mutex.Lock()
		q.size -= len(input)
	}
}

func (a *attachment) receive(ctx context.Context) {
	// What was typed just before a detach still arrives. Input to a program that has ended is dropped.
	inputs := inputQueue{deliver: func(input []byte) {
		a.guard(func() { _ = a.session.Forward(context.WithoutCancel(ctx), input) })
	}}
	for {
		var event wire.Event
		if wsjson.Read(ctx, a.conn, &event) != nil {
			return
		}
		if event.Drawn {
			a.drawn.Notify()
		}
		if event.Size != nil {
			select {
			case <-a.sizes:
			default:
			}
			a.sizes <- withinLimits(*event.Size)
		}
		if len(event.Input) > 0 && !a.readOnly {
			inputs.add(event.Input)
		}
	}
}

// show draws until the program or the connection ends. The owner also gets what scrolled off before the first frame.
func (a *attachment) show(ctx context.Context, size wire.Size, owner bool) {
	painter := render.NewPainter(size.Width, size.Height, a.readOnly)
	var historyEnd uint64
	if !owner {
		a.lent.fit(a, size)
		snapshot := a.session.Screen()
		historyEnd = snapshot.HistoryEnd
		painter.SkipEvents(snapshot)
	}
	for {
		var frame wire.Frame
		if a.session.HasEnded() {
			frame.End = endOf(a.session)
		}
		scrolled, snapshot, changed := a.session.WatchScrolling(historyEnd)
		historyEnd = snapshot.HistoryEnd
		frame.Draw = painter.Paint(scrolled, snapshot)
		a.restore = painter.Restore()
		frame.Restore = a.restore
		pace := time.After(frameInterval)
		if wsjson.Write(ctx, a.conn, frame) != nil || !await(ctx, a.drawn) || frame.End != nil || !await(ctx, pace) {
			return
		}
		select {
		case <-changed:
		case <-a.session.Ended():
		case size := <-a.sizes:
			a.lent.fit(a, size)
			painter.Resize(size.Width, size.Height, a.session.Screen())
		case <-ctx.Done():
			return
		}
	}
}

func await[T any](ctx context.Context, signal <-chan T) bool {
	select {
	case <-signal:
		return true
	case <-ctx.Done():
		return false
	}
}
