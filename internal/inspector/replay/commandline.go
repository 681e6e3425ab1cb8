package replay

import (
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/credential"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
)

// hideInCommand returns a command line that reads its credentials from the environment.
func (s *secrets) hideInCommand(command string, hidden func(name string) bool) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return s.hide("command", command)
	}
	edit, previous := &lineEdit{secrets: s, command: command, pieces: map[syntax.Node]bool{}}, ""
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				edit.word(node.Value, func(value string) string { return s.hideVariable(node.Name.Value, value, hidden) })
			}
		case *syntax.Word:
			previous = edit.word(node, func(word string) string { return s.hideInWord(previous, word, hidden) })
		case *syntax.Lit, *syntax.SglQuoted:
			edit.piece(node)
		}
		return true
	})
	return edit.out.String() + command[edit.copied:]
}

// A lineEdit rewrites a command line from left to right.
type lineEdit struct {
	*secrets
	command string
	out     strings.Builder
	copied  uint
	// pieces holds the plain parts of words that also have expansions, and whether each is in double quotes.
	pieces map[syntax.Node]bool
}

func (e *lineEdit) replace(node syntax.Node, text string) {
	if start := node.Pos().Offset(); start >= e.copied {
		e.out.WriteString(e.command[e.copied:start] + text)
		e.copied = node.End().Offset()
	}
}

// word passes a word through hide, and returns it as it was.
func (e *lineEdit) word(word *syntax.Word, hide func(string) string) string {
	text, literal := shell.Literal(word)
	switch {
	case word.Pos().Offset() < e.copied:
	case literal:
		if kept := e.hideEchoes(hide(text)); kept != text {
			e.replace(word, e.quote(kept))
		}
	default:
		// Expansions stay as they are, so the word only teaches what to look for in its pieces.
		used := e.used
		hide(e.expanded(word.Parts, false))
		e.used = used
	}
	return text
}

// expanded gives a word with the values of its variables. Nothing is run, so other expansions are empty.
func (e *lineEdit) expanded(parts []syntax.WordPart, quoted bool) string {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			out.WriteString(e.expanded(part.Parts, true))
		case *syntax.ParamExp:
			if part.Param != nil {
				out.WriteString(os.Getenv(part.Param.Value))
			}
		case *syntax.Lit:
			out.WriteString(part.Value)
			e.pieces[part] = quoted
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
			e.pieces[part] = quoted
		}
	}
	return out.String()
}

func (e *lineEdit) piece(node syntax.Node) {
	quoted, ok := e.pieces[node]
	if !ok {
		return
	}
	before, after := `"`, `"`
	if _, single := node.(*syntax.SglQuoted); single {
		before, after = `'"`, `"'`
	} else if quoted {
		before, after = "", ""
	}
	source := e.command[node.Pos().Offset():node.End().Offset()]
	e.replace(node, e.expand(e.hideEchoes(source), func(variable string) string { return before + e.use(variable) + after }))
}

func (s *secrets) hideInWord(previous, word string, hidden func(name string) bool) string {
	name, value, assigns := strings.Cut(word, "=")
	assigns = assigns && strings.Trim(name, letters+digits+"-_.") == "" && strings.Trim(value, "=") != ""
	header, _, _ := strings.Cut(word, ":")
	flag := ""
	if strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") {
		flag = previous
	}
	switch {
	case credential.IsSetting(flag) && !strings.HasPrefix(word, "--"):
		return s.hide(flag, word)
	case flag == "-c" && strings.Contains(word, " "):
		return s.hideInCommand(word, hidden)
	case assigns && strings.HasPrefix(name, "-"):
		return name + "=" + s.hideInWord(name, value, hidden)
	case assigns:
		return name + "=" + s.hideVariable(name, value, hidden)
	case header != word && !isURL(word) && !strings.ContainsAny(header, " {") && (flag == "--header" || flag == "-H" || credential.IsSetting(header)):
		return s.hideHeader(word)
	}
	return s.hideInValue(flag, word, hidden)
}
