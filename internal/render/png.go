package render

import (
	"bytes"
	"image"
	"image/png"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Cells shrink on a screen that would pass this many pixels. At the least width, the largest screen has 16 million.
const (
	maxPNGPixels      = 8 << 20
	leastPNGCellWidth = 4
)

// PNG draws the screen as a terminal shows it.
func PNG(snap *screen.Snapshot) ([]byte, error) {
	c := newCanvas(snap.Width, snap.Height, fitCells(snap.Width, snap.Height, maxPNGPixels, leastPNGCellWidth), machineFonts())
	c.paint(snap)
	var picture image.Image = c.image
	if indexed := image.NewPaletted(c.image.Rect, nil); indexExactly(indexed, c.image) {
		picture = indexed
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	return out.Bytes(), err
}
