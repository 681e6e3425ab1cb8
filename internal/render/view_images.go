package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// maxListedImages keeps the note short for a program that draws with tiles.
const maxListedImages = 6

// viewedImage is what a view remembers of a picture. It does not keep the pixels alive.
type viewedImage struct{ place, hash string }

func viewImages(snapshot *screen.Snapshot) (images []viewedImage) {
	for _, picture := range snapshot.ImagesByPlace() {
		images = append(images, viewedImage{placeOf(picture), picture.Hash()})
	}
	return images
}

func placeOf(picture screen.Image) string {
	return fmt.Sprintf("rows %d-%d cols %d-%d", picture.Row, picture.Row+picture.Height-1, picture.Col, picture.Col+picture.Width-1)
}

// imageNotes tells where the pictures are, unless they are as a reader knows them. since may be nil.
func imageNotes(images []viewedImage, since *Viewed, whole bool) []string {
	var known []viewedImage
	if since != nil {
		known = since.images
	}
	switch {
	case slices.Equal(images, known) && (!whole || images == nil):
		return nil
	case images == nil:
		return []string{"No picture is left."}
	}
	var places []string
	for _, picture := range images[:min(len(images), maxListedImages)] {
		isSame := func(old viewedImage) bool { return old.hash == picture.hash }
		if since != nil && !slices.ContainsFunc(known, isSame) {
			picture.place += " (new)"
		}
		places = append(places, picture.place)
	}
	if more := len(images) - len(places); more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	return []string{"Pictures, which a screenshot shows: " + strings.Join(places, "; ") + "."}
}

// withoutPlaceholders blanks those of kitty's protocol, which are left in the text by a terminal without pictures. Each
// takes several tokens and tells a reader nothing. It also gives the rows that had any.
func withoutPlaceholders(snapshot *screen.Snapshot) (_ *screen.Snapshot, rows []int) {
	for y, line := range snapshot.Rows {
		if strings.ContainsRune(line.Text(), screen.Placeholder) {
			rows = append(rows, y)
		}
	}
	if rows == nil {
		return snapshot, nil
	}
	blanked := *snapshot
	blanked.Rows = slices.Clone(snapshot.Rows)
	for _, y := range rows {
		blanked.Rows[y] = snapshot.Rows[y].WithoutImageCells()
	}
	return &blanked, rows
}

// placeholderNotes tells of the rows that withoutPlaceholders found.
func placeholderNotes(rows []int) []string {
	if rows == nil {
		return nil
	}
	return []string{"Left blank in " + DescribeRows(rows) + ": placeholders for a picture, which only the terminal modern draws."}
}
