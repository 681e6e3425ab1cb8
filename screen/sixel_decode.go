package screen

// The Go libraries that decode sixel take memory for whatever size the data names, and misread common output, so this
// is our own. It follows chapter 14 of the VT330/VT340 Programmer Reference Manual, with square pixels.

import (
	"encoding/binary"
	"errors"
	"image"
	"math/bits"

	"github.com/lucasb-eyer/go-colorful"
)

const (
	sixelColors = 1024
	bandHeight  = 6
	// maxSixelStrokes bounds the time for data that paints the same pixels over and over. Each paints up to six.
	maxSixelStrokes = 2 * maxImagePixels
)

// vt340Colors are what the first registers start with, in percent.
var vt340Colors = [...][3]int{
	{0, 0, 0}, {20, 20, 80}, {80, 13, 13}, {20, 80, 20}, {80, 20, 80}, {20, 80, 80}, {80, 80, 20}, {53, 53, 53},
	{26, 26, 26}, {33, 33, 60}, {60, 26, 26}, {33, 60, 33}, {60, 33, 60}, {33, 60, 60}, {60, 60, 33}, {80, 80, 80},
}

// sixelReader goes through the data once. Without pixels to paint, it only measures.
type sixelReader struct {
	pixels  *image.NRGBA
	palette [sixelColors]uint32 // the four bytes of a pixel, with red lowest
	color   uint32
	at      image.Point // the top of the next column of six pixels
	size    image.Point
	strokes int
}

// decodeSixel also returns the top of the band in which the data ends. Pixels that it does not paint are transparent.
func decodeSixel(data []byte) (pixels *image.NRGBA, lastBand int, err error) {
	var measured sixelReader
	measured.read(data)
	if err := checkImageSize(measured.size.X, measured.size.Y); err != nil {
		return nil, 0, err
	}
	if measured.strokes > maxSixelStrokes {
		return nil, 0, errors.New("the picture is painted over too often")
	}
	painter := sixelReader{pixels: image.NewNRGBA(image.Rectangle{Max: measured.size})}
	for register := range painter.palette {
		percent := vt340Colors[register%len(vt340Colors)]
		painter.palette[register] = opaquePercent(percent[0], percent[1], percent[2])
	}
	painter.color = painter.palette[len(vt340Colors)-1]
	painter.read(data)
	return painter.pixels, min(painter.at.Y, maxImageSide), nil
}

func (r *sixelReader) read(data []byte) {
	var numbers [5]int
	for repeat := 1; len(data) > 0; {
		command := data[0]
		data = data[1:]
		switch {
		case command >= '?' && command <= '~':
			if command != '?' {
				r.stroke(command-'?', repeat)
			}
			r.at.X, repeat = r.at.X+repeat, 1
		case command == '!': // DECGRI
			data = readSixelNumbers(data, &numbers)
			repeat = max(numbers[0], 1)
		case command == '#': // DECGCI
			data = readSixelNumbers(data, &numbers)
			r.selectColor(&numbers)
		case command == '"': // DECGRA
			data = readSixelNumbers(data, &numbers)
			r.size = image.Pt(max(r.size.X, numbers[2]), max(r.size.Y, numbers[3]))
		case command == '$': // DECGCR
			r.at.X = 0
		case command == '-': // DECGNL
			r.at = image.Pt(0, r.at.Y+bandHeight)
		}
	}
}

// readSixelNumbers reads numbers between semicolons, and returns what follows them. Those that are left out are 0.
func readSixelNumbers(data []byte, numbers *[5]int) []byte {
	*numbers = [5]int{}
	for i := 0; len(data) > 0; data = data[1:] {
		switch digit := data[0] - '0'; {
		case data[0] == ';':
			i++
		case digit > 9:
			return data
		case i < len(numbers):
			numbers[i] = min(numbers[i]*10+int(digit), maxParam)
		}
	}
	return nil
}

// stroke paints the pixels of a column whose bits are set, from the top down, in some columns.
func (r *sixelReader) stroke(column byte, repeat int) {
	if r.pixels == nil {
		r.size = image.Pt(max(r.size.X, r.at.X+repeat), max(r.size.Y, r.at.Y+bits.Len8(column)))
		r.strokes += repeat
		return
	}
	for ; column != 0; column &= column - 1 {
		line := r.pixels.Pix[r.pixels.PixOffset(r.at.X, r.at.Y+bits.TrailingZeros8(column)):][:4*repeat]
		for ; len(line) >= 4; line = line[4:] {
			binary.LittleEndian.PutUint32(line, r.color)
		}
	}
}

// selectColor takes a register, and perhaps a colour to put into it first.
func (r *sixelReader) selectColor(numbers *[5]int) {
	const hls, rgb = 1, 2
	register := &r.palette[numbers[0]%sixelColors]
	switch numbers[1] {
	case hls:
		// DEC's hues start at blue, where others start at red.
		hue, lightness, saturation := (numbers[2]+240)%360, min(numbers[3], 100), min(numbers[4], 100)
		*register = opaque(colorful.Hsl(float64(hue), float64(saturation)/100, float64(lightness)/100).Clamped().RGB255())
	case rgb:
		*register = opaquePercent(numbers[2], numbers[3], numbers[4])
	}
	r.color = *register
}

func opaque(red, green, blue uint8) uint32 {
	return uint32(red) | uint32(green)<<8 | uint32(blue)<<16 | 0xff<<24
}

func opaquePercent(red, green, blue int) uint32 {
	scale := func(percent int) uint8 { return uint8((min(percent, 100)*0xff + 50) / 100) }
	return opaque(scale(red), scale(green), scale(blue))
}
