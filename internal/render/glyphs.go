package render

import (
	"image"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	maxCachedGlyphs = 8192
	italicSlant     = 0.2
	// Outlines are loaded at this size and scaled, since the size of the picture is no whole number.
	outlineSize = 256
)

// glyph is the ink of one cell, placed relative to the cell's corner. It may reach a little into the cells beside it.
type glyph struct {
	mask  *image.Alpha // for ink in the text's colour
	color *image.RGBA  // instead, for an emoji
}

type glyphKey struct {
	text  string
	shape rune // instead of text
	width int
	attrs screen.Attrs // Bold and Italic
}

// glyphCache makes the glyphs for one picture or animation.
type glyphCache struct {
	metrics
	fonts  *fontSet
	glyphs map[glyphKey]glyph
	buffer sfnt.Buffer
	pen    vector.Rasterizer
}

func (c *glyphCache) forCell(cell *drawnCell) glyph {
	if char, ok := shapeOf(cell.text); ok {
		return c.forShape(char)
	}
	return c.get(glyphKey{text: cell.text, width: cell.width, attrs: cell.attrs & (screen.Bold | screen.Italic)})
}

func (c *glyphCache) forShape(char rune) glyph { return c.get(glyphKey{shape: char}) }

func (c *glyphCache) get(key glyphKey) glyph {
	g, ok := c.glyphs[key]
	if ok {
		return g
	}
	if key.shape != 0 {
		g = c.fillShape(newShape(key.shape, c.metrics))
	} else {
		g = c.drawText(key)
	}
	if c.glyphs == nil || len(c.glyphs) == maxCachedGlyphs {
		c.glyphs = map[glyphKey]glyph{}
	}
	c.glyphs[key] = g
	return g
}

func (c *glyphCache) fillShape(s *shape) glyph {
	c.pen.Reset(s.width, s.height)
	for _, polygon := range s.polygons {
		c.pen.MoveTo(polygon[0].x, polygon[0].y)
		for _, p := range polygon[1:] {
			c.pen.LineTo(p.x, p.y)
		}
		c.pen.ClosePath()
	}
	return c.takeMask(0, s.opacity)
}

// takeMask turns what the pen has drawn into a glyph that starts at left.
func (c *glyphCache) takeMask(left int, opacity float32) glyph {
	mask := image.NewAlpha(c.pen.Bounds())
	c.pen.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	mask.Rect = mask.Rect.Add(image.Pt(left, 0))
	// With 13 levels, the colours of most screens fit a GIF's palette, and a PNG is smaller.
	const steps = 12
	for i, alpha := range mask.Pix {
		mask.Pix[i] = uint8(int(float32(alpha)*opacity*steps/0xff+0.5) * 0xff / steps)
	}
	return glyph{mask: mask}
}

// overhang is how far a glyph may reach past each side of its cell, as italics do.
func (c *glyphCache) overhang() int { return c.width / 3 }

func (c *glyphCache) drawText(key glyphKey) glyph {
	base, size := utf8.DecodeRuneInString(key.text)
	box := key.width * c.width
	c.pen.Reset(box+2*c.overhang(), c.height)
	if isRegionalIndicator(base) {
		// A flag takes a shaping engine, so its country code stands in.
		for i, char := range []rune(key.text) {
			if found, ok := c.find(char-'🇦'+'A', screen.Bold, false); ok && i < key.width {
				c.trace(found, c.place(found, i*c.width, c.width), key.attrs)
			}
		}
		return c.takeMask(-c.overhang(), 1)
	}
	emoji := key.width == 2 || strings.ContainsRune(key.text, '\ufe0f')
	found, ok := c.find(base, key.attrs, emoji && base >= utf8.RuneSelf)
	switch {
	case !ok && !unicode.IsSpace(base):
		return c.placeholder(box)
	case found.bitmap != nil:
		return c.fitBitmap(found.bitmap, box)
	}
	at := c.place(found, 0, box)
	top := at.y + float32(found.outline.Bounds().Min.Y)*at.scale
	c.trace(found, at, key.attrs)
	for _, char := range key.text[size:] {
		if unicode.In(char, unicode.Mn, unicode.Me) && !unicode.Is(unicode.Variation_Selector, char) {
			top = c.traceMark(char, key.attrs, box, top)
		}
	}
	return c.takeMask(-c.overhang(), 1)
}

func isRegionalIndicator(char rune) bool { return '🇦' <= char && char <= '🇿' }

// traceMark centres a combining mark. One that belongs above goes over top, the top of the ink so far, which it updates.
func (c *glyphCache) traceMark(char rune, attrs screen.Attrs, box int, top float32) float32 {
	mark, ok := c.find(char, attrs, false)
	if !ok || mark.bitmap != nil {
		return top
	}
	bounds := mark.outline.Bounds()
	at := placement{y: float32(c.baseline()), scale: c.fontSize() / float32(fixed.I(outlineSize))}
	at.x = (float32(box) - float32(bounds.Min.X+bounds.Max.X)*at.scale) / 2
	if bounds.Max.Y < -fixed.I(outlineSize)/2 {
		at.y = min(at.y, top-0.5-float32(bounds.Max.Y)*at.scale)
		top = at.y + float32(bounds.Min.Y)*at.scale
	}
	c.trace(mark, at, attrs)
	return top
}

// fontGlyph is a character as a font has it. Its outline is valid until the next search.
type fontGlyph struct {
	outline  sfnt.Segments
	advance  fixed.Int26_6
	bitmap   image.Image
	embedded bool
	bold     bool
}

func (c *glyphCache) find(char rune, attrs screen.Attrs, emoji bool) (fontGlyph, bool) {
	bold := attrs&screen.Bold != 0
	for face := range c.fonts.candidates(bold, emoji) {
		index, err := face.GlyphIndex(&c.buffer, char)
		if err != nil || index == 0 {
			continue
		}
		if face.bitmaps != nil {
			if bitmap := face.bitmaps.glyph(index); bitmap != nil {
				return fontGlyph{bitmap: bitmap}, true
			}
			continue
		}
		advance, err := face.GlyphAdvance(&c.buffer, index, fixed.I(outlineSize), font.HintingNone)
		if err != nil {
			continue
		}
		if outline, err := face.LoadGlyph(&c.buffer, index, fixed.I(outlineSize), nil); err == nil {
			isBold := bold && face == c.fonts.bold()
			return fontGlyph{outline: outline, advance: advance, bold: isBold, embedded: isBold || face == c.fonts.regular()}, true
		}
	}
	return fontGlyph{}, false
}

// placement puts an outline's origin at a pixel of the cell.
type placement struct{ x, y, scale float32 }

// place centres a glyph in the box pixels from left, and shrinks it if it is too wide.
func (c *glyphCache) place(g fontGlyph, left, box int) placement {
	size := c.fontSize()
	if !g.embedded {
		// At full size this is 16 pixels, at which Unifont's squares are the picture's.
		size = float32(math.Floor(float64(size)))
	}
	scale := size / float32(fixed.I(outlineSize))
	y := float32(c.baseline())
	if advance := float32(g.advance); advance*scale > float32(box+1) {
		shrunk := float32(box+1) / advance
		y -= (1 - shrunk/scale) * size / 3
		scale = shrunk
	}
	x := math.Round(float64(float32(box)-float32(g.advance)*scale) / 2)
	return placement{float32(left) + float32(x), y, scale}
}

func (c *glyphCache) trace(g fontGlyph, at placement, attrs screen.Attrs) {
	var slant float32
	if attrs&screen.Italic != 0 {
		slant = italicSlant
	}
	c.traceOutline(g.outline, at, slant)
	if attrs&screen.Bold != 0 && !g.bold {
		at.x += float32(c.width) / 16
		c.traceOutline(g.outline, at, slant)
	}
}

func (c *glyphCache) traceOutline(outline sfnt.Segments, at placement, slant float32) {
	pivot := float32(c.height) / 2
	for i, segment := range outline {
		var p [3]point
		for j, arg := range segment.Args {
			p[j].y = at.y + float32(arg.Y)*at.scale
			p[j].x = float32(c.overhang()) + at.x + float32(arg.X)*at.scale + (pivot-p[j].y)*slant
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			if i > 0 {
				c.pen.ClosePath()
			}
			c.pen.MoveTo(p[0].x, p[0].y)
		case sfnt.SegmentOpLineTo:
			c.pen.LineTo(p[0].x, p[0].y)
		case sfnt.SegmentOpQuadTo:
			c.pen.QuadTo(p[0].x, p[0].y, p[1].x, p[1].y)
		case sfnt.SegmentOpCubeTo:
			c.pen.CubeTo(p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y)
		}
	}
	c.pen.ClosePath()
}

// placeholder is an empty frame, for a character that no font has.
func (c *glyphCache) placeholder(box int) glyph {
	s := &shape{metrics: metrics{box, c.height}, opacity: 0.75}
	inset := c.width / 8
	left, top, right, bottom := inset, c.height/7, box-inset, c.baseline()+1
	s.rect(left, top, right, top+1)
	s.rect(left, bottom-1, right, bottom)
	s.rect(left, top, left+1, bottom)
	s.rect(right-1, top, right, bottom)
	return c.fillShape(s)
}

func (c *glyphCache) fitBitmap(bitmap image.Image, box int) glyph {
	size := bitmap.Bounds().Size()
	scale := min(float64(box)/float64(size.X), float64(c.height)/float64(size.Y))
	width, height := max(1, int(float64(size.X)*scale)), max(1, int(float64(size.Y)*scale))
	fitted := image.NewRGBA(image.Rect(0, 0, width, height).Add(image.Pt((box-width)/2, (c.height-height)/2)))
	draw.BiLinear.Scale(fitted, fitted.Rect, bitmap, bitmap.Bounds(), draw.Src, nil)
	return glyph{color: fitted}
}
