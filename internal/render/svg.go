package render

import (
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const svgFonts = `'DejaVu Sans Mono',Menlo,'Liberation Mono',Consolas,monospace`

// SVG draws the screen with its text as text, in the viewer's fonts.
func SVG(snap *screen.Snapshot) []byte {
	defs := newDefinitions()
	out := appendSVGContent(nil, snap, defs)
	return append(defs.appendTo(out), "</svg>\n"...)
}

// definitions is the shapes and pictures that some screens refer to.
type definitions struct {
	shapes      map[rune]bool
	imageHashes map[string]bool
	images      []byte // an element for each
}

func newDefinitions() *definitions {
	return &definitions{shapes: map[rune]bool{}, imageHashes: map[string]bool{}}
}

func (d *definitions) appendUse(dst []byte, o overlay, m metrics) []byte {
	d.shapes[o.shape] = true
	return fmt.Appendf(dst, `<use href="#s%x" x="%d" fill="%s"/>`, o.shape, o.col*m.width, screen.RGBColor(o.color))
}

func (d *definitions) appendTo(dst []byte) []byte {
	round := func(v float32) float64 { return math.Round(float64(v)*100) / 100 }
	dst = append(dst, "<defs>"...)
	for _, char := range slices.Sorted(maps.Keys(d.shapes)) {
		s := newShape(char, cellOfWidth(fullCellWidth))
		dst = fmt.Appendf(dst, `<path id="s%x" fill-opacity="%g"`, char, s.opacity)
		if !s.curved {
			dst = append(dst, ` shape-rendering="crispEdges"`...)
		}
		dst = append(dst, ` d="`...)
		for _, polygon := range s.polygons {
			dst = append(dst, 'M')
			for _, p := range polygon {
				dst = fmt.Appendf(dst, "%g %g ", round(p.x), round(p.y))
			}
			dst = append(dst, 'Z')
		}
		dst = append(dst, `"/>`...)
	}
	return append(append(dst, d.images...), "</defs>"...)
}

// appendSVGContent appends an svg element without its end tag, and adds what it refers to.
func appendSVGContent(dst []byte, snap *screen.Snapshot, defs *definitions) []byte {
	m := cellOfWidth(fullCellWidth)
	width, height := m.pictureSize(snap.Width, snap.Height)
	_, bg := defaultColors(snap)
	dst = fmt.Appendf(dst, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="%s" font-size="%.1f" style="font-variant-ligatures:none">`+"\n"+
		`<rect width="%[1]d" height="%[2]d" fill="%[5]s"/>`+"\n", width, height, svgFonts, m.fontSize(), screen.RGBColor(bg))
	backgrounds := func(dst []byte, cells []drawnCell) []byte { return appendSVGBackgrounds(dst, cells, bg, m) }
	ink := func(dst []byte, cells []drawnCell) []byte { return appendSVGInk(dst, cells, defs, m) }
	if len(snap.Images) == 0 {
		return appendSVGRows(dst, snap, m, backgrounds, ink)
	}
	pictures := newImagePainter(snap)
	dst = appendSVGRows(pictures.appendSVGLayer(dst, screen.UnderBackgrounds, defs), snap, m, backgrounds)
	dst = appendSVGRows(pictures.appendSVGLayer(dst, screen.UnderText, defs), snap, m, ink)
	return pictures.appendSVGLayer(dst, screen.OverText, defs)
}

// appendSVGRows appends a group for each row that shows anything, with what the parts append for its cells.
func appendSVGRows(dst []byte, snap *screen.Snapshot, m metrics, parts ...func([]byte, []drawnCell) []byte) []byte {
	var cells []drawnCell
	for row := range snap.Rows {
		if cells = slices.AppendSeq(cells[:0], drawnCells(snap, row)); len(cells) == 0 {
			continue
		}
		dst = fmt.Appendf(dst, `<g transform="translate(%d %d)">`, m.margin(), m.margin()+row*m.height)
		for _, appendPart := range parts {
			dst = appendPart(dst, cells)
		}
		dst = append(dst, "</g>\n"...)
	}
	return dst
}

// appendSVGInk appends a row's shapes and text.
func appendSVGInk(dst []byte, cells []drawnCell, defs *definitions, m metrics) []byte {
	var overlays []overlay
	for i := range cells {
		if char, ok := shapeOf(cells[i].text); ok {
			overlays = append(overlays, overlay{char, cells[i].col, cells[i].fg})
		}
		overlays = cells[i].appendOverlays(overlays)
	}
	for _, o := range overlays {
		dst = defs.appendUse(dst, o, m)
	}
	return appendSVGText(dst, cells, m)
}

// cutRun splits off the cells at the start that are alike.
func cutRun(cells []drawnCell, alike func(a, b *drawnCell) bool) (run, rest []drawnCell) {
	n := 1
	for n < len(cells) && alike(&cells[0], &cells[n]) {
		n++
	}
	return cells[:n], cells[n:]
}

func runWidth(run []drawnCell) int { return run[len(run)-1].col + run[len(run)-1].width - run[0].col }

func appendSVGBackgrounds(dst []byte, cells []drawnCell, bg screen.RGB, m metrics) []byte {
	for len(cells) > 0 {
		var run []drawnCell
		if run, cells = cutRun(cells, func(a, b *drawnCell) bool { return a.bg == b.bg }); run[0].bg != bg {
			dst = fmt.Appendf(dst, `<rect x="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`,
				run[0].col*m.width, runWidth(run)*m.width, m.height, screen.RGBColor(run[0].bg))
		}
	}
	return dst
}

// sameTextRun keeps apart what a font may draw at different widths, since a run is spread evenly over its cells.
func sameTextRun(a, b *drawnCell) bool {
	const firstSymbol = 0x2000
	charA, shapeA := shapeOf(a.text)
	charB, shapeB := shapeOf(b.text)
	return a.fg == b.fg && a.attrs == b.attrs && a.width == b.width &&
		shapeA == shapeB && (charA < firstSymbol) == (charB < firstSymbol)
}

func appendSVGText(dst []byte, cells []drawnCell, m metrics) []byte {
	for len(cells) > 0 && cells[len(cells)-1].text == " " {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return dst
	}
	// A terminal does not reorder right-to-left text.
	dst = fmt.Appendf(dst, `<text y="%d" xml:space="preserve" style="white-space:pre;unicode-bidi:bidi-override">`, m.baseline())
	for len(cells) > 0 {
		var run []drawnCell
		run, cells = cutRun(cells, func(a, b *drawnCell) bool { return a.link == b.link })
		dst = appendSVGLink(dst, run, m)
	}
	return append(dst, "</text>"...)
}

// appendSVGLink appends cells that have the same link, or none.
func appendSVGLink(dst []byte, cells []drawnCell, m metrics) []byte {
	live := isWebLink(cells[0].link)
	if live {
		dst = append(appendEscaped(append(dst, `<a href="`...), cells[0].link), `" target="_blank" rel="noopener noreferrer">`...)
	}
	for len(cells) > 0 {
		var run []drawnCell
		run, cells = cutRun(cells, sameTextRun)
		dst = appendSVGRun(dst, run, m)
	}
	if live {
		dst = append(dst, "</a>"...)
	}
	return dst
}

func appendSVGRun(dst []byte, run []drawnCell, m metrics) []byte {
	first := &run[0]
	fill := screen.RGBColor(first.fg).String()
	if _, ok := shapeOf(first.text); ok {
		// The shape shows; the character is there to be found and copied.
		fill = "none"
	}
	dst = fmt.Appendf(dst, `<tspan x="%d" fill="%s"`, first.col*m.width, fill)
	if len(run) > 1 {
		dst = fmt.Appendf(dst, ` textLength="%d"`, runWidth(run)*m.width)
	}
	if first.attrs&screen.Bold != 0 {
		dst = append(dst, ` font-weight="bold"`...)
	}
	if first.attrs&screen.Italic != 0 {
		dst = append(dst, ` font-style="italic"`...)
	}
	dst = append(dst, '>')
	for i := range run {
		dst = appendEscaped(dst, run[i].text)
	}
	return append(dst, "</tspan>"...)
}

func isWebLink(target string) bool {
	parsed, err := url.Parse(target)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" &&
		!strings.ContainsFunc(target, unicode.IsControl)
}

// appendEscaped appends text for an element or a quoted attribute of XML or HTML. What XML forbids becomes U+FFFD.
func appendEscaped(dst []byte, text string) []byte {
	for _, char := range text {
		switch {
		case char == '<':
			dst = append(dst, "&lt;"...)
		case char == '>':
			dst = append(dst, "&gt;"...)
		case char == '&':
			dst = append(dst, "&amp;"...)
		case char == '"':
			dst = append(dst, "&quot;"...)
		case unicode.IsControl(char) && char != '\n' && char != '\t', char == 0xfffe, char == 0xffff:
			dst = utf8.AppendRune(dst, utf8.RuneError)
		default:
			dst = utf8.AppendRune(dst, char)
		}
	}
	return dst
}
