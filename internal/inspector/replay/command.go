package replay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/credential"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

// Command returns the command line that repeats a call, and the variables that it reads its credentials from.
func Command(target client.Target, logLevel string, call client.Call) (command string, variables []string) {
	s := newSecrets()
	words := slices.Concat([]string{version.Name, "inspect"}, connectionWords(s.hideInTarget(target, credential.IsSetting), logLevel), s.callWords(call))
	return s.join(words), s.used
}

func (s *secrets) join(words []string) string {
	for i, word := range words {
		words[i] = s.quote(word)
	}
	return strings.Join(words, " ")
}

func connectionWords(target client.Target, logLevel string) []string {
	var words []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}
	add("--cmd", target.Command)
	add("--cwd", target.Dir)
	add("--env", target.Env...)
	add("--url", target.URL)
	if target.URL != "" {
		add("--transport", string(target.Transport))
	}
	add("--header", target.Headers...)
	add("--oauth-client-id", target.ClientID)
	if target.RedirectPort != 0 {
		add("--oauth-port", strconv.Itoa(target.RedirectPort))
	}
	add("--protocol", target.Protocol)
	add("--server-log-level", logLevel)
	return words
}

func (s *secrets) callWords(call client.Call) []string {
	var words []string
	for _, root := range call.Roots {
		words = append(words, "--root", root.String())
	}
	for _, input := range call.Inputs {
		words = append(words, s.stubWords(input)...)
	}
	if call.Unchecked {
		words = append(words, "--send-anyway")
	}
	switch call.Kind {
	case client.Tool:
		words = append(words, "tool", "call")
		if call.Detach {
			words = append(words, "--detach")
		} else if call.AsTask {
			words = append(words, "--task")
		}
	case client.TaskResult:
		words = append(words, "task", "result")
	case client.Prompt:
		words = append(words, "prompt", "get")
	default:
		words = append(words, "resource", "read")
		call.Name = s.hideEchoes(s.hideInURL(call.Name, credential.IsSetting))
	}
	operands := []string{call.Name}
	form := schema.New(call.Schema)
	s.learnDeclared(form.Field, call.Arguments.Raw())
	arguments, _ := rawjson.AsObject(s.hideInJSON(call.Arguments.Raw()))
	var unnameable rawjson.Object
	for _, argument := range arguments {
		if assignment, ok := form.Assignment(argument); ok {
			operands = append(operands, assignment)
		} else {
			unnameable = append(unnameable, argument)
		}
	}
	if unnameable != nil {
		words = append(words, "--args", plain.JSON(rawjson.Compact(unnameable.Raw())))
	}
	if slices.ContainsFunc(operands, func(operand string) bool { return strings.HasPrefix(operand, "-") }) {
		words = append(words, "--")
	}
	return append(words, operands...)
}

// stubWords gives the flag that answers as the person did.
func (s *secrets) stubWords(input client.Input) []string {
	switch {
	case input.Sampled != nil:
		block, _ := rawjson.AsObject(s.hideInJSON(input.Sampled.Content))
		if block.Text("type") == "tool_use" {
			return []string{"--sampling-tool-use", block.Text("name") + ":" + plain.JSON(rawjson.Compact(block.Get("input")))}
		}
		return []string{"--sampling-stub", block.Text("text")}
	case input.Elicited != nil:
		content := input.Elicited.Content
		answer := s.hideInJSON(content.Raw())
		if len(content) == 0 {
			answer = rawjson.Object{{Name: "_action", Value: rawjson.Encode(string(input.Elicited.Action))}}.Raw()
		} else if len(content.Without("_action", "_content")) < len(content) {
			answer = rawjson.Object{{Name: "_content", Value: answer}}.Raw()
		}
		return []string{"--elicit-stub", plain.JSON(rawjson.Compact(answer))}
	}
	return nil
}
