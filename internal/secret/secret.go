// Package secret keeps the values that must not be written out, and hides them in text, screens and recordings.
// docs/internals/security.md has the rules.
package secret

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/credential"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
)

const (
	// A secret that was cut short or scrolled partly away is recognised by any this many bytes of it.
	fragmentBytes = 8
	// Of a guessed secret such as "my-test-password", words alone count only at this length.
	wordsFragmentBytes = 16
	// A guessed secret has at least this many characters.
	leastGuessed = 6
	// maxGuessed bounds the work for a session that is given ever more secrets.
	maxGuessed = 1000
)

// commonValues would be hidden where they are only words, and are no secret from anyone.
const commonValues = "enabled disabled default required optional always ignore inherit unused undefined password " +
	"passwd secret example testing sample changeme placeholder postgres mongodb localhost bearer basic oauth2 digest"

// Set is some secrets. The zero value is empty, and so is nil for all but adding. It is safe for concurrent use.
type Set struct {
	mutex  sync.Mutex
	values []value
}

type value struct {
	// variable is where a scenario can take it from.
	variable, text string
	// declared says that a user has called it a secret, and typed that it was typed as a password.
	declared, typed bool
	// spellings has it as arguments hold it and as messages quote those, and fragments the parts that give it away.
	// Both are empty for a password that is too short or common to hide.
	spellings, fragments []string
}

// Declare adds the value of a variable that a user has called a secret, whatever it looks like.
func (s *Set) Declare(variable, text string) {
	if strings.TrimSpace(text) != "" {
		s.add(value{variable: variable, text: text, declared: true}.spelt())
	}
}

// Guess adds the value of a variable or a header if its name says that it is a secret, or the password in it if it is
// a URL. Short and common values are left out.
func (s *Set) Guess(name, text string) {
	if address, err := url.Parse(text); err == nil && address.User != nil {
		if password, _ := address.User.Password(); isDistinctive(password) {
			s.add(value{variable: name + "_PASSWORD", text: password}.spelt())
		}
	}
	if !credential.IsSetting(name) {
		return
	}
	for _, scheme := range [...]string{"Bearer ", "Basic ", "token "} {
		text = strings.TrimPrefix(text, scheme)
	}
	// SORT_KEY=modified is a setting, and SSH_KEY may say where the secret is.
	isVague := !credential.IsArgument(name) && strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_AUTH")
	isSetting := isVague && len(text) < wordsFragmentBytes && isWords(text)
	if isDistinctive(text) && !isSetting && !namesFile(text) {
		s.add(value{variable: strings.Join(credential.Words(name), "_"), text: text}.spelt())
	}
}

// GuessInEnvironment is Guess for each NAME=value.
func (s *Set) GuessInEnvironment(environment []string) {
	for _, entry := range environment {
		name, text, _ := strings.Cut(entry, "=")
		s.Guess(name, text)
	}
}

var assignment = sync.OnceValue(func() *regexp.Regexp {
	const single, double = `'([^']*)'`, `"([^"$\x60\\]*)"`
	// In the keys of send_keys, a line may end in an escape.
	const bare = `([^\s'"$\x60\\;&|<>()]+)(?:[\s;&|)]|\\[nr]|$)`
	return regexp.MustCompile(`\b([A-Z][A-Z0-9_]*)=(?:` + single + `|` + double + `|` + bare + `)`)
})

// GuessInCommand is Guess for the variables that a command line sets to plain text.
func (s *Set) GuessInCommand(command string) {
	if !strings.Contains(command, "=") {
		return
	}
	for _, found := range assignment().FindAllStringSubmatch(command, maxGuessed) {
		s.Guess(found[1], found[2]+found[3]+found[4])
	}
}

// GuessInArguments is GuessInCommand for every text in a call's arguments, and Guess for its env.
func (s *Set) GuessInArguments(arguments json.RawMessage) {
	if bytes.Contains(arguments, []byte(`"env"`)) {
		for name, text := range rawjson.Get[map[string]string](rawjson.ObjectOf(arguments), "env") {
			s.Guess(name, text)
		}
	}
	if bytes.ContainsRune(arguments, '=') {
		changeTexts(arguments, func(text string) string {
			s.GuessInCommand(text)
			return text
		})
	}
}

// PasswordVariable names the variable from which a scenario takes a typed password. They count from 1.
func PasswordVariable(number int) string {
	if number == 1 {
		return "TUI_PASSWORD"
	}
	return fmt.Sprintf("TUI_PASSWORD_%d", number)
}

// AddTyped adds a password that was typed.
func (s *Set) AddTyped(variable string, password record.Password) {
	v := value{variable: variable, text: password.Text, typed: true}
	if password.Asked && isDistinctive(v.text) {
		v = v.spelt()
	}
	s.add(v)
}

// Join gives a new set with the secrets that several have now.
func Join(sets ...*Set) *Set {
	var joined Set
	for _, set := range sets {
		for _, v := range set.all() {
			joined.add(v)
		}
	}
	return &joined
}

// Undeclared gives a new set without the secrets that Masks covers.
func (s *Set) Undeclared() *Set {
	all := s.all()
	return &Set{values: slices.DeleteFunc(slices.Clone(all), func(v value) bool {
		return slices.ContainsFunc(all, func(other value) bool { return other.declared && other.text == v.text })
	})}
}

func (s *Set) add(v value) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	isKnown := slices.ContainsFunc(s.values, func(other value) bool {
		return other.text == v.text && (other.declared || !v.declared) && (other.fragments != nil || v.fragments == nil)
	})
	// The passwords that are not hidden anyway must leave room for the secrets that are.
	hasRoom := v.declared || len(s.values) < maxGuessed/2 || len(s.values) < maxGuessed && v.fragments != nil
	if !isKnown && hasRoom {
		s.values = append(s.values, v)
	}
}

// all may be read without the lock, since values are only ever appended.
func (s *Set) all() []value {
	if s == nil {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.values
}

func isDistinctive(text string) bool {
	text = strings.TrimSpace(text)
	first, _ := utf8.DecodeRuneInString(text)
	isOneCharacter := strings.Trim(text, string(first)) == ""
	return utf8.RuneCountInString(text) >= leastGuessed && !isOneCharacter &&
		!slices.Contains(strings.Fields(commonValues), strings.ToLower(text))
}

func namesFile(text string) bool {
	if !filepath.IsAbs(text) {
		return false
	}
	_, err := os.Stat(text)
	return err == nil
}

// isWords says that text could be a piece of any sentence or path.
func isWords(text string) bool {
	return text != "" && strings.Trim(text[1:], "abcdefghijklmnopqrstuvwxyz -_./:") == "" && (text[0] < '0' || text[0] > '9')
}

func (v value) spelt() value {
	unwrap := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	forms := [...]string{v.text, input.EscapeText(v.text), regexp.QuoteMeta(v.text), unwrap(shell.Enclose(v.text))}
	for _, written := range forms {
		v.spellings = append(v.spellings, written, unwrap(fmt.Sprintf("%q", written)))
	}
	v.spellings = sortedSet(append(v.spellings, strings.ReplaceAll(v.text, "'", "''")))
	for _, spelling := range v.spellings {
		spelling = strings.TrimSpace(strings.NewReplacer("\n", "", "\r", "").Replace(spelling))
		v.fragments = append(v.fragments, spelling)
		for start := 0; start+fragmentBytes <= len(spelling); start++ {
			if fragment := spelling[start : start+fragmentBytes]; v.declared || !isWords(fragment) {
				v.fragments = append(v.fragments, fragment)
			} else if start+wordsFragmentBytes <= len(spelling) {
				v.fragments = append(v.fragments, spelling[start:start+wordsFragmentBytes])
			}
		}
	}
	v.fragments = sortedSet(v.fragments)
	return v
}

func sortedSet(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
