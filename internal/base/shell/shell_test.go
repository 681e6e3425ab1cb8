package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
)

func TestAShellReadsQuotedWordsBack(t *testing.T) {
	words := []string{"plain", "", "two words", "it's", `$(echo no) $HOME` + "`echo no`", "a\nb\n", "\x1b[2J\t\u009b\u202e", "~", "*", `\`, "#", "{a,b}", "é", "=ls"}
	line := Pasteable(Join(words))
	if strings.ContainsFunc(line, func(r rune) bool { return r != '\n' && plain.Unsafe(r) }) {
		t.Errorf("%q is not safe to paste", line)
	}
	output, err := exec.Command("/bin/sh", "-c", `printf '%s\0' `+line).Output()
	if got := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("the shell read %q, %v", got, err)
	}
}

func TestSplit(t *testing.T) {
	if got, err := Split(`A=1 B='x y' "C=\"\n" it\'s`); err != nil || !slices.Equal(got, []string{"A=1", "B=x y", `C="\n`, "it's"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range []string{`'open`, `A=$HOME`, `a;b`} {
		if got, err := Split(bad); err == nil {
			t.Errorf("%s gave %q", bad, got)
		}
	}
}

func TestAProgramIsNotTakenForAKeywordOrAnAssignment(t *testing.T) {
	if got := Command("if", "a=b", "if") + "|" + Command("a=b") + "|" + Command("vim"); got != "'if' a=b if|'a=b'|vim" {
		t.Errorf("got %s", got)
	}
}
