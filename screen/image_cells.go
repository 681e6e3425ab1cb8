package screen

// Some pictures live in cells, and so move and are erased as text is. Kitty's protocol has the program print
// placeholders for them. A sixel is kept in the same way, in cells of our own. Neither kind of cell leaves this
// package: a snapshot has blanks in their place, and lists the pictures.

import (
	"image"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi/kitty"
)

const (
	// Placeholder is the character that stands for a cell of a picture in kitty's protocol. It stays in the text of a
	// terminal that has no pictures.
	Placeholder = kitty.Placeholder
	// sixelCell is a noncharacter, which Unicode leaves to a program's inner use. The colour of its text is the
	// sixel's ID, and that of its underline holds the row and column within the sixel.
	sixelCell    = '\U0010FFFE'
	sixelColBits = 12
	// imageCellLead is the first byte of both in UTF-8, and of no character in common use.
	imageCellLead = 0xf4

	colorValueMask = 1<<24 - 1
	// imageCellZ is below the text and the placements that are over it, as in kitty.
	imageCellZ = -1
)

// diacriticNumbers gives the number that each of the marks on a placeholder stands for.
var diacriticNumbers = sync.OnceValue(func() map[rune]int {
	numbers := map[rune]int{kitty.Diacritic(0): 0}
	// Past the end of its list, the library gives the first again.
	for n := 1; kitty.Diacritic(n) != kitty.Diacritic(0); n++ {
		numbers[kitty.Diacritic(n)] = n
	}
	return numbers
})

func sixelPen(id uint32, at image.Point, background Color) pen {
	return pen{fg: colorDirect | Color(id), bg: background, underlineColor: colorDirect | Color(at.Y<<sixelColBits|at.X)}
}

// noteSixels adds the IDs of those that have cells in the row.
func (r *row) noteSixels(ids map[uint32]bool) {
	var last Color
	for x := 0; r.unicode && r.styled && x < r.used; x++ {
		if r.text[x] == cellRune && r.runes[x] == sixelCell && r.pens[x].fg != last {
			last = r.pens[x].fg
			ids[uint32(last&colorValueMask)] = true
		}
	}
}

// imageRef names the picture that a cell is a part of.
type imageRef struct {
	protocol        Protocol // empty for a cell of text
	id, placementID uint32
}

// imageCell is what a cell says about a picture.
type imageCell struct {
	imageRef
	at image.Point // the column and row within the picture
}

// readImageCell needs the cell on the left, from which a placeholder takes what it leaves out.
func readImageCell(cell Cell, left imageCell) imageCell {
	char, size := utf8.DecodeRuneInString(cell.Text)
	id, underline := uint32(cell.Style.FG&colorValueMask), uint32(cell.Style.UnderlineColor&colorValueMask)
	switch char {
	case sixelCell:
		return imageCell{imageRef{Sixel, id, 0}, image.Pt(int(underline&(1<<sixelColBits-1)), int(underline>>sixelColBits))}
	case Placeholder:
		return readPlaceholder(imageRef{Kitty, id, underline}, cell.Text[size:], left)
	}
	return imageCell{}
}

// readPlaceholder reads up to three marks: the row, the column and the top byte of the picture's ID.
func readPlaceholder(ref imageRef, marks string, left imageCell) imageCell {
	var given [3]int
	count := 0
	for _, mark := range marks {
		if number, known := diacriticNumbers()[mark]; known && count < len(given) {
			given[count] = number
			count++
		}
	}
	implied := [3]int{left.at.Y, left.at.X + 1, int(left.id >> 24)}
	continues := left.protocol == Kitty && left.id&colorValueMask == ref.id && left.placementID == ref.placementID
	for i := range count {
		continues = continues && given[i] == implied[i]
	}
	if continues {
		given = implied
	}
	ref.id |= uint32(given[2]) << 24
	return imageCell{ref, image.Pt(given[1], given[0])}
}

func (t *terminal) mayHoldImageCells(line Line) bool {
	return t.images.inCells && strings.IndexByte(line.Text(), imageCellLead) >= 0
}

// imageRun is cells of one row that show neighbouring parts of a picture.
type imageRun struct {
	imageCopy
	cells image.Rectangle
}

// imageCopy is one appearance of a picture, whose first cell is, or would be, at the origin.
type imageCopy struct {
	imageRef
	origin image.Point
}

func appendImageRuns(runs []imageRun, line Line, row int) []imageRun {
	var left imageCell
	for cell := range line.Cells() {
		if left = readImageCell(cell, left); left.protocol == "" {
			continue
		}
		here := image.Rect(cell.Col, row, cell.Col+1, row+1)
		run, last := imageRun{imageCopy{left.imageRef, here.Min.Sub(left.at)}, here}, len(runs)-1
		if last >= 0 && runs[last].imageCopy == run.imageCopy && runs[last].cells.Max == image.Pt(cell.Col, row+1) {
			runs[last].cells.Max.X++
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}

// imagesInCells gathers the cells of the screen's lines into pictures.
func (t *terminal) imagesInCells(lines []Line) (stack []stackedImage) {
	var runs []imageRun
	for row, line := range lines {
		if t.mayHoldImageCells(line) {
			runs = appendImageRuns(runs, line, row)
		}
	}
	indices, prototypes := map[imageCopy]int{}, map[imageRef]*placement{}
	for _, run := range runs {
		prototype, known := prototypes[run.imageRef]
		if !known && len(prototypes) < maxPlacements {
			prototype = t.prototype(run.imageRef)
			prototypes[run.imageRef] = prototype
		}
		if prototype == nil {
			continue
		}
		placed := prototype.movedBy(run.origin)
		cells := run.cells.Intersect(placed.cells)
		index, known := indices[run.imageCopy]
		if cells.Empty() || !known && len(stack) == maxPlacements {
			continue
		}
		if !known {
			index, indices[run.imageCopy] = len(stack), len(stack)
			stack = append(stack, placed.stacked(run.protocol))
		}
		stack[index].addPart(cells)
	}
	return stack
}

// prototype says how cells show a picture that starts at the top left of the screen. It is nil if there is none.
func (t *terminal) prototype(ref imageRef) *placement {
	if ref.protocol == Kitty {
		return t.active.virtualPlacement(ref.id, ref.placementID)
	}
	stored := t.images.find(nil, ref.id)
	if stored == nil {
		return nil
	}
	cells := image.Rectangle{Max: cellsFor(stored.Rect.Max)}
	return &placement{image: stored, z: imageCellZ, source: stored.Rect, target: stored.Rect, cells: cells}
}

// blankImageCells replaces the lines that have such cells.
func (t *terminal) blankImageCells(lines []Line) {
	for i := 0; t.images.inCells && i < len(lines); i++ {
		if t.mayHoldImageCells(lines[i]) {
			lines[i] = lines[i].WithoutImageCells()
		}
	}
}

// WithoutImageCells returns the line with a blank for each Placeholder, which keeps only its background.
func (l Line) WithoutImageCells() Line {
	if l.width == 0 {
		return l
	}
	r, blanker := newRow(int(l.width), l.id), packer{links: &linkTable{}}
	r.wrapped = l.wrapped
	for cell := range l.Cells() {
		if char, _ := utf8.DecodeRuneInString(cell.Text); char == Placeholder || char == sixelCell {
			r.paint(cell.Col, cell.Col+cell.Width, &pen{bg: cell.Style.BG})
		} else {
			r.putCell(cell.Col, cell.Text, cell.Width, new(penOf(&cell.Style, blanker.links.intern(cell.Style.Link))))
		}
	}
	return blanker.line(r)
}
