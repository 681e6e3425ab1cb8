package replay

import (
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

func (s *secrets) hideHeader(header string) string {
	name, value, _ := strings.Cut(header, ":")
	scheme, credential := cutScheme(strings.TrimSpace(value))
	return name + ": " + scheme + s.hide(name, credential)
}

// hideInTarget hides what looks secret in a target, and the headers, variables and query values whose names hidden picks.
func (s *secrets) hideInTarget(target client.Target, hidden func(name string) bool) client.Target {
	target.Headers, target.Env = slices.Clone(target.Headers), slices.Clone(target.Env)
	for i, header := range target.Headers {
		if name, value, _ := strings.Cut(header, ":"); hidden(name) || slices.ContainsFunc(strings.Fields(value), looksRandom) {
			target.Headers[i] = s.hideHeader(header)
		}
	}
	for i, entry := range target.Env {
		name, value, _ := strings.Cut(entry, "=")
		target.Env[i] = name + "=" + s.hideVariable(name, value, hidden)
	}
	target.URL = s.hideInOwnURL(target.URL, hidden)
	target.Command = s.hideInCommand(target.Command, hidden)
	return target
}

func (s *secrets) hideVariable(name, value string, hidden func(name string) bool) string {
	if hidden(name) {
		return s.hide(name, value)
	}
	return s.hideInValue(name, value, hidden)
}

// hideInValue hides what a setting's value gives away by itself.
func (s *secrets) hideInValue(name, value string, hidden func(name string) bool) string {
	switch {
	case looksRandom(value):
		return s.hide(name, value)
	case isJSON(value):
		if kept := string(s.hideInJSON([]byte(value))); strings.Contains(kept, s.nonce) {
			return kept
		}
	case isURL(value):
		return s.hideInOwnURL(value, hidden)
	}
	return s.hideInText(value)
}
