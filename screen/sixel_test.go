package screen

import (
	"image"
	"image/color"
	"strings"
	"testing"
)

// block is a red sixel of that many pixels across, and 30 down: two rows.
func block(width string) string {
	band := "!" + width + "~"
	return "^Pq#1;2;100;0;0" + strings.Repeat(band+"-", 4) + band + `^\`
}

func TestSixelTakesItsCells(t *testing.T) {
	box := "^[2;3H" + block("24")
	checkImageCases(t, []imageCase{
		{"the cursor is in its last row", box + "\nx", "1,2 3x2", "|||  x"},
		{"or to its right", "^[?8452h" + box + "x", "1,2 3x2", "||     x"},
		{"or in a band that was begun", `^Pq~-~-?-^\x`, "0,0 1x1", "|x"},
		{"DECSDM", "^[?80h^[5;5H" + block("24") + "x", "0,0 3x2", "||||    x"},
		{"a declared size", `^Pq"1;1;17;17~^\`, "0,0 3x2", ""},
		{"it replaces text", "abcdefg\r" + block("24"), "0,0 3x2", "   defg"},
		{"but not where it is transparent", "abcdefg\r" + `^P0;1q"1;1;40;16!8?!8~^\`, "0,1 1x1", "a cdefg"},
		{"cut at the edge", "^[1;9H" + block("40"), "0,8 2x2", ""},
		{"it scrolls to fit", "^[6;1Hx" + block("8"), "4,1 1x2", "||||x"},
		{"taller than the screen", `^Pq"1;1;8;200~^\`, "0,0 1x6", ""},
		{"within margins", "top^[2;4r^[4;1H" + `^Pq"1;1;8;200~^\`, "1,0 1x3", "top"},
		{"text erases a part", box + "abc", "1,2 3x1", "||  abc"},
		{"EL erases a part", box + "^[2;4H^[K^[3;4H^[K", "1,2 1x2", ""},
		{"ED erases it", box + "^[H^[J", "", ""},
		{"it scrolls off", box + "^[2S", "0,2 3x1", ""},
		{"IL parts it", box + "^[L", "1,2 3x1; 3,2 3x1", ""},
		{"another replaces it", box + box, "1,2 3x2", ""},
		{"too large", `^Pq"1;1;9000;9000~^\x`, "", "x"},
		{"too wide", `^Pq!60000~^\x`, "", "x"},
		{"painted over too often", "^Pq" + strings.Repeat("!9000~$", maxSixelStrokes/9000+1) + `^\x`, "", "x"},
		{"empty", `^Pq^\x`, "", "x"},
		{"cancelled", "^Pq~\x18x", "", "x"},
	})
}

func TestSixelPixels(t *testing.T) {
	const data = `"1;1;6;8#1;2;100;50;0#300;1;120;50;100#1!3~@A$#300???!2_-#3;2;0;0;100` + "\r\n" + `B#2B`
	got := modern(t, "^Pq"+data+`^\`).Snapshot().Images[0].Bitmap
	colors := map[rune]color.NRGBA{
		'o': {255, 128, 0, 255}, 'r': {255, 0, 0, 255}, 'b': {0, 0, 255, 255}, 'v': {204, 33, 33, 255}, '.': {},
	}
	equal(t, "size", got.Rect, image.Rect(0, 0, 6, 8))
	for y, row := range []string{"oooo..", "ooo.o.", "ooo...", "ooo...", "ooo...", "ooorr.", "bv....", "bv...."} {
		for x, letter := range row {
			if got.NRGBAAt(x, y) != colors[letter] {
				t.Errorf("the pixel at %d,%d is %v, not %c", x, y, got.NRGBAAt(x, y), letter)
			}
		}
	}
}

func TestASixelWithAHoleHasAnotherHash(t *testing.T) {
	hash := func(output string) string { return modern(t, output).Snapshot().Images[0].Hash() }
	equal(t, "moved", hash("^[3;3H"+block("24")), hash(block("24")))
	equal(t, "with a hole", hash(block("24")+"^[C ") == hash(block("24")), false)
}

func TestANarrowScreenCutsASixel(t *testing.T) {
	e := modern(t, block("64")+"\r\n$")
	e.Resize(5, 6)
	equal(t, "pictures", places(e), "0,0 5x2")
	equal(t, "text", picture(e.Snapshot().Rows), "||$")
}

func TestAFilmOfSixelsKeepsOneFrame(t *testing.T) {
	equal(t, "kept", len(modern(t, strings.Repeat("^[H"+block("24"), 5)).(*terminal).images.stored), 1)
}

func TestSixelQueries(t *testing.T) {
	e := modern(t, "^[?1;1;0S^[?1;3;16S^[?2;1;0S^[?2;4;0S^[?3;1;0S^[?80$p")
	got := answers(e)
	equal(t, "answers", got, "^[?1;0;1024S^[?1;0;1024S^[?2;0;80;96S^[?2;0;3840;2160S^[?3;3;0S^[?80;2$y")
	e.Feed(expand(got))
	equal(t, "the answers to an echo", answers(e), "")
}
