package scenario

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
)

// quoting is what surrounds a place in a command.
type quoting uint8

const (
	// inScript is any place where quoting cannot keep a value from being run.
	inScript quoting = iota
	unquoted
	inSingleQuotes
	inDoubleQuotes
)

// expandCommand quotes each value for the place where it stands.
func expandCommand(t template, values []string) (string, error) {
	if len(values) == 0 {
		return t.texts[0], nil
	}
	const placeholder = "_"
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.Join(t.texts, placeholder)), "")
	quoted, offset := make([]string, len(values)), 0
	for i, value := range values {
		offset += len(t.texts[i])
		place := inScript
		if err == nil {
			place = quotingAt(file, uint(offset))
		}
		if place != inSingleQuotes && strings.HasSuffix(t.texts[i], `\`) {
			place = inScript
		}
		switch offset += len(placeholder); place {
		case unquoted:
			quoted[i] = shell.Enclose(value)
		case inSingleQuotes:
			quoted[i] = "'" + shell.Enclose(value) + "'"
		case inDoubleQuotes:
			quoted[i] = `"` + shell.Enclose(value) + `"`
		case inScript:
			if quoted[i] = value; !shell.IsPlain(value) {
				return "", fmt.Errorf("the value of %s has characters that a shell treats specially, and here a shell would run it; "+
					"pass it in env, and use that variable in the command", t.references[i])
			}
		}
	}
	return interleave(t.texts, quoted), nil
}

func quotingAt(file *syntax.File, offset uint) quoting {
	holds := func(node syntax.Node) bool { return node.Pos().Offset() <= offset && offset < node.End().Offset() }
	place, around, evaluated := inScript, unquoted, false
	syntax.Walk(file, func(node syntax.Node) bool {
		if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil && holds(redirect.Hdoc) {
			evaluated = true
		}
		if node == nil || !holds(node) {
			return true
		}
		switch node := node.(type) {
		case *syntax.CallExpr:
			evaluated = evaluated || isScript(node.Args, slices.IndexFunc(node.Args, func(word *syntax.Word) bool { return holds(word) }))
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd:
			evaluated = true
		case *syntax.CmdSubst:
			evaluated, around = evaluated || node.Backquotes, unquoted
		case *syntax.DblQuoted:
			around = inDoubleQuotes
		case *syntax.SglQuoted:
			evaluated, place = evaluated || node.Dollar, inSingleQuotes
		case *syntax.Lit:
			place = around
		}
		return true
	})
	if evaluated {
		return inScript
	}
	return place
}

// isScript says whether a word is given to eval or trap, or to a shell's -c.
func isScript(words []*syntax.Word, index int) bool {
	if index < 1 {
		return false
	}
	if program := words[0].Lit(); program == "eval" || program == "trap" {
		return true
	}
	option := words[index-1].Lit()
	return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--") && strings.Contains(option, "c") &&
		slices.ContainsFunc(words[:index-1], func(word *syntax.Word) bool {
			// A word that is not literal, such as $SHELL, may well be a shell.
			return word.Lit() == "" || strings.HasSuffix(word.Lit(), "sh") || word.Lit() == "su"
		})
}

// checkCommand finds an open quote, which would otherwise show only at the launch.
func checkCommand(command string) error {
	if _, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), ""); syntax.IsIncomplete(err) {
		return fmt.Errorf("command is unfinished at %w; check its quotes", err)
	}
	return nil
}
