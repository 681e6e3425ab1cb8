package ui

import (
	"slices"
	"strings"
	"unicode"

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
		e.cursor = max(0, e.cursor-1)
	case "right":
		e.cursor = min(len(e.text), e.cursor+1)
	case "ctrl+left":
		e.cursor = e.wordStart()
	case "home":
		e.cursor = e.lineStart(e.cursor)
	case "end":
		e.cursor = e.lineEnd(e.cursor)
	case "backspace", "ctrl+h":
		e.remove(max(0, e.cursor-1), e.cursor)
	case "delete":
		e.remove(e.cursor, min(len(e.text), e.cursor+1))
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
	return true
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
		under, after = string(e.text[e.cursor]), e.cursor+1
	}
	return Text(style, string(e.text[from:e.cursor])).Add(caret, under).Add(style, string(e.text[after:to]))
}

// Row draws the text on one underlined row, scrolled to the cursor if it has the focus.
func (e *Editor) Row(width int, focused bool) Line {
	width = max(width, 2)
	if !focused {
		return Text(input, string(e.text[:min(len(e.text), 4*width)])).fill(width, idleBlank, " ")
	}
	from := max(0, e.cursor-width)
	for from < e.cursor && Text(Plain, string(e.text[from:e.cursor])).Width() > width-3 {
		from++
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
