// Package render shows screens and recordings to people: as text, live frames, PNG, SVG, asciicast, GIF and an HTML trace.
// docs/internals/recording.md is its reference.
package render

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var sgrAttrs = [...]struct {
	attr      screen.Attrs
	parameter string
}{
	{screen.Bold, "1"}, {screen.Dim, "2"}, {screen.Italic, "3"}, {screen.Blink, "5"},
	{screen.Reverse, "7"}, {screen.Hidden, "8"}, {screen.Strike, "9"}, {screen.Overline, "53"},
}

// AppendANSI appends a line's text with SGR and OSC 8 sequences. It starts from the default style and returns to it.
func AppendANSI(dst []byte, line screen.Line) []byte {
	var current screen.Style
	for cell := range line.Cells() {
		if cell.Style != current {
			dst, current = appendStyleChange(dst, current, cell.Style), cell.Style
		}
		dst = append(dst, cell.Text...)
	}
	return appendStyleChange(dst, current, screen.Style{})
}

func appendStyleChange(dst []byte, from, to screen.Style) []byte {
	if from.Link != to.Link {
		dst = appendHyperlink(dst, to.Link)
	}
	from.Link, to.Link = "", ""
	if from == to {
		return dst
	}
	dst = append(dst, "\x1b["...)
	if from != (screen.Style{}) {
		dst = append(dst, "0;"...)
	}
	for _, sgr := range sgrAttrs {
		if to.Attrs&sgr.attr != 0 {
			dst = append(append(dst, sgr.parameter...), ';')
		}
	}
	if to.Underline == screen.SingleUnderline {
		dst = append(dst, "4;"...)
	} else if to.Underline != screen.NoUnderline {
		dst = fmt.Appendf(dst, "4:%d;", to.Underline)
	}
	dst = appendColor(dst, to.FG, sgrForeground)
	dst = appendColor(dst, to.BG, sgrBackground)
	dst = appendColor(dst, to.UnderlineColor, sgrUnderlineColor)
	dst[len(dst)-1] = 'm'
	return dst
}

// The first SGR parameter of each range of colours.
const (
	sgrForeground     = 30
	sgrBackground     = 40
	sgrUnderlineColor = 50 // has only the extended forms
)

func appendColor(dst []byte, color screen.Color, base int) []byte {
	const extended, bright = 8, 60
	if rgb, ok := color.RGB(); ok {
		return fmt.Appendf(dst, "%d;2;%d;%d;%d;", base+extended, rgb.R, rgb.G, rgb.B)
	}
	index, ok := color.Index()
	switch {
	case !ok:
		return dst
	case index >= 16 || base == sgrUnderlineColor:
		return fmt.Appendf(dst, "%d;5;%d;", base+extended, index)
	case index >= 8:
		base += bright
	}
	return fmt.Appendf(dst, "%d;", base+int(index%8))
}

func appendHyperlink(dst []byte, target string) []byte {
	dst = append(dst, "\x1b]8;;"...)
	for _, char := range target {
		if !unicode.IsControl(char) {
			dst = utf8.AppendRune(dst, char)
		}
	}
	return append(dst, "\x1b\\"...)
}
