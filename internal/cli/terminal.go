package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/term"

	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon/wire"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
)

// At a detach, the input before it gets this long to reach the daemon.
const detachGrace = time.Second

// viewOutcome is how a viewing ended. Both fields are zero after a detach.
type viewOutcome struct {
	End *wire.End
	// Signal ended the viewer itself. A terminal that goes away counts as SIGHUP.
	Signal syscall.Signal
}

// checkTerminal says why this process cannot be a viewer, or is nil.
func checkTerminal() error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("stdin and stdout must be a terminal; in a script, use create, send and output")
	}
	return nil
}

func terminalSize() wire.Size {
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 && height > 0 {
		return wire.Size{Width: width, Height: height}
	}
	return wire.Size{Width: 80, Height: 24}
}

// joinTerminal joins this process's terminal to a session, and restores the terminal however that ends. It leaves a read of
// stdin pending, so the process should then exit.
func joinTerminal(ctx context.Context, conn *websocket.Conn, hello wire.Hello, detach detachKeys) (viewOutcome, error) {
	defer func() { _ = conn.CloseNow() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	resized, ending, stop := host.WatchTerminal()
	defer stop()

	saved, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return viewOutcome{}, fmt.Errorf("set up the terminal: %w", err)
	}
	var restore []byte
	defer func() {
		_, _ = os.Stdout.Write(restore)
		_ = term.Restore(int(os.Stdin.Fd()), saved)
	}()

	hello.Size = terminalSize()
	hello.Leader = host.SessionLeader()
	_ = wsjson.Write(ctx, conn, hello)
	frames, left := make(chan wire.Frame), make(chan viewOutcome, 1)
	go receiveFrames(ctx, conn, frames)
	go func() { left <- forwardInput(ctx, conn, detach) }()
	// A write may wait behind a paste that the program is not reading, which must not hold up this loop.
	events := make(chan wire.Event, 64)
	defer close(events)
	go func() {
		for event := range events {
			// A failure shows as the end of the frames.
			_ = wsjson.Write(ctx, conn, event)
		}
	}()
	for {
		select {
		case frame, connected := <-frames:
			if !connected {
				return viewOutcome{}, errors.New("the connection to the daemon was lost; if it has ended, so have its sessions")
			}
			if _, err := os.Stdout.Write(frame.Draw); err != nil {
				return viewOutcome{Signal: syscall.SIGHUP}, nil
			}
			if restore = frame.Restore; frame.End != nil && frame.End.Error != "" {
				return viewOutcome{}, errors.New(frame.End.Error)
			} else if frame.End != nil {
				return viewOutcome{End: frame.End}, nil
			}
			events <- wire.Event{Drawn: true}
		case outcome := <-left:
			hangUp(conn, frames)
			return outcome, nil
		case <-resized:
			events <- wire.Event{Size: new(terminalSize())}
		case received := <-ending:
			return viewOutcome{Signal: received.(syscall.Signal)}, nil
		}
	}
}

// hangUp closes the connection in good order. Dropping it with frames unread could lose input that was just sent.
func hangUp(conn *websocket.Conn, frames <-chan wire.Frame) {
	go func() { _ = conn.Close(websocket.StatusNormalClosure, "") }()
	for expired, connected := time.After(detachGrace), true; connected; {
		select {
		case _, connected = <-frames:
		case <-expired:
			return
		}
	}
}

func receiveFrames(ctx context.Context, conn *websocket.Conn, frames chan<- wire.Frame) {
	defer close(frames)
	for {
		var frame wire.Frame
		if wsjson.Read(ctx, conn, &frame) != nil {
			return
		}
		select {
		case frames <- frame:
		case <-ctx.Done():
			return
		}
	}
}

func forwardInput(ctx context.Context, conn *websocket.Conn, detach detachKeys) viewOutcome {
	buffer := make([]byte, 32<<10)
	for {
		n, err := os.Stdin.Read(buffer)
		if err != nil {
			return viewOutcome{Signal: syscall.SIGHUP}
		}
		typed, detached := detach.cut(buffer[:n])
		if len(typed) > 0 {
			_ = wsjson.Write(ctx, conn, wire.Event{Input: typed})
		}
		if detached {
			return viewOutcome{}
		}
	}
}
