package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestPacedReplayTypesAndHolds(t *testing.T) {
	const ms = time.Millisecond
	typed := []string{"Name? 850ms", "Name? A 70ms", "Name? Ad 70ms"}
	for name, test := range map[string]struct {
		events []record.Event
		want   []string
	}{
		"a line that the terminal echoes": {
			[]record.Event{input(2*ms, "Ada"), output(2*ms, "Ada"), input(2*ms, "\r"), output(2*ms, "\r\nhi")}, append(typed, "Name? Ada 400ms", "Name? Ada\nhi 3s"),
		},
		"characters that come in one frame": {
			[]record.Event{input(2*ms, "A"), input(2*ms, "d"), input(2*ms, "a"), output(2*ms, "\rName? Ada")}, append(typed, "Name? Ada 3s"),
		},
		"characters that are drawn one by one": {
			[]record.Event{input(2*ms, "A"), output(2*ms, "A"), input(2*ms, "d"), output(2*ms, "d"), input(2*ms, "a"), output(2*ms, "a")}, append(typed, "Name? Ada 3s"),
		},
		"text that is not shown": {[]record.Event{input(2*ms, "dd"), output(2*ms, "\r\ngone")}, []string{"Name? 850ms", "Name?\ngone 3s"}},
	} {
		rec := recording(append([]record.Event{output(0, "Name? ")}, test.events...)...)
		rec.Width = 20
		rec.Calls = []record.Call{{At: ms, Screen: show(t, 20, 2, "Name? ")}}
		var got []string
		must(t, replayPaced(t.Context(), rec, maxGIFFrames, func(snap *screen.Snapshot, duration time.Duration) error {
			got = append(got, fmt.Sprint(snap.Text(), " ", duration.Round(10*ms)))
			return nil
		}))
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if hold := timeToRead(nil, show(t, 80, 9, strings.Repeat("word ", 99))); hold != longestHold {
		t.Errorf("a full screen is held for %v", hold)
	}
}
