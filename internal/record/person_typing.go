package record

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// maskMarks are what programs show for the characters of a password.
	maskMarks = "*•●∙·"
	// maxPieces keeps a step short enough to read, and its text to be typed a character at a time.
	maxPieces = input.MaxTyped
	// Marks also come one or two at a time, as bullets and ticks, and so do stray keys.
	sureLength = 3
)

const secretWords = `(?i)\b(pass ?(word|phrase|code)|secret|token|pin|api key)\b`

var (
	namesSecret   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(secretWords) })
	asksForSecret = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(secretWords + `[^\n]*[:?>]`) })
	isQuestion    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL.*[:：?>]$`) })
)

// typing is a field, which is text with its corrections, and the keys that were pressed after it.
type typing struct {
	pieces []input.Event
	// fieldEnd counts the pieces of the field. before is the screen at its start, and after at its end, once it has ended.
	fieldEnd      int
	before, after *screen.Snapshot
	// echoing says that the screen shows each character, and unseen that the terminal was told not to.
	echoing, unseen bool
	// began is the time of its first key, and unanswered how long after that the screen was known to be unchanged.
	// answered says that it changed before the field's end.
	began, unanswered time.Duration
	answered          bool
}

func isEditing(event input.Event) bool {
	return event.Kind == input.Typed || event.Kind == input.Pasted || event.Kind == input.Pressed && slices.Contains([]string{"backspace", "ctrl+h", "ctrl+u"}, event.Key.String())
}

// takes says whether an event can join what is there. Text after a key starts a new field.
func (t *typing) takes(event input.Event) bool {
	return (t.after == nil || event.Kind == input.Pressed) && (len(t.pieces) < maxPieces || t.unseen)
}

func (t *typing) add(now Moment, event input.Event, atPasswordPrompt bool) {
	if t.pieces = append(t.pieces, event); len(t.pieces) == 1 {
		t.before, t.began = now.Screen, now.At
	}
	if t.after == nil {
		t.answered = t.answered || t.before.Cursor != now.Screen.Cursor || !slices.Equal(t.before.Rows, now.Screen.Rows)
		t.unanswered = now.At - t.began
	}
	if t.after == nil && isEditing(event) {
		t.fieldEnd, t.unseen = len(t.pieces), t.unseen || atPasswordPrompt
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

// field gives the text as it stands after its corrections. It also says whether that is a password.
func (t *typing) field(now *screen.Snapshot) (text string, secret bool) {
	for _, piece := range t.pieces[:t.fieldEnd] {
		switch _, size := utf8.DecodeLastRuneInString(text); {
		case piece.Kind != input.Pressed:
			text += piece.Text
		case piece.Key.String() == "ctrl+u":
			text = ""
		default:
			text = text[:len(text)-size]
		}
	}
	t.unseen = t.unseen || strings.TrimSpace(text) != "" && looksSecret(text, t.before, cmp.Or(t.after, now))
	// This is not kept, since a busy program may yet show the text.
	return text, t.unseen || t.isSwallowed(text, now)
}

// isSwallowed recognises a password whatever its prompt is called: several characters at the end of a question, none
// of which changed anything on the screen. Keys that are commands do, and a full-screen program is left to looksSecret.
func (t *typing) isSwallowed(text string, now *screen.Snapshot) bool {
	if t.answered || utf8.RuneCountInString(strings.TrimSpace(text)) < sureLength || t.before.Modes.AltScreen || !t.before.Cursor.Visible {
		return false
	}
	row, start := t.before.Cursor.Row, string([]rune(strings.TrimSpace(text))[:sureLength])
	prompt := strings.TrimRight(rowText(t.before, row), " ")
	if !isQuestion().MatchString(prompt) || !isAtEnd(t.before) || strings.Count(now.Text(), start) > strings.Count(t.before.Text(), start) {
		return false
	}
	// Text that came all at once had no time to show, unless the program has since moved on and left its prompt.
	return t.unanswered >= reactionTime || now.Cursor != t.before.Cursor && strings.HasPrefix(rowText(now, row), prompt)
}

func isAtEnd(snapshot *screen.Snapshot) bool {
	return strings.TrimSpace(match.Between(snapshot.Rows[snapshot.Cursor.Row], snapshot.Cursor.Col, snapshot.Width)) == ""
}

// looksSecret recognises the password field of a program that reads each key, and so hides it by itself.
func looksSecret(text string, before, after *screen.Snapshot) bool {
	longestMask := func(snapshot *screen.Snapshot, row int) (longest int) {
		for mask := range strings.FieldsFuncSeq(rowText(snapshot, row), func(r rune) bool { return !strings.ContainsRune(maskMarks, r) }) {
			longest = max(longest, utf8.RuneCountInString(mask))
		}
		return longest
	}
	shown, masked := after.Text(), 0
	for row := range after.Rows {
		masked = max(masked, longestMask(after, row)-longestMask(before, row))
	}
	switch {
	case strings.Count(shown, text) > strings.Count(before.Text(), text):
		return false
	case masked >= sureLength && utf8.RuneCountInString(text) >= sureLength:
		return true
	case masked > 0:
		return asksForSecret().MatchString(shown)
	}
	prompt, unmoved := rowText(before, before.Cursor.Row), before.Cursor == after.Cursor
	if len(stretches(prompt)) == 0 && strings.ContainsFunc(prompt, isDecoration) {
		return unmoved && before.Cursor.Visible && utf8.RuneCountInString(text) >= sureLength && before.Text() == shown && namesSecret().MatchString(labelAbove(before))
	}
	// In an editor, keys move the cursor about in such a line.
	return (unmoved || isAtEnd(before)) && asksForSecret().MatchString(prompt) && prompt == rowText(after, before.Cursor.Row) && !strings.Contains(strings.ToLower(prompt), "y/n")
}

// labelAbove gives the nearest row with words above the cursor's.
func labelAbove(snapshot *screen.Snapshot) string {
	for _, line := range slices.Backward(snapshot.Rows[:snapshot.Cursor.Row]) {
		if len(stretches(line.Text())) > 0 {
			return line.Text()
		}
	}
	return ""
}

func rowText(snapshot *screen.Snapshot, row int) string {
	if row >= len(snapshot.Rows) {
		return ""
	}
	return snapshot.Rows[row].Text()
}

// calls gives the arguments of send_keys: one call for each text with the keys after it.
func (t *typing) calls(secret bool) (calls []rawjson.Object) {
	pieces := t.pieces
	if secret {
		pieces = append([]input.Event{{Kind: input.Typed, Text: Hidden}}, pieces[t.fieldEnd:]...)
	}
	for len(pieces) > 0 {
		var arguments rawjson.Object
		var text string
		if pieces[0].Kind == input.Pasted {
			calls = append(calls, rawjson.Object{rawjson.NewMember("keys", pieces[0].Text), rawjson.NewMember("paste", true)})
			pieces = pieces[1:]
			continue
		}
		for ; len(pieces) > 0 && (pieces[0].Kind == input.Typed || pieces[0].Kind == input.Unknown); pieces = pieces[1:] {
			if text += pieces[0].Text; pieces[0].Kind == input.Unknown {
				text += string(pieces[0].Raw)
			}
		}
		var press []string
		if strings.Trim(text, " ") == "" && text != "" {
			press = []string{repeated("space", len(text))}
		} else if text != "" {
			arguments = append(arguments, rawjson.NewMember("keys", input.EscapeText(text)))
		}
		for len(pieces) > 0 && pieces[0].Kind == input.Pressed {
			key, count := pieces[0].Key, 0
			for ; len(pieces) > 0 && pieces[0].Kind == input.Pressed && pieces[0].Key == key; pieces = pieces[1:] {
				count++
			}
			press = append(press, repeated(key.String(), count))
		}
		if len(press) > 0 {
			arguments = append(arguments, rawjson.NewMember("press", press))
		}
		calls = append(calls, arguments)
	}
	return calls
}

func repeated(key string, count int) string {
	if count == 1 {
		return key
	}
	return key + "*" + strconv.Itoa(count)
}
