// Command emulator measures the built-in emulator beside vt10x and @xterm/headless, and prints the ratios of one run.
// It exits with 1 if a goal is missed. Run it from the repository's root, after npm ci --prefix tests/node.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hinshun/vt10x"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	chunkBytes = 32 << 10
	// Each figure is the best of this many passes, which leaves out warming up.
	passes = 5

	scrollbackLines = 10_000
	scrollbackGoal  = 5e6
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "emulator:", err)
		os.Exit(1)
	}
}

func run() error {
	var missed []string
	fmt.Println("| Output | Size | Built-in MB/s | vt10x | xterm.js | Built-in / vt10x | Built-in / xterm.js |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|")
	for _, work := range workloads {
		for _, at := range sizes {
			output := work.output(at)
			theirs, err := xtermTime(output, at)
			if err != nil {
				return err
			}
			speed := func(cpu time.Duration) float64 { return float64(len(output)) / 1e6 / cpu.Seconds() }
			ours, old, xterm := speed(bestTime(builtin(screen.Xterm, at).Feed, output)), speed(bestTime(plainVT10x(at), output)), speed(theirs)
			fmt.Printf("| %s | %s | %.0f | %.1f | %.1f | %.1f | %.1f |\n", work.name, at, ours, old, xterm, ours/old, ours/xterm)
			if ours/xterm < work.goal {
				missed = append(missed, fmt.Sprintf("%s at %s is under %g times xterm.js", work.name, at, work.goal))
			}
		}
	}
	fresh, full := heapBytes(0), heapBytes(scrollbackLines+sizes[0].height)
	fmt.Printf("\nHeap at %s: %.1f kB fresh, %.2f MB with %d full lines of scrollback\n", sizes[0], fresh/1e3, full/1e6, scrollbackLines)
	if full > scrollbackGoal {
		missed = append(missed, fmt.Sprintf("scrollback takes over %g MB", scrollbackGoal/1e6))
	}
	missed = append(missed, compareModern()...)
	slowPictures, err := timePictures()
	if err != nil {
		return err
	}
	if missed = append(missed, slowPictures...); len(missed) > 0 {
		return errors.New(strings.Join(missed, "; "))
	}
	return nil
}

func builtin(profile screen.Profile, at size) screen.Emulator {
	emulator, err := screen.NewWith(screen.Builtin, at.width, at.height, screen.Options{Profile: profile})
	if err != nil {
		panic(err)
	}
	return emulator
}

// plainVT10x is the library by itself, without the guards that the screen package puts around it.
func plainVT10x(at size) func([]byte) {
	terminal := vt10x.New(vt10x.WithSize(at.width, at.height))
	return func(chunk []byte) { _, _ = terminal.Write(chunk) }
}

func feedAll(feed func([]byte), output []byte) {
	for chunk := range slices.Chunk(output, chunkBytes) {
		feed(chunk)
	}
}

// cpuTime covers all threads, and so the garbage collector.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func bestTime(feed func([]byte), output []byte) time.Duration {
	return bestTimeOf(func() { feedAll(feed, output) })
}

// bestTimeOf repeats a pass until it is long enough to measure, and to pay for its share of garbage collection.
func bestTimeOf(work func()) time.Duration {
	var times []time.Duration
	for range passes {
		start, repeats := cpuTime(), time.Duration(0)
		for ; cpuTime()-start < 100*time.Millisecond; repeats++ {
			work()
		}
		times = append(times, (cpuTime()-start)/repeats)
	}
	return slices.Min(times)
}

func xtermTime(output []byte, at size) (time.Duration, error) {
	node := exec.Command("node", "bench/emulator/xterm.mjs")
	for _, number := range []int{at.width, at.height, scrollbackLines, chunkBytes, passes} {
		node.Args = append(node.Args, strconv.Itoa(number))
	}
	node.Stdin, node.Stderr = bytes.NewReader(output), os.Stderr
	printed, err := node.Output()
	if err != nil {
		return 0, fmt.Errorf("timing xterm.js (run from the repository's root, after npm ci --prefix tests/node): %w", err)
	}
	return time.ParseDuration(strings.TrimSpace(string(printed)))
}

// heapBytes is what an emulator keeps alive after some full lines of plain text.
func heapBytes(lines int) float64 {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := live()
	emulator := builtin(screen.Xterm, sizes[0])
	for i := range lines {
		emulator.Feed(fmt.Appendf(nil, "%0*d\r\n", sizes[0].width, i))
	}
	defer runtime.KeepAlive(emulator)
	return live() - before
}
