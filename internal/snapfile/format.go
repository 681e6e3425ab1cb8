package snapfile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	magic = "mcp-tui-test snapshot"
	// A file has the lowest version that can hold it, so that earlier releases read as many as they can.
	firstVersion, versionWithImages = 1, 2
	newestVersion                   = versionWithImages

	// A style's line ends in a comment with about this many cells of its text.
	commentCells = 40
)

// The words of a style, in the order of the bits of screen.Attrs and of the values of screen.Underline.
var (
	attrWords      = [...]string{"bold", "dim", "italic", "blink", "reverse", "hidden", "strike", "overline"}
	underlineWords = [...]string{"", "underline", "underline=double", "underline=curly", "underline=dotted", "underline=dashed"}
)

type colorField struct {
	key   string
	color *screen.Color
}

func colorFields(style *screen.Style) [3]colorField {
	return [...]colorField{{"fg", &style.FG}, {"bg", &style.BG}, {"underline_color", &style.UnderlineColor}}
}

// format gives the file. It stops early once that is too large, as a long link on many spans can make it.
func (p *Picture) format() []byte {
	version := firstVersion
	if len(p.images) > 0 {
		version = versionWithImages
	}
	out := fmt.Appendf(nil, "%s %d\nsize %dx%d\n\nscreen\n", magic, version, p.width, p.height)
	shown := len(p.rows)
	for shown > 0 && p.rows[shown-1].wholeText() == "" {
		shown--
	}
	for _, r := range p.rows[:shown] {
		out = append(out, '|')
		for _, c := range r.cells {
			out = append(out, c.text...)
		}
		out = fmt.Appendf(out, "%*s|\n", max(p.width-r.end(), 0), "")
	}
	if p.styled {
		out = append(out, "\nstyles\n"...)
		for y, r := range p.rows {
			for _, s := range r.spans {
				if out = fmt.Appendf(out, "row %d %s\n", y, r.describe(s)); len(out) > maxFileSize {
					return out
				}
			}
		}
	}
	return append(p.appendImages(out), "\nend\n"...)
}

func (r row) describe(s span) string {
	description := fmt.Sprintf("cols %d-%d %s", s.first, s.last, s.look)
	if text := strings.TrimSpace(r.text(s.first, min(s.last, s.first+commentCells-1))); text != "" {
		description += "  # " + text
	}
	return description
}

func (l look) String() string {
	if l.masked {
		return "masked"
	}
	var words []string
	for _, field := range colorFields(&l.style) {
		if *field.color != 0 {
			words = append(words, field.key+"="+field.color.String())
		}
	}
	for bit, word := range attrWords {
		if l.style.Attrs&(1<<bit) != 0 {
			words = append(words, word)
		}
	}
	if l.style.Underline != screen.NoUnderline {
		words = append(words, underlineWords[l.style.Underline])
	}
	if l.style.Link != "" {
		words = append(words, "link="+strconv.Quote(l.style.Link))
	}
	return strings.Join(words, " ")
}
