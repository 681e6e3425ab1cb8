package screen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Style is how a cell is drawn. The zero value is the default style.
type Style struct {
	FG, BG, UnderlineColor Color
	Attrs                  Attrs
	Underline              Underline
	Link                   string // the target of an OSC 8 hyperlink
}

// Attrs is a set of text attributes.
type Attrs uint8

// The text attributes.
const (
	Bold Attrs = 1 << iota
	Dim
	Italic
	Blink
	Reverse
	Hidden
	Strike
	Overline
)

// Underline is a kind of underline, numbered as in SGR 4:n.
type Underline uint8

// The kinds of underline.
const (
	NoUnderline Underline = iota
	SingleUnderline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
)

// RGB is a colour in 8-bit sRGB.
type RGB struct{ R, G, B uint8 }

// Color is the default colour (zero), an entry of the palette, or an RGB value.
type Color uint32

const (
	colorIndexed Color = 1 << 24
	colorDirect  Color = 1 << 25
)

var colorNames = [...]string{
	"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white",
	"bright_black", "bright_red", "bright_green", "bright_yellow",
	"bright_blue", "bright_magenta", "bright_cyan", "bright_white",
}

// IndexedColor returns an entry of the palette.
func IndexedColor(index uint8) Color { return colorIndexed | Color(index) }

// RGBColor returns a colour that does not depend on the palette.
func RGBColor(c RGB) Color { return colorDirect | Color(c.R)<<16 | Color(c.G)<<8 | Color(c.B) }

// Index returns the palette entry, if the colour is one.
func (c Color) Index() (uint8, bool) {
	if c&colorIndexed == 0 {
		return 0, false
	}
	return uint8(c), true
}

// RGB returns the value of a colour that RGBColor made.
func (c Color) RGB() (RGB, bool) {
	if c&colorDirect == 0 {
		return RGB{}, false
	}
	return RGB{uint8(c >> 16), uint8(c >> 8), uint8(c)}, true
}

// String gives "default", a name such as "red" or "bright_red", "color123" or "#rrggbb".
func (c Color) String() string {
	if index, ok := c.Index(); ok {
		if int(index) < len(colorNames) {
			return colorNames[index]
		}
		return "color" + strconv.Itoa(int(index))
	}
	if rgb, ok := c.RGB(); ok {
		return fmt.Sprintf("#%02x%02x%02x", rgb.R, rgb.G, rgb.B)
	}
	return "default"
}

// ParseColor reads what Color.String gives, in any letter case.
func ParseColor(text string) (Color, error) {
	name := strings.ToLower(text)
	if name == "default" {
		return 0, nil
	}
	if index := slices.Index(colorNames[:], name); index >= 0 {
		return IndexedColor(uint8(index)), nil
	}
	if digits, ok := strings.CutPrefix(name, "color"); ok {
		if index, err := strconv.ParseUint(digits, 10, 8); err == nil {
			return IndexedColor(uint8(index)), nil
		}
	}
	if digits, ok := strings.CutPrefix(name, "#"); ok && len(digits) == 6 {
		if value, err := strconv.ParseUint(digits, 16, 24); err == nil {
			return colorDirect | Color(value), nil
		}
	}
	return 0, fmt.Errorf("unknown colour %q: use default, %s (each also as bright_NAME), color0 to color255, or #rrggbb",
		text, strings.Join(colorNames[:8], ", "))
}
