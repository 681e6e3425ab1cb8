package main

import (
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func BenchmarkFeed(b *testing.B) {
	for _, work := range workloads {
		for _, at := range sizes {
			measure := func(name string, feed func([]byte)) {
				b.Run(strings.Fields(work.name)[0]+"/"+at.String()+"/"+name, func(b *testing.B) {
					output := work.output(at)
					feedAll(feed, output)
					b.SetBytes(int64(len(output)))
					b.ReportAllocs()
					for b.Loop() {
						feedAll(feed, output)
					}
				})
			}
			measure("builtin", builtin(screen.Xterm, at).Feed)
			measure("vt10x", plainVT10x(at))
		}
	}
}

// BenchmarkSnapshot types one character on a full screen, and takes a snapshot.
func BenchmarkSnapshot(b *testing.B) {
	emulator := builtin(screen.Xterm, sizes[0])
	emulator.Feed(workloads[2].output(sizes[0]))
	keys := [...][]byte{[]byte("\ra"), []byte("\rb")}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		emulator.Feed(keys[i%2])
		emulator.Snapshot()
	}
}

// BenchmarkReflow changes the width under a full scrollback.
func BenchmarkReflow(b *testing.B) {
	emulator := builtin(screen.Xterm, sizes[0])
	emulator.Feed(workloads[1].output(sizes[0]))
	for i := 0; b.Loop(); i++ {
		emulator.Resize(81-i%2, 24)
	}
}
