package render

import (
	"bytes"
	"fmt"
	"image"
	"strings"
	"testing"
)

func TestPowerlineNeedsNoFont(t *testing.T) {
	missing := paint(t, "\U0010fffd").Pix
	for _, chars := range [][2]rune{{0xe0a0, 0xe0a3}, {0xe0b0, 0xe0bf}} {
		for char := chars[0]; char <= chars[1]; char++ {
			if picture := paint(t, string(char)); bytes.Equal(picture.Pix, missing) || ink(picture, picture.Rect) == 0 {
				t.Errorf("%U is not drawn in a PNG", char)
			}
			if !strings.Contains(string(SVG(show(t, 4, 1, string(char)))), fmt.Sprintf(`<use href="#s%x"`, char)) {
				t.Errorf("%U is left to the viewer's font in an SVG", char)
			}
		}
	}
}

func TestPowerlineSlopesTouchTheirCorners(t *testing.T) {
	corners := map[string]image.Point{"upper left": {10, 10}, "upper right": {18, 10}, "lower left": {10, 28}, "lower right": {18, 28}}
	for char, blank := range map[rune]string{
		0xe0b8: "upper right", 0xe0ba: "upper left", 0xe0bc: "lower right", 0xe0be: "lower left",
		0xe0b9: "upper right, lower left", 0xe0bb: "upper left, lower right", 0xe0bd: "upper left, lower right", 0xe0bf: "upper right, lower left",
	} {
		picture := paint(t, string(char))
		for name, at := range corners {
			if inked := ink(picture, image.Rectangle{at, at.Add(image.Pt(2, 2))}) > 0; inked == strings.Contains(blank, name) {
				t.Errorf("%U: the %s corner has ink: %v", char, name, inked)
			}
		}
	}
}
