package snapfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// A row of the screen is far shorter. The limit keeps a damaged one from being cut into millions of cells.
const maxRowBytes = 256 * screen.MaxWidth

// lineReader hands out the lines that are neither blank nor comments, without the blanks around them.
type lineReader struct {
	rest   string
	line   string // "" at the end
	number int
}

func (r *lineReader) advance() {
	for r.rest != "" {
		r.line, r.rest, _ = strings.Cut(r.rest, "\n")
		r.number++
		if r.line = strings.TrimSpace(r.line); r.line != "" && r.line[0] != '#' {
			return
		}
	}
	r.line = ""
}

// take moves past the current line if it is keyword.
func (r *lineReader) take(keyword string) bool {
	if r.line != keyword {
		return false
	}
	r.advance()
	return true
}

func (r *lineReader) expected(what string) error {
	switch {
	case r.line == "":
		return fmt.Errorf("the file stops where %s should follow", what)
	case strings.HasPrefix(r.line, "<<<<<<<"):
		return errors.New("it has a merge conflict")
	}
	return fmt.Errorf("expected %s, found %.40q", what, r.line)
}

// parse reads a snapshot file. Its errors complete a sentence that starts with the file's path.
func parse(text string) (*Picture, error) {
	lines := &lineReader{rest: text}
	lines.advance()
	number, ok := strings.CutPrefix(lines.line, magic+" ")
	written, err := strconv.Atoi(number)
	if !ok || err != nil || written < 1 {
		return nil, fmt.Errorf("is not a snapshot: it does not start with \"%s %d\"; choose another path, or delete the file and run with update", magic, firstVersion)
	}
	if written > newestVersion {
		return nil, fmt.Errorf("is a snapshot of format version %d, and this release reads up to %d; upgrade mcp-tui-test", written, newestVersion)
	}
	lines.advance()
	p, err := parseBody(lines)
	if err != nil {
		return nil, fmt.Errorf("is damaged at line %d: %w; repair it, or delete it and run with update", lines.number, err)
	}
	return p, nil
}

func parseBody(lines *lineReader) (*Picture, error) {
	size, _ := strings.CutPrefix(lines.line, "size ")
	width, height, ok := parsePair(size, "x")
	if !ok || width < 1 || width > screen.MaxWidth || height < 1 || height > screen.MaxHeight {
		return nil, lines.expected(`a size such as "size 80x24"`)
	}
	lines.advance()
	if !lines.take("screen") {
		return nil, lines.expected(`"screen"`)
	}
	p := &Picture{width: width, height: height, rows: make([]row, height)}
	for y := 0; strings.HasPrefix(lines.line, "|"); y++ {
		text, closed := strings.CutSuffix(lines.line[1:], "|")
		switch {
		case !closed:
			return nil, errors.New(`the row does not end in "|"`)
		case y == height:
			return nil, fmt.Errorf("there are more rows than the %d of its size", height)
		case len(text) > maxRowBytes:
			return nil, errors.New("the row is longer than any screen's")
		}
		p.rows[y].cells = layOut(strings.TrimRight(text, " "))
		lines.advance()
	}
	p.styled = lines.take("styles")
	for p.styled && strings.HasPrefix(lines.line, "row ") {
		if err := p.parseSpan(lines.line); err != nil {
			return nil, err
		}
		lines.advance()
	}
	for hasImages := p.styled && lines.take("pictures"); hasImages && strings.HasPrefix(lines.line, "rows "); {
		if err := p.parseImage(lines.line); err != nil {
			return nil, err
		}
		lines.advance()
	}
	if !lines.take("end") {
		return nil, lines.expected(`a row, a style or "end"`)
	}
	if lines.line != "" {
		return nil, lines.expected(`nothing after "end"`)
	}
	return p, nil
}

func parsePair(text, separator string) (a, b int, ok bool) {
	left, right, _ := strings.Cut(text, separator)
	a, errA := strconv.Atoi(left)
	b, errB := strconv.Atoi(right)
	return a, b, errA == nil && errB == nil
}

func (p *Picture) parseSpan(line string) error {
	var place [4]string
	for i := range place {
		place[i], line = cutWord(line)
	}
	y, err := strconv.Atoi(place[1])
	first, last, ok := parsePair(place[3], "-")
	if err != nil || !ok || place[2] != "cols" {
		return errors.New(`a style must start like "row 0 cols 2-5"`)
	}
	if y < 0 || y >= p.height || first < 0 || last < first || last >= p.width {
		return fmt.Errorf("row %d cols %d-%d is not on a screen of %dx%d", y, first, last, p.width, p.height)
	}
	spans := &p.rows[y].spans
	if n := len(*spans); n > 0 && (*spans)[n-1].last >= first {
		return errors.New("the styles of a row must go from left to right without overlap")
	}
	look, err := parseLook(line)
	*spans = append(*spans, span{first, last, look})
	return err
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

func parseLook(text string) (look, error) {
	var l look
	for text != "" && text[0] != '#' {
		if value, ok := strings.CutPrefix(text, "link="); ok {
			quoted, err := strconv.QuotedPrefix(value)
			if err == nil {
				l.style.Link, err = strconv.Unquote(quoted)
			}
			if err != nil {
				return l, errors.New("a link must be in double quotes")
			}
			text = strings.TrimSpace(value[len(quoted):])
			continue
		}
		var word string
		word, text = cutWord(text)
		if err := l.apply(word); err != nil {
			return l, err
		}
	}
	return l, nil
}

func (l *look) apply(word string) (err error) {
	if word == "masked" {
		l.masked = true
		return nil
	}
	if bit := slices.Index(attrWords[:], word); bit >= 0 {
		l.style.Attrs |= 1 << bit
		return nil
	}
	if kind := slices.Index(underlineWords[:], word); kind > 0 {
		l.style.Underline = screen.Underline(kind)
		return nil
	}
	for _, field := range colorFields(&l.style) {
		if name, ok := strings.CutPrefix(word, field.key+"="); ok {
			*field.color, err = screen.ParseColor(name[:min(len(name), 40)])
			return err
		}
	}
	return fmt.Errorf("unknown style %.40q", word)
}
