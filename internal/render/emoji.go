package render

import (
	"encoding/binary"
	"image"
	"image/png"
	"io"

	"golang.org/x/image/font/sfnt"
)

// colorBitmaps reads the PNG glyphs of a colour emoji font, which the sfnt package does not. It knows the layout that
// Noto Color Emoji has in OpenType's CBLC and CBDT tables: index format 1 and image format 17.
type colorBitmaps struct {
	file            io.ReaderAt
	locations, data int64 // where CBLC and CBDT start
}

// number reads a big-endian number of up to four bytes. Past the end of the file it is 0, which ends every search.
func (c *colorBitmaps) number(offset int64, size int) int64 {
	var bytes [4]byte
	if _, err := c.file.ReadAt(bytes[4-size:], offset); err != nil {
		return 0
	}
	return int64(binary.BigEndian.Uint32(bytes[:]))
}

// findColorBitmaps returns nil if the font has none.
func findColorBitmaps(file io.ReaderAt) *colorBitmaps {
	const tableCountAt, recordsAt, recordSize, cblc, cbdt = 4, 12, 16, 0x43424c43, 0x43424454
	c := &colorBitmaps{file: file}
	for i := range c.number(tableCountAt, 2) {
		switch record := recordsAt + recordSize*i; c.number(record, 4) {
		case cblc:
			c.locations = c.number(record+8, 4)
		case cbdt:
			c.data = c.number(record+8, 4)
		}
	}
	if c.locations == 0 || c.data == 0 {
		return nil
	}
	return c
}

// glyph returns a glyph's picture in the font's first size, or nil.
func (c *colorBitmaps) glyph(index sfnt.GlyphIndex) image.Image {
	const firstSizeAt, rangeSize, maxRanges, indexHeaderSize, imageHeaderSize = 8, 8, 1 << 10, 8, 9
	glyph := int64(index)
	ranges := c.locations + c.number(c.locations+firstSizeAt, 4)
	for i := range min(c.number(c.locations+firstSizeAt+8, 4), maxRanges) {
		entry := ranges + rangeSize*i
		first, last := c.number(entry, 2), c.number(entry+2, 2)
		if glyph < first || glyph > last {
			continue
		}
		header := ranges + c.number(entry+4, 4)
		if c.number(header, 2) != 1 || c.number(header+2, 2) != 17 {
			return nil
		}
		offsets := header + indexHeaderSize + 4*(glyph-first)
		start, end := c.number(offsets, 4)+imageHeaderSize, c.number(offsets+4, 4)
		return decodeBitmap(c.file, c.data+c.number(header+4, 4)+start, max(0, end-start))
	}
	return nil
}

func decodeBitmap(file io.ReaderAt, offset, size int64) image.Image {
	const maxSide = 255 // the font's metrics are single bytes
	config, err := png.DecodeConfig(io.NewSectionReader(file, offset, size))
	if err != nil || config.Width > maxSide || config.Height > maxSide {
		return nil
	}
	bitmap, err := png.Decode(io.NewSectionReader(file, offset, size))
	if err != nil {
		return nil
	}
	return bitmap
}
