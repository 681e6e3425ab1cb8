package scenario

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// This file sees to it that a text means what it looks like. Where YAML would make something else of it, it is refused.

// purpose is what a text is for, which decides what YAML may do to it.
type purpose uint8

const (
	// asSetting is any text that has none of the other purposes, such as a path, a variable or a value in a matrix.
	asSetting purpose = iota
	// asWord is a single word, such as a key's name, so what follows it is never part of it.
	asWord
	// asSought is looked for on the screen.
	asSought
	// asCommand goes to a shell, which has the same comments as YAML.
	asCommand
	// asContent is typed, written or compared byte for byte, so its control characters and its last line end are meant.
	asContent
)

func purposeOf(field tools.Field, as use) purpose {
	isNamed := func(names ...string) bool { return !as.anyName && slices.Contains(names, field.Name) }
	switch {
	case as.content, field.Syntax == tools.Escaped, field.Syntax == tools.Words:
		return asContent
	case isNamed("equals", "stdout", "stderr", "body", "chunks"):
		return asContent
	case field.Type != tools.String, field.Syntax == tools.KeyName, len(field.Enum) > 0,
		isNamed("session_id", "dimensions"):
		return asWord
	case field.Syntax == tools.Command:
		return asCommand
	case field.Syntax == tools.Pattern, isNamed("text", "panel"):
		return asSought
	}
	return asSetting
}

// text gives a scalar's text for a purpose. name is what messages call it.
func (r *reader) text(node *yaml.Node, name string, purpose purpose) (string, error) {
	written, err := r.scalar(node, name)
	if err != nil || purpose == asWord {
		return written, err
	}
	at, spelt := positionOf(node), r.spellings[node]
	switch escape := strayEscape(spelt.escapes, purpose); {
	case spelt.idleAnchor && isPlain(node):
		return "", r.mistake(at,
			"YAML takes &%s for an anchor, to which nothing refers; put text that starts with & in quotes",
			fault.Brief(node.Anchor))
	case spelt.after != "" && mayGoOn(node, spelt.after, purpose):
		return "", r.mistake(at, "YAML takes %q for a comment, so %s would be only %q; put the text in quotes",
			fault.Brief(strings.TrimSpace(spelt.after)), name, fault.Brief(written))
	case escape != "":
		return "", r.mistake(at, `in double quotes YAML turns %s into a control character; put %s in single quotes, `+
			`or write that character as \xHH`, escape, name)
	case isBlock(node) && written == "" && (purpose != asContent || name == "keys"):
		return "", r.mistake(at, "YAML takes > and | for the start of a block, so %s is empty; put the text in quotes", name)
	case isBlock(node) && purpose != asContent && !spelt.keepsEnd:
		return strings.TrimSuffix(written, "\n"), nil
	}
	return written, nil
}

// mayGoOn says whether what YAML took for a comment could as well be the rest of a plain text.
func mayGoOn(node *yaml.Node, after string, purpose purpose) bool {
	isKeywordOrNumber := node.Tag != "!!str"
	switch {
	case purpose == asCommand:
		// A shell would have the # in quotes.
		return checkCommand(node.Value) != nil
	case purpose == asSetting && isKeywordOrNumber:
		return false
	}
	gap, comment, _ := strings.Cut(after, "#")
	words := strings.TrimLeft(comment, " \t")
	if words == comment {
		// "Issue #42", or a prompt that ends in #.
		return true
	}
	// "Order # 42", unless it is set apart as comments are.
	first, _ := utf8.DecodeRuneInString(words)
	return gap == " " && unicode.IsDigit(first)
}

// strayEscape finds an escape that was surely meant for a regex or a path, or that nothing on a screen could match.
func strayEscape(escapes string, purpose purpose) string {
	stray := "b"
	switch purpose {
	case asContent:
		return ""
	case asSought:
		stray = "abefv0NLP"
	}
	if i := strings.IndexAny(escapes, stray); i >= 0 {
		return `\` + escapes[i:i+1]
	}
	return ""
}
