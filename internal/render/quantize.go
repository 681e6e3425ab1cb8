package render

import (
	"encoding/binary"
	"image"
	"image/color"
)

const paletteSize = 256

// pixel is the four bytes of an RGBA pixel, with red lowest. An opaque one is never 0.
type pixel uint32

func (p pixel) color() color.RGBA { return color.RGBA{uint8(p), uint8(p >> 8), uint8(p >> 16), 0xff} }

func (p pixel) distance(q pixel) int {
	a, b := p.color(), q.color()
	red, green, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return 3*red*red + 4*green*green + 2*blue*blue
}

// mapPixels fills dst with an index for each pixel of src. It asks once for a run of equal pixels, and stops at a refusal.
func mapPixels(dst *image.Paletted, src *image.RGBA, indexOf func(pixel) (uint8, bool)) bool {
	var last pixel
	var index uint8
	for y := dst.Rect.Min.Y; y < dst.Rect.Max.Y; y++ {
		from := src.Pix[src.PixOffset(dst.Rect.Min.X, y):]
		to := dst.Pix[dst.PixOffset(dst.Rect.Min.X, y):][:dst.Rect.Dx()]
		for x := range to {
			if p := pixel(binary.LittleEndian.Uint32(from[4*x:])); p != last {
				var ok bool
				if index, ok = indexOf(p); !ok {
					return false
				}
				last = p
			}
			to[x] = index
		}
	}
	return true
}

// indexExactly copies the area of dst from src, if it has few enough colours for a palette.
func indexExactly(dst *image.Paletted, src *image.RGBA) bool {
	indices := make(map[pixel]uint8, paletteSize)
	return mapPixels(dst, src, func(p pixel) (uint8, bool) {
		index, known := indices[p]
		if !known {
			if len(dst.Palette) == paletteSize {
				return 0, false
			}
			index = uint8(len(dst.Palette))
			indices[p], dst.Palette = index, append(dst.Palette, p.color())
		}
		return index, true
	})
}

// colorBucket gathers the pixels that agree in the top five bits of each channel.
type colorBucket struct {
	count, lead int
	color       pixel // that of the majority, so that a flat background keeps its exact colour from frame to frame
	distance    int   // to its palette entry
	index       uint8
}

func bucketOf(p pixel) int { return int(p>>3&0x1f | p>>6&0x3e0 | p>>9&0x7c00) }

// indexNearly copies the area of dst from src with the palette that it builds by adding, each time, the colour whose
// pixels are served worst so far.
func indexNearly(dst *image.Paletted, src *image.RGBA) {
	buckets := make([]colorBucket, 1<<15)
	var used []*colorBucket
	for y := dst.Rect.Min.Y; y < dst.Rect.Max.Y; y++ {
		from := src.Pix[src.PixOffset(dst.Rect.Min.X, y):]
		for x := range dst.Rect.Dx() {
			p := pixel(binary.LittleEndian.Uint32(from[4*x:]))
			b := &buckets[bucketOf(p)]
			if b.count++; b.count == 1 {
				used, b.distance = append(used, b), 1<<20
			}
			if b.lead == 0 || b.color == p {
				b.color = p
				b.lead++
			} else {
				b.lead--
			}
		}
	}
	dst.Palette = nil
	for worst := used[0]; worst.distance > 0 && len(dst.Palette) < paletteSize; {
		chosen, index := worst.color, uint8(len(dst.Palette))
		dst.Palette = append(dst.Palette, chosen.color())
		worst.distance, worst.index = 0, index
		for _, b := range used {
			if distance := b.color.distance(chosen); distance < b.distance {
				b.distance, b.index = distance, index
			}
			if int64(b.distance)*int64(b.count) > int64(worst.distance)*int64(worst.count) {
				worst = b
			}
		}
	}
	mapPixels(dst, src, func(p pixel) (uint8, bool) { return buckets[bucketOf(p)].index, true })
}
