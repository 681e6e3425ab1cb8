package scenario

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// A secret that was cut short or scrolled partly away is recognised by any this many bytes of it.
const fragmentBytes = 8

// secrets are the values of a run's secret references.
type secrets []string

func (c Case) secrets(vars *variables) secrets {
	var found secrets
	for _, s := range c.stepsOf(c.test) {
		for _, r := range s.references() {
			if value, _ := vars.lookUp(r); r.isSecret() && strings.TrimSpace(value) != "" && !slices.Contains(found, value) {
				found = append(found, value)
			}
		}
	}
	return found
}

// masks keep secrets, and their fragments, out of snapshot files. The matches of one mask do not overlap, so fragments
// that do go into different masks.
func (s secrets) masks() []string {
	masks := mapped(s, regexp.QuoteMeta)
	for _, secret := range s {
		var apart [fragmentBytes][]string
		for start := range secret {
			end := start + fragmentBytes
			for end < len(secret) && !utf8.RuneStart(secret[end]) {
				end++
			}
			if end <= len(secret) {
				apart[start%fragmentBytes] = append(apart[start%fragmentBytes], regexp.QuoteMeta(secret[start:end]))
			}
		}
		for _, fragments := range apart {
			if len(fragments) > 0 {
				masks = append(masks, strings.Join(fragments, "|"))
			}
		}
	}
	return masks
}

// spellings are the secrets as arguments hold them, and as messages quote those.
func (s secrets) spellings() []string {
	unwrap := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	all := slices.Concat(s, mapped(s, input.EscapeText), mapped(s, regexp.QuoteMeta), mapped(mapped(s, shell.Enclose), unwrap))
	all = slices.Concat(all, mapped(all, func(text string) string { return unwrap(fmt.Sprintf("%q", text)) }),
		mapped(s, func(text string) string { return strings.ReplaceAll(text, "'", "''") }))
	slices.Sort(all)
	return slices.Compact(all)
}

// find gives the ranges of text that spell secrets. It looks past line ends, where a screen may have broken one.
func (s secrets) find(text string) (ranges [][2]int) {
	var offsets []int
	for i := range len(text) {
		if text[i] != '\n' {
			offsets = append(offsets, i)
		}
	}
	joined := strings.ReplaceAll(text, "\n", "")
	covered := make([]bool, len(text)+1)
	for _, spelling := range s.spellings() {
		spelling = strings.TrimSpace(strings.ReplaceAll(spelling, "\n", ""))
		length, fragments := min(len(spelling), fragmentBytes), map[string]bool{}
		for i := 0; i+length <= len(spelling); i++ {
			fragments[spelling[i:i+length]] = true
		}
		for i := 0; i+length <= len(joined); i++ {
			if fragments[joined[i:i+length]] {
				for _, offset := range offsets[i : i+length] {
					covered[offset] = true
				}
			}
		}
	}
	for start := 0; start < len(text); start++ {
		if covered[start] {
			end := start + slices.Index(covered[start:], false)
			ranges, start = append(ranges, [2]int{start, end}), end
		}
	}
	return ranges
}

func (s secrets) hide(text string) string {
	if len(s) == 0 {
		return text
	}
	var hidden strings.Builder
	done := 0
	for _, found := range s.find(text) {
		hidden.WriteString(text[done:found[0]] + record.Hidden)
		done = found[1]
	}
	return strings.ToValidUTF8(hidden.String()+text[done:], "")
}

func (s secrets) hideInJSON(data json.RawMessage) json.RawMessage {
	var text string
	var items []json.RawMessage
	switch {
	case len(s) == 0 || len(data) == 0:
	case data[0] == '"' && json.Unmarshal(data, &text) == nil:
		return rawjson.Encode(s.hide(text))
	case data[0] == '[' && json.Unmarshal(data, &items) == nil:
		for i := range items {
			items[i] = s.hideInJSON(items[i])
		}
		return rawjson.Encode(items)
	case data[0] == '{':
		fields := rawjson.ObjectOf(data)
		for i := range fields {
			fields[i].Value = s.hideInJSON(fields[i].Value)
		}
		return fields.Raw()
	}
	return data
}

// hideOnScreen draws a screen again, with stars over the secrets. The copy has no title or other state to leak them.
func (s secrets) hideOnScreen(snapshot *screen.Snapshot) *screen.Snapshot {
	if len(s) == 0 || snapshot == nil {
		return snapshot
	}
	moveTo := func(output []byte, row, col int) []byte { return fmt.Appendf(output, "\x1b[%d;%dH", row+1, col+1) }
	var output []byte
	for row, line := range snapshot.Rows {
		output = render.AppendANSI(moveTo(output, row, 0), line)
		// A link's target is not on the screen, but would be in the trace.
		for cell := range line.Cells() {
			if link := cell.Style.Link; link != "" && s.find(link) != nil {
				output = append(moveTo(output, row, cell.Col), cell.Text...)
			}
		}
	}
	terminal, err := redraw(snapshot, output)
	if err != nil {
		return nil
	}
	output = nil
	text := match.TextOf(nil, snapshot)
	for _, found := range s.find(string(text.Bytes)) {
		for segment := range text.Segments(found[0], found[1]) {
			output = append(moveTo(output, segment.Row, segment.Start), strings.Repeat("*", segment.End-segment.Start)...)
		}
	}
	terminal.Feed(output)
	hidden := *terminal.Snapshot()
	hidden.Cursor, hidden.Palette = snapshot.Cursor, snapshot.Palette
	return &hidden
}

// redraw feeds a screen's rows to a terminal that measures emoji as the screen's did, so that stars land on the secret.
func redraw(snapshot *screen.Snapshot, rows []byte) (terminal screen.Emulator, err error) {
	sameColumns := func(a, b screen.Line) bool {
		_, endA := match.Columns(a, 0, len(strings.TrimRight(a.Text(), " ")))
		_, endB := match.Columns(b, 0, len(strings.TrimRight(b.Text(), " ")))
		return endA == endB
	}
	for _, graphemes := range []bool{false, true} {
		if terminal, err = screen.NewWith(screen.Builtin, snapshot.Width, snapshot.Height, screen.Options{Graphemes: graphemes}); err != nil {
			return nil, err
		}
		if terminal.Feed(rows); slices.EqualFunc(terminal.Snapshot().Rows, snapshot.Rows, sameColumns) {
			break
		}
	}
	return terminal, nil
}

func (s secrets) hideInComparison(c *record.Comparison) *record.Comparison {
	if c == nil {
		return nil
	}
	return &record.Comparison{Expected: s.hideOnScreen(c.Expected), Actual: s.hideOnScreen(c.Actual), Differing: c.Differing}
}

// hideInRecording changes what a trace shows of a recording.
func (s secrets) hideInRecording(recording *record.Recording) {
	recording.SessionID, recording.Command = s.hide(recording.SessionID), s.hide(recording.Command)
	for i := range recording.Calls {
		call := &recording.Calls[i]
		call.Arguments, call.Result, call.Screen = s.hideInJSON(call.Arguments), s.hideInJSON(call.Result), s.hideOnScreen(call.Screen)
		call.Comparison = s.hideInComparison(call.Comparison)
	}
}

// HideSecrets gives text and screens from a run as they may be shown.
func (o *Outcome) HideSecrets() (inText func(string) string, onScreen func(*screen.Snapshot) *screen.Snapshot) {
	return o.secrets.hide, o.secrets.hideOnScreen
}
