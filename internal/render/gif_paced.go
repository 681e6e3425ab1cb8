package render

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// The pace of somebody who shows a program to others.
const (
	characterTime = 70 * time.Millisecond
	keyTime       = 400 * time.Millisecond
	// A step's screen stays for a glance, and for each word that is new on it.
	glanceTime, wordTime, longestHold = 700 * time.Millisecond, 150 * time.Millisecond, 3500 * time.Millisecond
)

// burst is text that a program got all at once, between two times of the paced recording.
type burst struct {
	text        string
	from, until time.Duration
}

// replayPaced is replay, with time to read each step and to watch text being typed.
func replayPaced(ctx context.Context, rec *record.Recording, maxFrames int, show func(*screen.Snapshot, time.Duration) error) error {
	paced, bursts := pace(rec)
	spare := maxFrames / 3
	var before *screen.Snapshot
	var now time.Duration
	return replay(ctx, paced, maxFrames-spare, func(after *screen.Snapshot, duration time.Duration) error {
		for len(bursts) > 0 && bursts[0].until < now {
			bursts = bursts[1:]
		}
		if now += duration; len(bursts) > 0 && bursts[0].from < now && before != nil {
			between := typingScreens(before, after, bursts[0].text)
			if len(between) > 0 {
				bursts = bursts[1:]
			}
			for i := 0; i < len(between) && spare > 0; i, spare = i+1, spare-1 {
				if err := show(between[i], characterTime); err != nil {
					return err
				}
			}
		}
		before = after
		return show(after, duration)
	})
}

// pace gives the recording with its output put off, and its input left out.
func pace(rec *record.Recording) (paced *record.Recording, bursts []burst) {
	paced = new(*rec)
	paced.Events, paced.EventsDropped = nil, false
	calls, previous := rec.Calls, record.Event{At: rec.PlaysFrom()}
	var now, lastInput time.Duration
	var seen, held *screen.Snapshot
	typing := false
	for _, event := range rec.Events {
		due := now + min(max(event.At-previous.At, 0), longestPause)
		if event.Kind != record.Output {
			startsStep, isText := false, event.Kind == record.Input && !strings.ContainsFunc(string(event.Data), unicode.IsControl)
			for ; len(calls) > 0 && calls[0].At <= event.At; calls = calls[1:] {
				startsStep, seen = true, calls[0].Screen
			}
			joins := isText && typing && !startsStep && previous.Kind == record.Input
			switch {
			case startsStep:
				due, held = max(due, now+timeToRead(held, seen)), seen
			case !isText || !typing:
				due = max(due, lastInput+keyTime)
			case !joins:
				due = max(due, lastInput+characterTime)
			}
			if last := len(bursts) - 1; joins {
				bursts[last].text += string(event.Data)
			} else if typing {
				bursts[last].until = due
			}
			if isText && !joins {
				bursts = append(bursts, burst{text: string(event.Data), from: due, until: due + longestPause})
			}
			lastInput, typing = due, isText
		}
		// Marking the time keeps replay from cutting a long pause short.
		for ; due-now >= longestPause/2; paced.Events = append(paced.Events, record.Event{At: now}) {
			now += longestPause / 2
		}
		if now, previous = due, event; event.Kind != record.Input {
			event.At = now
			paced.Events = append(paced.Events, event)
		}
	}
	return paced, slices.DeleteFunc(bursts, func(b burst) bool { return utf8.RuneCountInString(b.text) < 2 })
}

func timeToRead(before, after *screen.Snapshot) time.Duration {
	if after == nil {
		return glanceTime
	}
	known := map[string]int{}
	if before != nil {
		for word := range strings.FieldsSeq(before.Text()) {
			known[word]++
		}
	}
	hold := glanceTime
	for word := range strings.FieldsSeq(after.Text()) {
		if known[word]--; known[word] < 0 && strings.ContainsFunc(word, unicode.IsLetter) {
			hold += wordTime
		}
	}
	return min(hold, longestHold)
}

// typingScreens gives the screens between two, with a text appearing a character at a time. A test types faster than a
// program draws, so the recording does not have them. There are none if the text did not appear.
func typingScreens(before, after *screen.Snapshot, text string) (screens []*screen.Snapshot) {
	if text = strings.TrimRight(text, " "); before.Width != after.Width || before.Height != after.Height || text == "" {
		return nil
	}
	for row, line := range after.Rows {
		old := before.Rows[row].Text()
		if strings.Count(line.Text(), text) <= strings.Count(old, text) {
			continue
		}
		start, offset := strings.LastIndex(line.Text(), text), 0
		if unchanged := len(strings.TrimRight(old, " ")); strings.HasPrefix(line.Text()[min(unchanged, len(line.Text())):], text) {
			start = unchanged
		}
		cells := slices.Collect(line.Cells())
		for i, cell := range cells {
			if start < offset && offset < start+len(text) {
				screens = append(screens, withRow(before, row, blanked(cells, i, start+len(text)-offset), cell.Col, after.Cursor))
			}
			offset += len(cell.Text)
		}
		break
	}
	return screens
}

// blanked copies cells, without the text of those that hold so many bytes from one on.
func blanked(cells []screen.Cell, from, bytes int) []screen.Cell {
	cells = slices.Clone(cells)
	for i := from; i < len(cells) && bytes > 0; i++ {
		bytes -= len(cells[i].Text)
		cells[i].Text = " "
	}
	return cells
}

func withRow(snap *screen.Snapshot, row int, cells []screen.Cell, cursorCol int, cursor screen.Cursor) *screen.Snapshot {
	changed := *snap
	changed.Rows = slices.Clone(snap.Rows)
	changed.Rows[row] = Compose(snap.Width, [][]screen.Cell{cells}, snap.Palette).Rows[0]
	changed.Cursor = screen.Cursor{Row: row, Col: cursorCol, Visible: cursor.Visible, Shape: cursor.Shape}
	return &changed
}
