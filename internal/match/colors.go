package match

import (
	"math"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// ValueOf gives a colour's value on a screen, or otherwise for the default.
func ValueOf(snapshot *screen.Snapshot, color screen.Color, otherwise screen.RGB) screen.RGB {
	if index, ok := color.Index(); ok {
		return snapshot.Palette.Indexed[index]
	}
	if rgb, ok := color.RGB(); ok {
		return rgb
	}
	return otherwise
}

// Colors gives what a style is drawn in, with the palette, reverse video, dimming and hiding worked in.
func Colors(snapshot *screen.Snapshot, style screen.Style) (fg, bg screen.RGB) {
	// As in xterm. Programs count on it: htop's grey is bold black.
	if index, ok := style.FG.Index(); ok && index < 8 && style.Attrs&screen.Bold != 0 {
		style.FG = screen.IndexedColor(index + 8)
	}
	if fg, bg = snapshot.Palette.Foreground, snapshot.Palette.Background; snapshot.Modes.ReverseVideo {
		fg, bg = bg, fg
	}
	if fg, bg = ValueOf(snapshot, style.FG, fg), ValueOf(snapshot, style.BG, bg); style.Attrs&screen.Reverse != 0 {
		fg, bg = bg, fg
	}
	switch {
	case style.Attrs&screen.Hidden != 0:
		fg = bg
	case style.Attrs&screen.Dim != 0:
		const opacity = 150
		dim := func(under, over uint8) uint8 { return uint8((int(under)*(0xff-opacity) + int(over)*opacity) / 0xff) }
		fg = screen.RGB{R: dim(bg.R, fg.R), G: dim(bg.G, fg.G), B: dim(bg.B, fg.B)}
	}
	return fg, bg
}

// Contrast is the WCAG ratio of two colours, from 1 to 21.
func Contrast(a, b screen.RGB) float64 {
	one, other := luminance(a)+0.05, luminance(b)+0.05
	return max(one, other) / min(one, other)
}

func luminance(c screen.RGB) float64 {
	linear := func(value uint8) float64 {
		if share := float64(value) / 0xff; share > 0.04045 {
			return math.Pow((share+0.055)/1.055, 2.4)
		}
		return float64(value) / 0xff / 12.92
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

// OnBlank keeps what shows of a style on a blank. Programs leave the rest to chance: the same screen may be drawn with
// spaces in the last colour used, or by erasing.
func OnBlank(style screen.Style) screen.Style {
	if style.Underline != screen.NoUnderline || style.Attrs&(screen.Reverse|screen.Strike|screen.Overline) != 0 {
		return style
	}
	return screen.Style{BG: style.BG, Link: style.Link}
}

// DescribeStyle names what is not the default, in the words of a locator's style.
func DescribeStyle(style screen.Style) string {
	var words []string
	for bit, word := range [...]string{"bold", "dim", "italic", "blink", "reverse", "hidden", "strike", "overline"} {
		if style.Attrs&(1<<bit) != 0 {
			words = append(words, word)
		}
	}
	if style.Underline != screen.NoUnderline {
		words = append(words, "underline")
	}
	if style.FG != 0 {
		words = append(words, "fg="+style.FG.String())
	}
	if style.BG != 0 {
		words = append(words, "bg="+style.BG.String())
	}
	if style.Link != "" {
		words = append(words, "link")
	}
	if words == nil {
		return "plain"
	}
	return strings.Join(words, " ")
}
