package render

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

//go:embed page.css
var pageStyle string

// page builds HTML without html/template, whose tables every start of the binary would pay for.
type page struct {
	html []byte
	defs *definitions
}

func (p *page) markup(html string) { p.html = append(p.html, html...) }

// printf appends markup. Every string among the values is escaped.
func (p *page) printf(format string, values ...any) {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = appendEscaped(nil, text)
		}
	}
	p.html = fmt.Appendf(p.html, format, values...)
}

// scriptSource names a script in a content security policy.
func scriptSource(script string) string {
	hash := sha256.Sum256([]byte(script))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// begin starts a page that may load and run nothing but what the policy allows.
func (p *page) begin(title, style, policy string) {
	p.printf(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; %s">
<title>%s</title>
`, policy, title)
	p.markup("<style>\n" + pageStyle + style + "</style>\n</head>\n<body>\n")
}

func (p *page) end(script string) {
	p.markup(`<svg id="shapes" aria-hidden="true">`)
	p.html = p.defs.appendTo(p.html)
	p.markup("</svg>\n<script>" + script + "</script>\n</body>\n</html>\n")
}

// writeScreen draws a screen. If some cells are marked, the others fade.
func (p *page) writeScreen(caption string, snap *screen.Snapshot, marked []record.Cells) {
	p.printf("<figure><figcaption>%s</figcaption>", caption)
	p.html = appendSVGContent(p.html, snap, p.defs)
	if len(marked) > 0 {
		m := cellOfWidth(fullCellWidth)
		var outline []byte
		for _, cells := range marked {
			outline = fmt.Appendf(outline, "M%d %dh%dv%dh-%[3]dz", m.margin()+cells.Col*m.width, m.margin()+cells.Row*m.height, cells.Width*m.width, m.height)
		}
		width, height := m.pictureSize(snap.Width, snap.Height)
		p.printf(`<path d="M0 0h%dv%dH0z%s" fill-rule="evenodd" fill="#888" fill-opacity=".7"/>`, width, height, outline)
		p.printf(`<path class="differing" d="%s" fill="#ff2d55" fill-opacity=".25" stroke="#ff2d55" stroke-width="2"/>`, outline)
	}
	p.markup("</svg></figure>\n")
}

func (p *page) writeComparison(c *record.Comparison) {
	count := 0
	for _, cells := range c.Differing {
		count += cells.Width
	}
	p.markup("<div class=\"comparison\">\n")
	p.writeScreen(fmt.Sprintf("Expected, %dx%d", c.Expected.Width, c.Expected.Height), c.Expected, nil)
	p.writeScreen(fmt.Sprintf("Actual, %dx%d", c.Actual.Width, c.Actual.Height), c.Actual, nil)
	if count > 0 {
		// The larger of the two has room for every cell that differs.
		both := *c.Actual
		both.Width, both.Height = max(both.Width, c.Expected.Width), max(both.Height, c.Expected.Height)
		p.writeScreen("Difference, "+plain.Count(count, "cell"), &both, c.Differing)
	}
	p.markup("</div>\n")
}
