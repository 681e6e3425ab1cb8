package screen

import "sync"

// Palette gives the colours their values. It starts as xterm's, light on dark, and follows OSC 4, 10, 11 and 12.
type Palette struct {
	Indexed                        [256]RGB
	Foreground, Background, Cursor RGB
}

var basicColors = [16]RGB{
	{0, 0, 0}, {205, 0, 0}, {0, 205, 0}, {205, 205, 0}, {0, 0, 238}, {205, 0, 205}, {0, 205, 205}, {229, 229, 229},
	{127, 127, 127}, {255, 0, 0}, {0, 255, 0}, {255, 255, 0}, {92, 92, 255}, {255, 0, 255}, {0, 255, 255}, {255, 255, 255},
}

var shared struct {
	once    sync.Once
	palette Palette
}

// defaultPalette is shared by every terminal until its program changes a colour.
func defaultPalette() *Palette {
	shared.once.Do(func() {
		p := &shared.palette
		p.Foreground, p.Background, p.Cursor = basicColors[7], basicColors[0], basicColors[7]
		copy(p.Indexed[:], basicColors[:])
		levels := [6]uint8{0, 95, 135, 175, 215, 255}
		for i := range 216 {
			p.Indexed[16+i] = RGB{levels[i/36], levels[i/6%6], levels[i%6]}
		}
		for i := range uint8(24) {
			p.Indexed[232+i] = RGB{8 + 10*i, 8 + 10*i, 8 + 10*i}
		}
	})
	return &shared.palette
}
