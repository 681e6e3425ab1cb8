package screen

import "sync"

// Palette gives the colours their values. It starts as the theme's, and follows OSC 4, 10, 11 and 12.
type Palette struct {
	Indexed                        [256]RGB
	Foreground, Background, Cursor RGB
}

// Theme names the colours that a terminal starts with: "xterm", which is also the zero value's, "dark" or "light".
type Theme string

// Each palette is shared by every terminal until its program changes a colour.
var themes = map[Theme]func() *Palette{
	"xterm": paletteOf(0xe5e5e5, 0x000000, [16]uint32{
		0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
		0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
	}),
	// All but black can be read on the background. Red and blue are as dark as that allows, since white is written on them.
	"dark": paletteOf(0xe4e6eb, 0x0d0f13, [16]uint32{
		0x000000, 0xe0443e, 0x3fb864, 0xd9b13b, 0x3d78e8, 0xc060d0, 0x35b8c4, 0xe4e6eb,
		0x868c98, 0xff8078, 0x70e090, 0xffe070, 0x85b0ff, 0xe89cf5, 0x78e4ee, 0xffffff,
	}),
	// All but the whites can be read on the background. Green, yellow and cyan are as light as that allows, since black
	// is written on them.
	"light": paletteOf(0x1c1f26, 0xffffff, [16]uint32{
		0x000000, 0xb81e1e, 0x1a8738, 0x966f00, 0x1a45b8, 0x9828a8, 0x00828f, 0xe4e6eb,
		0x646a76, 0xd63030, 0x0e7a2c, 0x8a6a00, 0x2f66e0, 0xb53cc6, 0x007682, 0xffffff,
	}),
}

// paletteOf takes colours as 0xrrggbb, and adds xterm's cube and greys.
func paletteOf(foreground, background uint32, basic [16]uint32) func() *Palette {
	return sync.OnceValue(func() *Palette {
		rgb := func(c uint32) RGB { return RGB{uint8(c >> 16), uint8(c >> 8), uint8(c)} }
		p := &Palette{Foreground: rgb(foreground), Background: rgb(background), Cursor: rgb(foreground)}
		for i, color := range basic {
			p.Indexed[i] = rgb(color)
		}
		levels := [6]uint8{0, 95, 135, 175, 215, 255}
		for i := range 216 {
			p.Indexed[16+i] = RGB{levels[i/36], levels[i/6%6], levels[i%6]}
		}
		for i := range uint8(24) {
			p.Indexed[232+i] = RGB{8 + 10*i, 8 + 10*i, 8 + 10*i}
		}
		return p
	})
}
