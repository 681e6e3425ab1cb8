package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	maxTextBytes    = 64 << 10
	maxExcerptBytes = 8 << 10
)

// excerpt is the end of the view that was searched.
func (c *call) excerpt(mode session.Mode, snapshot *screen.Snapshot) *string {
	if mode == session.Stream {
		text, _ := c.session.StreamText(maxExcerptBytes)
		return new(lastBytes(string(text), maxExcerptBytes))
	}
	return new(lastBytes(snapshot.Text(), maxExcerptBytes))
}

// lastBytes gives valid UTF-8, since replacing invalid bytes later could take it past the limit.
func lastBytes(text string, limit int) string {
	fromCharacter := func(text string) string {
		for skipped := 1; skipped < utf8.UTFMax && text != "" && !utf8.RuneStart(text[0]); skipped++ {
			text = text[1:]
		}
		return text
	}
	if len(text) >= limit {
		text = fromCharacter(text[len(text)-limit:])
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); len(text) > limit {
		text = fromCharacter(text[len(text)-limit:])
	}
	return text
}

func checkPosition(snapshot *screen.Snapshot, prefix string, row, col int) error {
	if err := match.CheckRange(prefix+"row", row, 0, snapshot.Height-1, snapshot); err != nil {
		return err
	}
	return match.CheckRange(prefix+"col", col, 0, snapshot.Width-1, snapshot)
}

// captureOptions says how capture_screen shows the buffer.
type captureOptions struct {
	IncludeANSI bool `json:"include_ansi" doc:"Keep colours as escape sequences."`
	Scrollback  int  `json:"scrollback" doc:"Lines from above the screen to include."`
	Join        bool `json:"join" doc:"Give a wrapped line as one."`
	Numbered    bool `json:"numbered" unlisted:"doc" doc:"Put row numbers in front."`
	Styles      bool `json:"styles" doc:"Also return spans: every styled run, with its colours."`
	viewing
}

func (in *captureOptions) check() error {
	if in.Scrollback < 0 {
		return fault.InvalidArgument.Errorf("scrollback is %d, but counts lines and cannot be negative", in.Scrollback)
	}
	return nil
}

type captureIn struct {
	inSession
	choosingMode
	captureOptions
	FromRow *int `json:"from_row" range:"0 499" unlisted:"doc" doc:"The row at which the view starts."`
}

func (in *captureIn) asksForMore() bool { return in.Scrollback > 0 }

type captureOut struct {
	sessionStatus
	Mode      *string `json:"mode" enum:"buffer stream" doc:"Which of the two was read."`
	Screen    *string `json:"screen"`
	Truncated bool    `json:"truncated" doc:"Some of what was asked for is past a limit."`
	Spans     []span  `json:"spans"`
	viewed
}

func captureScreen() *Tool {
	return define(definition[captureIn, captureOut]{
		Tool: Tool{
			Name: "capture_screen", Title: "Read the screen", ReadOnly: true,
			Description: "Return the screen as text. To see which item is highlighted, set view.",
		},
		run: func(c *call, in *captureIn, out *captureOut) error {
			// A model that gets the view would otherwise pay for the screen twice.
			if c.tool.ownView == "" || in.viewKind(c) == noView || in.Scrollback > 0 {
				in.capture(c, c.mode(in.UseBuffer), out)
			}
			return nil
		},
	})
}

func (in *captureOptions) capture(c *call, mode session.Mode, out *captureOut) {
	history, snapshot, dropped := c.session.Scrollback(in.Scrollback)
	var text string
	if mode == session.Buffer {
		text, out.Truncated = in.layOut(history, snapshot)
		out.Truncated = out.Truncated || dropped
	} else {
		read := c.session.StreamText
		if in.IncludeANSI {
			read = c.session.RawOutput
		}
		data, truncated := read(maxTextBytes)
		text, out.Truncated = lastBytes(string(data), maxTextBytes), truncated
	}
	out.Mode, out.Screen = new(string(mode)), &text
	if in.Styles {
		spans := styledSpans(snapshot)
		out.Spans, out.Truncated = spans.found, out.Truncated || spans.truncated
	}
}

// layOut gives the whole screen, and as much of the history above it as the limit has room for.
func (in *captureOptions) layOut(history []screen.Line, snapshot *screen.Snapshot) (text string, truncated bool) {
	lines := slices.Concat(history, snapshot.Rows)
	numberWidth := max(len(strconv.Itoa(-len(history))), len(strconv.Itoa(snapshot.Height-1)))
	var rows []string
	// rest is the rows below that go on from this one, if they are to be joined.
	size, rest := 0, ""
	for i, line := range slices.Backward(lines) {
		row := line.Text()
		if in.IncludeANSI {
			row = string(render.AppendANSI(nil, line))
		}
		if row += rest; in.Join && i > 0 && lines[i-1].Wrapped() && size+len(row) <= maxTextBytes {
			rest = row
			continue
		}
		row, rest = strings.TrimRight(row, " "), ""
		if row == "" && len(rows) == 0 {
			continue
		}
		if in.Numbered {
			row = strings.TrimRight(fmt.Sprintf("%*d| %s", numberWidth, i-len(history), row), " ")
		}
		if size += len(row) + 1; size > maxTextBytes && i < len(history) {
			truncated = true
			break
		}
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	return strings.Join(rows, "\n"), truncated
}

type getLineIn struct {
	inSession
	Row int `json:"row" required:"true"`
}

type textOut struct {
	sessionStatus
	Text *string `json:"text" doc:"Without trailing blanks."`
}

func getLine() *Tool {
	return define(definition[getLineIn, textOut]{
		Tool: Tool{Name: "get_line", Title: "Read a row", ReadOnly: true, Description: "Return one row of the screen, counting from 0."},
		run: func(c *call, in *getLineIn, out *textOut) error {
			snapshot := c.session.Screen()
			if err := checkPosition(snapshot, "", in.Row, 0); err != nil {
				return err
			}
			out.Text = new(strings.TrimRight(snapshot.Rows[in.Row].Text(), " "))
			return nil
		},
	})
}

type getRegionIn struct {
	inSession
	RowStart int  `json:"row_start" required:"true"`
	RowEnd   int  `json:"row_end" required:"true"`
	ColStart int  `json:"col_start"`
	ColEnd   *int `json:"col_end"`
}

func getScreenRegion() *Tool {
	return define(definition[getRegionIn, textOut]{
		Tool: Tool{
			Name: "get_screen_region", Title: "Read a region", ReadOnly: true,
			Description: "Return a rectangle of the screen, such as one pane. Ends are exclusive; columns default to the full width.",
		},
		run: func(c *call, in *getRegionIn, out *textOut) error {
			snapshot := c.session.Screen()
			colEnd := snapshot.Width
			if in.ColEnd != nil {
				colEnd = *in.ColEnd
			}
			if err := cmp.Or(
				match.CheckRange("row_start", in.RowStart, 0, snapshot.Height-1, snapshot),
				match.CheckRange("row_end", in.RowEnd, in.RowStart, snapshot.Height, snapshot),
				match.CheckRange("col_start", in.ColStart, 0, snapshot.Width-1, snapshot),
				match.CheckRange("col_end", colEnd, in.ColStart, snapshot.Width, snapshot),
			); err != nil {
				return err
			}
			var rows []string
			for _, line := range snapshot.Rows[in.RowStart:in.RowEnd] {
				rows = append(rows, strings.TrimRight(match.Between(line, in.ColStart, colEnd), " "))
			}
			out.Text = new(strings.Join(rows, "\n"))
			return nil
		},
	})
}

// positionOut is a result that is a cell.
type positionOut struct {
	sessionStatus
	Row *int `json:"row"`
	Col *int `json:"col"`
}

func getCursorPosition() *Tool {
	return define(definition[inSession, positionOut]{
		Tool: Tool{Name: "get_cursor_position", Title: "Find the cursor", ReadOnly: true, Description: "Return the cursor's row and column."},
		run: func(c *call, _ *inSession, out *positionOut) error {
			cursor := c.session.Screen().Cursor
			out.Row, out.Col = &cursor.Row, &cursor.Col
			return nil
		},
	})
}
