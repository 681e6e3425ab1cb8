package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math/rand/v2"
	"time"

	"github.com/charmbracelet/x/ansi/kitty"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// Two timings of the same work differ by up to this much.
	leastModernRatio = 0.9

	pictureWidth, pictureHeight = 1000, 600
	pictureGoal                 = 50 * time.Millisecond
)

// compareModern times text on the modern terminal beside the default one, and returns the goals that it misses.
func compareModern() (missed []string) {
	fmt.Println("\n| Output | Speed as `modern` / as `xterm` |\n|---|--:|")
	for _, work := range workloads {
		at := sizes[0]
		output := work.output(at)
		ratio := bestTime(builtin(screen.Xterm, at).Feed, output).Seconds() / bestTime(builtin(screen.Modern, at).Feed, output).Seconds()
		fmt.Printf("| %s | %.2f |\n", work.name, ratio)
		if ratio < leastModernRatio {
			missed = append(missed, work.name+" is slower on the modern terminal")
		}
	}
	return missed
}

// timePictures times each way of sending a picture, up to a snapshot and its hash, and returns the goals that it misses.
func timePictures() (missed []string, err error) {
	fmt.Printf("\n| A picture of %dx%d | Output, MB | ms |\n|---|--:|--:|\n", pictureWidth, pictureHeight)
	pixels := photograph()
	for _, way := range []struct {
		name        string
		format      int
		compression byte
	}{
		{"kitty, RGBA", kitty.RGBA, 0}, {"kitty, RGB and zlib", kitty.RGB, kitty.Zlib}, {"kitty, PNG", kitty.PNG, 0}, {name: "sixel"},
	} {
		output := bytes.NewBufferString("\x1b[H\x1b[2J")
		if way.format == 0 {
			writeSixel(output, pixels)
		} else if err := kitty.EncodeGraphics(output, pixels, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: way.format, Compression: way.compression,
			ImageWidth: pictureWidth, ImageHeight: pictureHeight, Chunk: true,
		}); err != nil {
			return nil, err
		}
		terminal := builtin(screen.Modern, sizes[1])
		took := bestTimeOf(func() {
			feedAll(terminal.Feed, output.Bytes())
			terminal.Snapshot().Images[0].Hash()
		})
		fmt.Printf("| %s | %.1f | %.1f |\n", way.name, float64(output.Len())/1e6, took.Seconds()*1000)
		if took > pictureGoal {
			missed = append(missed, fmt.Sprintf("a picture as %s takes over %v", way.name, pictureGoal))
		}
	}
	return missed, nil
}

// photograph has smooth colours with some grain, and so compresses about as badly as one.
func photograph() *image.NRGBA {
	pixels, random := image.NewNRGBA(image.Rect(0, 0, pictureWidth, pictureHeight)), rand.New(rand.NewPCG(1, 1))
	grainy := func(value int) uint8 { return uint8(value + random.IntN(6)) }
	for y := range pictureHeight {
		for x := range pictureWidth {
			pixels.SetNRGBA(x, y, color.NRGBA{grainy(x / 4), grainy(y * 2 / 5), grainy((x + y) / 7), 0xff})
		}
	}
	return pixels
}

// writeSixel dithers to 256 colours, and writes each band once for each colour in it.
func writeSixel(output *bytes.Buffer, pixels image.Image) {
	dithered := image.NewPaletted(pixels.Bounds(), palette.Plan9)
	draw.FloydSteinberg.Draw(dithered, dithered.Rect, pixels, image.Point{})
	output.WriteString("\x1bPq")
	for register, c := range dithered.Palette {
		red, green, blue, _ := c.RGBA()
		fmt.Fprintf(output, "#%d;2;%d;%d;%d", register, red*100/0xffff, green*100/0xffff, blue*100/0xffff)
	}
	for top := 0; top < pictureHeight; top += 6 {
		var columns [256][pictureWidth]byte
		for y := range 6 {
			for x := range pictureWidth {
				columns[dithered.ColorIndexAt(x, top+y)][x] |= 1 << y
			}
		}
		for register := range columns {
			writeSixelRuns(output, register, bytes.TrimRight(columns[register][:], "\x00"))
		}
		output.WriteString("-")
	}
	output.WriteString("\x1b\\")
}

func writeSixelRuns(output *bytes.Buffer, register int, columns []byte) {
	if len(columns) > 0 {
		fmt.Fprintf(output, "$#%d", register)
	}
	for len(columns) > 0 {
		length := len(columns) - len(bytes.TrimLeft(columns, string(columns[:1])))
		if length > 3 {
			fmt.Fprintf(output, "!%d", length)
		} else {
			length = 1
		}
		output.WriteByte('?' + columns[0])
		columns = columns[length:]
	}
}
