package sight

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file plays a recording again, to learn what changed when, and what changed by itself.

const (
	// A pause in the output of frameGap ends a frame. Without pauses, a frame lasts stageTime.
	frameGap = 10 * time.Millisecond
	// What happens this much later than something else is a second thing that happened.
	stageTime = 100 * time.Millisecond
	// A row that changes once more this long after the last input does so by itself.
	idleTime = 500 * time.Millisecond
	// These bound what is kept of one answer.
	maxGone, maxOutputBytes = 500, 64 << 10
)

// answer is what a program has drawn since an input.
type answer struct {
	began time.Duration
	// before is the screen at the input, and last the newest. That is still updated after a look has copied the rest.
	before *screen.Snapshot
	last   **screen.Snapshot
	rows   map[int]rowChanges
	// gone has the stretches that have left the screen, oldest first.
	gone   []departure
	output []record.Event
}

// rowChanges tells how a row has changed during one answer.
type rowChanges struct {
	at time.Duration
	// count is how often it has, and rewordings how often it got other words by itself.
	count, rewordings int
}

// departure is a stretch that has left the screen.
type departure struct {
	stretch string
	at      time.Duration
	// It stood in row, whose text was rowText, and screenText is what the screen had without it.
	row                 int
	rowText, screenText string
}

// restless is what was seen to change by itself, at any time in the recording.
type restless struct {
	// meters has the stretches, without their digits, whose numbers do. meterRows has their rows.
	meters    map[string]bool
	meterRows map[int]bool
	// spinning has the letters of each row in which only symbols do.
	spinning map[string]bool
	// reworded counts for each row the answers in which its words did. cycling has those where they did twice in one.
	reworded map[int]int
	cycling  map[int]bool
}

// rotates finds a row of tips or of news. The stages of a task come to an end, and do not go on after the next input.
func (r *restless) rotates(row int) bool { return r.cycling[row] && r.reworded[row] > 1 }

// history is the state of playing a recording.
type history struct {
	terminal screen.Emulator
	shown    *screen.Snapshot
	shownAt  time.Duration
	answer   answer
	restless restless
	// typed is the text that has been typed since the last look.
	typed []byte
}

func newHistory(recording *record.Recording) (*history, error) {
	terminal, err := screen.NewWith(recording.Emulator, recording.Width, recording.Height, recording.Terminal)
	if err != nil {
		return nil, err
	}
	h := &history{terminal: terminal, shown: terminal.Snapshot(), restless: restless{
		meters: map[string]bool{}, meterRows: map[int]bool{}, spinning: map[string]bool{},
		reworded: map[int]int{}, cycling: map[int]bool{},
	}}
	h.beginAnswer(0)
	return h, nil
}

func (h *history) beginAnswer(at time.Duration) {
	h.answer = answer{began: at, before: h.shown, last: new(h.shown), rows: map[int]rowChanges{}}
}

// play takes events up to a moment at which the screen was complete.
func (h *history) play(events []record.Event) {
	for i, event := range events {
		switch event.Kind {
		case record.Output:
			h.terminal.Feed(event.Data)
			h.terminal.TakeReplies()
			h.answer.output = append(h.answer.output, event)
			endsFrame := i == len(events)-1 || events[i+1].Kind != record.Output || events[i+1].At-event.At >= frameGap
			if endsFrame || event.At-max(h.shownAt, h.answer.began) >= stageTime {
				h.noteFrame(event.At)
			}
			continue
		case record.Resize:
			h.terminal.Resize(event.Width, event.Height)
			h.shown = h.terminal.Snapshot()
		case record.Input:
			h.noteTyping(event.Data)
		}
		h.beginAnswer(event.At)
	}
}

func (h *history) noteTyping(data []byte) {
	keys, _ := input.Decode(data, h.shown.Modes)
	for _, key := range keys {
		switch {
		case key.Kind == input.Typed || key.Kind == input.Pasted:
			h.typed = append(h.typed, key.Text...)
		case key.Key.String() == "backspace":
			runes := bytes.Runes(h.typed[max(len(h.typed)-4, 0):])
			if len(runes) > 0 {
				h.typed = bytes.TrimSuffix(h.typed, []byte(string(runes[len(runes)-1])))
			}
		default:
			h.typed = append(h.typed, '\n')
		}
	}
}

func (h *history) noteFrame(at time.Duration) {
	before, now := h.shown, h.terminal.Snapshot()
	h.shown, h.shownAt, *h.answer.last = now, at, now
	scrolled, text := int(now.HistoryEnd-before.HistoryEnd), now.Text()
	for row, line := range now.Rows {
		old := rowText(before, row)
		if old == line.Text() {
			continue
		}
		changes := h.answer.rows[row]
		if changes.count > 0 && scrolled == 0 {
			h.noteAnotherChange(row, &changes, old, line.Text(), at)
		}
		changes.at, changes.count = at, changes.count+1
		h.answer.rows[row] = changes
		for _, stretch := range match.Stretches(old) {
			// Text that has scrolled away would still be there if the output before it were shorter.
			if scrolled == 0 && !strings.Contains(text, stretch) {
				h.answer.gone = append(h.answer.gone, departure{stretch, at, row, old, text})
			}
		}
	}
	if extra := len(h.answer.gone) - maxGone; extra > 0 {
		h.answer.gone = h.answer.gone[extra:]
	}
}

// noteAnotherChange is for a row that has changed before in this answer. The first change may be the answer itself,
// however late it comes.
func (h *history) noteAnotherChange(row int, changes *rowChanges, old, now string, at time.Duration) {
	sameWords := lettersOf(old) == lettersOf(now)
	if sameWords && withoutDigits(old) != withoutDigits(now) {
		h.restless.spinning[lettersOf(now)] = true
	}
	if at-h.answer.began < idleTime {
		return
	}
	earlier := match.Stretches(old)
	for _, stretch := range match.Stretches(now) {
		shape := withoutDigits(stretch)
		hasShape := func(text string) bool { return text != shape && withoutDigits(text) == shape }
		if hasShape(stretch) && slices.ContainsFunc(earlier, hasShape) && !slices.Contains(earlier, stretch) {
			h.restless.meters[shape], h.restless.meterRows[row] = true, true
		}
	}
	if sameWords || lettersOf(old) == "" || lettersOf(now) == "" {
		return
	}
	if changes.rewordings++; changes.rewordings == 1 {
		h.restless.reworded[row]++
	} else {
		h.restless.cycling[row] = true
	}
}

// writings gives the times at which the answer has written a text, as far back as maxOutputBytes.
func (a *answer) writings(text string) (times []time.Duration) {
	size := 0
	for _, event := range slices.Backward(a.output) {
		if size += len(event.Data); size > maxOutputBytes {
			break
		}
		if bytes.Contains(event.Data, []byte(text)) {
			times = append(times, event.At)
		}
	}
	return times
}

func rowText(snapshot *screen.Snapshot, row int) string {
	if row >= len(snapshot.Rows) {
		return ""
	}
	return snapshot.Rows[row].Text()
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
