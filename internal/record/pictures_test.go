package record

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestCallsKeepOnlySoManyPixelsAlive(t *testing.T) {
	pixels := &image.NRGBA{Pix: make([]byte, maxCallPixelBytes/2)}
	showing := func(bitmap *screen.Bitmap) Call {
		return Call{Screen: &screen.Snapshot{Images: []screen.Image{{Bitmap: bitmap}}}}
	}
	screensKept := func(log *CallLog) (kept int) {
		for _, call := range log.calls {
			if call.Screen != nil {
				kept++
			}
		}
		return kept
	}
	var shared, separate CallLog
	one := &screen.Bitmap{NRGBA: pixels}
	for range 5 {
		shared.Add(showing(one))
		separate.Add(showing(&screen.Bitmap{NRGBA: pixels}))
	}
	if screensKept(&shared) != 5 || screensKept(&separate) != 2 || len(separate.calls) != 5 {
		t.Errorf("%d screens kept of one picture, and %d of five", screensKept(&shared), screensKept(&separate))
	}
}

func TestAReplayDoesNotStartInsideAPicture(t *testing.T) {
	long := strings.Repeat("A", maxPages*pageSize)
	replayed := func(log *EventLog, parts ...string) []byte {
		for _, part := range parts {
			log.Add(0, Output, []byte(part))
		}
		var recording Recording
		log.CopyTo(&recording)
		var output []byte
		for _, event := range recording.Events {
			output = append(output, event.Data...)
		}
		return output
	}
	if got := replayed(NewEventLog(80, 24), "\x1b_G;"+long+"\x1b", `\after`); string(got) != "\x1b\\after" {
		t.Errorf("it starts with %.20q", got)
	}
	if got := replayed(NewEventLog(80, 24), long+"\x1b[m"); !bytes.HasPrefix(got, []byte("AAA")) {
		t.Errorf("text starts with %.20q", got)
	}
	roomy := NewEventLog(80, 24)
	roomy.MakeRoomForPictures()
	if got := replayed(roomy, "\x1b_G;"+long+"\x1b\\"); !bytes.HasPrefix(got, []byte("\x1b_G")) {
		t.Errorf("with room, it starts with %.20q", got)
	}
}
