package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"slices"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// play gives the animation, and what a viewer shows at its end.
func play(t *testing.T, rec *record.Recording) (*gif.GIF, *image.RGBA) {
	t.Helper()
	data, err := GIF(t.Context(), rec)
	if err != nil {
		t.Fatal(err)
	}
	animation, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	last := image.NewRGBA(image.Rect(0, 0, animation.Config.Width, animation.Config.Height))
	for _, frame := range animation.Image {
		draw.Draw(last, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	return animation, last
}

func TestReplayIsPacedForAViewer(t *testing.T) {
	const ms = time.Millisecond
	for name, test := range map[string]struct {
		events []record.Event
		want   []string
	}{
		"nothing":         {nil, []string{" 3s"}},
		"real time":       {[]record.Event{output(5*ms, "a"), output(105*ms, "b")}, []string{"a 105ms", "ab 3s"}},
		"slow start":      {[]record.Event{output(1200*ms, "a"), output(1700*ms, "b")}, []string{" 1.2s", "a 500ms", "ab 3s"}},
		"very slow start": {[]record.Event{output(time.Hour, "a")}, []string{" 2s", "a 3s"}},
		"long pause":      {[]record.Event{output(0, "a"), output(time.Hour, "b")}, []string{"a 2s", "ab 3s"}},
		"quick keys": {
			[]record.Event{output(0, ">"), input(ms, "a"), output(2*ms, "a"), input(3*ms, "b"), output(4*ms, "b")},
			[]string{"> 250ms", ">a 250ms", ">ab 3s"},
		},
		"one repaint": {
			[]record.Event{output(0, "a"), output(38*ms, "b"), output(41*ms, "c"), output(500*ms, "d")},
			[]string{"abc 500ms", "abcd 3s"},
		},
		"half a frame": {
			[]record.Event{output(0, "a\x1b[?2026hb"), output(500*ms, "c\x1b[?2026l")},
			[]string{"a 500ms", "abc 3s"},
		},
		"frame never ended": {[]record.Event{output(0, "\x1b[?2026ha"), output(1500*ms, "b")}, []string{"a 1.5s", "ab 3s"}},
	} {
		var got []string
		err := replay(t.Context(), recording(test.events...), maxGIFFrames, func(snap *screen.Snapshot, duration time.Duration) error {
			got = append(got, fmt.Sprint(snap.Text(), " ", duration))
			return nil
		})
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestGIFDoesNotWaitForWhatWasDropped(t *testing.T) {
	rec := recording(output(time.Hour, "a"))
	rec.EventsDropped = true
	if animation, _ := play(t, rec); !slices.Equal(animation.Delay, []int{300}) {
		t.Errorf("delays %v", animation.Delay)
	}
}

func TestGIFHoldsOnlyWhatChanged(t *testing.T) {
	const s = time.Second
	animation, last := play(t, recording(output(0, "\x1b[3mone\r\n"), output(s, "\a"), output(2*s, "two"), output(3*s, "\x1b[B")))
	var heights []int
	for _, frame := range animation.Image {
		heights = append(heights, frame.Rect.Dy())
	}
	if !slices.Equal(heights, []int{80, 20, 40}) || !slices.Equal(animation.Delay, []int{200, 100, 300}) || animation.LoopCount != 0 {
		t.Errorf("heights %v, delays %v, loops %d", heights, animation.Delay, animation.LoopCount)
	}
	if !bytes.Equal(last.Pix, paint(t, "\x1b[?25h\x1b[3mone\ntwo\x1b[B").Pix) {
		t.Error("the frames do not add up to the last screen")
	}
}

func TestGIFFollowsResizesAndThePalette(t *testing.T) {
	const s = time.Second
	_, last := play(t, recording(output(0, "\x1b[?25l"), resize(s, 20, 2), output(2*s, "\x1b[2;20H█"), resize(3*s, 4, 1),
		output(4*s, "\x1b[2J"), output(5*s, "\x1b]11;rgb:cd/00/00\x07")))
	if last.Rect != image.Rect(0, 0, 220, 80) || count(last, last.Rect, red) != 60*40 || count(last, last.Rect, white) != 0 {
		t.Errorf("size %v, %d red and %d white pixels", last.Rect, count(last, last.Rect, red), count(last, last.Rect, white))
	}
}

func TestLongRecordingKeepsToTheFrameLimitAndItsEnd(t *testing.T) {
	rec := recording()
	for i := range 5000 {
		rec.Events = append(rec.Events, output(time.Duration(i)*time.Second, fmt.Sprint("\x1b[?25l\r", i)))
	}
	animation, last := play(t, rec)
	if n := len(animation.Image); n > maxGIFFrames || n < maxGIFFrames/2 || !bytes.Equal(last.Pix, paint(t, "4999").Pix) {
		t.Errorf("%d frames, or the wrong end", n)
	}
}

func TestGIFComesCloseToTrueColour(t *testing.T) {
	rec := recording(output(0, "\x1b[?25l"+fullScreen(gradient)))
	rec.Width, rec.Height = 80, 24
	_, got := play(t, rec)
	want, sum := decodePNG(t, show(t, 80, 24, fullScreen(gradient))), 0
	for i := range want.Pix {
		sum += int(max(got.Pix[i], want.Pix[i]) - min(got.Pix[i], want.Pix[i]))
	}
	if mean := sum / (len(want.Pix) * 3 / 4); mean > 5 || got.RGBAAt(0, 0) != black {
		t.Errorf("a channel is off by %d on average, and the margin is %v", mean, got.At(0, 0))
	}
}

func TestGIFStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := GIF(ctx, recording(output(0, "a"))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
