package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// This file has the one rule for what is a password, whoever types it. docs/internals/security.md gives it in words.

const (
	// maskMarks are what programs show for the characters of a password.
	maskMarks = "*•●∙·"
	// Marks also come one or two at a time, as bullets and ticks, and so do stray keys.
	sureLength = 3
)

const secretWords = `(?i)\b(pass ?(word|phrase|code)|secret|token|pin|api key)\b`

var (
	namesSecret   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(secretWords) })
	asksForSecret = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(secretWords + `[^\n]*[:?>]`) })
	isQuestion    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL.*[:：?>]$`) })
)

// Password is text that was typed, and must not be written out.
type Password struct {
	Text string
	// Event is its first input, counted as in EventLog.HideInput.
	Event int
	// Asked is false if nothing speaks for it but the terminal's mode, which some programs are always in.
	Asked bool
}

// password judges the field by the screen as it is now.
func (t *typing) password(now *screen.Snapshot) (password Password, isPassword bool) {
	text := t.text()
	if strings.TrimSpace(text) == "" {
		return Password{Event: t.firstEvent}, t.unechoed
	}
	// If the field ended before the program could draw any of it, what that has drawn since counts too.
	t.concealed = t.concealed || looksSecret(text, t.before, cmp.Or(t.after, now)) ||
		t.after == t.before && looksSecret(text, t.before, now)
	// This is not kept, since a busy program may yet show the text.
	asked := t.concealed || t.isSwallowed(text, now)
	return Password{Text: text, Event: t.firstEvent, Asked: asked || t.unechoed && isPrompt(t.before)}, asked || t.unechoed
}

func isPrompt(snapshot *screen.Snapshot) bool {
	prompt := strings.TrimRight(rowText(snapshot, snapshot.Cursor.Row), " ")
	return isQuestion().MatchString(prompt) || namesSecret().MatchString(prompt+" "+labelAbove(snapshot))
}

// isMute says whether the field may be a password that is still being typed: it has drawn no words since it began.
func (t *typing) isMute(now *screen.Snapshot) bool {
	if t.fieldEnd == 0 || t.after != nil {
		return false
	}
	if t.isUnanswered(now) {
		return true
	}
	if _, isPassword := t.password(now); !isPassword && maskGrowth(t.before, now) == 0 {
		return false
	}
	// A clock may tick meanwhile, and a placeholder go.
	known := t.before.Text()
	for word := range strings.FieldsFuncSeq(now.Text(), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !strings.Contains(known, word) {
			return false
		}
	}
	return true
}

func (t *typing) isUnanswered(now *screen.Snapshot) bool {
	return t.before.Cursor == now.Cursor && slices.Equal(t.before.Rows, now.Rows)
}

// isSwallowed recognises a password whatever its prompt is called: several characters at the end of a question, none
// of which changed anything on the screen. Keys that are commands do, and a full-screen program is left to looksSecret.
func (t *typing) isSwallowed(text string, now *screen.Snapshot) bool {
	isShort := utf8.RuneCountInString(strings.TrimSpace(text)) < sureLength
	if t.answered || isShort || t.before.Modes.AltScreen || !t.before.Cursor.Visible {
		return false
	}
	row, start := t.before.Cursor.Row, string([]rune(strings.TrimSpace(text))[:sureLength])
	prompt := strings.TrimRight(rowText(t.before, row), " ")
	if !isQuestion().MatchString(prompt) || !isAtEnd(t.before) || isShown(start, t.before, now) {
		return false
	}
	// Text that came all at once had no time to show, unless the program has since moved on and left its prompt.
	return t.unanswered >= reactionTime || now.Cursor != t.before.Cursor && strings.HasPrefix(rowText(now, row), prompt)
}

func isShown(text string, before, after *screen.Snapshot) bool {
	return strings.Count(after.Text(), text) > strings.Count(before.Text(), text)
}

func isAtEnd(snapshot *screen.Snapshot) bool {
	return strings.TrimSpace(match.Between(snapshot.Rows[snapshot.Cursor.Row], snapshot.Cursor.Col, snapshot.Width)) == ""
}

// maskGrowth is by how many marks the longest run of them has grown, in the row where it has grown most.
func maskGrowth(before, after *screen.Snapshot) (growth int) {
	longestMask := func(snapshot *screen.Snapshot, row int) (longest int) {
		isOther := func(r rune) bool { return !strings.ContainsRune(maskMarks, r) }
		for mask := range strings.FieldsFuncSeq(rowText(snapshot, row), isOther) {
			longest = max(longest, utf8.RuneCountInString(mask))
		}
		return longest
	}
	for row := range after.Rows {
		if strings.ContainsAny(rowText(after, row), maskMarks) {
			growth = max(growth, longestMask(after, row)-longestMask(before, row))
		}
	}
	return growth
}

// looksSecret recognises the password field of a program that reads each key, and so hides it by itself.
func looksSecret(text string, before, after *screen.Snapshot) bool {
	shown, masked, isLong := after.Text(), maskGrowth(before, after), utf8.RuneCountInString(text) >= sureLength
	switch {
	case isShown(text, before, after):
		return false
	case masked >= sureLength && isLong:
		return true
	case masked > 0:
		return asksForSecret().MatchString(shown)
	}
	prompt, unmoved := rowText(before, before.Cursor.Row), before.Cursor == after.Cursor
	if len(match.Stretches(prompt)) == 0 && strings.ContainsFunc(prompt, match.IsDecoration) {
		isIgnored := unmoved && before.Cursor.Visible && isLong && before.Text() == shown
		return isIgnored && namesSecret().MatchString(labelAbove(before))
	}
	// In an editor, keys move the cursor about in such a line, or change the mode.
	isField := isAtEnd(before) && (unmoved || !before.Modes.AltScreen) || unmoved && (isLong || before.Text() == shown)
	if !isField || prompt != rowText(after, before.Cursor.Row) {
		return false
	}
	return asksForSecret().MatchString(prompt) && !strings.Contains(strings.ToLower(prompt), "y/n")
}

// labelAbove gives the nearest row with words above the cursor's.
func labelAbove(snapshot *screen.Snapshot) string {
	for _, line := range slices.Backward(snapshot.Rows[:snapshot.Cursor.Row]) {
		if len(match.Stretches(line.Text())) > 0 {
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
