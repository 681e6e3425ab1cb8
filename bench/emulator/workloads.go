package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
)

// workloadBytes is enough to turn over 10,000 lines of scrollback.
const workloadBytes = 4 << 20

type size struct{ width, height int }

func (s size) String() string { return fmt.Sprintf("%dx%d", s.width, s.height) }

var sizes = [...]size{{80, 24}, {200, 50}}

// workload is a kind of output. goal is the least speed wanted, as a multiple of xterm.js's.
type workload struct {
	name  string
	goal  float64
	write func(out *bytes.Buffer, random *rand.Rand, screen size)
}

var workloads = [...]workload{
	{"short lines", 3, shortLine},
	{"long lines", 3, longLine},
	{"colour repaints", 3, repaint},
	{"CJK and emoji", 1.5, wideLine},
}

func (w workload) output(screen size) []byte {
	var out bytes.Buffer
	for random := rand.New(rand.NewPCG(1, 2)); out.Len() < workloadBytes; {
		w.write(&out, random, screen)
	}
	return out.Bytes()
}

func letters(out *bytes.Buffer, random *rand.Rand, count int) {
	const alphabet = "abcdefghijklmnopqrstuvwxyz     "
	for range count {
		out.WriteByte(alphabet[random.IntN(len(alphabet))])
	}
}

// shortLine is like a line of seq's.
func shortLine(out *bytes.Buffer, random *rand.Rand, _ size) {
	fmt.Fprintf(out, "%d\r\n", random.IntN(1_000_000))
}

// longLine is like a line of a log, and mostly wraps.
func longLine(out *bytes.Buffer, random *rand.Rand, _ size) {
	letters(out, random, 60+random.IntN(340))
	out.WriteString("\r\n")
}

// repaint draws every cell, with new colours every 4 to 15 cells in all three notations.
func repaint(out *bytes.Buffer, random *rand.Rand, screen size) {
	for row := range screen.height {
		fmt.Fprintf(out, "\x1b[%d;1H", row+1)
		for left := screen.width; left > 0; {
			switch random.IntN(3) {
			case 0:
				fmt.Fprintf(out, "\x1b[0;1;%dm", 30+random.IntN(8))
			case 1:
				fmt.Fprintf(out, "\x1b[38;5;%d;48;5;%dm", random.IntN(256), random.IntN(256))
			default:
				fmt.Fprintf(out, "\x1b[38;2;%d;%d;%dm", random.IntN(256), random.IntN(256), random.IntN(256))
			}
			count := min(4+random.IntN(12), left)
			letters(out, random, count)
			left -= count
		}
	}
}

// wideLine is ideographs, kana and Hangul, with some ASCII and some emoji of one or several characters.
func wideLine(out *bytes.Buffer, random *rand.Rand, _ size) {
	emoji := [...]string{"🙂", "🚀", "✅", "👍🏽", "❤\ufe0f", "👩\u200d💻", "🇯🇵"}
	for range 10 + random.IntN(50) {
		switch kind := random.IntN(20); {
		case kind < 10:
			out.WriteRune(0x4e00 + random.Int32N(0x5000))
		case kind < 15:
			out.WriteRune(0x3041 + random.Int32N(0x56))
		case kind < 18:
			out.WriteRune(0xac00 + random.Int32N(0x2ba4))
		case kind < 19:
			out.WriteString(emoji[random.IntN(len(emoji))])
		default:
			letters(out, random, 4)
		}
	}
	out.WriteString("\r\n")
}
