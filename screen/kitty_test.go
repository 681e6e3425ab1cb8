package screen

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi/kitty"
)

// dot sends a red pixel with some keys, and asks for no answer.
func dot(keys string) string { return graphicsOf("q=2,f=24,s=1,v=1,"+keys, []byte{0xff, 0, 0}) }

func graphicsOf(keys string, data []byte) string {
	return "^_G" + keys + ";" + base64.StdEncoding.EncodeToString(data) + `^\`
}

func modern(t failer, output string) Emulator { return startAs(t, Modern, 10, 6, output) }

// places gives each picture as ROW,COL WIDTHxHEIGHT.
func places(e Emulator) string {
	var all []string
	for _, i := range e.Snapshot().Images {
		all = append(all, fmt.Sprintf("%d,%d %dx%d", i.Row, i.Col, i.Width, i.Height))
	}
	return strings.Join(all, "; ")
}

// imageCase is the pictures and the text of a modern 10x6 screen after some output.
type imageCase struct{ name, output, places, text string }

func checkImageCases(t *testing.T, cases []imageCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			whole, split := modern(t, c.output), modern(t, "")
			for b := range slices.Chunk(expand(c.output), 1) {
				split.Feed(b)
			}
			equal(t, "pictures", places(whole), c.places)
			equal(t, "text", picture(whole.Snapshot().Rows), c.text)
			equal(t, "split output", dumpImages(split), dumpImages(whole))
			checkImageInvariants(t, whole)
		})
	}
}

func TestKittyPlacements(t *testing.T) {
	box := "^[2;3H" + dot("a=T,i=1,c=3,r=2,C=1")
	checkImageCases(t, []imageCase{
		{"the cursor goes past it", "^[2;3H" + dot("a=T,c=3,r=2") + "x", "1,2 3x2", "||     x"},
		{"or to the next row", dot("a=T,c=10,r=2") + "x", "0,0 10x2", "||x"},
		{"or stays", box + "x", "1,2 3x2", "|  x"},
		{"its own size", graphicsOf("a=T,f=24,s=9,v=17", make([]byte, 9*17*3)), "0,0 2x2", ""},
		{"an offset", dot("a=T,X=7,Y=15") + graphicsOf("a=T,f=24,s=2,v=2,X=7,Y=15", make([]byte, 12)), "0,0 1x1; 0,1 2x2", ""},
		{"columns keep the proportions", dot("a=T,c=4"), "0,0 4x2", ""},
		{"rows keep the proportions", dot("a=T,r=3"), "0,0 6x3", ""},
		{"a part", graphicsOf("a=T,f=24,s=30,v=1,x=4,w=9", make([]byte, 90)), "0,0 2x1", ""},
		{"cut at the edges", "^[5;9H" + dot("a=T,c=5,r=5,C=1"), "4,8 2x2", ""},
		{"it scrolls to fit", "top^[6;1H" + dot("a=T,c=2,r=3"), "3,0 2x3", ""},
		{"sent, then put twice", dot("i=1") + `^_Ga=p,i=1^\^_Ga=p,i=1^\`, "0,0 1x1; 0,1 1x1", ""},
		{"a placement ID moves it", dot("i=1") + `^_Ga=p,i=1,p=5^\^_Ga=p,i=1,p=5^\`, "0,1 1x1", ""},
		{"by number", dot("I=7") + `^_Ga=p,I=7^\`, "0,0 1x1", ""},
		{"sending an ID again removes it", box + dot("i=1"), "", ""},
		{"a query keeps nothing", dot("a=q,i=1") + `^_Ga=p,i=1^\`, "", ""},
		{"depth, then ID", dot("a=T,i=3,z=-1") + dot("a=T,i=2") + dot("a=T,i=1"), "0,0 1x1; 0,2 1x1; 0,1 1x1", ""},
		{"only the last frame of a film", strings.Repeat(dot("a=T,C=1"), 3), "0,0 1x1", ""},

		{"text does not erase it", box + "abc^[2K^[H^[J^[L", "1,2 3x2", ""},
		{"ED 2 does", box + "^[2J", "", ""},
		{"but keeps its pixels", box + `^[2J^_Ga=p,i=1^\`, "1,2 1x1", ""},
		{"RIS keeps nothing", box + `^c^_Ga=p,i=1^\`, "", ""},
		{"the alternate screen has its own", box + `^[?1049h^_Ga=p,i=1^\`, "", ""},
		{"and the main one keeps it", box + "^[?1049h^[2J^[?1049l", "1,2 3x2", ""},
		{"1049 clears the alternate one", "^[?1049h" + box + "^[?1049l^[?1049h", "", ""},

		{"it scrolls with the text", box + "x^[6;1H\n", "0,2 3x2", "  x"},
		{"and off the top", box + "^[2S", "0,2 3x1", ""},
		{"and down", box + "^[H^M^[3T", "5,2 3x1", ""},
		{"scrollback does not come down", box + "^[3S^[3T", "", ""},
		{"margins cut it for good", box + "^[2;5r^[S^[2T", "3,2 3x1", ""},
		{"across a margin it stays", box + "^[3;5r^[S", "1,2 3x2", ""},
		{"beside the margins it stays", box + "^[?69h^[7;9s^[S", "1,2 3x2", ""},
	})
}

func TestKittyDeletion(t *testing.T) {
	two := dot("a=T,i=1,p=1,c=2,r=2,C=1") + "^[4;5H" + dot("a=T,I=9,z=3,c=2,r=2,C=1")
	const first, second, both = "0,0 2x2", "3,4 2x2", "0,0 2x2; 3,4 2x2"
	for keys, left := range map[string]string{
		"d=a": "", "d=i,i=1": second, "d=i,i=1,p=1": second, "d=i,i=1,p=2": both, "d=i,i=7": both, "d=n,I=9": first,
		"d=c": first, "d=p,x=2,y=2": second, "d=p,x=3,y=2": both, "d=q,x=5,y=4,z=3": first, "d=q,x=5,y=4,z=2": both,
		"d=r,x=2,y=5": first, "d=x,x=6": first, "d=y,y=2": second, "d=z,z=3": first, "d=f": both,
	} {
		for _, frees := range []bool{false, true} {
			if frees {
				keys = keys[:2] + strings.ToUpper(keys[2:3]) + keys[3:]
			}
			e := modern(t, two+"^_Ga=d,"+keys+`^\`)
			equal(t, keys, places(e), left)
			kept := 2
			if frees {
				kept = len(e.Snapshot().Images)
			}
			equal(t, keys+": pictures kept", len(e.(*terminal).images.stored), kept)
			equal(t, keys+": answers", answers(e), "")
		}
	}
}

func gradient(width, height int) *image.NRGBA {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			pixels.SetNRGBA(x, y, color.NRGBA{uint8(x), uint8(y), uint8(x * y), 0xff})
		}
	}
	return pixels
}

func pngOf(pixels image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, pixels)
	return file.Bytes()
}

func deflated(data []byte) []byte {
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

func TestEveryWayOfSendingGivesTheSamePicture(t *testing.T) {
	want := gradient(70, 50)
	outputs := map[string]string{"padded chunks": `^_Ga=T,s=70,v=50,m=1^\`, "chunks of any length": `^_Ga=T,s=70,v=50,m=1^\`}
	for chunk := range slices.Chunk(want.Pix, 1000) {
		outputs["padded chunks"] += graphicsOf("m=1", chunk)
	}
	for chunk := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, want.Pix), 1001) {
		outputs["chunks of any length"] += "^_Gm=1;" + string(chunk) + `^\`
	}
	for name := range outputs {
		outputs[name] += `^_Gm=0^\`
	}
	for _, format := range []int{kitty.RGB, kitty.RGBA, kitty.PNG} {
		for _, compression := range []byte{0, kitty.Zlib} {
			var output strings.Builder
			if err := kitty.EncodeGraphics(&output, want, &kitty.Options{
				Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: format, Compression: compression,
				ImageWidth: 70, ImageHeight: 50, Chunk: true,
			}); err != nil {
				t.Fatal(err)
			}
			outputs[fmt.Sprint(format, compression)] = output.String()
		}
	}
	for name, output := range outputs {
		e := modern(t, output)
		equal(t, name, places(e), "0,0 9x4")
		got := e.Snapshot().Images[0]
		equal(t, name+": the same pixels", bytes.Equal(got.Bitmap.Pix, want.Pix), true)
		// Snapshot files hold such hashes.
		equal(t, name+": hash", got.Hash(), "1e8a9e11535787ac")
	}
}

func TestKittyAnswers(t *testing.T) {
	// Only the header is there, so the size must be judged before the rest is read.
	hugePNG := pngOf(image.NewPaletted(image.Rect(0, 0, 9000, 1000), color.Palette{color.Black, color.White}))[:60]
	for _, c := range [][2]string{
		{`^_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA^\`, `^_Gi=31;OK^\`},
		{dot("i=1") + dot("I=13,q=0"), `^_Gi=2,I=13;OK^\`},
		{dot("i=1") + `^_Ga=p,i=1,p=7^\`, `^_Gi=1,p=7;OK^\`},
		{`^_Gi=1,s=1,v=1,f=24,m=1;AA^\^_Gm=0;AA^\`, `^_Gi=1;OK^\`},
		{`^_Ga=p,i=1,q=1^\`, `^_Gi=1;ENOENT:`},
		{graphicsOf("i=1,f=100,t=f", []byte("/a.png")), `^_Gi=1;EPERM:`},
		{graphicsOf("i=1,f=100,t=t", []byte("/a.png")), `^_Gi=1;EPERM:`},
		{graphicsOf("i=1,s=1,v=1,t=s", []byte("/a")), `^_Gi=1;EPERM:`},
		{`^_Gi=1,s=2,v=2;AAAA^\`, `^_Gi=1;ENODATA:`},
		{`^_Gi=1,s=4294967295,v=4294967295;AAAA^\`, `^_Gi=1;EFBIG:`},
		{`^_Gi=1,s=3000,v=3000,m=1;AAAA^\^_Gm=0;AAAA^\`, `^_Gi=1;EFBIG:`},
		{graphicsOf("i=1,f=100", hugePNG), `^_Gi=1;EFBIG:`},
		{`^_Gi=1,f=100;AAAA^\`, `^_Gi=1;EBADPNG:`},
		{`^_Gi=1,s=1,v=1,o=z;AAAA^\`, `^_Gi=1;EINVAL:`},
		{`^_Gi=1,s=1,v=1;!!!!^\`, `^_Gi=1;EINVAL:`},
		{`^_Gi=1,s=-1^\`, `^_Gi=1;EINVAL:`},
		{dot("i=1,I=2,q=0"), `^_Gi=1,I=2;EINVAL:`},
		{dot("i=1,a=T,q=0,r=4000000000"), `^_Gi=1;EINVAL:`},
		{dot("i=1,a=T,q=0,x=1"), `^_Gi=1;EINVAL:`},
		{dot("i=1,a=T,q=0,P=1"), `^_Gi=1;EINVAL:`},
		{dot("i=1,a=f,q=0"), `^_Gi=1;EINVAL:`},
	} {
		e := modern(t, c[0])
		got := answers(e)
		if !strings.HasPrefix(got, c[1]) || strings.Count(got, "^_G") != 1 {
			t.Errorf("%q is answered with %q, not %q", c[0], got, c[1])
		}
		e.Feed(expand(got))
		equal(t, "the answer to an echo", answers(e), "")
	}
	for _, quiet := range []string{dot("q=0"), dot("i=1,q=1"), `^_Ga=p,i=1,q=2^\`, `^_Xi=1^\`} {
		equal(t, quiet, answers(modern(t, quiet)), "")
	}
}

func TestOtherTerminalsIgnorePictures(t *testing.T) {
	for _, profile := range []Profile{Xterm, Basic, Silent} {
		e := startAs(t, profile, 10, 6, dot("a=T,i=1,q=0")+`^Pq~^\x`)
		equal(t, string(profile), places(e)+answers(e)+picture(e.Snapshot().Rows), "x")
	}
	equal(t, "modes", answers(startAs(t, Xterm, 10, 6, "^[?80h^[?80$p^[?1;1;0S")), "^[?80;0$y^[?1;3;0S")
}

// holders writes # for a placeholder, and the digits from 0 to 3 for its marks.
func holders(text string) string {
	return strings.NewReplacer("#", string(Placeholder), "0", "\u0305", "1", "\u030d", "2", "\u030e", "3", "\u0310").Replace(text)
}

func TestUnicodePlaceholders(t *testing.T) {
	ready := dot("a=T,U=1,i=42,c=3,r=2") + "^[38;5;42m"
	both := holders("#00#01#02\r\n#10#11#12")
	checkImageCases(t, []imageCase{
		{"nothing shows without them", ready + "x", "", "x"},
		{"with all marks", ready + both + "x", "0,0 3x2", "|   x"},
		{"with only the rows", ready + holders("#0##\r\n#1##"), "0,0 3x2", ""},
		{"a part", ready + holders(" #11#"), "0,1 2x1", ""},
		{"more than it has", ready + holders("#0####"), "0,0 3x1", ""},
		{"twice", ready + holders("#00##00#"), "0,0 2x1; 0,2 2x1", ""},
		{"an ID in RGB", dot("a=T,U=1,i=66051") + "^[38;2;1;2;3m" + holders("#"), "0,0 1x1", ""},
		{"an ID with a top byte", dot("a=T,U=1,c=2,r=1,i=33554474") + "^[38;5;42m" + holders("#002#"), "0,0 2x1", ""},
		{"a placement's ID", ready + `^_Ga=p,U=1,i=42,p=5,c=1,r=1^\^_Ga=p,U=1,i=42,p=6,c=3,r=2^\^[58;5;5m` + both, "0,0 1x1", ""},
		{"sent after them", "^[38;5;42m" + both + ready, "0,0 3x2", ""},
		{"of an unknown picture", "^[38;5;42m" + both, "", ""},
		{"text replaces them", ready + both + "\rabc", "0,0 3x1", "|abc"},
		{"they move as text does", ready + both + "^[H^[L", "1,0 3x2", ""},
		{"ED 2 and d=a keep the prototype", ready + `^[2J^_Ga=d^\` + both, "0,0 3x2", ""},
		{"d=i does not", ready + both + `^_Ga=d,d=i,i=42^\`, "", ""},
	})
	e := modern(t, ready+both)
	equal(t, "fitted, with its proportions", e.Snapshot().Images[0].Target, image.Rect(0, 4, 24, 28))
	e.Resize(20, 8)
	equal(t, "after a resize", places(e), "0,0 3x2")
	e.Feed(expand("^[?1049h"))
	equal(t, "covered", picture(e.Snapshot().Covered), "")
	e.Feed(expand("^[?1049l^[8S"))
	equal(t, "scrollback", picture(allHistory(e)), "")

	for n := range len(diacriticNumbers()) {
		equal(t, fmt.Sprintf("width of mark %d", n), runeWidth(kitty.Diacritic(n)), 0)
	}
	equal(t, "marks", len(diacriticNumbers()), 297)
}

func TestAPlacementFollowsItsLineThroughAResize(t *testing.T) {
	e := modern(t, "12345678\r\nx"+dot("a=T,c=2,r=2")+"\r\n$")
	equal(t, "at first", places(e), "1,1 2x2")
	e.Resize(5, 6)
	equal(t, "below a line that wraps", places(e), "2,1 2x2")
	e.Resize(5, 1)
	equal(t, "in scrollback", places(e), "")
	e.Resize(10, 6)
	equal(t, "back", places(e), "1,1 2x2")
}

func TestAFrameHidesItsPictures(t *testing.T) {
	e := modern(t, "^[?2026h"+dot("a=T"))
	equal(t, "while open", places(e), "")
	e.EndFrame()
	equal(t, "after", places(e), "0,0 1x1")
}

func TestThePicturesOfATerminalAreBounded(t *testing.T) {
	largest := deflated(make([]byte, 4*maxImagePixels))
	e := modern(t, dot("a=T,i=100"))
	for id := range maxImageBytes / (4 * maxImagePixels) {
		e.Feed(expand(graphicsOf(fmt.Sprintf("q=2,o=z,s=4096,v=2048,i=%d", id+1), largest)))
	}
	equal(t, "within the limit", e.(*terminal).images.bytes <= maxImageBytes, true)
	equal(t, "the oldest stays, since it shows", places(e), "0,0 1x1")
	e.Feed(expand(`^_Ga=p,i=1,C=1^\`))
	equal(t, "the next has gone", strings.Contains(answers(e), "ENOENT"), true)

	e = modern(t, strings.Repeat(dot("a=T,C=1"), maxImages+2))
	equal(t, "pictures", len(e.(*terminal).images.stored), maxImages)
	e.Feed(expand(strings.Repeat("\n", MaxHeight+10)))
	equal(t, "pictures after scrolling far", len(e.(*terminal).images.stored), 0)
}
