package render

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// maxImageDepth is how many times over pictures may cover a screen before the lowest are left out.
	maxImageDepth = 8
	// maxAveragedPixels bounds the work of shrinking a screen's pictures smoothly.
	maxAveragedPixels = 32 << 20
)

// imagePainter draws the pictures of one screen.
type imagePainter struct {
	images []screen.Image
	// averages says that a picture which shrinks much takes account of all its pixels, so that thin lines stay.
	averages bool
}

func newImagePainter(snap *screen.Snapshot) imagePainter {
	first, cellsLeft, sourcePixels := len(snap.Images), maxImageDepth*snap.Width*snap.Height, 0
	for ; first > 0 && cellsLeft > 0; first-- {
		picture := &snap.Images[first-1]
		cellsLeft -= picture.Width * picture.Height
		sourcePixels += picture.Source.Dx() * picture.Source.Dy()
	}
	return imagePainter{snap.Images[first:], sourcePixels <= maxAveragedPixels}
}

// paintLayer draws on as much of the screen as dst has. The screen's first cell starts at the corner.
func (p imagePainter) paintLayer(dst *image.RGBA, layer screen.Layer, m metrics, corner image.Point) {
	for i := range p.images {
		if p.images[i].Layer == layer {
			p.paint(dst, &p.images[i], m, corner)
		}
	}
}

func (p imagePainter) paint(dst *image.RGBA, picture *screen.Image, m metrics, corner image.Point) {
	source, target := picture.Source, m.fromScreenPixels(picture.Target).Add(corner)
	scaleX, scaleY := float64(target.Dx())/float64(source.Dx()), float64(target.Dy())/float64(source.Dy())
	for _, part := range picture.Parts {
		area := m.fromCells(part).Add(corner).Intersect(target).Intersect(dst.Rect)
		if area.Empty() {
			continue
		}
		within := dst.SubImage(area).(*image.RGBA)
		if !p.averages || min(scaleX, scaleY) >= 0.5 {
			draw.ApproxBiLinear.Scale(within, target, picture.Bitmap.NRGBA, source, draw.Over, nil)
			continue
		}
		// Unlike Scale, Transform works out only the pixels that are asked for.
		draw.BiLinear.Transform(within, f64.Aff3{
			scaleX, 0, float64(target.Min.X) - scaleX*float64(source.Min.X),
			0, scaleY, float64(target.Min.Y) - scaleY*float64(source.Min.Y),
		}, picture.Bitmap.NRGBA, source, draw.Over, nil)
	}
}

func (m metrics) fromCells(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X*m.width, r.Min.Y*m.height, r.Max.X*m.width, r.Max.Y*m.height)
}

// fromScreenPixels converts the pixels that a program counts in.
func (m metrics) fromScreenPixels(r image.Rectangle) image.Rectangle {
	r = m.fromCells(r)
	return image.Rect(r.Min.X/screen.CellWidth, r.Min.Y/screen.CellHeight, r.Max.X/screen.CellWidth, r.Max.Y/screen.CellHeight)
}

// appendSVGLayer refers to the pictures of a layer, and adds those that are new to the definitions.
func (p imagePainter) appendSVGLayer(dst []byte, layer screen.Layer, defs *definitions) []byte {
	m := cellOfWidth(fullCellWidth)
	for i := range p.images {
		picture := &p.images[i]
		if picture.Layer != layer {
			continue
		}
		hash, box := picture.Hash(), m.fromCells(picture.Box())
		if !defs.imageHashes[hash] {
			defs.imageHashes[hash] = true
			defs.images = fmt.Appendf(defs.images, `<image id="i%s" width="%d" height="%d" href="data:image/png;base64,`,
				hash, box.Dx(), box.Dy())
			defs.images = append(base64.StdEncoding.AppendEncode(defs.images, p.encodeBox(picture)), `"/>`...)
		}
		dst = fmt.Appendf(dst, `<use href="#i%s" x="%d" y="%d"/>`+"\n", hash, m.margin()+box.Min.X, m.margin()+box.Min.Y)
	}
	return dst
}

// encodeBox gives the cells around a picture as a PNG, at the size that the program drew for if that is not too large.
func (p imagePainter) encodeBox(picture *screen.Image) []byte {
	m := cellOfWidth(min(screen.CellWidth, fitCells(picture.Width, picture.Height, maxPNGPixels, longestSide, 1).width))
	pixels := image.NewRGBA(m.fromCells(picture.Box()))
	p.paint(pixels, picture, m, image.Point{})
	var file bytes.Buffer
	// This fails only for an empty picture, or if writing to memory does.
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels)
	return file.Bytes()
}

// imagesDifferIn reports whether two screens may show other pictures in a row.
func imagesDifferIn(row int, one, other *screen.Snapshot) bool {
	return !slices.EqualFunc(imagesIn(row, one), imagesIn(row, other), screen.Image.Equal)
}

func imagesIn(row int, snap *screen.Snapshot) (images []screen.Image) {
	for _, picture := range snap.Images {
		if picture.Row <= row && row < picture.Row+picture.Height {
			images = append(images, picture)
		}
	}
	return images
}
