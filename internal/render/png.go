package render

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// Cells shrink on a screen that would pass this many pixels. At the least width, the largest screen has 16 million.
const (
	maxPNGPixels      = 8 << 20
	leastPNGCellWidth = 4
)

// PNG draws the screen as a terminal shows it.
func PNG(snap *screen.Snapshot) ([]byte, error) {
	return encodePNG(snap, fitCells(snap.Width, snap.Height, maxPNGPixels, longestSide, leastPNGCellWidth))
}

// PNGWithin is PNG with at most maxSide pixels a side, however small that makes the text.
func PNGWithin(snap *screen.Snapshot, maxSide int) ([]byte, error) {
	return encodePNG(snap, fitCells(snap.Width, snap.Height, maxPNGPixels, maxSide, 1))
}

// encodePNG writes the file itself, a row of cells at a time. The png package wants the whole picture in memory, and
// takes twice as long, because it tries five filters on every line.
func encodePNG(snap *screen.Snapshot, m metrics) ([]byte, error) {
	width, height := m.pictureSize(snap.Width, snap.Height)
	var data bytes.Buffer
	compressor, err := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	c := newCanvas(snap.Width, 1, m, machineFonts())
	_, bg := defaultColors(snap)
	var lines []byte
	// The canvas slides down the picture. The rows just outside the screen give the margins.
	for row := -1; row <= snap.Height; row++ {
		top := m.margin() + row*m.height
		c.image.Rect = image.Rect(0, max(top, 0), width, min(top+m.height, height))
		if row < 0 || row == snap.Height {
			c.fill(c.image.Rect, bg)
		} else {
			c.paintRow(snap, row)
		}
		lines = appendScanLines(lines[:0], c.image)
		if _, err := compressor.Write(lines); err != nil {
			return nil, err
		}
	}
	if err := compressor.Close(); err != nil {
		return nil, err
	}
	const bitDepth, trueColor = 8, 2
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, bitDepth, trueColor, 0, 0, 0))
	return appendChunk(appendChunk(file, "IDAT", data.Bytes()), "IEND", nil), nil
}

// appendScanLines appends the pixels as RGB. Unfiltered, repeated glyphs compress best.
func appendScanLines(dst []byte, pixels *image.RGBA) []byte {
	const noFilter = 0
	for y := range pixels.Rect.Dy() {
		dst = append(dst, noFilter)
		for line := pixels.Pix[y*pixels.Stride:][:pixels.Stride]; len(line) >= 4; line = line[4:] {
			dst = append(dst, line[0], line[1], line[2])
		}
	}
	return dst
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
