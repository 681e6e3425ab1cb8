package render

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// A style that more stretches have is not how one item is told from the others.
	rareStretches = 3
	maxNoteBytes  = 320
	// Most rare colours are only decoration, so they get less room.
	maxColorNoteBytes = 160
	maxQuoted         = 24
)

// urgency is how likely a stretch's style is to show a selection that the guillemets do not.
type urgency uint8

const (
	notWorthNoting urgency = iota
	rareColor
	filledBlock
	rareBorder
	rareAttribute
	rivalHighlight
	oddInItsList
	restyled
)

// note tells of the stretches that have one look.
type note struct {
	look
	urgency   urgency
	stretches []*stretch
}

// notes tells of the styles on the whole screen that could be a selection.
func (v *Viewed) notes() []string {
	census := v.census()
	var all noteList
	for y := range v.rows {
		if v.isPicture(y) {
			all.untold = true
			continue
		}
		for i := range v.rows[y].stretches {
			s := &v.rows[y].stretches[i]
			all.add(s, census.urgencyOf(s))
		}
	}
	return all.lines(v)
}

// notesSince tells of the changes of style that the rows do not show, and of new text that could be a selection.
func (v *Viewed) notesSince(since *Viewed, changed []int) []string {
	census := v.census()
	var all noteList
	for _, y := range changed {
		if v.isPicture(y) {
			all.untold = true
			continue
		}
		row, old := &v.rows[y], &since.rows[y]
		sameText := strings.TrimRight(row.line.Text(), " ") == strings.TrimRight(old.line.Text(), " ")
		for i := range row.stretches {
			s := &row.stretches[i]
			first, last := old.stretchAt(s.start), old.stretchAt(s.end-1)
			switch {
			case first != nil && first == last && first.style == s.style && (sameText || first.start == s.start):
			case s.ink == inkNone && row.stretchAt(s.end) != nil && fillOf(row.stretchAt(s.end).style) == fillOf(s.style):
				// The note on the text that it pads is enough.
			case s.highlighted && !overlaps(old.highlights, s):
				// So is a highlight that has just come.
				if census.urgencyOf(s) == rivalHighlight {
					all.add(s, rivalHighlight)
				}
			case !sameText:
				if urgency := census.urgencyOf(s); urgency > notWorthNoting {
					all.add(s, urgency)
				}
			case row.marked == old.marked || s.ink != inkNone && (s.highlighted || !overlaps(old.highlights, s)):
				all.add(s, restyled)
			}
		}
	}
	return all.lines(v)
}

func (v *Viewed) isPicture(y int) bool { return match.IsPicture(len(v.rows[y].stretches), v.width) }

func overlaps(highlights []match.Highlight, s *stretch) bool {
	i, _ := slices.BinarySearchFunc(highlights, s.start, func(h match.Highlight, col int) int { return h.End - 1 - col })
	return i < len(highlights) && highlights[i].Start < s.end
}

// census is how often each look occurs on a screen.
type census struct {
	*Viewed
	counts map[look]int
	// commonest is the look that goes without saying, for each ink.
	commonest [inkNone + 1]look
	// fills counts the highlighted stretches of text in each fill.
	fills map[fill]int
}

// fill is what gives a style its background.
type fill struct {
	color    screen.Color
	reversed bool
}

func fillOf(style screen.Style) fill {
	if style.Attrs&screen.Reverse != 0 {
		return fill{style.FG, true}
	}
	return fill{style.BG, false}
}

func (v *Viewed) census() *census {
	c := &census{Viewed: v, counts: map[look]int{}, fills: map[fill]int{}}
	var most [inkNone + 1]int
	for y := range v.rows {
		if v.isPicture(y) {
			continue
		}
		for _, s := range v.rows[y].stretches {
			count := c.counts[s.look] + 1
			if c.counts[s.look] = count; count > most[s.ink] && count > rareStretches {
				c.commonest[s.ink], most[s.ink] = s.look, count
			}
			if s.highlighted && s.ink == inkText {
				c.fills[fillOf(s.style)]++
			}
		}
	}
	return c
}

func (c *census) urgencyOf(s *stretch) urgency {
	unstyled := s.style == screen.Style{}
	switch {
	case s.ink == inkNone:
		return notWorthNoting
	case s.ink == inkLines:
		if unstyled || s.highlighted || s.look == c.commonest[inkLines] {
			return notWorthNoting
		}
		return rareBorder
	case s.highlighted && len(c.fills) > 1 && c.counts[s.look] <= rareStretches && c.hasWords(s) && c.hasRival(s):
		return rivalHighlight
	case s.highlighted && c.fillsHighlight(s):
		return notWorthNoting
	case !s.highlighted && c.isOdd(s):
		return oddInItsList
	case unstyled || s.look == c.commonest[inkText]:
		return notWorthNoting
	case c.counts[s.look] > rareStretches:
		// A selection of many rows is as high as a panel, and so has no guillemets.
		if !s.highlighted && fillOf(s.style) != fillOf(c.commonest[inkText].style) {
			return filledBlock
		}
		return notWorthNoting
	case s.style.Attrs&^screen.Dim != 0 || s.style.Underline != screen.NoUnderline:
		return rareAttribute
	case c.hasWords(s):
		return rareColor
	}
	return notWorthNoting
}

func (c *census) hasWords(s *stretch) bool {
	return strings.ContainsFunc(c.textOf(s), func(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) })
}

// fillsHighlight says whether a stretch is all the text of its highlight, so that the guillemets tell of it.
func (c *census) fillsHighlight(s *stretch) bool {
	return !slices.ContainsFunc(c.around(s, 0), func(other stretch) bool {
		return other.highlighted && other.ink == inkText && other.style != s.style && fillOf(other.style) == fillOf(s.style)
	})
}

// hasRival says whether a highlight in another fill is close by, as a second button is.
func (c *census) hasRival(s *stretch) bool {
	for step := -2; step <= 2; step++ {
		if slices.ContainsFunc(c.around(s, step), func(other stretch) bool {
			return other.highlighted && other.ink == inkText && fillOf(other.style) != fillOf(s.style)
		}) {
			return true
		}
	}
	return false
}

// around gives the few stretches nearest to one, in the row that is step below it.
func (c *census) around(s *stretch, step int) []stretch {
	const reach = 4
	if s.row+step < 0 || s.row+step >= len(c.rows) {
		return nil
	}
	all := c.rows[s.row+step].stretches
	i := sort.Search(len(all), func(i int) bool { return all[i].start >= s.start })
	return all[max(i-reach, 0):min(i+reach+1, len(all))]
}

// isOdd says whether a stretch is the one item of a column that differs from the others in style.
func (c *census) isOdd(s *stretch) bool {
	const reach = 3
	var others *stretch
	count := 0
	for _, direction := range [...]int{-1, 1} {
		for y := s.row + direction; y >= max(s.row-reach, 0) && y <= min(s.row+reach, len(c.rows)-1); y += direction {
			item := c.rows[y].stretchAt(s.start)
			if item == nil || item.start != s.start || item.ink != inkText {
				break
			}
			if item.highlighted || item.style == s.style || others != nil && item.style != others.style {
				return false
			}
			others, count = item, count+1
		}
	}
	return count >= 2
}

// noteList gathers stretches by look, in the order that they come.
type noteList struct {
	notes  []*note
	byLook map[look]*note
	// untold says that the screen has styles of which no note tells.
	untold bool
}

func (l *noteList) add(s *stretch, urgency urgency) {
	if urgency == notWorthNoting {
		l.untold = l.untold || s.style != screen.Style{}
		return
	}
	n := l.byLook[s.look]
	if n == nil {
		if n = (&note{look: s.look}); l.byLook == nil {
			l.byLook = map[look]*note{}
		}
		l.notes, l.byLook[s.look] = append(l.notes, n), n
	}
	n.urgency, n.stretches = max(n.urgency, urgency), append(n.stretches, s)
}

// lines gives the most urgent notes that there is room for. A checksum stands for the rest, so that screens that
// differ in style never have the same view.
func (l *noteList) lines(v *Viewed) (lines []string) {
	slices.SortStableFunc(l.notes, func(a, b *note) int {
		return cmp.Or(cmp.Compare(b.urgency, a.urgency), cmp.Compare(len(a.stretches), len(b.stretches)))
	})
	size := 0
	for _, n := range l.notes {
		line := n.describe(v)
		if size += len(line); size > maxNoteBytes || n.urgency == rareColor && size > maxColorNoteBytes {
			l.untold = true
			break
		}
		lines, l.untold = append(lines, line), l.untold || n.ink == inkText && len(n.stretches) > rareStretches
	}
	if l.untold {
		lines = append(lines, fmt.Sprintf("other styles: checksum %06x", v.checksum()>>8))
	}
	return lines
}

func (n *note) describe(v *Viewed) string {
	var places []string
	var bounds match.Rect
	var rows []int
	for _, s := range n.stretches {
		bounds = bounds.Union(match.Rect{Top: s.row, Left: s.start, Bottom: s.row + 1, Right: s.end})
		if rows = append(rows, s.row); n.ink == inkText && len(n.stretches) <= rareStretches {
			text := strings.Join(strings.Fields(v.textOf(s)), " ")
			places = append(places, fmt.Sprintf(`"%s" at %d,%d`, plain.Clip(text, maxQuoted), s.row, s.start))
		}
	}
	if places == nil {
		what := [...]string{inkText: "text", inkLines: "lines", inkNone: "blanks"}[n.ink]
		places = []string{what + " in " + DescribeRows(slices.Compact(rows)), match.DescribeRange("col", bounds.Left, bounds.Right)}
	}
	return match.DescribeStyle(n.style) + ": " + strings.Join(places, ", ")
}

func (v *Viewed) textOf(s *stretch) string {
	text := v.rows[s.row].line.Text()
	return text[min(s.from, len(text)):min(s.to, len(text))]
}

func (v *Viewed) checksum() (sum uint32) {
	var data []byte
	for y := range v.rows {
		data = data[:0]
		for _, s := range v.rows[y].stretches {
			for _, number := range [...]uint32{
				uint32(s.row), uint32(s.start)<<16 | uint32(s.end), uint32(s.style.FG), uint32(s.style.BG), uint32(s.style.UnderlineColor),
				uint32(s.style.Attrs)<<8 | uint32(s.style.Underline),
			} {
				data = binary.LittleEndian.AppendUint32(data, number)
			}
		}
		sum = crc32.Update(sum, crc32.IEEETable, data)
	}
	return sum
}
