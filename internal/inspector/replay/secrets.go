// Package replay writes calls as command lines, and a session as a trace and a script. All leave credentials out.
package replay

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/shellword"
)

const (
	redacted = "[redacted]"
	// A value shorter than minEcho is hidden where it was given, but not looked for in other text:
	// DEBUG=1 must not blank every 1.
	minEcho = 6
)

// secrets replaces credentials by marks, which then become variables in a command or [redacted] in a trace.
type secrets struct {
	// nonce keeps a server's text from passing for a mark.
	nonce     string
	variables map[string]string // by value
	taken     map[string]int    // by variable, how often its name was wanted
	used      []string
	// learning skips the search for echoes, whose table each new credential would rebuild.
	learning bool
	echoes   *strings.Replacer
}

func newSecrets() *secrets {
	s := &secrets{nonce: rand.Text(), variables: map[string]string{}, taken: map[string]int{}}
	// A stdio server inherits these, and may repeat them.
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); secretSetting(name) && len(value) >= minEcho {
			s.hide(name, value)
		}
	}
	return s
}

// hide returns the mark for a value, and gives it a variable named after name.
func (s *secrets) hide(name, value string) string {
	if value == "" || strings.Contains(value, s.nonce) {
		return value
	}
	if s.variables[value] == "" {
		base := "MCP_" + cmp.Or(strings.Join(upperWords(name), "_"), "SECRET")
		variable := base
		// No base has two underscores in a row.
		if s.taken[base]++; s.taken[base] > 1 {
			variable = fmt.Sprintf("%s__%d", base, s.taken[base])
		}
		s.variables[value], s.echoes = variable, nil
	}
	return s.mark(s.variables[value])
}

// mark has characters that force quoting, and none that JSON escapes.
func (s *secrets) mark(variable string) string { return "(" + s.nonce + variable + ")" }

// expand replaces each mark in text by what use makes of its variable.
func (s *secrets) expand(text string, use func(variable string) string) string {
	parts := strings.Split(text, "("+s.nonce)
	for i := 1; i < len(parts); i++ {
		variable, rest, _ := strings.Cut(parts[i], ")")
		parts[i] = use(variable) + rest
	}
	return strings.Join(parts, "")
}

// quote makes a shell word of text, with variables for its marks.
func (s *secrets) quote(text string) string {
	word := s.expand(shellword.Quote(text), func(variable string) string {
		if !slices.Contains(s.used, variable) {
			s.used = append(s.used, variable)
		}
		return `'"${` + variable + `:?}"'`
	})
	if strings.HasSuffix(word, `:?}"''`) {
		word = strings.TrimSuffix(word, "''")
	}
	return word
}

func (s *secrets) blank(text string) string {
	return s.expand(text, func(string) string { return redacted })
}

// hideEchoes hides the known credentials wherever text repeats them, plainly or inside a JSON string.
func (s *secrets) hideEchoes(text string) string {
	if s.learning {
		return text
	}
	if s.echoes == nil {
		// A mark is left as it is, although a value may occur in its name.
		var pairs []string
		for _, variable := range s.variables {
			pairs = append(pairs, s.mark(variable), s.mark(variable))
		}
		for _, value := range slices.SortedFunc(maps.Keys(s.variables), func(a, b string) int { return len(b) - len(a) }) {
			if len(value) >= minEcho {
				escaped := rawjson.String(value)
				pairs = append(pairs, value, s.mark(s.variables[value]), string(escaped[1:len(escaped)-1]), s.mark(s.variables[value]))
			}
		}
		s.echoes = strings.NewReplacer(pairs...)
	}
	return s.echoes.Replace(text)
}

// hideInJSON hides strings that stand under a secret name or repeat a known credential.
func (s *secrets) hideInJSON(raw json.RawMessage) json.RawMessage {
	if rawjson.TooDeep(raw) {
		return rawjson.String("[nested too deeply to search for credentials]")
	}
	return s.hideUnder("", raw, false)
}

func (s *secrets) hideUnder(name string, raw json.RawMessage, inSchema bool) json.RawMessage {
	switch rawjson.TypeOf(raw) {
	case "string":
		text, _ := rawjson.AsString(raw)
		if secretArgument(name) {
			return rawjson.String(s.hide(name, text))
		}
		// Tools repeat their structured result as text.
		if inner := json.RawMessage(text); rawjson.TypeOf(inner) == "object" && json.Valid(inner) && !rawjson.TooDeep(inner) {
			if hidden := string(s.hideUnder("", inner, false)); strings.Contains(hidden, s.nonce) {
				text = hidden
			}
		}
		return rawjson.String(s.hideInText(text))
	case "object":
		inSchema = inSchema || name == "inputSchema" || name == "outputSchema" || name == "requestedSchema"
		members, _ := rawjson.AsObject(raw)
		for i, member := range members {
			// The parts of a credential are secret whatever they are called. Of its schema, only the default is.
			if secretArgument(name) && member.Name != "type" && (!inSchema || member.Name == "default") && !secretArgument(member.Name) {
				member.Name += " " + name
			}
			members[i] = rawjson.Member{Name: s.hideEchoes(members[i].Name), Value: s.hideUnder(member.Name, member.Value, inSchema)}
		}
		return members.Raw()
	case "array":
		elements, _ := rawjson.AsArray(raw)
		for i, element := range elements {
			elements[i] = s.hideUnder(name, element, inSchema)
		}
		return rawjson.Array(elements)
	}
	return raw
}

var urlInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://\S+`) })

// hideInText hides the known credentials, and those in any URL that text has.
func (s *secrets) hideInText(text string) string {
	return s.hideEchoes(urlInText().ReplaceAllStringFunc(text, s.hideInURL))
}

// hideInURL hides the user information and the secret query values of text, if that is a URL.
func (s *secrets) hideInURL(text string) string {
	if !strings.Contains(text, "://") || strings.ContainsAny(text, " \n") {
		return text
	}
	scheme, rest, _ := strings.Cut(text, "://")
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		if _, password, ok := strings.Cut(rest[:at], ":"); ok {
			s.hideEncoded("password", password)
		}
		rest = s.hide("userinfo", rest[:at]) + rest[at:]
	}
	if path, query, ok := strings.Cut(rest, "?"); ok {
		pairs := strings.Split(query, "&")
		for i, pair := range pairs {
			if name, value, ok := strings.Cut(pair, "="); ok && secretSetting(name) {
				pairs[i] = name + "=" + s.hideEncoded(name, value)
			}
		}
		rest = path + "?" + strings.Join(pairs, "&")
	}
	return scheme + "://" + rest
}

// hideEncoded is hide for a part of a URL, which a server would repeat decoded.
func (s *secrets) hideEncoded(name, value string) string {
	mark := s.hide(name, value)
	if decoded, err := url.QueryUnescape(value); err == nil {
		s.hide(name, decoded)
	}
	return mark
}
