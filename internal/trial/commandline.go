package trial

import (
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// commandLine joins a command's words. The program runs in a scratch folder, so a word that names a file is given to
// locate as an absolute path; other text is given to escape.
func commandLine(words []string, locate, escape func(string) string) string {
	if _, err := os.Stat(words[0]); len(words) == 1 && err != nil && strings.Contains(words[0], " ") {
		return locateInLine(words[0], locate, escape)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = escape(quote(word, i)); namesFile(word, i) {
			quoted[i] = locate(session.Resolve("", word))
		}
	}
	return strings.Join(quoted, " ")
}

func quote(word string, position int) string {
	if position == 0 {
		return shell.Command(word)
	}
	return shell.Quote(word)
}

// namesFile finds a relative path that exists. A bare word may be a program in PATH, or a subcommand.
func namesFile(word string, position int) bool {
	info, err := os.Stat(word)
	return err == nil && !filepath.IsAbs(word) && (strings.Contains(word, "/") || position > 0 && info.Mode().IsRegular())
}

// locateInLine is commandLine for a line that runs one program. A longer script may change folder or make its own
// files, and stays as it is.
func locateInLine(line string, locate, escape func(string) string) string {
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(script.Stmts) != 1 {
		return escape(line)
	}
	located, done := "", uint(0)
	if call, ok := script.Stmts[0].Cmd.(*syntax.CallExpr); ok {
		for i, word := range call.Args {
			if text, fixed := shell.Literal(word); fixed && namesFile(text, i) {
				located += escape(line[done:word.Pos().Offset()]) + locate(session.Resolve("", text))
				done = word.End().Offset()
			}
		}
	}
	return located + escape(line[done:])
}
