package screen

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func dumpImages(e Emulator) string {
	out := dump(e)
	for _, i := range e.Snapshot().Images {
		out += fmt.Sprintln(i.Protocol, i.Box(), i.Hash())
	}
	return out
}

func checkImageInvariants(t failer, e Emulator) {
	t.Helper()
	checkInvariants(t, e)
	s := e.Snapshot()
	for _, i := range s.Images {
		var box image.Rectangle
		for _, part := range i.Parts {
			box = box.Union(part)
		}
		onScreen := !box.Empty() && box == i.Box() && box.In(image.Rect(0, 0, s.Width, s.Height))
		if !onScreen || i.Source.Empty() || i.Target.Empty() || !i.Source.In(i.Bitmap.Rect) {
			t.Fatalf("bad picture at %v in %v, from %v to %v", i.Box(), i.Parts, i.Source, i.Target)
		}
	}
	store, bytes := &e.(*terminal).images, 0
	for _, stored := range store.stored {
		bytes += stored.Size()
	}
	equal(t, "bytes counted", store.bytes, bytes)
	for _, p := range slices.Concat(e.(*terminal).main.placements, e.(*terminal).alt.placements) {
		equal(t, "a placement's picture is kept", slices.Contains(store.stored, p.image), true)
	}
	for _, line := range slices.Concat(s.Rows, s.Covered, allHistory(e)) {
		equal(t, "a placeholder shows", strings.HasPrefix(line.Text(), string(Placeholder)), false)
	}
}

// checkImageOutput feeds output whole and in two parts, and then resizes.
func checkImageOutput(t failer, output []byte, cut int) {
	whole, split := modern(t, ""), modern(t, "")
	whole.Feed(output)
	split.Feed(output[:cut])
	split.Feed(output[cut:])
	equal(t, "split output", dumpImages(split), dumpImages(whole))
	checkImageInvariants(t, whole)
	for _, size := range [][2]int{{3, 2}, {1, 1}, {14, 9}} {
		whole.Resize(size[0], size[1])
		checkImageInvariants(t, whole)
	}
}

func FuzzKittyGraphics(f *testing.F) {
	f.Add("a=T,f=24,s=1,v=1,c=3,r=9,X=2,z=-1", []byte{1, 2, 3}, "^[2;4r^[S")
	f.Add("a=T,f=100,i=1,x=1,w=2", pngOf(gradient(4, 4)), `^_Ga=d,d=I,i=1^\`)
	f.Add("a=T,o=z,s=1,v=1,U=1,i=1,c=2", deflated([]byte{1, 2, 3, 4}), "^[38;5;1m"+holders("#00##1"))
	f.Add("I=4,s=1,v=2,m=1", []byte{1, 2, 3, 4, 5}, `^_Gm=0;AAAA^\^_Ga=p,I=4,p=2^\`)
	f.Fuzz(func(t *testing.T, keys string, data []byte, after string) {
		output := expand(graphicsOf(keys, data) + after)
		checkImageOutput(t, output, len(output)/2)
		for _, b := range modern(t, graphicsOf(strings.ReplaceAll(keys, "^", ""), data)).TakeReplies() {
			if b != esc && !isPrintableASCII(b) && !strings.ContainsAny(keys, "\x1b\x18\x1a") {
				t.Fatalf("the answer would type %q", b)
			}
		}
	})
}

func FuzzSixel(f *testing.F) {
	f.Add("^[5;8H", `q"1;1;20;20#1;2;100;0;0!9~$#2;1;10;50;50@A-??~`, "x^[L")
	f.Add("^[?69h^[3;6s^[2;4r^[?80h", "0;1q!30?~-----~", "^[2J")
	f.Fuzz(func(t *testing.T, before, sixel, after string) {
		output := expand(before + "^P" + sixel + `^\` + after)
		checkImageOutput(t, output, len(output)/2)
	})
}

func TestPicturesSurviveAnyEditing(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		block("24"), block("200"), `^P0;1q!9?~---~^\`, dot("a=T,c=3,r=2"), dot("a=T,i=1,p=1,c=20,r=20"), dot("a=T,i=2,C=1,r=3"),
		dot("a=T,U=1,i=1,c=3,r=2"), "^[38;5;1m" + holders("#0##"), `^_Ga=p,i=1^\`, `^_Ga=d,d=C^\`, `^_Ga=d,d=i,i=1^\`,
		"text", "中", "\u0301", "\r\n", "^M", "^[H", "^[4;9H", "^[2S", "^[2T", "^[L", "^[M", "^[@", "^[P", "^[K", "^[2J", "^[3J",
		"^[2;5r", "^[r", "^[?69h^[3;8s", "^[?69l", "^[?1049h", "^[?1049l", "^[?80h", "^[?8452h", "^#6", "^[1;1;3;3;1;2;2$v", "^c",
	})
	rapid.Check(t, func(t *rapid.T) {
		output := expand(strings.Join(rapid.SliceOfN(pieces, 1, 30).Draw(t, "output"), ""))
		checkImageOutput(t, output, rapid.IntRange(0, len(output)).Draw(t, "cut"))
	})
}
