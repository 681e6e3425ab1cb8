package replay

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/shell"
)

func (s *secrets) hideHeader(header string) string {
	name, value, _ := strings.Cut(header, ":")
	value = strings.TrimSpace(value)
	if scheme, credential, ok := strings.Cut(value, " "); ok && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
		return name + ": " + scheme + " " + s.hide(name, credential)
	}
	return name + ": " + s.hide(name, value)
}

// hideInTarget hides what looks secret in a target, and the header and environment values whose names hidden picks.
func (s *secrets) hideInTarget(target client.Target, hidden func(name string) bool) client.Target {
	target.Headers, target.Env = slices.Clone(target.Headers), slices.Clone(target.Env)
	for i, header := range target.Headers {
		if name, _, _ := strings.Cut(header, ":"); hidden(name) {
			target.Headers[i] = s.hideHeader(header)
		}
	}
	for i, entry := range target.Env {
		name, value, _ := strings.Cut(entry, "=")
		if target.Env[i] = name + "=" + s.hideInURL(value); hidden(name) {
			target.Env[i] = name + "=" + s.hide(name, value)
		}
	}
	target.URL = s.hideEchoes(s.hideInURL(target.URL))
	target.Command = s.hideInCommand(target.Command)
	return target
}

// hideInCommand returns a command line that reads its credentials from the environment.
func (s *secrets) hideInCommand(command string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return s.hide("command", command)
	}
	var out strings.Builder
	var copied uint
	replace := func(word *syntax.Word, hide func(string) string) string {
		text, ok := shell.Literal(word)
		if !ok || word.Pos().Offset() < copied {
			return text
		}
		if hidden := s.hideEchoes(hide(text)); hidden != text {
			out.WriteString(command[copied:word.Pos().Offset()] + s.quote(hidden))
			copied = word.End().Offset()
		}
		return text
	}
	previous := ""
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil && secretSetting(node.Name.Value) {
				replace(node.Value, func(value string) string { return s.hide(node.Name.Value, value) })
			}
		case *syntax.Word:
			previous = replace(node, func(word string) string { return s.hideInWord(previous, word) })
		}
		return true
	})
	return out.String() + command[copied:]
}

func (s *secrets) hideInWord(previous, word string) string {
	name, value, assigns := strings.Cut(word, "=")
	header, _, _ := strings.Cut(word, ":")
	switch {
	case strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && secretSetting(previous) && !strings.HasPrefix(word, "--"):
		return s.hide(previous, word)
	case header != word && !strings.ContainsAny(header, " {") && (previous == "--header" || secretSetting(header)):
		return s.hideHeader(word)
	case assigns && !strings.ContainsAny(name, " /{") && secretSetting(name):
		return name + "=" + s.hide(name, value)
	case rawjson.TypeOf([]byte(word)) == "object" && json.Valid([]byte(word)):
		if hidden := string(s.hideInJSON([]byte(word))); strings.Contains(hidden, s.nonce) {
			return hidden
		}
	case previous == "-c":
		return s.hideInCommand(word)
	}
	return s.hideInURL(word)
}
