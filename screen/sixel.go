package screen

import "image"

// drawSixel puts a picture into the cells from the cursor on, and leaves the cursor in its last row.
func (t *terminal) drawSixel(s *sequence, data []byte) {
	pixels, lastBand, err := decodeSixel(data)
	if err != nil {
		return // the protocol has no way to say so
	}
	size := cellsFor(pixels.Rect.Max)
	origin, area := image.Point{}, t.screenCells()
	if !t.modes.has(modeSixelDisplay) {
		origin = image.Pt(t.col, t.row)
		area.Max.X = t.rightEdge() + 1
		area.Min.Y = min(t.row, t.margins.top)
		// Data that ends with a new band has moved the cursor to it, as on a VT340.
		origin.Y -= t.indexBy(max(size.Y-1, lastBand/CellHeight))
		area.Max.Y = t.row + 1
		if t.modes.has(modeSixelCursorRight) {
			t.col = min(t.col+size.X, area.Max.X-1)
		}
	}
	const keepBackground = 1
	t.images.lastSixelID = (t.images.lastSixelID + 1) & colorValueMask
	stored := &storedImage{Bitmap: newBitmap(pixels), id: t.images.lastSixelID, historyEnd: t.history.end()}
	t.fillWithSixel(stored, origin, area, s.raw(1) == keepBackground)
	t.forgetReplacedSixels()
	t.storeImage(stored)
}

// fillWithSixel writes a sixel's cells, as far as they are in an area. A transparent one leaves those that it draws
// nothing in.
func (t *terminal) fillWithSixel(stored *storedImage, origin image.Point, area image.Rectangle, transparent bool) {
	t.images.inCells = true
	area = area.Intersect(image.Rectangle{origin, origin.Add(cellsFor(stored.Rect.Max))})
	for y := area.Min.Y; y < area.Max.Y; y++ {
		r := t.active.rows[y]
		// Reflow must not join the rows of a picture.
		r.setWrapped(false)
		for x := area.Min.X; x < area.Max.X; x++ {
			at, background := image.Pt(x, y).Sub(origin), t.pen.bg
			if transparent {
				if !stored.drawsIn(at) {
					continue
				}
				background = r.pen(x).bg
			}
			r.putRune(x, sixelCell, 1, new(sixelPen(stored.id, at, background)))
		}
	}
}

// drawsIn reports whether any pixel of one of the picture's cells can be seen.
func (b *Bitmap) drawsIn(cell image.Point) bool {
	area := pixelsOf(image.Rectangle{cell, cell.Add(image.Pt(1, 1))}).Intersect(b.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if b.NRGBAAt(x, y).A != 0 {
				return true
			}
		}
	}
	return false
}

// forgetReplacedSixels frees those of which no cell is left, so that a film does not fill the store.
func (t *terminal) forgetReplacedSixels() {
	shown := t.shownImages()
	t.forgetImages(func(stored *storedImage) bool {
		return stored.screen == nil && !shown[stored] && stored.historyEnd == t.history.end()
	})
}

// reportGraphics is XTSMGRAPHICS. Nothing can be changed, so a request to do so is told what stays in force.
func (t *terminal) reportGraphics(s *sequence) {
	const colorRegisters, geometry = 1, 2
	const read, readLimit = 1, 4
	// A picture of this size is within the limits.
	const widest, tallest = 3840, 2160
	item, action := s.arg(0, 0), s.raw(1)
	switch {
	case action < read || action > readLimit:
	case t.has(pictures) && item == colorRegisters:
		t.reply("\x1b[?1;0;%dS", sixelColors)
	case t.has(pictures) && item == geometry && action == readLimit:
		t.reply("\x1b[?2;0;%d;%dS", widest, tallest)
	case t.has(pictures) && item == geometry:
		t.reply("\x1b[?2;0;%d;%dS", min(t.width*CellWidth, widest), min(t.height*CellHeight, tallest))
	case action == read || action == readLimit:
		t.reply("\x1b[?%d;3;0S", item)
	}
}
