package match

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestTheIndexAgreesWithWalkingTheLine(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "  ", "漢字", "e\u0301", "\x1b[1m", "\x1b[m", "0123456789"})
	var index cellIndex
	rapid.Check(t, func(t *rapid.T) {
		emulator, _ := screen.New(screen.Builtin, 100, 1)
		emulator.Feed([]byte(strings.Join(rapid.SliceOfN(piece, 0, 40).Draw(t, "line"), "")))
		line := emulator.Snapshot().Rows[0]
		for from := range 160 {
			to := from + from%5
			start, end := index.columns(line, from, to)
			if wantStart, wantEnd := Columns(line, from, to); start != wantStart || end != wantEnd {
				t.Fatalf("bytes %d to %d are at %d to %d, want %d to %d", from, to, start, end, wantStart, wantEnd)
			}
			if got, want := slices.Collect(index.cellsFrom(line, from, to)), slices.Collect(CellsFrom(line, from, to)); !slices.Equal(got, want) {
				t.Fatalf("from column %d: got %v, want %v", from, got, want)
			}
		}
	})
}
