package record

import (
	"bytes"
	"iter"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// maxPagesWithPictures holds about ten pictures of 1000x600 that come uncompressed.
	maxPagesWithPictures = 32 << 20 / pageSize
	// maxCallPixelBytes bounds the pixels that the screens of the calls keep alive.
	maxCallPixelBytes = 64 << 20
)

// MakeRoomForPictures raises the limit, which a few pictures would fill.
func (l *EventLog) MakeRoomForPictures() { l.maxPages = maxPagesWithPictures }

// skipCutString empties the first events if they are the rest of a control string, such as a picture's data. Without its
// start, a replay would print it.
func skipCutString(events []Event) {
	for i, event := range events {
		at := bytes.IndexByte(event.Data, 0x1b)
		if event.Kind != Output || at < 0 {
			continue
		}
		following := event.Data[at+1:]
		for next := i + 1; len(following) == 0 && next < len(events); next++ {
			if events[next].Kind == Output {
				following = events[next].Data
			}
		}
		if !bytes.HasPrefix(following, []byte(`\`)) {
			return
		}
		for earlier := range events[:i] {
			if events[earlier].Kind == Output {
				events[earlier].Data = nil
			}
		}
		events[i].Data = event.Data[at:]
		return
	}
}

// pixelLedger counts the pixels that some calls hold. Screens share them, so each bitmap counts once.
type pixelLedger struct {
	holders map[*screen.Bitmap]int
	bytes   int
}

func (l *pixelLedger) add(call *Call) {
	for bitmap := range call.bitmaps() {
		if l.holders == nil {
			l.holders = map[*screen.Bitmap]int{}
		}
		if l.holders[bitmap]++; l.holders[bitmap] == 1 {
			l.bytes += bitmap.Size()
		}
	}
}

func (l *pixelLedger) remove(call *Call) {
	for bitmap := range call.bitmaps() {
		if l.holders[bitmap]--; l.holders[bitmap] == 0 {
			l.bytes -= bitmap.Size()
			delete(l.holders, bitmap)
		}
	}
}

func (c *Call) bitmaps() iter.Seq[*screen.Bitmap] {
	screens := []*screen.Snapshot{c.Screen}
	if c.Comparison != nil {
		// The expected screen has no pixels of its own.
		screens = append(screens, c.Comparison.Actual)
	}
	return func(yield func(*screen.Bitmap) bool) {
		for _, snapshot := range screens {
			for i := 0; snapshot != nil && i < len(snapshot.Images); i++ {
				if !yield(snapshot.Images[i].Bitmap) {
					return
				}
			}
		}
	}
}
