package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
)

const (
	shellPath     = "/bin/sh"
	defaultPath   = "/usr/local/bin:/usr/bin:/bin"
	shellBuiltins = ". : [ alias bg break cd command continue echo eval exec exit export false fc fg getopts hash jobs kill " +
		"local printf pwd read readonly return set shift source test times trap true type ulimit umask unalias unset wait"
)

// resolveCommand executes a plain command directly, so that a missing program fails the launch and a crash is seen
// as its signal. Anything else goes to the shell.
func resolveCommand(command, dir, searchPath string) (path string, args []string, err error) {
	if strings.ContainsRune(command, 0) {
		return "", nil, fault.InvalidArgument.Errorf("command holds a NUL character; remove it")
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), "")
	switch {
	case syntax.IsIncomplete(err):
		return "", nil, fault.InvalidArgument.Errorf("command is unfinished at %w; check its quotes", err)
	case err == nil && len(file.Stmts) == 0:
		return "", nil, fault.InvalidArgument.Errorf("command is empty; give a program to run")
	case err == nil:
		args = plainWords(file)
	}
	if len(args) == 0 || slices.Contains(strings.Fields(shellBuiltins), args[0]) {
		return shellPath, []string{"sh", "-c", command}, nil
	}
	path, err = findProgram(args[0], dir, searchPath)
	return path, args, err
}

// plainWords is nil unless the command is only words and quotes.
func plainWords(file *syntax.File) []string {
	statement := file.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if len(file.Stmts) > 1 || !isCall || len(call.Assigns)+len(statement.Redirs) > 0 || statement.Background || statement.Negated {
		return nil
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		var literal bool
		if words[i], literal = shell.Literal(word); !literal || namesPaths(word) {
			return nil
		}
	}
	return words
}

// namesPaths says whether the shell would expand a ~ or a glob in the word.
func namesPaths(word *syntax.Word) bool {
	for i, part := range word.Parts {
		bare, unquoted := part.(*syntax.Lit)
		for at := 0; unquoted && at < len(bare.Value); at++ {
			if c := bare.Value[at]; c == '\\' {
				at++
			} else if c == '*' || c == '?' || c == '[' || c == '~' && i == 0 && at == 0 {
				return true
			}
		}
	}
	return false
}

// findProgram searches the session's PATH from the session's folder; exec.LookPath would use the server's.
func findProgram(name, dir, searchPath string) (string, error) {
	if strings.Contains(name, "/") {
		path := Resolve(dir, name)
		if err := checkExecutable(path); err != nil {
			return "", fault.LaunchFailed.Errorf("cannot run %s: %w; check the command and cwd", path, err)
		}
		return path, nil
	}
	for _, folder := range filepath.SplitList(searchPath) {
		if path := Resolve(dir, filepath.Join(folder, name)); name != "" && checkExecutable(path) == nil {
			return path, nil
		}
	}
	return "", fault.LaunchFailed.Errorf("program %q was not found in PATH (%s); install it, or give its path", name, searchPath)
}

func checkExecutable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("no such file")
	case err != nil:
		return errors.Unwrap(err)
	case info.IsDir():
		return errors.New("it is a folder")
	case info.Mode()&0o111 == 0:
		return errors.New("it is not executable")
	}
	return nil
}

// DeletedFolder stands for a working folder that no longer exists. Paths in it fail, and start nowhere else.
const DeletedFolder = "/(deleted working folder)"

func checkFolder(dir string) error {
	if strings.HasPrefix(dir, DeletedFolder) {
		return fault.Advise(fault.InvalidArgument.Errorf("the working folder that relative paths start from has been deleted"),
			fault.Try("give an absolute %s", fault.Argument("cwd")), fault.Try("start again from a folder that exists"))
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fault.InvalidArgument.Errorf("cwd %q is not a folder that can be reached; create it, or give another", dir)
	}
	return nil
}

// Resolve makes path absolute, starting from dir, or from the working folder if dir is empty.
func Resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return filepath.Join(DeletedFolder, path)
}
