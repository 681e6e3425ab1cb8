package screen

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// expand lets tests write ^ for ESC.
func expand(output string) []byte { return []byte(strings.ReplaceAll(output, "^", "\x1b")) }

func start(t failer, kind Kind, width, height int, output string) Emulator {
	t.Helper()
	e, err := New(kind, width, height)
	if err != nil {
		t.Fatalf("%v", err)
	}
	e.Feed(expand(output))
	return e
}

// fed is a built-in terminal of 10x4 after some output.
func fed(t failer, output string) Emulator { return start(t, Builtin, 10, 4, output) }

// picture joins lines with |, or with ~ where one wraps into the next.
func picture(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		if text.WriteString(line.Text()); line.Wrapped() {
			text.WriteString("~")
		} else {
			text.WriteString("|")
		}
	}
	return strings.TrimRight(text.String(), "|")
}

func allHistory(e Emulator) []Line {
	first, end := e.HistoryRange()
	return e.AppendHistory(nil, first, end)
}

func cellAt(line Line, col int) Cell {
	for cell := range line.Cells() {
		if cell.Col == col {
			return cell
		}
	}
	return Cell{}
}

func ids(lines []Line) (numbers []uint64) {
	for _, line := range lines {
		numbers = append(numbers, line.ID())
	}
	return numbers
}

func equal[T comparable](t failer, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// behaviour is what a 10x4 screen shows after some output, and where its cursor is.
type behaviour struct {
	name, output, want string
	row, col           int
}

// checkBehaviours feeds each output whole and byte by byte.
func checkBehaviours(t *testing.T, kind Kind, cases []behaviour) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			whole, split := start(t, kind, 10, 4, c.output), start(t, kind, 10, 4, "")
			for b := range slices.Chunk(expand(c.output), 1) {
				split.Feed(b)
			}
			s := whole.Snapshot()
			equal(t, "screen", picture(s.Rows), c.want)
			equal(t, "cursor", position{s.Cursor.Row, s.Cursor.Col}, position{c.row, c.col})
			equal(t, "split output", dump(split), dump(whole))
			checkInvariants(t, whole)
		})
	}
}

// dump writes out all that can be observed of an emulator.
func dump(e Emulator) string {
	var out strings.Builder
	s := *e.Snapshot()
	for _, line := range slices.Concat(allHistory(e), s.Rows, s.Covered) {
		fmt.Fprintf(&out, "%d %t %q\n", line.ID(), line.Wrapped(), line.Text())
		for cell := range line.Cells() {
			if cell.Width > 1 || len(cell.Text) > 1 || cell.Style != (Style{}) {
				fmt.Fprintln(&out, cell)
			}
		}
	}
	if s.Clipboard != nil {
		out.WriteString(*s.Clipboard)
	}
	serial, open := e.OpenFrame()
	fmt.Fprintln(&out, s.Cursor, s.Modes, e.Modes(), s.Title, s.Bells, s.Vars, s.HistoryEnd, serial, open)
	if s.Palette != themes["xterm"]() {
		fmt.Fprintln(&out, *s.Palette)
	}
	return out.String()
}

func checkInvariants(t failer, e Emulator) {
	t.Helper()
	s := e.Snapshot()
	equal(t, "rows", len(s.Rows), s.Height)
	if c := s.Cursor; c.Row < 0 || c.Row >= s.Height || c.Col < 0 || c.Col >= s.Width {
		t.Fatalf("the cursor %+v is outside %dx%d", c, s.Width, s.Height)
	}
	if s.Covered != nil {
		equal(t, "covered rows", len(s.Covered), s.Height)
	}
	lines := slices.Concat(s.Rows, s.Covered)
	if _, open := e.OpenFrame(); !open {
		lines = append(lines, allHistory(e)...)
	}
	seen := map[uint64]bool{}
	for _, line := range lines {
		if seen[line.ID()] {
			t.Fatalf("two lines have the ID %d", line.ID())
		}
		seen[line.ID()] = true
		checkLine(t, line, s.Width)
	}
}

func checkLine(t failer, line Line, width int) {
	col, text := 0, ""
	for cell := range line.Cells() {
		if cell.Col != col || cell.Text == "" || !utf8.ValidString(cell.Text) || cell.Text[0] < ' ' {
			t.Fatalf("bad cell %+v at column %d of %q", cell, col, line.Text())
		}
		col, text = col+cell.Width, text+cell.Text
	}
	if !line.Wrapped() {
		text = strings.TrimRight(text, " ")
	}
	if col > width || text != line.Text() {
		t.Fatalf("the cells of %q read %q and take %d of %d columns", line.Text(), text, col, width)
	}
}
