package ui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// An Editor holds text being typed. The editors in bubbles link a clipboard library that searches PATH whenever the
// program starts, and wait on the clipboard without limit.
type Editor struct {
	text   []rune
	cursor int
	top    int
}

// Text returns what was typed.
func (e *Editor) Text() string { return string(e.text) }

// Set replaces the text, and puts the cursor at its end.
func (e *Editor) Set(text string) {
	e.text = []rune(text)
	e.cursor = len(e.text)
}

// Insert adds text at the cursor.
func (e *Editor) Insert(text string) {
	runes := []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	e.text = slices.Insert(e.text, e.cursor, runes...)
	e.cursor += len(runes)
}

// Key edits the text, and reports whether the key was one of the editor's.
func (e *Editor) Key(key tea.KeyPressMsg) bool {
	switch key.String() {
	case "left":
		e.cursor = e.previous(e.cursor)
	case "right":
		e.cursor = e.next(e.cursor)
	case "ctrl+left":
		e.cursor = e.wordStart()
	case "home":
		e.cursor = e.lineStart(e.cursor)
	case "end":
		e.cursor = e.lineEnd(e.cursor)
	case "backspace", "ctrl+h":
		e.remove(e.previous(e.cursor), e.cursor)
	case "delete":
		e.remove(e.cursor, e.next(e.cursor))
	case "ctrl+w", "alt+backspace":
		e.remove(e.wordStart(), e.cursor)
	case "ctrl+u":
		e.Set("")
	case "ctrl+k":
		e.remove(e.cursor, e.lineEnd(e.cursor))
	case "ctrl+j", "alt+enter", "shift+enter":
		e.Insert("\n")
	default:
		e.Insert(key.Text)
		return key.Text != ""
	}
	return true
}

// MoveLine moves the cursor a line up or down, if there is one.
func (e *Editor) MoveLine(up bool) bool {
	start, end := e.lineStart(e.cursor), e.lineEnd(e.cursor)
	switch column := e.cursor - start; {
	case up && start > 0:
		e.cursor = min(e.lineStart(start-1)+column, start-1)
	case !up && end < len(e.text):
		e.cursor = min(end+1+column, e.lineEnd(end+1))
	default:
		return false
	}
	e.cursor = e.characterStart(e.cursor)
	return true
}

// next is where the character that starts at a place ends. An emoji or an accented letter may be several runes.
func (e *Editor) next(at int) int {
	if at == len(e.text) {
		return at
	}
	cluster, _ := firstCluster(string(e.text[at:min(len(e.text), at+maxCluster)]))
	return at + utf8.RuneCountInString(cluster)
}

func (e *Editor) previous(at int) int { return e.characterStart(max(0, at-1)) }

// characterStart is the start of the character that a place is in. Characters can only be told apart forwards, from
// a place where one surely starts, such as between two ASCII runes.
func (e *Editor) characterStart(at int) int {
	start := at
	for start > 0 && start < len(e.text) && max(e.text[start-1], e.text[start]) >= utf8.RuneSelf {
		start--
	}
	for end := e.next(start); start < at && end <= at; end = e.next(start) {
		start = end
	}
	return start
}

func (e *Editor) remove(from, to int) { e.text, e.cursor = slices.Delete(e.text, from, to), from }

func (e *Editor) lineStart(at int) int {
	for at > 0 && e.text[at-1] != '\n' {
		at--
	}
	return at
}

func (e *Editor) lineEnd(at int) int {
	for at < len(e.text) && e.text[at] != '\n' {
		at++
	}
	return at
}

func (e *Editor) wordStart() int {
	at := e.cursor
	for _, space := range []bool{true, false} {
		for at > 0 && unicode.IsSpace(e.text[at-1]) == space {
			at--
		}
	}
	return at
}

// withCaret draws text[from:to] around the cursor.
func (e *Editor) withCaret(style Style, from, to int) Line {
	under, after := " ", to
	if e.cursor < to {
		after = min(e.next(e.cursor), to)
		under = string(e.text[e.cursor:after])
	}
	return Text(style, string(e.text[from:e.cursor])).Add(caret, under).Add(style, string(e.text[after:to]))
}

// Row draws the text on one underlined row, scrolled to the cursor if it has the focus.
func (e *Editor) Row(width int, focused bool) Line {
	width = max(width, 2)
	if !focused {
		return Text(input, string(e.text[:min(len(e.text), 4*width)])).fill(width, idleBlank, " ")
	}
	from := e.characterStart(max(0, e.cursor-4*width))
	for cells := Text(Plain, string(e.text[from:e.cursor])).Width(); from < e.cursor && cells > width-3; {
		end := min(e.next(from), e.cursor)
		cells, from = cells-Text(Plain, string(e.text[from:end])).Width(), end
	}
	return e.withCaret(input, from, min(len(e.text), e.cursor+4*width)).fill(width, liveBlank, " ")
}

// Rows draws the text over height rows, scrolled to the cursor.
func (e *Editor) Rows(width, height int, focused bool) []Line {
	var rows []Line
	for start := 0; start <= len(e.text); {
		end := e.lineEnd(start)
		line := Text(Plain, string(e.text[start:end]))
		if focused && e.cursor >= start && e.cursor <= end {
			line = e.withCaret(Plain, start, end)
		}
		rows, start = append(rows, line.wrap(width, false)...), end+1
	}
	if at := slices.IndexFunc(rows, Line.hasCaret); at >= 0 {
		e.top = max(min(e.top, at), at-height+1)
	}
	e.top = max(0, min(e.top, len(rows)-max(height, 1)))
	return Fill(rows[e.top:], height)
}

func (l Line) hasCaret() bool {
	return slices.ContainsFunc(l, func(s span) bool { return s.style == caret && s.text != "" })
}
