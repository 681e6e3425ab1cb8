package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

type svgContent struct {
	rows     []string
	elements map[string][]map[string]string // the attributes of each, by its name
}

func readSVG(t testing.TB, svg []byte) svgContent {
	t.Helper()
	content := svgContent{elements: map[string][]map[string]string{}}
	inText := false
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return content
		} else if err != nil {
			t.Fatalf("%v in %s", err, svg)
		}
		switch token := token.(type) {
		case xml.StartElement:
			attributes := map[string]string{}
			for _, attribute := range token.Attr {
				attributes[attribute.Name.Local] = attribute.Value
			}
			content.elements[token.Name.Local] = append(content.elements[token.Name.Local], attributes)
			if token.Name.Local == "text" {
				content.rows, inText = append(content.rows, ""), true
			}
		case xml.EndElement:
			inText = inText && token.Name.Local != "text"
		case xml.CharData:
			if inText {
				content.rows[len(content.rows)-1] += string(token)
			}
		}
	}
}

func (c svgContent) values(element, attribute string) (values []string) {
	for _, attributes := range c.elements[element] {
		values = append(values, attributes[attribute])
	}
	return values
}

func TestSVGKeepsTextAsText(t *testing.T) {
	content := readSVG(t, SVG(show(t, 40, 3, "<script>&amp;\"]]>  \x1b[32m─┐ 日本\na\x1b[8msecret\x1b[28mb")))
	if want := []string{"<script>&amp;\"]]>  ─┐ 日本", "a      b"}; !slices.Equal(content.rows, want) || content.elements["script"] != nil {
		t.Errorf("got %q, want %q", content.rows, want)
	}
}

func TestSVGPutsCellsInTheirColumns(t *testing.T) {
	content := readSVG(t, SVG(show(t, 40, 1, "日本\x1b[1;44mab\x1b[m──")))
	for _, test := range [][3]string{
		{"tspan", "x", "0,40,60"}, {"tspan", "textLength", "40,20,20"}, {"tspan", "font-weight", ",bold,"},
		{"rect", "fill", "#000000,#0000ee"}, {"rect", "x", ",40"},
		{"use", "x", "60,70"}, {"use", "href", "#s2500,#s2500"}, {"path", "id", "s2500"},
	} {
		if got := strings.Join(content.values(test[0], test[1]), ","); got != test[2] {
			t.Errorf("%s %s: got %s, want %s", test[0], test[1], got, test[2])
		}
	}
}

func TestOnlyWebLinksAreLive(t *testing.T) {
	live := []string{"http://example.com", `HTTPS://example.com/?a="b"&c=<d>`}
	var output string
	for _, target := range append(live, "javascript:alert(1)", "javascript://example.com/%0aalert(1)", " javascript:1",
		"data:text/html,x", "file:///a", "//example.com", "http:x", "mailto:a@example.com") {
		output += link(target, "\x1b[31ma\x1b[32mb")
	}
	if got := readSVG(t, SVG(show(t, 40, 1, output))).values("a", "href"); !slices.Equal(got, live) {
		t.Errorf("got %q, want %q", got, live)
	}
}
