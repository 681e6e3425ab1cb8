package render

import (
	"image"
	"image/draw"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// canvas paints screens into pixels. Nothing in a row reaches into another, so rows can be repainted one by one.
type canvas struct {
	metrics
	image    *image.RGBA
	glyphs   glyphCache
	cells    []drawnCell
	overlays []overlay
}

func newCanvas(cols, rows int, m metrics, fonts *fontSet) *canvas {
	width, height := m.pictureSize(cols, rows)
	return &canvas{metrics: m, image: image.NewRGBA(image.Rect(0, 0, width, height)), glyphs: glyphCache{metrics: m, fonts: fonts}}
}

func (c *canvas) paint(snap *screen.Snapshot) {
	_, bg := defaultColors(snap)
	width, height := c.pictureSize(snap.Width, snap.Height)
	c.fill(image.Rect(0, 0, width, height), bg)
	for row := range snap.Rows {
		c.paintRow(snap, row)
	}
}

// paintRow returns the pixels that it covered.
func (c *canvas) paintRow(snap *screen.Snapshot, row int) image.Rectangle {
	_, bg := defaultColors(snap)
	width, _ := c.pictureSize(snap.Width, snap.Height)
	top := c.margin() + row*c.height
	corner := func(col int) image.Point { return image.Pt(c.margin()+col*c.width, top) }
	band := image.Rect(0, top, width, top+c.height)
	c.fill(band, bg)
	pictures := newImagePainter(snap)
	paintImages := func(layer screen.Layer) {
		if len(pictures.images) > 0 {
			pictures.paintLayer(c.image.SubImage(band).(*image.RGBA), layer, c.metrics, image.Pt(c.margin(), c.margin()))
		}
	}
	paintImages(screen.UnderBackgrounds)
	c.cells, c.overlays = slices.AppendSeq(c.cells[:0], drawnCells(snap, row)), c.overlays[:0]
	for i := range c.cells {
		if cell := &c.cells[i]; cell.bg != bg {
			c.fill(image.Rect(0, 0, cell.width*c.width, c.height).Add(corner(cell.col)), cell.bg)
		}
	}
	paintImages(screen.UnderText)
	for i := range c.cells {
		cell := &c.cells[i]
		if cell.text != " " {
			c.stamp(c.glyphs.forCell(cell), corner(cell.col), cell.fg)
		}
		c.overlays = cell.appendOverlays(c.overlays)
	}
	for _, o := range c.overlays {
		c.stamp(c.glyphs.forShape(o.shape), corner(o.col), o.color)
	}
	paintImages(screen.OverText)
	return band
}

func (c *canvas) fill(area image.Rectangle, color screen.RGB) {
	if area = area.Intersect(c.image.Rect); area.Empty() {
		return
	}
	first := c.image.Pix[c.image.PixOffset(area.Min.X, area.Min.Y):][:4*area.Dx()]
	for x := 0; x < len(first); x += 4 {
		first[x], first[x+1], first[x+2], first[x+3] = color.R, color.G, color.B, 0xff
	}
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		copy(c.image.Pix[c.image.PixOffset(area.Min.X, y):], first)
	}
}

func (c *canvas) stamp(g glyph, corner image.Point, ink screen.RGB) {
	if g.color != nil {
		draw.Draw(c.image, g.color.Rect.Add(corner), g.color, g.color.Rect.Min, draw.Over)
		return
	}
	area := g.mask.Rect.Add(corner).Intersect(c.image.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		pixels := c.image.Pix[c.image.PixOffset(area.Min.X, y):]
		for x, alpha := range g.mask.Pix[g.mask.PixOffset(area.Min.X-corner.X, y-corner.Y):][:area.Dx()] {
			if alpha != 0 {
				p := pixels[4*x : 4*x+3]
				p[0], p[1], p[2] = mix(p[0], ink.R, alpha), mix(p[1], ink.G, alpha), mix(p[2], ink.B, alpha)
			}
		}
	}
}
