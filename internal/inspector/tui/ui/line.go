// Package ui has the inspector's drawing parts. Text enters a Line only through functions that make it safe, and
// reaches the terminal only through Render, which clips it: no screen can overflow or pass on an escape sequence.
package ui

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

// A Style is SGR parameters. Only the terminal's own sixteen colours are used, so any theme suits them.
type Style string

// The styles.
const (
	Plain     Style = ""
	Bold      Style = "1"
	Dim       Style = "2"
	Accent    Style = "36"
	Heading   Style = "1;36"
	Selected  Style = "7;36"
	Good      Style = "32"
	Caution   Style = "33"
	Bad       Style = "91"
	Literal   Style = "95"
	caret     Style = "7"
	input     Style = "4"
	idleBlank Style = "2;4"
	liveBlank Style = "4;36"
)

type span struct {
	text  string
	style Style
}

// A Line is styled text for one row.
type Line []span

// Text starts a line.
func Text(style Style, text string) Line { return Line{}.Add(style, text) }

// Add returns the line with more text.
func (l Line) Add(style Style, text string) Line {
	return append(slices.Clip(l), span{plain.Line(text), style})
}

// Join returns the line followed by others.
func (l Line) Join(others ...Line) Line { return slices.Concat(l, slices.Concat(others...)) }

// maxCluster is longer than any real character. A run of combining marks beyond it starts another.
const maxCluster = 64

// firstCluster returns the character that text starts with, and its width in a terminal.
func firstCluster(text string) (string, int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], 1
	}
	end := min(len(text), maxCluster)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return ansi.FirstGraphemeCluster(text[:end], ansi.GraphemeWidth)
}

// clusters yields each character of text with its cells. An invisible one is drawn as a mark and takes a cell too,
// so that nothing hides in a server's text, and a row's width bounds its work.
func clusters(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for text != "" {
			cluster, width := firstCluster(text)
			if text = text[len(cluster):]; !yield(cluster, max(width, 1)) {
				return
			}
		}
	}
}

// Width is the number of cells that the line takes.
func (l Line) Width() int {
	total := 0
	for _, s := range l {
		for _, width := range clusters(s.text) {
			total += width
		}
	}
	return total
}

// surelyFits is a quick test: no character has more cells than bytes.
func (l Line) surelyFits(width int) bool {
	for _, s := range l {
		width -= len(s.text)
	}
	return width >= 0
}

// split cuts the line after at most width cells. With words, it cuts after the last space if there is one.
func (l Line) split(width int, words bool) (head, tail Line) {
	used, spaceSpan, spaceEnd, begun := 0, -1, 0, false
	for i, s := range l {
		offset := 0
		for cluster, cells := range clusters(s.text) {
			if used += cells; used > width {
				if words && spaceSpan >= 0 && cluster != " " {
					i, offset = spaceSpan, spaceEnd
				}
				cut := l[i]
				return append(l[:i:i], span{cut.text[:offset], cut.style}), append(Line{{cut.text[offset:], cut.style}}, l[i+1:]...)
			}
			if offset += len(cluster); cluster != " " {
				begun = true
			} else if begun && used > width/3 {
				spaceSpan, spaceEnd = i, offset
			}
		}
	}
	return l, nil
}

// Clip cuts the line to width, and marks the cut.
func (l Line) Clip(width int) Line {
	if _, tail := l.split(width, false); tail == nil || width < 0 {
		return l
	} else if width == 0 {
		return nil
	}
	head, _ := l.split(width-1, false)
	return head.Add(head[len(head)-1].style, "…")
}

// Shorten cuts text to width in its middle, since names that share a start differ at their end.
func Shorten(style Style, text string, width int) Line {
	line := Text(style, text)
	whole := line.Width()
	if whole <= width || width < 3 {
		return line.Clip(max(width, 0))
	}
	// One cell more is dropped, in case a wide character straddles the cut.
	_, end := line.split(whole-width/2+1, false)
	return line.Clip(width - end.Width()).Join(end)
}

// Fit clips or pads the line to exactly width.
func (l Line) Fit(width int) Line { return l.fill(width, Plain, " ") }

func (l Line) fill(width int, style Style, filler string) Line {
	l = l.Clip(max(width, 0))
	return l.Add(style, strings.Repeat(filler, max(0, width-l.Width())))
}

// Restyled returns the line in one style.
func (l Line) Restyled(style Style) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style = style
	}
	return l
}

// Wrap breaks the line into rows, between words where it can.
func (l Line) Wrap(width int) []Line { return l.wrap(width, true) }

func (l Line) wrap(width int, words bool) []Line {
	var rows []Line
	for {
		// Two cells hold any character, so each row takes at least one.
		head, tail := l.split(max(width, 2), words)
		if tail != nil && head.Width() == 0 {
			return append(rows, l)
		}
		if rows = append(rows, head); tail == nil {
			return rows
		}
		if l = tail; words {
			l[0].text = strings.TrimPrefix(l[0].text, " ")
		}
	}
}

// Lines splits text at its line ends.
func Lines(style Style, text string) []Line {
	var lines []Line
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		lines = append(lines, Text(style, strings.ReplaceAll(line, "\t", "    ")))
	}
	return lines
}

// Render gives the rows that fit a screen, as the terminal takes them.
func Render(rows []Line, width, height int) string {
	var out strings.Builder
	for i, row := range rows[:min(len(rows), height)] {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range row.Clip(width) {
			if s.style != Plain {
				out.WriteString("\x1b[" + string(s.style) + "m")
			}
			for text := s.text; text != ""; {
				cluster, width := firstCluster(text)
				if text = text[len(cluster):]; width == 0 {
					cluster = "\ufffd"
				}
				out.WriteString(cluster)
			}
			if s.style != Plain {
				out.WriteString("\x1b[m")
			}
		}
	}
	return out.String()
}
