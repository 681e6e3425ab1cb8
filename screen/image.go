package screen

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
)

// The size of a cell in pixels, by which programs size their pictures.
const CellWidth, CellHeight = 8, 16

// Image is a picture, as far as it is on the screen.
type Image struct {
	Protocol Protocol
	// Row, Col, Width and Height are the smallest box of cells around Parts.
	Row, Col, Width, Height int
	// Parts are the cells in which it shows. There are several if text has replaced some of it.
	Parts  []image.Rectangle
	Layer  Layer
	Bitmap *Bitmap
	// Source is the part of the bitmap that is stretched over Target, which counts the screen's pixels.
	Source, Target image.Rectangle
}

// IsBlank reports whether the screen has neither text nor a picture.
func (s *Snapshot) IsBlank() bool { return len(s.Images) == 0 && strings.TrimSpace(s.Text()) == "" }

// ImagesByPlace lists the pictures from the top left, and not by depth.
func (s *Snapshot) ImagesByPlace() []Image {
	return slices.SortedStableFunc(slices.Values(s.Images), func(a, b Image) int {
		return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Col, b.Col))
	})
}

// Protocol is how a picture was sent.
type Protocol string

// The protocols.
const (
	Kitty Protocol = "kitty"
	Sixel Protocol = "sixel"
)

// Layer says what is drawn over a picture.
type Layer uint8

// The layers, from the bottom up.
const (
	UnderBackgrounds Layer = iota // only the default background is below it
	UnderText
	OverText
)

// Bitmap is the pixels of a picture. Snapshots share it, so it must not be changed.
type Bitmap struct {
	*image.NRGBA
	opaque bool
	sum    func() [sha256.Size]byte
}

func newBitmap(pixels *image.NRGBA) *Bitmap {
	sum := sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(pixels.Pix) })
	return &Bitmap{NRGBA: pixels, opaque: pixels.Opaque(), sum: sum}
}

// Size is how many bytes the pixels take.
func (b *Bitmap) Size() int { return len(b.Pix) }

// Box is the smallest rectangle of cells around the picture.
func (i Image) Box() image.Rectangle { return image.Rect(i.Col, i.Row, i.Col+i.Width, i.Row+i.Height) }

// Hash stands for what the picture shows in its box. It does not depend on where the box is, or on how the pixels were
// sent. Snapshot files hold it, so the way that it is made must not change.
func (i Image) Hash() string {
	hash := sha256.New()
	add := func(r image.Rectangle) { fmt.Fprintln(hash, r.Min.X, r.Min.Y, r.Max.X, r.Max.Y) }
	fmt.Fprintf(hash, "%x %d\n", i.Bitmap.sum(), i.Layer)
	add(i.Bitmap.Rect)
	add(i.Source)
	add(i.Target.Sub(pixelsOf(i.Box()).Min))
	for _, part := range i.Parts {
		add(part.Sub(i.Box().Min))
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Equal reports whether the two show the same in the same place. A program may have sent the pixels again.
func (i Image) Equal(other Image) bool {
	sameLayout := i.Layer == other.Layer && i.Source == other.Source && i.Target == other.Target &&
		slices.Equal(i.Parts, other.Parts)
	return sameLayout && (i.Bitmap == other.Bitmap ||
		i.Bitmap.Rect == other.Bitmap.Rect && i.Bitmap.sum() == other.Bitmap.sum())
}

// MovedBy returns the picture so many columns to the right and rows down.
func (i Image) MovedBy(cells image.Point) Image {
	i.Row, i.Col, i.Parts = i.Row+cells.Y, i.Col+cells.X, slices.Clone(i.Parts)
	i.Target = i.Target.Add(image.Pt(cells.X*CellWidth, cells.Y*CellHeight))
	for n, part := range i.Parts {
		i.Parts[n] = part.Add(cells)
	}
	return i
}

// Within returns the picture as a screen that is only that area would show it. It may have no parts.
func (i Image) Within(area image.Rectangle) Image {
	within := Image{Protocol: i.Protocol, Layer: i.Layer, Bitmap: i.Bitmap, Source: i.Source, Target: i.Target}
	for _, part := range i.Parts {
		if part.Overlaps(area) {
			within.addPart(part.Intersect(area))
		}
	}
	return within.MovedBy(image.Point{}.Sub(area.Min))
}

// addPart makes the picture show in some more cells, which come row by row.
func (i *Image) addPart(cells image.Rectangle) {
	box := i.Box().Union(cells)
	i.Row, i.Col, i.Width, i.Height = box.Min.Y, box.Min.X, box.Dx(), box.Dy()
	if len(i.Parts) > 0 {
		last := &i.Parts[len(i.Parts)-1]
		if last.Min.X == cells.Min.X && last.Max.X == cells.Max.X && last.Max.Y == cells.Min.Y {
			last.Max.Y = cells.Max.Y
			return
		}
	}
	i.Parts = append(i.Parts, cells)
}

func pixelsOf(cells image.Rectangle) image.Rectangle {
	return image.Rect(cells.Min.X*CellWidth, cells.Min.Y*CellHeight, cells.Max.X*CellWidth, cells.Max.Y*CellHeight)
}

// cellsFor is how many columns and rows it takes to reach that far in pixels.
func cellsFor(pixels image.Point) image.Point {
	return image.Pt((pixels.X+CellWidth-1)/CellWidth, (pixels.Y+CellHeight-1)/CellHeight)
}
