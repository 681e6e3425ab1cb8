package snapfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// placedImage is what a file says of one of the program's pictures: its cells, and a hash of what it shows there.
type placedImage struct {
	cells image.Rectangle
	hash  string
	// live is known only of a live screen.
	live *screen.Image
}

func rectangleOf(r match.Rect) image.Rectangle { return image.Rect(r.Left, r.Top, r.Right, r.Bottom) }

// captureImages takes the pictures that reach into the area, counted from its corner.
func (p *Picture) captureImages(snap *screen.Snapshot) {
	for _, whole := range snap.Images {
		if part := whole.Within(rectangleOf(p.area)); len(part.Parts) > 0 {
			p.images = append(p.images, placedImage{part.Box(), part.Hash(), &part})
		}
	}
	p.hideImages(p.hidden)
	// The order of drawing can follow IDs that a program picks at random, and matters only where pictures overlap.
	for i := 1; i < len(p.images); i++ {
		for j := i; j > 0 && p.images[j].comesBefore(p.images[j-1]); j-- {
			p.images[j], p.images[j-1] = p.images[j-1], p.images[j]
		}
	}
}

func (i placedImage) comesBefore(other placedImage) bool {
	order := cmp.Or(cmp.Compare(i.cells.Min.Y, other.cells.Min.Y), cmp.Compare(i.cells.Min.X, other.cells.Min.X))
	return order < 0 && !i.cells.Overlaps(other.cells)
}

// hideImages leaves out those that are wholly inside a rectangle. A hash cannot leave out a part.
func (p *Picture) hideImages(rects []match.Rect) {
	p.images = slices.DeleteFunc(p.images, func(picture placedImage) bool {
		return slices.ContainsFunc(rects, func(r match.Rect) bool { return picture.cells.In(rectangleOf(r)) })
	})
}

const imageFormat = "rows %d-%d cols %d-%d hash %s"

func (i placedImage) String() string {
	return fmt.Sprintf(imageFormat, i.cells.Min.Y, i.cells.Max.Y-1, i.cells.Min.X, i.cells.Max.X-1, i.hash)
}

func (p *Picture) appendImages(out []byte) []byte {
	if len(p.images) > 0 {
		out = append(out, "\npictures\n"...)
	}
	for _, picture := range p.images {
		size := picture.live.Source.Size()
		out = fmt.Appendf(out, "%s  # %s, %dx%d pixels\n", picture, picture.live.Protocol, size.X, size.Y)
	}
	return out
}

var hashPattern = regexp.MustCompile(`^[0-9a-f]{16}$`)

func (p *Picture) parseImage(line string) error {
	line, _, _ = strings.Cut(line, "#")
	words := strings.Fields(line)
	if len(words) != 6 || words[2] != "cols" || words[4] != "hash" || !hashPattern.MatchString(words[5]) {
		return errors.New(`a picture must be like "rows 0-3 cols 2-5 hash 0123456789abcdef"`)
	}
	top, bottom, rowsOK := parsePair(words[1], "-")
	left, right, colsOK := parsePair(words[3], "-")
	cells := image.Rectangle{image.Pt(left, top), image.Pt(right+1, bottom+1)}
	if !rowsOK || !colsOK || cells.Empty() || !cells.In(image.Rect(0, 0, p.width, p.height)) {
		return fmt.Errorf("rows %.20s cols %.20s is not on a screen of %dx%d", words[1], words[3], p.width, p.height)
	}
	p.images = append(p.images, placedImage{cells: cells, hash: words[5]})
	return nil
}

// differingImages gives those of each side that the other lacks, or has at another depth. Pictures count as styles do.
func differingImages(want, got *Picture) (missing, added []placedImage) {
	same := func(a, b placedImage) bool { return a.cells == b.cells && a.hash == b.hash }
	if !want.styled || !got.styled || slices.EqualFunc(want.images, got.images, same) {
		return nil, nil
	}
	missing, added = imagesOnlyIn(want.images, got.images), imagesOnlyIn(got.images, want.images)
	if missing == nil && added == nil {
		return want.images, got.images
	}
	return missing, added
}

func imagesOnlyIn(these, others []placedImage) (only []placedImage) {
	known := map[placedImage]bool{}
	for _, picture := range others {
		known[placedImage{cells: picture.cells, hash: picture.hash}] = true
	}
	for _, picture := range these {
		if !known[placedImage{cells: picture.cells, hash: picture.hash}] {
			only = append(only, picture)
		}
	}
	return only
}

// cellsOfDifferingImages marks them by row and column. It is nil if there are none.
func cellsOfDifferingImages(want, got *Picture) map[int][]bool {
	missing, added := differingImages(want, got)
	if missing == nil && added == nil {
		return nil
	}
	rows := map[int][]bool{}
	for _, picture := range slices.Concat(missing, added) {
		for y := picture.cells.Min.Y; y < picture.cells.Max.Y; y++ {
			if rows[y] == nil {
				rows[y] = make([]bool, max(want.width, got.width))
			}
			for x := picture.cells.Min.X; x < picture.cells.Max.X; x++ {
				rows[y][x] = true
			}
		}
	}
	return rows
}

func writeImageDiff(diff *strings.Builder, want, got *Picture) {
	missing, added := differingImages(want, got)
	if missing == nil && added == nil {
		return
	}
	diff.WriteString("pictures\n")
	for i, side := range [...][]placedImage{missing, added} {
		for _, picture := range side[:min(len(side), maxDiffSpans)] {
			fmt.Fprintf(diff, "%c %s\n", "-+"[i], picture)
		}
		if len(side) > maxDiffSpans {
			fmt.Fprintf(diff, "%c and %d more pictures\n", "-+"[i], len(side)-maxDiffSpans)
		}
	}
}

// drawnImages gives those of the pictures whose pixels the live screen has, and the cells of the others.
func (p *Picture) drawnImages(live *Picture) (drawn []screen.Image, unknown []image.Rectangle) {
	byHash := map[string]*screen.Image{}
	for _, picture := range live.images {
		byHash[picture.hash] = picture.live
	}
	for _, picture := range p.images {
		if found := byHash[picture.hash]; found != nil {
			drawn = append(drawn, found.MovedBy(picture.cells.Min.Sub(found.Box().Min)))
		} else {
			unknown = append(unknown, picture.cells)
		}
	}
	return drawn, unknown
}
