package screen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// replayStep is how many bytes go in between two looks at the screen.
const replayStep = 251

// recordings names each recording, and some text that it shows on the way.
var recordings = map[string]string{
	"vim":       "int added = 1; // 追加",
	"less":      "cherry 🍒 and more words",
	"htop":      "F10Quit",
	"tmux":      "[demo] 0:shell*",
	"fzf":       "╭──────",
	"dialog":    "[*] b  梨",
	"bubbletea": "Note: ripe ones",
}

func forEachRecording(t *testing.T, test func(t *testing.T, output []byte, shown string)) {
	for name, shown := range recordings {
		t.Run(name, func(t *testing.T) {
			output, err := os.ReadFile(filepath.Join("testdata", "recordings", name+".out"))
			equal(t, "reading", err, nil)
			test(t, output, shown)
		})
	}
}

func TestRecordingsShowTheirText(t *testing.T) {
	forEachRecording(t, func(t *testing.T, output []byte, shown string) {
		e, seen := start(t, Builtin, 80, 24, ""), false
		for chunk := range slices.Chunk(output, 32) {
			e.Feed(chunk)
			seen = seen || strings.Contains(e.Snapshot().Text(), shown)
		}
		equal(t, "saw "+shown, seen, true)
		equal(t, "back on the main screen", e.Modes().AltScreen, false)
	})
}

type replayedCell struct {
	Col, Width   int
	Text, FG, BG string
	Attrs        Attrs
	Underlined   bool
}

type replayedScreen struct {
	Rows     [][]replayedCell
	Row, Col int
	Alt      bool
}

func (r replayedCell) cell(t *testing.T) Cell {
	fg, err := ParseColor(r.FG)
	equal(t, "foreground", err, nil)
	bg, err := ParseColor(r.BG)
	equal(t, "background", err, nil)
	cell := Cell{r.Col, r.Width, r.Text, Style{FG: fg, BG: bg, Attrs: r.Attrs}}
	if r.Underlined {
		cell.Style.Underline = SingleUnderline
	}
	return cell
}

func TestRecordingsAgreeWithXtermJS(t *testing.T) {
	testenv.NodePackage(t, "@xterm/headless")
	forEachRecording(t, func(t *testing.T, output []byte, _ string) {
		node := exec.Command("node", filepath.Join(testenv.Root(), "tests", "node", "xterm-replay.mjs"), "80", "24", strconv.Itoa(replayStep))
		node.Stdin, node.Stderr = bytes.NewReader(output), os.Stderr
		printed, err := node.Output()
		equal(t, "running node", err, nil)
		screens, e, offset := json.NewDecoder(bytes.NewReader(printed)), start(t, Builtin, 80, 24, ""), 0
		for chunk := range slices.Chunk(output, replayStep) {
			var want replayedScreen
			equal(t, "decoding", screens.Decode(&want), nil)
			e.Feed(chunk)
			e.EndFrame()
			offset += len(chunk)
			compareScreens(t, fmt.Sprintf("after %d bytes", offset), e.Snapshot(), want)
		}
	})
}

func compareScreens(t *testing.T, when string, got *Snapshot, want replayedScreen) {
	equal(t, "cursor "+when, position{got.Cursor.Row, got.Cursor.Col}, position{want.Row, want.Col})
	equal(t, "alternate screen "+when, got.Modes.AltScreen, want.Alt)
	for y, line := range got.Rows {
		var theirs []Cell
		for _, cell := range want.Rows[y] {
			theirs = append(theirs, cell.cell(t))
		}
		ours := slices.DeleteFunc(slices.Collect(line.Cells()), func(cell Cell) bool { return cell.Text == " " && cell.Style == Style{} })
		if !slices.Equal(ours, theirs) {
			t.Fatalf("row %d %s:\n got %v\nwant %v", y, when, ours, theirs)
		}
	}
}
