package replay

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/credential"
)

var (
	// Punctuation after a URL is the sentence's.
	urlInText  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^\s"<>]*[^\s"<>'),.;\]}]`) })
	privateKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+-----END [A-Z ]*PRIVATE KEY-----`)
	})
	// namedValue matches what follows the name in token=x, "token": "x" and Authorization: Bearer x. One of its groups is x.
	namedValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\\?["']?[ \t]*(?:=>?|:)[ \t]*(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|(?:\\")?((?i:(?:bearer|basic|token) )?[^\s"'\\,;&(){}\[\]<>]+))`)
	})
	bareValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ ([\w.~+/=-]+)`) })
)

// hideInText hides the known credentials, and those that text gives away by a name, a URL or their form.
func (s *secrets) hideInText(text string) string { return s.hideEchoes(s.search(text, false)) }

// hideInLog is hideInText for a line of a log, where even a plain word after a secret name is left out.
func (s *secrets) hideInLog(line string) string { return s.hideEchoes(s.search(line, true)) }

func (s *secrets) search(text string, wary bool) string {
	text = urlInText().ReplaceAllStringFunc(text, func(address string) string { return s.hideInURL(address, credential.IsSetting) })
	text = privateKey().ReplaceAllStringFunc(text, func(key string) string { return s.hide("private key", key) })
	var out strings.Builder
	for {
		start := strings.IndexFunc(text, inWord)
		if start < 0 {
			return out.String() + text
		}
		end := len(text) - len(strings.TrimLeftFunc(text[start:], inWord))
		word, rest := text[start:end], text[end:]
		if token := strings.TrimRight(word, "."); isIssued(token) {
			word = s.hide("token", token) + word[len(token):]
		}
		out.WriteString(text[:start])
		out.WriteString(word)
		if from, to := secretAfter(word, rest); to > 0 {
			out.WriteString(rest[:from] + s.hideSuspect(word, rest[from:to], wary))
			rest = rest[to:]
		}
		text = rest
	}
}

func inWord(r rune) bool {
	return (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') || (r >= '0' && r <= '9') || r == '_' || r == '-' || r == '.'
}

const maxName = 100

// secretAfter gives the place in rest of the value that a word names, if the word suggests a credential.
func secretAfter(word, rest string) (from, to int) {
	var match []int
	switch next := strings.TrimLeft(rest[:min(len(rest), maxName)], "\\\"' \t"); {
	case next == "" || len(word) > maxName:
	case next[0] == ':' || next[0] == '=':
		// Only as a variable or a flag does a name that ends in "key" suggest one, and "PASS:" is a test's verdict.
		setting := word == strings.ToUpper(word) || word[0] == '-'
		if (credential.IsArgument(word) || (setting && credential.IsSetting(word))) && !strings.EqualFold(word, "pass") {
			match = namedValue().FindStringSubmatchIndex(rest)
		}
	case word == "Bearer" || (strings.HasPrefix(word, "--") && next[0] != '-' && credential.IsSetting(word)):
		match = bareValue().FindStringSubmatchIndex(rest)
	}
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return 0, 0
}

// hideSuspect hides a value that only free text calls secret. A plain word, as in "token: expired", is not looked
// for elsewhere.
func (s *secrets) hideSuspect(name, value string, wary bool) string {
	scheme, credential := cutScheme(value)
	switch {
	case len(credential) >= minEcho && (mixed(credential) || looksRandom(credential)):
		return scheme + s.hide(name, credential)
	case wary && !strings.Contains(credential, s.nonce):
		return scheme + redacted
	}
	return value
}
