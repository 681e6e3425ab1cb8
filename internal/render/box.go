package render

// The weights of a box character's arms.
const (
	noArm = iota
	lightArm
	heavyArm
	doubleArm
)

// boxArms has a hex digit for the weight of each arm, from U+2500 on: left, right, up, down.
var boxArms = [128]uint16{
	0x1100, 0x2200, 0x0011, 0x0022, 0x1100, 0x2200, 0x0011, 0x0022, // ─ ━ │ ┃ ┄ ┅ ┆ ┇
	0x1100, 0x2200, 0x0011, 0x0022, 0x0101, 0x0201, 0x0102, 0x0202, // ┈ ┉ ┊ ┋ ┌ ┍ ┎ ┏
	0x1001, 0x2001, 0x1002, 0x2002, 0x0110, 0x0210, 0x0120, 0x0220, // ┐ ┑ ┒ ┓ └ ┕ ┖ ┗
	0x1010, 0x2010, 0x1020, 0x2020, 0x0111, 0x0211, 0x0121, 0x0112, // ┘ ┙ ┚ ┛ ├ ┝ ┞ ┟
	0x0122, 0x0221, 0x0212, 0x0222, 0x1011, 0x2011, 0x1021, 0x1012, // ┠ ┡ ┢ ┣ ┤ ┥ ┦ ┧
	0x1022, 0x2021, 0x2012, 0x2022, 0x1101, 0x2101, 0x1201, 0x2201, // ┨ ┩ ┪ ┫ ┬ ┭ ┮ ┯
	0x1102, 0x2102, 0x1202, 0x2202, 0x1110, 0x2110, 0x1210, 0x2210, // ┰ ┱ ┲ ┳ ┴ ┵ ┶ ┷
	0x1120, 0x2120, 0x1220, 0x2220, 0x1111, 0x2111, 0x1211, 0x2211, // ┸ ┹ ┺ ┻ ┼ ┽ ┾ ┿
	0x1121, 0x1112, 0x1122, 0x2121, 0x1221, 0x2112, 0x1212, 0x2221, // ╀ ╁ ╂ ╃ ╄ ╅ ╆ ╇
	0x2212, 0x2122, 0x1222, 0x2222, 0x1100, 0x2200, 0x0011, 0x0022, // ╈ ╉ ╊ ╋ ╌ ╍ ╎ ╏
	0x3300, 0x0033, 0x0301, 0x0103, 0x0303, 0x3001, 0x1003, 0x3003, // ═ ║ ╒ ╓ ╔ ╕ ╖ ╗
	0x0310, 0x0130, 0x0330, 0x3010, 0x1030, 0x3030, 0x0311, 0x0133, // ╘ ╙ ╚ ╛ ╜ ╝ ╞ ╟
	0x0333, 0x3011, 0x1033, 0x3033, 0x3301, 0x1103, 0x3303, 0x3310, // ╠ ╡ ╢ ╣ ╤ ╥ ╦ ╧
	0x1130, 0x3330, 0x3311, 0x1133, 0x3333, 0x0101, 0x1001, 0x1010, // ╨ ╩ ╪ ╫ ╬ ╭ ╮ ╯
	0x0110, 0x0000, 0x0000, 0x0000, 0x1000, 0x0010, 0x0100, 0x0001, // ╰ ╱ ╲ ╳ ╴ ╵ ╶ ╷
	0x2000, 0x0020, 0x0200, 0x0002, 0x1200, 0x0012, 0x2100, 0x0021, // ╸ ╹ ╺ ╻ ╼ ╽ ╾ ╿
}

func (s *shape) box(char rune) {
	arms := int(boxArms[char-'─'])
	left, right, up, down := arms>>12, arms>>8&0xf, arms>>4&0xf, arms&0xf
	across, along := boxAxis{s, false}, boxAxis{s, true}
	switch {
	case '┄' <= char && char <= '┋', '╌' <= char && char <= '╏':
		dashes := 2
		if char <= '┋' {
			dashes = 3 + int(char-'┄')/4
		}
		across.dashes(left, dashes)
		along.dashes(up, dashes)
	case '╭' <= char && char <= '╰':
		s.roundCorner(right != noArm, down != noArm)
	case '╱' <= char && char <= '╳':
		w, h := float32(s.width), float32(s.height)
		if char != '╲' {
			s.stroke(point{0, h}, point{w, 0})
		}
		if char != '╱' {
			s.stroke(point{0, 0}, point{w, h})
		}
	default:
		across.arm(false, left, right, [2]int{up, down})
		across.arm(true, right, left, [2]int{up, down})
		along.arm(false, up, down, [2]int{left, right})
		along.arm(true, down, up, [2]int{left, right})
	}
}

// middle is the pixel that a light line runs through.
func middle(size int) int { return (size - 1) / 2 }

// boxAxis draws in one direction, so that one rule serves for horizontal and vertical arms.
type boxAxis struct {
	*shape
	vertical bool
}

func (a boxAxis) length() int {
	if a.vertical {
		return a.height
	}
	return a.width
}

// line draws from start to end, shifted sideways from the middle by offset.
func (a boxAxis) line(start, end, offset, weight int) {
	spread := 0
	if weight == heavyArm {
		spread = 1
	}
	if a.vertical {
		x := middle(a.width) + offset
		a.rect(x-spread, start, x+spread+1, end)
	} else {
		y := middle(a.height) + offset
		a.rect(start, y-spread, end, y+spread+1)
	}
}

func (a boxAxis) dashes(weight, count int) {
	for i := 0; weight != noArm && i < count; i++ {
		start, end := a.length()*i/count, a.length()*(i+1)/count
		a.line(start, max(start+1, end-max(1, (end-start)/3)), 0, weight)
	}
}

// arm draws the arm that goes to the near or the far edge, up to where it meets the arms at its sides.
func (a boxAxis) arm(far bool, weight, opposite int, sides [2]int) {
	rail := max(1, a.width/5) // from the middle to each line of a double arm
	draw := func(pastMiddle, offset int) {
		if far {
			a.line(middle(a.length())-pastMiddle, a.length(), offset, weight)
		} else {
			a.line(0, middle(a.length())+pastMiddle+1, offset, weight)
		}
	}
	switch {
	case weight == noArm:
	case weight == doubleArm:
		for side, offset := range [2]int{-rail, rail} {
			switch doubleArm {
			case sides[side]:
				draw(-rail, offset)
			case sides[1-side]:
				draw(rail, offset)
			default:
				draw(0, offset)
			}
		}
	case opposite == noArm && sides == [2]int{doubleArm, doubleArm}:
		draw(-rail, 0)
	case max(sides[0], sides[1]) == doubleArm:
		draw(rail, 0)
	case max(sides[0], sides[1]) == heavyArm:
		draw(1, 0)
	default:
		draw(0, 0)
	}
}

func (s *shape) roundCorner(right, down bool) {
	x, y, radius := middle(s.width), middle(s.height), middle(s.width)
	centreX, centreY, turn := x-radius, y-radius, 0.0
	if right {
		centreX, turn = x+radius, 0.25
		s.rect(centreX, y, s.width, y+1)
	} else {
		s.rect(0, y, centreX+1, y+1)
	}
	if down {
		centreY, turn = y+radius, 0.75-turn
		s.rect(x, centreY, x+1, s.height)
	} else {
		s.rect(x, 0, x+1, centreY+1)
	}
	if r := float32(radius); r > 0 {
		s.stroke(arc(point{float32(centreX) + 0.5, float32(centreY) + 0.5}, point{r, r}, turn, turn+0.25)...)
	}
}
