package scenario

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// spelling is what YAML took out of a value, and its node therefore does not show.
type spelling struct {
	// tag is as written, such as !!str or a lone !.
	tag string
	// idleAnchor says that the value has an anchor to which no alias refers.
	idleAnchor bool
	// after is the rest of the line after a text without quotes, if a comment starts there.
	after string
	// escapes has the character after each backslash in double quotes.
	escapes string
	// keepsEnd says that a block has a +, which asks for its last line ends.
	keepsEnd bool
}

// lineBreaks are those by which YAML counts lines.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// speller goes through a file's text in step with its nodes.
type speller struct {
	// rest is the text from at on.
	rest    string
	at      position
	aliased map[*yaml.Node]bool
	found   map[*yaml.Node]spelling
}

// addSpellings notes those of a document's nodes that have lost something.
func addSpellings(found map[*yaml.Node]spelling, root *yaml.Node, text string) {
	s := speller{
		rest: strings.TrimPrefix(text, "\ufeff"), at: position{1, 1}, aliased: map[*yaml.Node]bool{}, found: found,
	}
	eachNode(root, func(node *yaml.Node) { s.aliased[node.Alias] = true })
	eachNode(root, s.note)
}

// eachNode goes in the order of the text, and follows no alias.
func eachNode(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, part := range node.Content {
		eachNode(part, visit)
	}
}

func (s *speller) moveTo(to position) {
	for s.rest != "" && (s.at.line < to.line || s.at.line == to.line && s.at.column < to.column) {
		char, size := utf8.DecodeRuneInString(s.rest)
		if strings.HasPrefix(s.rest, "\r\n") {
			size++
		}
		s.rest = s.rest[size:]
		s.at.column++
		if strings.ContainsRune(lineBreaks, char) {
			s.at = position{s.at.line + 1, 1}
		}
	}
}

func (s *speller) note(node *yaml.Node) {
	s.moveTo(positionOf(node))
	var spelt spelling
	var written string
	spelt.tag, written = cutProperties(s.rest, node.Anchor)
	spelt.idleAnchor = node.Anchor != "" && !s.aliased[node]
	switch {
	case node.Kind != yaml.ScalarNode:
	case isPlain(node):
		spelt.after = commentAfter(written, node.Value)
	case isBlock(node):
		header, _ := cutWord(written)
		spelt.keepsEnd = strings.Contains(header, "+")
	case node.Style&yaml.DoubleQuotedStyle != 0:
		spelt.escapes = escapesIn(written)
	}
	if spelt != (spelling{}) {
		s.found[node] = spelt
	}
}

func isPlain(node *yaml.Node) bool { return node.Style&^yaml.TaggedStyle == 0 }

func isBlock(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// cutProperties takes a node's anchor and tag, which may come in either order, off the front of its text.
func cutProperties(text, anchor string) (tag, rest string) {
	for {
		switch {
		case anchor != "" && strings.HasPrefix(text, "&"+anchor):
			text, anchor = text[len("&"+anchor):], ""
		case tag == "" && strings.HasPrefix(text, "!"):
			tag, text = cutWord(text)
		default:
			return tag, text
		}
		text = strings.TrimLeft(text, " \t"+lineBreaks)
		for strings.HasPrefix(text, "#") {
			text = strings.TrimLeft(text[len(firstLine(text)):], " \t"+lineBreaks)
		}
	}
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexAny(text, " \t"+lineBreaks); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, lineBreaks); end >= 0 {
		return text[:end]
	}
	return text
}

// commentAfter takes the text from the start of a plain value, whose words may stand on several lines.
func commentAfter(written, value string) string {
	for word := range strings.FieldsSeq(value) {
		_, written, _ = strings.Cut(written, word)
	}
	if value == "" || !strings.HasPrefix(strings.TrimLeft(written, " \t"), "#") {
		return ""
	}
	return strings.TrimRight(firstLine(written), " \t")
}

// escapesIn takes the text from a value's opening quote.
func escapesIn(written string) string {
	var escapes []byte
	for i := 1; i+1 < len(written) && written[i] != '"'; i++ {
		if written[i] == '\\' {
			i++
			escapes = append(escapes, written[i])
		}
	}
	return string(escapes)
}
