package screen

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"

	"github.com/charmbracelet/x/ansi/kitty"
)

// decode gives the pixels of a picture that has arrived whole. The size of raw data has been checked.
func (p *transfer) decode() (*image.NRGBA, error) {
	size := maxTransferBytes
	if p.format != kitty.PNG {
		size = int(p.width) * int(p.height) * int(p.format) / 8
	}
	data := p.data
	if p.compression == kitty.Zlib {
		var err error
		if data, err = inflate(data, size); err != nil {
			return nil, fmt.Errorf("EINVAL:the data does not inflate (%w)", err)
		}
	}
	if p.format == kitty.PNG {
		return decodePNG(data)
	}
	if len(data) < size {
		return nil, fmt.Errorf("ENODATA:%dx%d pixels need %d bytes, not %d", p.width, p.height, size, len(data))
	}
	pixels := image.NewNRGBA(image.Rect(0, 0, int(p.width), int(p.height)))
	if p.format == kitty.RGBA {
		copy(pixels.Pix, data)
		return pixels, nil
	}
	for to := pixels.Pix; len(to) >= 4; to, data = to[4:], data[3:] {
		to[0], to[1], to[2], to[3] = data[0], data[1], data[2], 0xff
	}
	return pixels, nil
}

// inflate stops after limit bytes.
func inflate(data []byte, limit int) ([]byte, error) {
	reader, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, int64(limit)))
}

func decodePNG(data []byte) (*image.NRGBA, error) {
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, badPNG(err)
	}
	if err := checkImageSize(header.Width, header.Height); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, badPNG(err)
	}
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		return decoded, nil
	case *image.RGBA:
		// The package uses this type only for opaque pixels, whose bytes are the same in both.
		return &image.NRGBA{Pix: decoded.Pix, Stride: decoded.Stride, Rect: decoded.Rect}, nil
	}
	pixels := image.NewNRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels, nil
}

// badPNG quotes the cause, since it is sent to the program as input.
func badPNG(cause error) error { return fmt.Errorf("EBADPNG:%+q", cause.Error()) }
