package render

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Shapes that are not characters have numbers past the end of Unicode.
const (
	strikeShape = unicode.MaxRune + 1 + iota
	overlineShape
	underlineCursorShape
	barCursorShape
	underlineShapes // plus a screen.Underline
)

type point struct{ x, y float32 }

// shape is what fills one cell, as polygons in pixels. A font's glyphs do not meet the edges of the cell exactly, so
// whatever must join its neighbours is drawn from these, in PNG and SVG alike.
type shape struct {
	metrics
	polygons [][]point // all clockwise, so that overlaps add up
	opacity  float32
	curved   bool // has edges off the pixel grid
}

// shapeOf gives the character of a cell if it is drawn as a shape.
func shapeOf(text string) (rune, bool) {
	char, size := utf8.DecodeRuneInString(text)
	return char, size == len(text) && drawerFor(char) != nil
}

func drawerFor(char rune) func(*shape, rune) {
	switch {
	case '⎺' <= char && char <= '⎽':
		return (*shape).scanLine
	case '─' <= char && char <= '╿':
		return (*shape).box
	case '▀' <= char && char <= '▟':
		return (*shape).block
	case 0x2800 <= char && char <= 0x28ff:
		return (*shape).braille
	case 0xe0a0 <= char && char <= 0xe0a3:
		return (*shape).powerlineSign
	case 0xe0b0 <= char && char <= 0xe0b7:
		return (*shape).powerline
	case 0xe0b8 <= char && char <= 0xe0bf:
		return (*shape).powerlineSlope
	case 0x1fb00 <= char && char <= 0x1fb3b:
		return (*shape).sextant
	case char > unicode.MaxRune:
		return (*shape).decoration
	}
	return nil
}

func newShape(char rune, m metrics) *shape {
	s := &shape{metrics: m, opacity: 1}
	drawerFor(char)(s, char)
	return s
}

func (s *shape) rect(left, top, right, bottom int) {
	x0, y0, x1, y1 := float32(left), float32(top), float32(right), float32(bottom)
	s.polygons = append(s.polygons, []point{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}})
}

func (s *shape) polygon(points ...point) {
	s.polygons, s.curved = append(s.polygons, points), true
}

// stroke draws a thin line through the points.
func (s *shape) stroke(points ...point) {
	const halfWidth = 0.55
	for i, to := range points[1:] {
		from := points[i]
		scale := halfWidth / float32(math.Hypot(float64(to.x-from.x), float64(to.y-from.y)))
		dx, dy := (to.y-from.y)*scale, (from.x-to.x)*scale
		s.polygon(point{from.x + dx, from.y + dy}, point{to.x + dx, to.y + dy}, point{to.x - dx, to.y - dy}, point{from.x - dx, from.y - dy})
	}
}

// arc gives points on an ellipse, clockwise between two angles that count whole turns from three o'clock.
func arc(centre, radius point, from, to float64) []point {
	steps := max(6, int(12*(to-from)))
	points := make([]point, steps+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (from + (to-from)*float64(i)/float64(steps)))
		points[i] = point{centre.x + radius.x*float32(cos), centre.y + radius.y*float32(sin)}
	}
	return points
}

func (s *shape) horizontal(y int) { s.rect(0, y, s.width, y+1) }

func (s *shape) scanLine(char rune) {
	s.horizontal((s.height - 1) * [...]int{0, 1, 3, 4}[char-'⎺'] / 4)
}

// mosaic fills the parts of a grid of two columns for which bits, in reading order, are set.
func (s *shape) mosaic(bits, rows int) {
	for part := range 2 * rows {
		if x, y := part%2, part/2; bits&(1<<part) != 0 {
			s.rect(s.width*x/2, s.height*y/rows, s.width*(x+1)/2, s.height*(y+1)/rows)
		}
	}
}

func (s *shape) block(char rune) {
	eighths := func(size int, n rune) int { return max(1, (size*int(n)+4)/8) }
	switch {
	case char == '▀':
		s.mosaic(0b0011, 2)
	case char <= '█':
		s.rect(0, s.height-eighths(s.height, char-'▀'), s.width, s.height)
	case char <= '▏':
		s.rect(0, 0, eighths(s.width, '▐'-char), s.height)
	case char == '▐':
		s.mosaic(0b10, 1)
	case char <= '▓':
		s.rect(0, 0, s.width, s.height)
		s.opacity = float32(char-'▐') / 4
	case char == '▔':
		s.rect(0, 0, s.width, eighths(s.height, 1))
	case char == '▕':
		s.rect(s.width-eighths(s.width, 1), 0, s.width, s.height)
	default:
		s.mosaic([...]int{0b0100, 0b1000, 0b0001, 0b1101, 0b1001, 0b0111, 0b1011, 0b0010, 0b0110, 0b1110}[char-'▖'], 2)
	}
}

func (s *shape) sextant(char rune) {
	bits := int(char-0x1fb00) + 1
	// The two half blocks are not encoded again.
	for _, skipped := range [...]int{0b010101, 0b101010} {
		if bits >= skipped {
			bits++
		}
	}
	s.mosaic(bits, 3)
}

func (s *shape) braille(char rune) {
	w, h := float32(s.width), float32(s.height)
	for bit, at := range [...]point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if char&(1<<bit) != 0 {
			s.polygon(arc(point{w * (at.x + 0.5) / 2, h * (at.y + 0.5) / 4}, point{w * 0.16, w * 0.16}, 0, 1)...)
		}
	}
}

// powerline draws the separators of status lines: pointed or round, to the right or left, solid or thin.
func (s *shape) powerline(char rune) {
	const thin, leftward, round = 1, 2, 4
	w, h := float32(s.width), float32(s.height)
	var outline []point
	switch char & (leftward | round) {
	case 0:
		outline = []point{{0, 0}, {w, h / 2}, {0, h}}
	case leftward:
		outline = []point{{w, h}, {0, h / 2}, {w, 0}}
	case round:
		outline = arc(point{0, h / 2}, point{w, h / 2}, -0.25, 0.25)
	default:
		outline = arc(point{w, h / 2}, point{w, h / 2}, 0.25, 0.75)
	}
	if char&thin != 0 {
		s.stroke(outline...)
	} else {
		s.polygon(outline...)
	}
}

// powerlineSlope draws the sloping separators: the half of the cell at one corner, or only the diagonal beside it.
func (s *shape) powerlineSlope(char rune) {
	const thin = 1
	w, h := float32(s.width), float32(s.height)
	// The corner is the middle point: lower left, lower right, upper left, upper right.
	half := [...][]point{
		{{w, h}, {0, h}, {0, 0}}, {{w, 0}, {w, h}, {0, h}}, {{0, h}, {0, 0}, {w, 0}}, {{0, 0}, {w, 0}, {w, h}},
	}[(char-0xe0b8)/2]
	if char&thin != 0 {
		s.stroke(half[0], half[2])
	} else {
		s.polygon(half...)
	}
}

// powerlineSign draws the signs of status lines, which are laid out for a cell of 10 by 20.
func (s *shape) powerlineSign(char rune) {
	const branch, lineNumber, padlock, columnNumber = 0xe0a0, 0xe0a1, 0xe0a2, 0xe0a3
	scaled := func(points ...point) []point {
		for i, p := range points {
			points[i] = point{p.x * float32(s.width) / 10, p.y * float32(s.height) / 20}
		}
		return points
	}
	line := func(points ...point) { s.stroke(scaled(points...)...) }
	area := func(points ...point) { s.polygon(scaled(points...)...) }
	letterN := func() { line(point{4.5, 18}, point{4.5, 11}, point{8.5, 18}, point{8.5, 11}) }
	switch char {
	case branch:
		line(point{2.5, 1}, point{2.5, 19})
		line(point{2.5, 15}, point{3.5, 12.5}, point{6.5, 10.5}, point{7.5, 8.5}, point{7.5, 6})
		area(point{7.5, 2.5}, point{10, 6.5}, point{5, 6.5})
	case lineNumber:
		line(point{1.5, 2}, point{1.5, 8.5}, point{6, 8.5})
		letterN()
	case columnNumber:
		line(arc(point{4, 5.5}, point{2.5, 3}, 0.12, 0.88)...)
		letterN()
	case padlock:
		line(slices.Concat([]point{{2.5, 9}}, arc(point{5, 6}, point{2.5, 2.5}, 0.5, 1), []point{{7.5, 9}})...)
		// The body goes around its keyhole.
		area(point{1, 9}, point{9, 9}, point{9, 11}, point{4, 11}, point{4, 14}, point{1, 14})
		area(point{6, 11}, point{9, 11}, point{9, 16}, point{1, 16}, point{1, 14}, point{6, 14})
	}
}

func (s *shape) decoration(id rune) {
	under := min(s.baseline()+2, s.height-1)
	cursorSize := max(1, s.width/5)
	switch id {
	case strikeShape:
		s.horizontal(s.height / 2)
	case overlineShape:
		s.horizontal(0)
	case underlineCursorShape:
		s.rect(0, s.height-cursorSize, s.width, s.height)
	case barCursorShape:
		s.rect(0, 0, cursorSize, s.height)
	case underlineShapes + rune(screen.DoubleUnderline):
		s.horizontal(under - 1)
		s.horizontal(min(under+1, s.height-1))
	case underlineShapes + rune(screen.CurlyUnderline):
		wave := make([]point, s.width+1)
		for x := range wave {
			wave[x] = point{float32(x), float32(under) + 0.5 + 1.5*float32(math.Sin(2*math.Pi*float64(x)/float64(s.width)))}
		}
		s.stroke(wave...)
	case underlineShapes + rune(screen.DottedUnderline):
		for x := 0; x < s.width; x += 2 {
			s.rect(x, under, x+1, under+1)
		}
	case underlineShapes + rune(screen.DashedUnderline):
		s.rect(s.width/5, under, s.width*4/5, under+1)
	default:
		s.horizontal(under)
	}
}
