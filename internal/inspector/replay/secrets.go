// Package replay writes calls as command lines, and a session as a trace and a script. All leave credentials out.
package replay

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/credential"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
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
	// splitting keeps the parts of a credential from being split in turn.
	splitting bool
}

func newSecrets() *secrets {
	s := &secrets{nonce: rand.Text(), variables: map[string]string{}, taken: map[string]int{}}
	// A stdio server inherits these, and may repeat them.
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); credential.IsSetting(name) || looksRandom(value) {
			s.learn(name, value)
		} else {
			s.search(value, false)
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
		base := "MCP_" + cmp.Or(strings.Join(credential.Words(name), "_"), "SECRET")
		variable := base
		// No base has two underscores in a row.
		if s.taken[base]++; s.taken[base] > 1 {
			variable = fmt.Sprintf("%s__%d", base, s.taken[base])
		}
		s.variables[value], s.echoes = variable, nil
		s.learnParts(name, value)
	}
	return s.mark(s.variables[value])
}

// learn notes a value that is to be hidden wherever it is repeated.
func (s *secrets) learn(name, value string) {
	if len(value) >= minEcho {
		s.hide(name, value)
	}
}

// learnParts notes the pieces of a credential that a server may repeat by themselves.
func (s *secrets) learnParts(name, value string) {
	if s.splitting {
		return
	}
	s.splitting = true
	defer func() { s.splitting = false }()
	name += " part"
	_, credential := cutScheme(value)
	s.learn(name, credential)
	s.learn(name, url.QueryEscape(credential))
	if decoded, err := base64.StdEncoding.DecodeString(credential); err == nil && utf8.Valid(decoded) {
		_, password, _ := strings.Cut(string(decoded), ":")
		s.learn(name, password)
	}
	// The lines of a key, and the values in a cookie, a connection string or JSON.
	for piece := range strings.FieldsFuncSeq(strings.ReplaceAll(value, `\n`, "\n"), func(r rune) bool { return strings.ContainsRune(" \r\n\t;,=\"", r) }) {
		if len(piece) >= 16 && mixed(piece) {
			s.learn(name, piece)
		}
	}
	s.search(value, false)
}

// cutScheme splits "Bearer x" after its space. Other text is all credential.
func cutScheme(value string) (scheme, credential string) {
	if scheme, credential, ok := strings.Cut(value, " "); ok && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
		return scheme + " ", credential
	}
	return "", value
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

// use returns the shell's reference to a variable, which must then be set.
func (s *secrets) use(variable string) string {
	if !slices.Contains(s.used, variable) {
		s.used = append(s.used, variable)
	}
	return "${" + variable + ":?}"
}

// quote makes a shell word of text, with variables for its marks.
func (s *secrets) quote(text string) string {
	word := s.expand(shell.Pasteable(shell.Quote(text)), func(variable string) string { return `'"` + s.use(variable) + `"'` })
	if strings.HasPrefix(word, `''"${`) {
		word = strings.TrimPrefix(word, "''")
	}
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
				escaped := rawjson.Encode(value)
				pairs = append(pairs, value, s.mark(s.variables[value]), string(escaped[1:len(escaped)-1]), s.mark(s.variables[value]))
			}
		}
		s.echoes = strings.NewReplacer(pairs...)
	}
	return s.echoes.Replace(text)
}
