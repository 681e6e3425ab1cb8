package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/term"

	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	recordFrameInterval = 8 * time.Millisecond
	// At the stop key, the input before it gets this long to reach a program that is not reading.
	recordStopGrace = time.Second
)

// attend shows the session in this terminal and passes it the person's input, until the program ends, they stop, or
// the terminal goes. It leaves a read of stdin pending, so the process should then exit.
func (r *recorder) attend(ctx context.Context) error {
	resized, ending, stop := host.WatchTerminal()
	defer stop()
	saved, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return fmt.Errorf("set up the terminal: %w", err)
	}
	size := terminalSize()
	painter := render.NewPainter(size.Width, size.Height, false)
	defer func() {
		_, _ = os.Stdout.Write(painter.Restore())
		_ = term.Restore(int(os.Stdin.Fd()), saved)
	}()

	ctx, cancel := context.WithCancel(ctx)
	events, notices, done := make(chan []input.Event, 1024), make(chan string, 1), make(chan struct{})
	go r.readInput(events, cancel)
	go func() {
		defer close(done)
		r.deliver(ctx, events, notices)
	}()
	defer func() {
		cancel()
		<-done
	}()
	// A full-screen program covers the first message at once, so the title has it too.
	title, bells := "Recording: "+r.keyHelp(), 0
	for historyEnd := uint64(0); ; {
		ended := r.session.HasEnded()
		scrolled, snapshot, changed := r.session.WatchScrolling(historyEnd)
		shown := *snapshot
		historyEnd, shown.Title, shown.Bells = snapshot.HistoryEnd, title, snapshot.Bells+bells
		if _, err := os.Stdout.Write(painter.Paint(scrolled, &shown)); err != nil || ended {
			return nil //nolint:nilerr // what was recorded in a terminal that has gone is still written
		}
		time.Sleep(recordFrameInterval)
		select {
		case <-changed:
		case <-r.session.Ended():
		case notice := <-notices:
			title, bells = "Recording: "+notice+"; "+r.keyHelp(), bells+1
		case <-resized:
			if size = terminalSize(); r.size == "" {
				// This fails only once the program has ended.
				_ = r.session.Fit(min(size.Width, screen.MaxWidth), min(size.Height, screen.MaxHeight))
			}
			painter.Resize(size.Width, size.Height, r.session.Screen())
		case <-ending:
			return nil
		case <-done:
			return nil
		}
	}
}

// readInput closes events at the stop key, or when the terminal has gone.
func (r *recorder) readInput(events chan<- []input.Event, giveUp func()) {
	defer close(events)
	var unfinished []byte
	for buffer := make([]byte, 32<<10); ; {
		n, err := os.Stdin.Read(buffer)
		var read []input.Event
		read, unfinished = input.Decode(slices.Concat(unfinished, buffer[:n]), r.session.Screen().Modes)
		stop := slices.IndexFunc(read, func(event input.Event) bool { return event.Kind == input.Pressed && event.Key == r.stopKey })
		if stop >= 0 {
			read = read[:stop]
		}
		if events <- read; stop >= 0 || err != nil {
			time.AfterFunc(recordStopGrace, giveUp)
			return
		}
	}
}

// deliver keeps input and snapshots in their order.
func (r *recorder) deliver(ctx context.Context, events <-chan []input.Event, notices chan<- string) {
	var typed []byte
	forward := func() {
		if len(typed) > 0 {
			// Input to a program that has ended is dropped.
			_ = r.session.Forward(ctx, typed)
		}
		typed = nil
	}
	for {
		select {
		case <-ctx.Done():
			return
		case read, open := <-events:
			if !open {
				return
			}
			for _, event := range read {
				if event.Kind != input.Pressed || event.Key != r.snapshotKey {
					typed = append(typed, event.Raw...)
					continue
				}
				forward()
				select {
				case notices <- r.takeSnapshot(ctx):
				default:
				}
			}
			forward()
		}
	}
}
