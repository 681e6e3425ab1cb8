package tools

import (
	"math"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

type assertOut struct {
	sessionStatus
	verdict
	Expected string  `json:"expected"`
	Found    *string `json:"found" doc:"The text if it is present; at a position, what stands there."`
	excerpted
}

type assertContainsIn struct {
	inSession
	Text string `json:"text" required:"true" doc:"Plain text."`
	viewing
	Scrollback bool `json:"scrollback" doc:"Also look above the screen."`
	Absent     bool `json:"absent" doc:"Pass if it is not there."`
}

func assertContains() *Tool {
	return define(definition[assertContainsIn, assertOut]{
		Tool: Tool{
			Name: "assert_contains", Title: "Assert text", ReadOnly: true,
			Description: "Check once, without waiting, that text is on the screen. Read passed in the result.",
		},
		begin: func(in *assertContainsIn, out *assertOut) { out.Expected = in.Text },
		run: func(c *call, in *assertContainsIn, out *assertOut) error {
			var text []byte
			mode, rows := c.view(in.UseBuffer), 0
			if in.Scrollback && mode == session.Buffer {
				rows = math.MaxInt32
			}
			history, snapshot, _ := c.session.Scrollback(rows)
			if mode == session.Buffer {
				text = match.TextOf(history, snapshot).Bytes
			} else {
				text, _ = c.session.StreamText(math.MaxInt32)
			}
			if start, end, found := match.Index(text, in.Text); found {
				out.Found = new(string(text[start:end]))
			}
			if out.Passed = (out.Found == nil) == in.Absent; !out.Passed {
				out.ScreenExcerpt = c.excerpt(mode, snapshot)
			}
			return nil
		},
	})
}

type assertAtIn struct {
	inSession
	Text string `json:"text" required:"true"`
	Row  int    `json:"row" required:"true"`
	Col  int    `json:"col" required:"true"`
}

func assertAtPosition() *Tool {
	return define(definition[assertAtIn, assertOut]{
		Tool: Tool{
			Name: "assert_at_position", Title: "Assert text at a position", ReadOnly: true,
			Description: "Check once that text starts at a row and column of the screen.",
		},
		begin: func(in *assertAtIn, out *assertOut) { out.Expected = in.Text },
		run: func(c *call, in *assertAtIn, out *assertOut) error {
			snapshot := c.session.Screen()
			if err := checkPosition(snapshot, "", in.Row, in.Col); err != nil {
				return err
			}
			found, passed := standsAt(snapshot, in.Row, in.Col, in.Text)
			if out.Found, out.Passed = &found, passed; !passed {
				width := max(displaywidth.String(in.Text), 1)
				out.Found = new(readFrom(snapshot, in.Row, in.Col, func(_ string, cells int) bool { return cells >= width }))
				out.ScreenExcerpt = c.excerpt(session.Buffer, snapshot)
			}
			return nil
		},
	})
}

// standsAt says whether whole cells from a position on make the text, and gives them as they are.
func standsAt(snapshot *screen.Snapshot, row, col int, text string) (found string, stands bool) {
	// The text's own width is only a guess at its cells, so this goes by bytes. Its other spelling can be thrice as long.
	readBytes := func(count int) string {
		return readFrom(snapshot, row, col, func(read string, _ int) bool { return len(read) >= count })
	}
	start, end, stands := match.Index([]byte(readBytes(3*len(text))), text)
	found = readBytes(end)
	return found, stands && start == 0 && len(found) == end
}

// readFrom reads whole cells from a position, through soft wraps, until it has enough or the line ends.
func readFrom(snapshot *screen.Snapshot, row, col int, enough func(read string, cells int) bool) string {
	var read strings.Builder
	cells := 0
	for _, line := range snapshot.Rows[row:] {
		end := snapshot.Width
		if line.Wrapped() {
			end = 0
		}
		for cell := range match.CellsFrom(line, col, end) {
			if enough(read.String(), cells) {
				return read.String()
			}
			read.WriteString(cell.Text)
			cells += cell.Width
		}
		if col = 0; !line.Wrapped() {
			break
		}
	}
	return read.String()
}

type assertSnapshotIn struct {
	inSession
	Path   string   `json:"path" syntax:"path" required:"true" doc:"The snapshot file."`
	Update bool     `json:"update" doc:"Write the file from the screen."`
	Styles bool     `json:"styles" doc:"Compare colours and attributes too."`
	Mask   []string `json:"mask" syntax:"pattern" doc:"Regexes of text to ignore, such as clocks."`

	masks []*match.Pattern
}

func (in *assertSnapshotIn) check() error {
	for _, source := range in.Mask {
		mask, err := match.Compile("mask", source, match.Options{})
		if err != nil {
			return err
		}
		in.masks = append(in.masks, mask)
	}
	return checkPath(in.Path)
}

type assertSnapshotOut struct {
	sessionStatus
	verdict
	Updated bool    `json:"updated" doc:"The file was written."`
	Diff    *string `json:"diff" doc:"The rows that differ. Null on a pass."`
}

func assertSnapshot() *Tool {
	return define(definition[assertSnapshotIn, assertSnapshotOut]{
		Tool: Tool{
			Name: "assert_snapshot", Title: "Assert a snapshot", Destructive: true, Idempotent: true,
			Description: "Compare the whole screen with a saved snapshot file, and get a diff by row. Create it with update.",
		},
		run: func(c *call, in *assertSnapshotIn, out *assertSnapshotOut) error {
			outcome, err := snapfile.Check(in.Path, c.session.Screen(), snapfile.Options{Styles: in.Styles, Masks: in.masks, Update: in.Update})
			if err != nil {
				return fault.IOError.Errorf("%w", err)
			}
			if out.Passed, out.Updated = outcome.Passed, outcome.Updated; !out.Passed {
				out.Diff = &outcome.Diff
			}
			return nil
		},
	})
}
