package render

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"codeberg.org/go-fonts/dejavu/dejavusans"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var (
	black = color.RGBA{0, 0, 0, 255}
	white = color.RGBA{229, 229, 229, 255}
	red   = color.RGBA{205, 0, 0, 255}
)

// paint draws a small screen with the embedded fonts and those in folders.
func paint(t testing.TB, output string, folders ...string) *image.RGBA {
	t.Helper()
	c := newCanvas(8, 3, cellOfWidth(fullCellWidth), newFontSet(folders))
	c.paint(show(t, 8, 3, output))
	return c.image
}

// area is the pixels of some cells at full size.
func area(row, col, rows, cols int) image.Rectangle {
	return image.Rect(10*col, 20*row, 10*(col+cols), 20*(row+rows)).Add(image.Pt(10, 10))
}

func count(picture image.Image, in image.Rectangle, want color.RGBA) (n int) {
	for y := in.Min.Y; y < in.Max.Y; y++ {
		for x := in.Min.X; x < in.Max.X; x++ {
			if color.RGBAModel.Convert(picture.At(x, y)) == want {
				n++
			}
		}
	}
	return n
}

func ink(picture image.Image, in image.Rectangle) int {
	return in.Dx()*in.Dy() - count(picture, in, black)
}

// regions counts the connected areas of pixels that are, or are not, the background.
func regions(picture *image.RGBA, background bool) (n int) {
	seen := map[image.Point]bool{}
	var visit func(image.Point) bool
	visit = func(p image.Point) bool {
		if !p.In(picture.Rect) || seen[p] || (picture.RGBAAt(p.X, p.Y) == black) != background {
			return false
		}
		seen[p] = true
		for _, step := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			visit(p.Add(step))
		}
		return true
	}
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if visit(image.Pt(x, y)) {
				n++
			}
		}
	}
	return n
}

func decodePNG(t testing.TB, snap *screen.Snapshot) *image.RGBA {
	t.Helper()
	data, err := PNG(snap)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

// fullScreen fills 80x24 with text in the SGR that style gives for each cell.
func fullScreen(style func(row, col int) string) string {
	var output strings.Builder
	for i := range 80 * 24 {
		fmt.Fprintf(&output, "\x1b[0;%sm%c", style(i/80, i%80), '!'+i*i/7%94)
	}
	return output.String()
}

func colouredWords(row, col int) string { return fmt.Sprintf("%d;3%d", row%2, 1+(row+col/8)%7) }
func gradient(row, col int) string      { return fmt.Sprintf("48;2;%d;%d;%d", 3*col, 10*row, 240-3*col) }

func TestPNGHoldsExactlyWhatWasPainted(t *testing.T) {
	for _, output := range []string{fullScreen(colouredWords), fullScreen(gradient)} {
		snap := show(t, 80, 24, output)
		c := newCanvas(80, 24, cellOfWidth(fullCellWidth), newFontSet(nil))
		c.paint(snap)
		if got := decodePNG(t, snap); got.Rect != image.Rect(0, 0, 820, 500) || !bytes.Equal(got.Pix, c.image.Pix) {
			t.Errorf("the picture of %.20q, of size %v, differs", output, got.Rect)
		}
	}
}

func TestColoursAndCursor(t *testing.T) {
	for name, test := range map[string]struct {
		output string
		color  color.RGBA
		pixels int // in the first two cells
	}{
		"background":         {"\x1b[41m ", red, 200},
		"reverse":            {"\x1b[7;31m ", red, 200},
		"true colour":        {"\x1b[38;2;1;2;3m█", color.RGBA{1, 2, 3, 255}, 200},
		"bold is bright":     {"\x1b[1;30m█", color.RGBA{127, 127, 127, 255}, 200},
		"dim":                {"\x1b[2m█", color.RGBA{134, 134, 134, 255}, 200},
		"changed palette":    {"\x1b]4;2;rgb:cd/00/00\x07\x1b[42m ", red, 200},
		"reverse video":      {"\x1b[?5h", white, 400},
		"hidden":             {"\x1b[8;4;41m日", red, 400},
		"underline colour":   {"\x1b[4;58;5;1m日", red, 20},
		"half block":         {"\x1b[31m▄", red, 100},
		"hidden cursor":      {"", black, 400},
		"block cursor":       {"\x1b[?25h\x1b[C", white, 200},
		"cursor on wide":     {"\u3000\b\x1b[?25h", white, 400},
		"cursor on its own":  {"\x1b[31;47m \b\x1b[?25h", red, 200},
		"bar cursor":         {"\x1b[?25h\x1b[6 q", white, 40},
		"underline cursor":   {"\x1b[?25h\x1b[4 q", white, 20},
		"sextants, 2 of six": {"\x1b[31m\U0001fb02", red, 60},
	} {
		if got := count(paint(t, test.output), area(0, 0, 1, 2), test.color); got != test.pixels {
			t.Errorf("%s: %d pixels of %v, want %d", name, got, test.color, test.pixels)
		}
	}
}

func TestEverythingLooksDifferent(t *testing.T) {
	outputs := []string{"", "e", "e\u0301", "e\u0301\u0323", "🇯🇵", "🇯🇲"}
	for _, sgr := range strings.Fields("1 2 3 1;3 4 4:2 4:3 4:4 4:5 7 9 53") {
		outputs = append(outputs, "\x1b["+sgr+"me")
	}
	for _, chars := range [][2]rune{{'⎺', '⎽'}, {'─', '▟'}, {0xe0a0, 0xe0a3}, {0xe0b0, 0xe0b7}, {0x1fb00, 0x1fb3b}} {
		for char := chars[0]; char <= chars[1]; char++ {
			outputs = append(outputs, string(char))
		}
	}
	seen := map[string]string{}
	for _, output := range outputs {
		pixels := string(paint(t, output).Pix)
		if other, same := seen[pixels]; same {
			t.Errorf("%q looks like %q", output, other)
		}
		seen[pixels] = output
	}
}

func TestBoxesJoinWithoutGaps(t *testing.T) {
	for box, want := range map[string][2]int{ // connected lines, and areas that they part
		"┌─┬─┐\n├─┼─┤\n└─┴─┘": {1, 5},
		"┏━┳━┓\n┣━╋━┫\n┗━┻━┛": {1, 5},
		"╭───╮\n│   │\n╰───╯": {1, 2},
		"╔═╦═╗\n╠═╬═╣\n╚═╩═╝": {5, 6},
		"╔═╤═╗\n╟─┼─╢\n╚═╧═╝": {2, 6},
		"▛▀▀▀▜\n▌   ▐\n▙▄▄▄▟": {1, 2},
	} {
		picture := paint(t, box)
		if got := [2]int{regions(picture, false), regions(picture, true)}; got != want {
			t.Errorf("got %v, want %v for\n%s", got, want, box)
		}
	}
}

func TestBrailleHasItsDots(t *testing.T) {
	for _, dots := range []uint8{0x01, 0x80, 0x47, 0x99} {
		if got := regions(paint(t, string(0x2800+rune(dots))), false); got != bits.OnesCount8(dots) {
			t.Errorf("%#x has %d dots", dots, got)
		}
	}
	if leftColumn := paint(t, "⡇"); ink(leftColumn, image.Rect(15, 10, 20, 30)) != 0 {
		t.Error("dots 1, 2, 3 and 7 are not all on the left")
	}
}

func TestPlaceholderHasTheWidthOfItsCell(t *testing.T) {
	picture := paint(t, "日")
	left, right := ink(picture, area(0, 0, 1, 1)), ink(picture, area(0, 1, 1, 1))
	if left == 0 || left != right || left+right != ink(picture, picture.Rect) || regions(picture, true) != 2 {
		t.Errorf("not one frame across two cells: %d and %d pixels", left, right)
	}
}

func TestSystemFontFillsInAndADamagedOneIsPassedOver(t *testing.T) {
	folder := t.TempDir()
	for name, data := range map[string][]byte{"NotoSansCJK-Regular.ttc": dejavusans.TTF[:999], "DejaVuSans.ttf": dejavusans.TTF} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(paint(t, "א").Pix, paint(t, "ב").Pix) {
		t.Fatal("the embedded font has Hebrew")
	}
	if bytes.Equal(paint(t, "א", folder).Pix, paint(t, "ב", folder).Pix) {
		t.Error("two letters look the same")
	}
}

func TestInstalledFontDrawsCJK(t *testing.T) {
	picture := paint(t, "日", fontFolders()...)
	if bytes.Equal(picture.Pix, paint(t, "日").Pix) {
		testenv.Missing(t, "a CJK font, such as fonts-unifont")
	}
	if ink(picture, area(0, 1, 1, 1)) == 0 || ink(picture, area(0, 0, 1, 2)) != ink(picture, picture.Rect) {
		t.Error("the glyph does not lie across its two cells")
	}
}

func TestSystemFontsAreNotSearchedForPlainText(t *testing.T) {
	fonts := newFontSet(nil)
	fonts.system = func() []systemFont {
		t.Error("searched")
		return nil
	}
	newCanvas(9, 1, cellOfWidth(fullCellWidth), fonts).paint(show(t, 9, 1, "aé─⠿\x1b[1;3mb"))
}

func TestColorBitmapsAreFoundByGlyph(t *testing.T) {
	var bitmap bytes.Buffer
	if err := png.Encode(&bitmap, paint(t, "\x1b[41m\x1b[2J")); err != nil {
		t.Fatal(err)
	}
	var font []byte
	words := func(values ...int) {
		for _, value := range values {
			font = binary.BigEndian.AppendUint32(font, uint32(value))
		}
	}
	words(0x10000, 2<<16, 0, 0x43424454, 0, 92, 0, 0x43424c43, 0, 44, 0) // the tables: CBDT at 92, CBLC at 44
	words(0x30000, 1, 20, 0, 1)                                          // one size with one range, at 20
	words(5<<16|6, 8)                                                    // glyphs 5 and 6
	words(1<<16|17, 4, 0, 0, 9+bitmap.Len())                             // of which 5 is empty
	font = append(append(font, make([]byte, 4+9)...), bitmap.Bytes()...)

	bitmaps := findColorBitmaps(bytes.NewReader(font))
	if bitmaps.glyph(4) != nil || bitmaps.glyph(5) != nil {
		t.Error("found a glyph that is not there")
	}
	fitted := (&glyphCache{metrics: cellOfWidth(fullCellWidth)}).fitBitmap(bitmaps.glyph(6), 20).color
	if fitted.Rect != image.Rect(0, 2, 20, 18) || fitted.RGBAAt(10, 10) != red {
		t.Errorf("fitted to %v, with %v in the middle", fitted.Rect, fitted.At(10, 10))
	}
	for size := range 120 {
		if cut := findColorBitmaps(bytes.NewReader(font[:size])); cut != nil && cut.glyph(6) != nil {
			t.Errorf("found a glyph in %d bytes", size)
		}
	}
}

func TestLargestScreenStaysBounded(t *testing.T) {
	snap := show(t, screen.MaxWidth, screen.MaxHeight, "\x1b[1;3m日W─╭┄⣿\x1b[4:3m🙂\x1b[999;9999H\x1b[?25h")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	data, err := PNG(snap)
	runtime.ReadMemStats(&after)
	if err != nil {
		t.Fatal(err)
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; err != nil || config.Width != 4008 || allocated > 24 {
		t.Errorf("%d pixels wide, %d MiB, %v", config.Width, allocated, err)
	}
}

func TestLongScreensFitWhatModelsTake(t *testing.T) {
	for _, size := range [][2]int{{screen.MaxWidth, 1}, {1, screen.MaxHeight}} {
		if got := decodePNG(t, show(t, size[0], size[1], "x")).Rect.Size(); max(got.X, got.Y) != 7014 {
			t.Errorf("%v has %v pixels", size, got)
		}
	}
}

func FuzzAnyScreenCanBeDrawn(f *testing.F) {
	f.Add("\x1b[?25h\x1b[3;4:3m日e\u0301\u20dd🇯\u0301🇵╬╭┈▞⣿\ue0b5\x1b[?2027h👩‍👩‍👧\ufffe\u3000\u0301", uint8(0))
	f.Add("\x1b[?25h1234567日\x1b[5 q", uint8(8))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		snap := show(t, 9, 4, output)
		newCanvas(9, 4, cellOfWidth(leastGIFCellWidth+int(size%9)), machineFonts()).paint(snap)
		readSVG(t, SVG(snap))
	})
}

// Each round draws its glyphs afresh: only the parsed fonts outlive a picture.
func BenchmarkPNG(b *testing.B) {
	for _, test := range []struct{ name, output string }{
		{"prompt", "$ ls\nREADME.md  docs  go.mod\n$ "},
		{"coloured_text", fullScreen(colouredWords)},
		{"true_colour", fullScreen(gradient)},
	} {
		snap := show(b, 80, 24, test.output)
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := PNG(snap); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
