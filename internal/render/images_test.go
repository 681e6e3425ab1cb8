package render

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var (
	pureRed  = color.RGBA{255, 0, 0, 255}
	pureBlue = color.RGBA{0, 0, 255, 255}
)

// swatch shows one colour by kitty's protocol, from row 1 and column 2, and leaves the cursor there.
func swatch(c color.RGBA, keys string) string {
	pixel := base64.StdEncoding.EncodeToString([]byte{c.R, c.G, c.B, c.A})
	return fmt.Sprintf("\x1b[?25l\x1b[2;3H\x1b_Ga=T,q=2,C=1,s=1,v=1,c=3,r=2,%s;%s\x1b\\", keys, pixel)
}

func showAs(t *testing.T, profile screen.Profile, output string) *screen.Snapshot {
	t.Helper()
	terminal, err := screen.NewWith(screen.Builtin, 8, 4, screen.Options{Profile: profile})
	must(t, err)
	terminal.Feed([]byte(output))
	return terminal.Snapshot()
}

func TestAPictureIsDrawnInItsCellsAndItsLayer(t *testing.T) {
	const cell, text = 10 * 20, "█\x1b[42m \x1b[m"
	sixel := "\x1b[?25l\x1b[2;3H\x1bPq#1;2;100;0;0" + strings.Repeat("!24~-", 5) + "!24B\x1b\\"
	for name, c := range map[string]struct {
		output   string
		redCells int
	}{
		"over the text":         {swatch(pureRed, "z=0") + text, 6},
		"under the text":        {swatch(pureRed, "z=-1") + text, 5},
		"under the backgrounds": {swatch(pureRed, "z=-2000000000") + text, 4},
		"under another":         {swatch(pureBlue, "z=1,c=1") + swatch(pureRed, "z=0"), 4},
		"a sixel":               {sixel, 6},
		"a sixel with a hole":   {sixel + "\x1b[C ", 5},
	} {
		picture := decodePNG(t, showAs(t, screen.Modern, c.output))
		inCells, inAll := count(picture, area(1, 2, 2, 3), pureRed), count(picture, picture.Rect, pureRed)
		if inCells != c.redCells*cell || inAll != inCells {
			t.Errorf("%s: %d red pixels in its cells and %d in all, want %d", name, inCells, inAll, c.redCells*cell)
		}
	}
}

func TestAPictureThatShrinksKeepsItsThinLines(t *testing.T) {
	pixels := make([]byte, 3*80*160)
	copy(pixels[3*80*42:], bytes.Repeat([]byte{0xff}, 3*80))
	output := "\x1b[?25l\x1b_Ga=T,f=24,s=80,v=160,c=1,r=1;" + base64.StdEncoding.EncodeToString(pixels) + "\x1b\\"
	if ink(decodePNG(t, showAs(t, screen.Modern, output)), area(0, 0, 1, 1)) == 0 {
		t.Error("the line is gone")
	}
}

func TestSVGHoldsAPictureOnceAndInItsLayer(t *testing.T) {
	svg := SVG(showAs(t, screen.Modern, swatch(pureRed, "z=-1")+"\x1b[42mx\x1b[m"+swatch(pureBlue, "z=1,c=1")))
	order := regexp.MustCompile(`(?s)fill="#00cd00".*<use href="#i\w+" x="30" y="30"/>.*x</tspan>.*<use href="#i`)
	images := readSVG(t, svg).elements["image"]
	if !order.Match(svg) || len(images) != 2 || images[0]["width"] != "30" || images[0]["height"] != "40" {
		t.Fatalf("got %s", svg)
	}
	encoded := strings.NewReader(strings.TrimPrefix(images[0]["href"], "data:image/png;base64,"))
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, encoded))
	must(t, err)
	if got := count(picture, image.Rect(0, 0, 24, 32), pureRed); got != 24*32 {
		t.Errorf("%d red pixels", got)
	}
}

func TestATraceShowsAPictureAndHoldsItOnce(t *testing.T) {
	rec := &record.Recording{SessionID: "a", Calls: []record.Call{
		{Tool: "launch_tui", Screen: showAs(t, screen.Modern, swatch(pureRed, "i=1"))},
		{Tool: "send_keys", Screen: showAs(t, screen.Modern, "typed"+swatch(pureRed, "i=1"))},
	}}
	html, _, err := Trace("pictures", rec)
	must(t, err)
	if held, shown := bytes.Count(html, []byte("<image ")), bytes.Count(html, []byte(`<use href="#i`)); held != 1 || shown != 2 {
		t.Errorf("it is held %d times and shown %d times", held, shown)
	}
	// The page's policy must let it load.
	openInBrowser(t, html).expect(`Object.assign(new Image(), {src: document.querySelector("image").href.baseVal}).decode()`, "undefined")
}

func TestAGIFFollowsAPictureWhileTheTextStays(t *testing.T) {
	animation, last := play(t, &record.Recording{
		Emulator: screen.Builtin, Terminal: screen.Options{Profile: screen.Modern}, Width: 8, Height: 4,
		Events: []record.Event{output(0, swatch(pureRed, "i=1")), output(time.Second, swatch(pureBlue, "i=1,r=1"))},
	})
	first := count(animation.Image[0], area(1, 2, 2, 3), pureRed)
	if blue, left := count(last, last.Rect, pureBlue), count(last, last.Rect, pureRed); first != 1200 || blue != 600 || left != 0 {
		t.Errorf("%d red pixels at first, then %d blue and %d red", first, blue, left)
	}
}

func TestTheViewNotesPictures(t *testing.T) {
	var seen *Viewed
	var before *screen.Snapshot
	for _, step := range [][2]string{
		{swatch(pureRed, "i=1"), "whole screen\nPictures, which a screenshot shows: rows 1-2 cols 2-4."},
		{swatch(pureRed, "i=2"), "no row changed"},
		{swatch(pureBlue, "i=1"), "\nPictures, which a screenshot shows: rows 1-2 cols 2-4 (new)."},
		{"", "\nNo picture is left."},
	} {
		now := showAs(t, screen.Modern, step[0])
		var text string
		if text, seen = View(now, ViewOptions{Since: seen}); !strings.HasSuffix(text, step[1]) {
			t.Errorf("got %q, want it to end in %q", text, step[1])
		}
		whole, _ := View(now, ViewOptions{BeforeInput: before})
		if changed := strings.Contains(whole, "rows 1-2 changed"); changed != strings.HasPrefix(step[1], "\n") {
			t.Errorf("after the input, got %q", whole)
		}
		before = now
	}
	if framed := Framed(showAs(t, screen.Modern, swatch(pureRed, "i=1"))); !strings.Contains(framed, "rows 1-2 cols 2-4") {
		t.Errorf("a failure shows %s", framed)
	}
}

func TestPlaceholdersNeverFillTheView(t *testing.T) {
	output := swatch(pureRed, "i=1,U=1") + "\x1b[38;5;1m" + strings.Repeat(string(screen.Placeholder)+"\u0305", 3) + "\x1b[mok"
	for profile, note := range map[screen.Profile]string{
		screen.Modern: "rows 1-1 cols 2-4", screen.Xterm: "row 1: placeholders", screen.Basic: "row 1: placeholders",
	} {
		snap := showAs(t, profile, output)
		for _, text := range []string{wholeView(snap), Framed(snap)} {
			if strings.ContainsAny(text, string(screen.Placeholder)+"\u0305") || !strings.Contains(text, "     ok") || !strings.Contains(text, note) {
				t.Errorf("%s: got %q", profile, text)
			}
		}
	}
}
