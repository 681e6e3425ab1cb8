package render

import (
	"context"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// A test runs far faster than anyone can watch and may wait far longer, so an animation has its own clock.
const (
	longestPause   = 2 * time.Second
	leastStepTime  = 250 * time.Millisecond // from one input or resize to the next
	leastFrameTime = 40 * time.Millisecond
	lastFrameTime  = 3 * time.Second
	// Output that follows other output more closely than this is taken for part of the same repaint.
	repaintGap = 5 * time.Millisecond
	// A session gives up on a synchronized frame after this long.
	frameTimeout = time.Second
)

// schedule gives the time at which each event plays.
func schedule(events []record.Event) []time.Duration {
	times := make([]time.Duration, len(events))
	var lastStep time.Duration
	for i := 1; i < len(events); i++ {
		times[i] = times[i-1] + min(max(events[i].At-events[i-1].At, 0), longestPause)
		if events[i].Kind != record.Output {
			times[i] = max(times[i], lastStep+leastStepTime)
			lastStep = times[i]
		}
	}
	return times
}

// replay plays a recording through its emulator, and shows at most maxFrames screens, each with how long it lasts.
func replay(ctx context.Context, rec *record.Recording, maxFrames int, show func(*screen.Snapshot, time.Duration) error) error {
	terminal, err := screen.NewWith(rec.Emulator, rec.Width, rec.Height, rec.Terminal)
	if err != nil {
		return err
	}
	// The launch is an event without output, so that the wait for the program's first output is played too.
	events := append([]record.Event{{At: rec.PlaysFrom(), Kind: record.Output}}, rec.Events...)
	times := schedule(events)
	var shownUntil, frameOpened time.Duration
	var frame uint64
	for i, event := range events {
		if err := ctx.Err(); err != nil {
			return err
		}
		switch event.Kind {
		case record.Output:
			terminal.Feed(event.Data)
			terminal.TakeReplies()
		case record.Resize:
			terminal.Resize(event.Width, event.Height)
		}
		if i == len(events)-1 {
			break
		}
		next := events[i+1]
		if serial, open := terminal.OpenFrame(); open {
			if serial != frame {
				frame, frameOpened = serial, event.At
			}
			if next.At-frameOpened > frameTimeout {
				terminal.EndFrame()
			}
		}
		least := max(leastFrameTime, times[len(times)-1]/time.Duration(maxFrames-1)+1)
		if next.Kind == record.Output && next.At-event.At < repaintGap {
			// Only a flood is worth showing half drawn.
			least *= 4
		}
		if duration := times[i+1] - shownUntil; duration >= least {
			if err := show(terminal.Snapshot(), duration); err != nil {
				return err
			}
			shownUntil += duration
		}
	}
	terminal.EndFrame()
	return show(terminal.Snapshot(), lastFrameTime)
}
