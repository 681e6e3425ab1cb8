package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// unstatedFailure describes a result that is a success for its tool, but that no test can have meant without saying so.
// In a library the test holds such a result in its hands. In a scenario the step looks like a check, so it must be one.
func (s *step) unstatedFailure(result tools.Result) string {
	switch s.tool.Name {
	case runStep:
		return commandFailure(s, result.JSON)
	case calls.RunCommandTool:
		return s.unstatedCommandFailure(calls.Decode[calls.RunCommandResult](result.JSON))
	case calls.FindTextTool:
		if found := calls.Decode[calls.FindTextResult](result.JSON); len(found.Matches) == 0 && !s.wants("matches") {
			return strings.TrimSpace("find_text found nothing; if that is right, add want: {matches: []}\n" + found.Nearest)
		}
	case calls.ReadOutputTool:
		read := calls.Decode[calls.ReadOutputResult](result.JSON)
		if read.Matches != nil && *read.Matches == 0 && !s.wants("matches", "text") {
			return "read_output found no line; if that is right, add want: {matches: 0}"
		}
	case calls.MockHTTPTool:
		found := calls.Decode[calls.MockHTTPResult](result.JSON)
		isSearch := s.gives("method", "path", "contains") && !s.gives("routes")
		if isSearch && len(found.Requests) == 0 && !s.wants("requests") {
			return "mock_http found no request; if that is right, add want: {requests: []}"
		}
	}
	return ""
}

func (s *step) gives(arguments ...string) bool {
	return slices.ContainsFunc(arguments, func(name string) bool { return s.arguments.member(name) != nil })
}

func (s *step) unstatedCommandFailure(ran calls.RunCommandResult) string {
	switch state := session.CommandState(ran.State); {
	case state == session.Running && !s.wants("state"):
		return "the command was still running at the timeout; raise that, or add want: {state: running}"
	case state == session.Asking && !s.wants("state"):
		return "the command waits for input; if that is right, add want: {state: asking}"
	case ran.ExitCode != nil && *ran.ExitCode != 0 && !s.wants("exit_code"):
		return fmt.Sprintf("the command exited with status %d; if that is right, add want: {exit_code: %[1]d}", *ran.ExitCode)
	}
	return ""
}
