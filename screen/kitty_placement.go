package screen

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"unicode"

	"github.com/charmbracelet/x/ansi/kitty"
)

// maxPlacementSide bounds the columns and rows of a placement.
const maxPlacementSide = 10_000

// placement is one showing of a picture. It floats over the cells: text neither moves nor erases it.
type placement struct {
	image *storedImage
	id    uint32
	z     int32
	// virtual marks one that has no place. It tells how placeholders show the picture, as if at the top left.
	virtual        bool
	source, target image.Rectangle
	// cells is where it shows. Rows above 0 are in scrollback.
	cells image.Rectangle
}

func (p placement) movedBy(cells image.Point) placement {
	p.cells, p.target = p.cells.Add(cells), p.target.Add(image.Pt(cells.X*CellWidth, cells.Y*CellHeight))
	return p
}

// stacked gives the placement as a picture that has no parts yet.
func (p *placement) stacked(protocol Protocol) stackedImage {
	layer := OverText
	if p.z < math.MinInt32/2 {
		layer = UnderBackgrounds
	} else if p.z < 0 {
		layer = UnderText
	}
	picture := Image{Protocol: protocol, Layer: layer, Bitmap: p.image.Bitmap, Source: p.source, Target: p.target}
	return stackedImage{picture, p.z, p.image.id}
}

func (t *terminal) screenCells() image.Rectangle { return image.Rect(0, 0, t.width, t.height) }

func (t *terminal) placedImages() (stack []stackedImage) {
	for _, p := range t.active.placements {
		if cells := p.cells.Intersect(t.screenCells()); !p.virtual && !cells.Empty() {
			picture := p.stacked(Kitty)
			picture.addPart(cells)
			stack = append(stack, picture)
		}
	}
	return stack
}

// unhidden leaves out each picture that has an opaque one in just its place above it, as the frames of a film have.
func unhidden(stack []stackedImage) (images []Image) {
	type area struct{ target, cells image.Rectangle }
	covered := map[area]bool{}
	for _, picture := range slices.Backward(stack) {
		if place := (area{picture.Target, picture.Box()}); !covered[place] {
			covered[place] = picture.Bitmap.opaque && len(picture.Parts) == 1
			images = append(images, picture.Image)
		}
	}
	slices.Reverse(images)
	return images
}

// virtualPlacement finds that of a picture, or nil. A placement ID of 0 takes the newest.
func (b *buffer) virtualPlacement(imageID, placementID uint32) *placement {
	for _, p := range slices.Backward(b.placements) {
		if p.virtual && p.image.id == imageID && (placementID == 0 || p.id == placementID) {
			return &p
		}
	}
	return nil
}

// put shows a picture at the cursor, or readies it for placeholders.
func (t *terminal) put(stored *storedImage, c *graphicsCommand) error {
	added, err := layOut(stored, c)
	if err != nil {
		return err
	}
	if !added.virtual {
		added = added.movedBy(image.Pt(t.col, t.row))
	}
	b := t.active
	if added.id != 0 {
		b.placements = slices.DeleteFunc(b.placements, func(p placement) bool { return p.image == stored && p.id == added.id })
	}
	if len(b.placements) == maxPlacements {
		b.placements = slices.Delete(b.placements, 0, 1)
	}
	b.placements = append(b.placements, added)
	if !added.virtual && c.keepCursor == 0 {
		t.passImage(added.cells.Dx(), added.cells.Dy())
	}
	return nil
}

// layOut makes the placement that a command asks for, at the top left of the screen.
func layOut(stored *storedImage, c *graphicsCommand) (placement, error) {
	p := placement{image: stored, z: c.z, virtual: c.virtual != 0, source: c.crop(stored.Rect)}
	if stored.id != 0 {
		p.id = c.placementID
	}
	switch {
	case c.parentID != 0:
		return p, errors.New("EINVAL:relative placements are not supported")
	case p.source.Empty():
		return p, errors.New("EINVAL:the part to show is outside the picture")
	}
	if !p.virtual {
		p.target.Min = image.Pt(min(int(c.offsetX), CellWidth-1), min(int(c.offsetY), CellHeight-1))
	}
	p.target.Max = p.target.Min.Add(c.scale(p.source.Size(), p.target.Min))
	p.cells.Max = cellsFor(p.target.Max)
	if max(p.cells.Dx(), p.cells.Dy()) > maxPlacementSide {
		return p, fmt.Errorf("EINVAL:a placement has at most %d columns and rows", maxPlacementSide)
	}
	if p.virtual {
		p.z, p.target = imageCellZ, fitted(p.source.Size(), p.target)
	}
	return p, nil
}

// crop is the part of a picture that the keys x, y, w and h pick.
func (c *graphicsCommand) crop(whole image.Rectangle) image.Rectangle {
	part := image.Rectangle{image.Pt(int(c.x), int(c.y)), whole.Max}
	if c.cropW != 0 {
		part.Max.X = part.Min.X + int(c.cropW)
	}
	if c.cropH != 0 {
		part.Max.Y = part.Min.Y + int(c.cropH)
	}
	return part.Intersect(whole)
}

// scale is the size in pixels that the keys c and r give a picture. With one of them it keeps its proportions.
func (c *graphicsCommand) scale(size, offset image.Point) image.Point {
	width, height := int(c.cols)*CellWidth-offset.X, int(c.rows)*CellHeight-offset.Y
	switch {
	case c.cols == 0 && c.rows == 0:
		return size
	case c.rows == 0:
		height = max(width*size.Y/size.X, 1)
	case c.cols == 0:
		width = max(height*size.X/size.Y, 1)
	}
	return image.Pt(width, height)
}

// fitted is the largest rectangle of a size's proportions in the middle of a box.
func fitted(size image.Point, box image.Rectangle) image.Rectangle {
	width, height := box.Dx(), max(box.Dx()*size.Y/size.X, 1)
	if height > box.Dy() {
		width, height = max(box.Dy()*size.X/size.Y, 1), box.Dy()
	}
	return image.Rect(0, 0, width, height).Add(box.Min).Add(image.Pt((box.Dx()-width)/2, (box.Dy()-height)/2))
}

// passImage takes the cursor to the cell after a picture's last, as kitty does and its programs expect.
func (t *terminal) passImage(cols, rows int) {
	if t.col+cols < t.width {
		t.indexBy(rows - 1)
		t.col += cols
	} else {
		t.indexBy(rows)
		t.col = 0
	}
}

// indexBy is n times IND, at the cost of one. It returns how many of them scrolled.
func (t *terminal) indexBy(n int) (scrolled int) {
	if t.row <= t.margins.bottom && t.withinColumns() {
		scrolled = max(t.row+n-t.margins.bottom, 0)
	}
	if t.moveDown(n); scrolled > 0 {
		t.scrollUp(scrolled)
	}
	return scrolled
}

// removePlacements also frees the pictures that are left without one, if asked to or if they have no ID to show them by.
func (t *terminal) removePlacements(b *buffer, free bool, goes func(placement) bool) {
	var orphans map[*storedImage]bool
	b.placements = slices.DeleteFunc(b.placements, func(p placement) bool {
		if !goes(p) {
			return false
		}
		if orphans == nil {
			orphans = map[*storedImage]bool{}
		}
		orphans[p.image] = free || p.image.id == 0
		return true
	})
	if orphans == nil {
		return
	}
	for _, p := range b.placements {
		delete(orphans, p.image)
	}
	t.forgetImages(func(stored *storedImage) bool { return orphans[stored] })
}

// clearPlacements removes those on the screen, and leaves those in scrollback.
func (t *terminal) clearPlacements() {
	t.removePlacements(t.active, false, func(p placement) bool { return !p.virtual && p.cells.Max.Y > 0 })
}

// clearScrolledPlacements removes those that are wholly in scrollback.
func (t *terminal) clearScrolledPlacements() {
	t.removePlacements(&t.main, false, func(p placement) bool { return p.cells.Max.Y <= 0 })
}

// deletePlacements is the action d. A capital letter also frees the pictures.
func (t *terminal) deletePlacements(c *graphicsCommand) {
	which, free := unicode.ToLower(rune(c.deletion)), unicode.IsUpper(rune(c.deletion))
	switch which {
	case kitty.DeleteID, kitty.DeleteNumber:
		named := t.namedImage(c)
		t.deleteByImage(free, c.placementID, func(stored *storedImage) bool { return stored == named })
	case kitty.DeleteRange:
		t.deleteByImage(free, 0, func(stored *storedImage) bool {
			return stored.screen == t.active && stored.id >= max(c.x, 1) && stored.id <= c.y
		})
	default:
		t.removePlacements(t.active, free, func(p placement) bool { return !p.virtual && t.isPicked(p, which, c) })
	}
}

// deleteByImage removes one placement of some pictures, or with 0 all, virtual ones included.
func (t *terminal) deleteByImage(free bool, placementID uint32, picked func(*storedImage) bool) {
	if free && placementID == 0 {
		t.forgetImages(picked)
		return
	}
	t.removePlacements(t.active, free, func(p placement) bool {
		return picked(p.image) && (placementID == 0 || p.id == placementID)
	})
}

// isPicked reports whether a deletion by place or depth is meant for a placement.
func (t *terminal) isPicked(p placement, which rune, c *graphicsCommand) bool {
	cell := image.Pt(int(c.x)-1, int(c.y)-1)
	switch which {
	case kitty.DeleteAll:
		return p.cells.Max.Y > 0
	case kitty.DeleteCursor:
		return image.Pt(t.col, t.row).In(p.cells)
	case kitty.DeleteCell:
		return cell.In(p.cells)
	case kitty.DeleteCellZ:
		return cell.In(p.cells) && p.z == c.z
	case kitty.DeleteColumn:
		return p.cells.Min.X <= cell.X && cell.X < p.cells.Max.X
	case kitty.DeleteRow:
		return p.cells.Min.Y <= cell.Y && cell.Y < p.cells.Max.Y
	case kitty.DeleteZ:
		return p.z == c.z
	}
	return false
}
