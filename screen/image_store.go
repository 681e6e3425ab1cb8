package screen

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	maxImageSide = 10_000
	// maxImagePixels has room for 3840x2160.
	maxImagePixels = 8 << 20
	// maxTransferBytes bounds a picture's data as it is sent, and maxImageStringBytes the same in base64.
	maxTransferBytes    = 4*maxImagePixels + 1<<20
	maxImageStringBytes = maxTransferBytes/3*4 + 1<<10
	// A terminal keeps this many pictures and bytes of pixels, and each screen this many placements.
	maxImages     = 4096
	maxImageBytes = 128 << 20
	maxPlacements = 4096
)

// checkImageSize comes before any memory is taken for a picture.
func checkImageSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("EINVAL:a picture of %dx%d has no pixels", width, height)
	case width > maxImageSide || height > maxImageSide || width*height > maxImagePixels:
		return fmt.Errorf("EFBIG:a picture of %dx%d is past the limit of %d pixels, or %d a side",
			width, height, maxImagePixels, maxImageSide)
	}
	return nil
}

// imageStore holds the pixels that a terminal was sent.
type imageStore struct {
	stored []*storedImage // the oldest first
	bytes  int
	// inCells says that a line may hold cells that stand for a part of a picture.
	inCells     bool
	lastSixelID uint32
	transfer    *transfer // nil unless more of a picture's chunks are to come
}

type storedImage struct {
	*Bitmap
	// screen is the one that a kitty picture belongs to. It is nil for a sixel, which only cells refer to.
	screen     *buffer
	id, number uint32
	// historyEnd is that of when a sixel was drawn. While it stays the same, none of the sixel is in scrollback.
	historyEnd uint64
}

func (s *imageStore) find(screen *buffer, id uint32) *storedImage {
	return s.newest(func(i *storedImage) bool { return i.screen == screen && i.id == id })
}

func (s *imageStore) newest(wanted func(*storedImage) bool) *storedImage {
	for _, stored := range slices.Backward(s.stored) {
		if wanted(stored) {
			return stored
		}
	}
	return nil
}

// storeImage makes room by forgetting the oldest pictures, and first those that are on neither screen.
func (t *terminal) storeImage(added *storedImage) {
	count, bytes := len(t.images.stored)+1, t.images.bytes+added.Size()
	isFull := func() bool { return count > maxImages || bytes > maxImageBytes }
	if isFull() {
		shown := t.shownImages()
		for _, evenIfShown := range [...]bool{false, true} {
			t.forgetImages(func(stored *storedImage) bool {
				goes := isFull() && (evenIfShown || !shown[stored])
				if goes {
					count, bytes = count-1, bytes-stored.Size()
				}
				return goes
			})
		}
	}
	t.images.stored, t.images.bytes = append(t.images.stored, added), bytes
}

// shownImages has the pictures that have a placement or a cell.
func (t *terminal) shownImages() map[*storedImage]bool {
	shown, sixels := map[*storedImage]bool{}, map[uint32]bool{}
	for _, b := range [...]*buffer{&t.main, &t.alt} {
		for _, p := range b.placements {
			shown[p.image] = true
		}
		for _, r := range b.rows {
			r.noteSixels(sixels)
		}
	}
	for _, stored := range t.images.stored {
		if stored.screen == nil && sixels[stored.id] {
			shown[stored] = true
		}
	}
	return shown
}

// forgetImages frees pictures, with their placements.
func (t *terminal) forgetImages(goes func(*storedImage) bool) {
	gone := map[*storedImage]bool{}
	t.images.stored = slices.DeleteFunc(t.images.stored, func(stored *storedImage) bool {
		if !goes(stored) {
			return false
		}
		gone[stored] = true
		t.images.bytes -= stored.Size()
		return true
	})
	if len(gone) == 0 {
		return
	}
	for _, b := range [...]*buffer{&t.main, &t.alt} {
		b.placements = slices.DeleteFunc(b.placements, func(p placement) bool { return gone[p.image] })
	}
}

// stackedImage is a picture with its place in the order of drawing.
type stackedImage struct {
	Image
	z  int32
	id uint32
}

// addImages completes a snapshot with the pictures that show, and blanks the cells that stand for them.
func (t *terminal) addImages(s *Snapshot) {
	if len(t.active.placements) == 0 && !t.images.inCells {
		return
	}
	stack := append(t.imagesInCells(s.Rows), t.placedImages()...)
	slices.SortStableFunc(stack, func(a, b stackedImage) int {
		return cmp.Or(cmp.Compare(a.z, b.z), cmp.Compare(a.id, b.id))
	})
	s.Images = unhidden(stack)
	t.blankImageCells(s.Rows)
}
