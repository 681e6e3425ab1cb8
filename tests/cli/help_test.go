package cli_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

func TestHelpAndCompletionFollowTheTable(t *testing.T) {
	t.Parallel()
	output := func(args ...string) string {
		command := exec.Command(harness.Binary(t), args...)
		command.Env = harness.Environment(t.TempDir())
		text, err := command.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return string(text)
	}
	offered := output("__complete", "call", "")
	for _, tool := range tools.Full().Tools {
		if !strings.Contains(offered, tool.Name+"\t"+tool.Title) {
			t.Errorf("%s is not offered in:\n%s", tool.Name, offered)
		}
		help := output("call", tool.Name, "--help")
		for _, argument := range tool.Arguments {
			if flag := "--" + strings.ReplaceAll(argument.Name, "_", "-"); !strings.Contains(help, flag+" ") {
				t.Errorf("%s is not in:\n%s", flag, help)
			}
		}
	}
}
