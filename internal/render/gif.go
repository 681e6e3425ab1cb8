package render

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/gif"
	"math"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	maxGIFPixels      = 3 << 20 // of one frame; at the least width, the largest screen has 4 million
	leastGIFCellWidth = 2
	maxGIFFrames      = 600
	maxGIFTotalPixels = 256 << 20 // of all frames, which bounds the time and the file

	gifHeaderSize = 13
	gifLoop       = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer    = 0x3b
	gifTick       = 10 * time.Millisecond
)

// GIF replays the recording as a looping animation, as large as the largest size that the screen had.
func GIF(ctx context.Context, rec *record.Recording) ([]byte, error) {
	return animate(ctx, rec, replay)
}

// PacedGIF is GIF for showing a program to others: text is typed out, and each step stays long enough to read.
func PacedGIF(ctx context.Context, rec *record.Recording) ([]byte, error) {
	return animate(ctx, rec, replayPaced)
}

// player shows at most maxFrames screens of a recording, each with how long it lasts.
type player func(ctx context.Context, rec *record.Recording, maxFrames int, show func(*screen.Snapshot, time.Duration) error) error

func animate(ctx context.Context, rec *record.Recording, play player) ([]byte, error) {
	cols, rows := rec.Width, rec.Height
	for _, event := range rec.Events {
		if event.Kind == record.Resize {
			cols, rows = max(cols, event.Width), max(rows, event.Height)
		}
	}
	a := animation{canvas: newCanvas(cols, rows, fitCells(cols, rows, maxGIFPixels, longestSide, leastGIFCellWidth), machineFonts())}
	size := a.image.Rect.Size()
	a.indices = make([]uint8, size.X*size.Y)
	if err := play(ctx, rec, min(maxGIFFrames, maxGIFTotalPixels/len(a.indices)), a.show); err != nil {
		return nil, err
	}
	return append(a.out, gifTrailer), nil
}

// animation encodes each frame as it comes, because the gif package would want them all in memory.
type animation struct {
	*canvas
	indices []uint8
	shown   *screen.Snapshot
	frame   bytes.Buffer
	out     []byte
	delayAt int           // where out holds the last frame's delay
	delay   time.Duration // of the last frame
}

func (a *animation) show(snap *screen.Snapshot, duration time.Duration) error {
	if changed := a.repaint(snap); !changed.Empty() {
		if err := a.appendFrame(changed); err != nil {
			return err
		}
	}
	a.delay += duration
	binary.LittleEndian.PutUint16(a.out[a.delayAt:], uint16(min(a.delay.Round(gifTick)/gifTick, math.MaxUint16)))
	return nil
}

// repaint brings the canvas up to date, and returns the part that it touched.
func (a *animation) repaint(snap *screen.Snapshot) (changed image.Rectangle) {
	old := a.shown
	a.shown = snap
	if old == nil || old.Width != snap.Width || old.Height != snap.Height ||
		*old.Palette != *snap.Palette || old.Modes.ReverseVideo != snap.Modes.ReverseVideo {
		a.fill(a.image.Rect, screen.RGB{R: 0x40, G: 0x40, B: 0x40})
		a.paint(snap)
		return a.image.Rect
	}
	hasCursor := func(s *screen.Snapshot, row int) bool { return s.Cursor.Visible && s.Cursor.Row == row }
	for row, line := range snap.Rows {
		cursorChanged := old.Cursor != snap.Cursor && (hasCursor(old, row) || hasCursor(snap, row))
		if line != old.Rows[row] || cursorChanged || imagesDifferIn(row, old, snap) {
			changed = changed.Union(a.paintRow(snap, row))
		}
	}
	return changed
}

// appendFrame encodes an area as a file of one frame with its own palette, and takes the frame out of that.
func (a *animation) appendFrame(area image.Rectangle) error {
	frame := &image.Paletted{Pix: a.indices[:area.Dx()*area.Dy()], Stride: area.Dx(), Rect: area}
	if !indexExactly(frame, a.image) {
		indexNearly(frame, a.image)
	}
	a.frame.Reset()
	err := gif.EncodeAll(&a.frame, &gif.GIF{
		Image: []*image.Paletted{frame}, Delay: []int{1}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{Width: a.image.Rect.Dx(), Height: a.image.Rect.Dy()},
	})
	if err != nil {
		return err
	}
	file := a.frame.Bytes()
	if a.out == nil {
		a.out = append(append(a.out, file[:gifHeaderSize]...), gifLoop...)
	}
	const delayOffset = 4 // in the graphic control extension, which starts the frame
	a.delayAt, a.delay = len(a.out)+delayOffset, 0
	a.out = append(a.out, file[gifHeaderSize:len(file)-1]...)
	return nil
}
