package render

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var (
	//go:embed page.css
	pageStyle string
	//go:embed pages.html
	pagesSource string
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"date":      func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
		"join":      strings.Join,
		"fieldText": fieldText,
	}).Parse(pagesSource))
})

// page is what the templates of all pages need.
type page struct {
	Title, Policy string
	Style         template.CSS
	Script        template.JS
	defs          *definitions
}

// newPage runs its first script. Any others are allowed in its frames, which are under its policy as well as their own.
func newPage(title, style string, scripts ...string) page {
	p := page{
		Title: title, Policy: "default-src 'none'; img-src data:; style-src 'unsafe-inline'",
		Style: template.CSS(pageStyle + style), defs: newDefinitions(),
	}
	if len(scripts) > 0 {
		p.Script, p.Policy = template.JS(scripts[0]), p.Policy+"; script-src"
	}
	for _, script := range scripts {
		hash := sha256.Sum256([]byte(script))
		p.Policy += " 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
	}
	return p
}

// Definitions is what the page's screens refer to.
func (p page) Definitions() template.HTML { return template.HTML(p.defs.appendTo(nil)) }

// writePage fills in a template. Control characters, which a browser would hide, become U+FFFD.
func writePage[Content any](name string, content Content) []byte {
	var html bytes.Buffer
	if err := pages().ExecuteTemplate(&html, name, content); err != nil {
		panic(err) // only a mistake in the template can cause it
	}
	return bytes.Map(func(char rune) rune {
		if unicode.IsControl(char) && char != '\n' && char != '\t' {
			return unicode.ReplacementChar
		}
		return char
	}, html.Bytes())
}

// figure is a screen as a page shows it.
type figure struct {
	Caption string
	SVG     template.HTML
}

// draw gives a screen as an element of a page. If some cells are marked, the others fade.
func (d *definitions) draw(snap *screen.Snapshot, marked []record.Cells) template.HTML {
	svg := appendSVGContent(nil, snap, d)
	if len(marked) > 0 {
		m := cellOfWidth(fullCellWidth)
		var outline []byte
		for _, cells := range marked {
			left, top := m.margin()+cells.Col*m.width, m.margin()+cells.Row*m.height
			outline = fmt.Appendf(outline, "M%d %dh%dv%dh-%[3]dz", left, top, cells.Width*m.width, m.height)
		}
		width, height := m.pictureSize(snap.Width, snap.Height)
		svg = fmt.Appendf(svg, `<path d="M0 0h%dv%dH0z%s" fill-rule="evenodd" fill="#888" fill-opacity=".7"/>`, width, height, outline)
		svg = fmt.Appendf(svg, `<path class="differing" d="%s" fill="#ff2d55" fill-opacity=".25" stroke="#ff2d55" stroke-width="2"/>`, outline)
	}
	return template.HTML(append(svg, "</svg>"...))
}

func (d *definitions) drawComparison(c *record.Comparison) []figure {
	figures := []figure{
		{fmt.Sprintf("Expected, %dx%d", c.Expected.Width, c.Expected.Height), d.draw(c.Expected, nil)},
		{fmt.Sprintf("Actual, %dx%d", c.Actual.Width, c.Actual.Height), d.draw(c.Actual, nil)},
	}
	count := 0
	for _, cells := range c.Differing {
		count += cells.Width
	}
	if count == 0 {
		return figures
	}
	// The larger of the two has room for every cell that differs.
	both := *c.Actual
	both.Width, both.Height = max(both.Width, c.Expected.Width), max(both.Height, c.Expected.Height)
	return append(figures, figure{"Difference, " + plain.Count(count, "cell"), d.draw(&both, c.Differing)})
}
