package record

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// MaxFieldBytes is the most text that is judged as one field. A password is shorter.
const MaxFieldBytes = 8 << 10

// typing is a field, which is text with its corrections, and the keys that were pressed after it.
type typing struct {
	pieces []input.Event
	// fieldEnd counts the pieces of the field. before is the screen at its start, and after at its end, once it has ended.
	fieldEnd      int
	before, after *screen.Snapshot
	// firstEvent counts the session's events before it.
	firstEvent int
	// echoing says that the screen shows each character. unechoed says that the terminal was told not to, and concealed
	// that the program has been seen to hide them.
	echoing, unechoed, concealed bool
	// began is the time of its first key, and unanswered how long after that the screen was known to be unchanged.
	// answered says that it changed before the field's end.
	began, unanswered time.Duration
	answered          bool
}

func isEditing(event input.Event) bool {
	if event.Kind == input.Pressed {
		return slices.Contains([]string{"backspace", "ctrl+h", "ctrl+u"}, event.Key.String())
	}
	return event.Kind == input.Typed || event.Kind == input.Pasted
}

// takes says whether an event can join what is there. Text after a key starts a new field.
func (t *typing) takes(event input.Event) bool {
	return (t.after == nil || event.Kind == input.Pressed) && (len(t.pieces) < MaxFieldBytes || t.unechoed)
}

func (t *typing) add(now Moment, event input.Event, atPasswordPrompt bool) {
	if t.pieces = append(t.pieces, event); len(t.pieces) == 1 {
		t.before, t.began, t.firstEvent = now.Screen, now.At, now.Events
	}
	if t.after == nil {
		t.answered = t.answered || !t.isUnanswered(now.Screen)
		t.unanswered = now.At - t.began
	}
	if t.after == nil && isEditing(event) {
		t.fieldEnd, t.unechoed = len(t.pieces), t.unechoed || atPasswordPrompt
	} else if t.after == nil {
		t.after, t.echoing = now.Screen, false
	}
}

// noteEcho says whether the field's latest characters showed up, as opposed to acting as commands.
func (t *typing) noteEcho(before, after *screen.Snapshot) bool {
	if t.after != nil || t.fieldEnd == 0 {
		return false
	}
	latest := maskMarks
	// A program that draws in frames may be a few characters behind.
	for _, piece := range t.pieces[max(t.fieldEnd-4, 0):] {
		latest += piece.Text
	}
	changed, echoed := false, false
	for row := range min(len(before.Rows), len(after.Rows)) {
		if old, now := []rune(before.Rows[row].Text()), []rune(after.Rows[row].Text()); !slices.Equal(old, now) {
			same := 0
			for same < min(len(old), len(now)) && old[same] == now[same] {
				same++
			}
			first, size := utf8.DecodeRuneInString(strings.TrimLeft(string(now[same:]), " "))
			// A placeholder may have begun with the same character.
			overPlaceholder := same > 0 && string(now[same-1]) == t.pieces[t.fieldEnd-1].Text && now[same-1] != ' '
			changed, echoed = true, echoed || overPlaceholder || size > 0 && strings.ContainsRune(latest, first)
		}
	}
	if last := t.pieces[t.fieldEnd-1]; changed && (echoed || last.Kind == input.Typed && last.Text != " ") {
		t.echoing = echoed
	}
	return t.echoing
}

// text gives the field as it stands after its corrections.
func (t *typing) text() string {
	var text []byte
	for _, piece := range t.pieces[:t.fieldEnd] {
		switch _, size := utf8.DecodeLastRune(text); {
		case piece.Kind != input.Pressed:
			text = append(text, piece.Text...)
		case piece.Key.String() == "ctrl+u":
			text = nil
		default:
			text = text[:len(text)-size]
		}
	}
	return string(text)
}

// calls has one for each text with the keys after it.
func (t *typing) calls(secret bool) (made []calls.SendKeys) {
	pieces := t.pieces
	if secret {
		pieces = append([]input.Event{{Kind: input.Typed, Text: Hidden}}, pieces[t.fieldEnd:]...)
	}
	isText := func(piece input.Event) bool { return piece.Kind == input.Typed || piece.Kind == input.Unknown }
	for len(pieces) > 0 {
		if pieces[0].Kind == input.Pasted {
			made, pieces = append(made, calls.SendKeys{Keys: &pieces[0].Text, Paste: true}), pieces[1:]
			continue
		}
		var call calls.SendKeys
		var text string
		// A longer text would not be typed a character at a time.
		for count := 0; len(pieces) > 0 && isText(pieces[0]) && count < input.MaxTyped; pieces, count = pieces[1:], count+1 {
			if text += pieces[0].Text; pieces[0].Kind == input.Unknown {
				text += string(pieces[0].Raw)
			}
		}
		if strings.Trim(text, " ") == "" && text != "" {
			call.Press = []string{repeated("space", len(text))}
		} else if text != "" {
			call.Keys = new(input.EscapeText(text))
		}
		for len(pieces) > 0 && pieces[0].Kind == input.Pressed {
			key, count := pieces[0].Key, 0
			for ; len(pieces) > 0 && pieces[0].Kind == input.Pressed && pieces[0].Key == key; pieces = pieces[1:] {
				count++
			}
			call.Press = append(call.Press, repeated(key.String(), count))
		}
		made = append(made, call)
	}
	return made
}

func repeated(key string, count int) string {
	if count == 1 {
		return key
	}
	return key + "*" + strconv.Itoa(count)
}
