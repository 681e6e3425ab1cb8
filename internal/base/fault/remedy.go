package fault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Term is something that each front end has its own name for, or lacks.
type Term struct {
	kind termKind
	name string
}

type termKind uint8

const (
	toolTerm termKind = iota
	argumentTerm
	settingTerm
	screenTerm
)

// Tool is a tool of the full toolset.
func Tool(name string) Term { return Term{toolTerm, name} }

// Argument is an argument of the call that failed.
func Argument(name string) Term { return Term{argumentTerm, name} }

// AnyArgument lists those of these arguments that the front end has.
func AnyArgument(names ...string) Term { return Term{argumentTerm, strings.Join(names, " ")} }

// ArgumentOf is an argument of another tool than the one that failed.
func ArgumentOf(tool, name string) Term { return Argument(ArgumentKey(tool, name)) }

// ArgumentKey is the key of an ArgumentOf in a Vocabulary's Arguments.
func ArgumentKey(tool, name string) string { return tool + "." + name }

// MaxSessions is the setting that caps the sessions.
func MaxSessions() Term { return Term{kind: settingTerm} }

// Screen is where the caller can see the screen.
func Screen() Term { return Term{kind: screenTerm} }

// Option is one thing that the caller could do.
type Option struct {
	format string
	terms  []Term
}

// Try makes an option, with a %s for each term.
func Try(format string, terms ...Term) Option { return Option{format, terms} }

// Remedy is a list of alternatives.
type Remedy []Option

// Advise gives an error a remedy.
func Advise(err error, remedy ...Option) error {
	return &Fault{cause: err, code: CodeOf(err), remedy: remedy}
}

// Vocabulary is what a front end calls the terms. It lacks a term that has no entry or an empty one.
type Vocabulary struct {
	Tools map[string]string `json:"tools"`
	// OtherTools, with a %s for the name, words the tools that have no entry.
	OtherTools  string            `json:"other_tools"`
	Arguments   map[string]string `json:"arguments"`
	MaxSessions string            `json:"max_sessions"`
	Screen      string            `json:"screen"`
	// CamelCase spells the names of tools and arguments as JavaScript does.
	CamelCase bool `json:"camel_case,omitempty"`
}

// CamelCase turns ignore_case into ignoreCase.
func CamelCase(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		if word := words[i]; word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// Explain gives an error's cause, and those options of its remedy that the front end offers.
func (v Vocabulary) Explain(err error) string {
	var offered []string
	for inner := err; inner != nil && offered == nil; inner = errors.Unwrap(inner) {
		if f, ok := inner.(*Fault); ok { //nolint:errorlint // this loop unwraps
			offered = v.word(f.remedy)
		}
	}
	if offered == nil {
		return err.Error()
	}
	return err.Error() + "; " + strings.Join(offered, ", or ")
}

func (v Vocabulary) word(remedy Remedy) (offered []string) {
	for _, option := range remedy {
		names := make([]any, len(option.terms))
		for i, term := range option.terms {
			name := [...]string{
				toolTerm: v.tool(term.name), argumentTerm: v.arguments(term.name), settingTerm: v.MaxSessions, screenTerm: v.Screen,
			}[term.kind]
			if names[i] = name; v.CamelCase {
				names[i] = CamelCase(name)
			}
		}
		if !slices.Contains(names, "") {
			offered = append(offered, fmt.Sprintf(option.format, names...))
		}
	}
	return offered
}

func (v Vocabulary) arguments(names string) string {
	var words []string
	for name := range strings.FieldsSeq(names) {
		if word := v.Arguments[name]; word != "" {
			words = append(words, word)
		}
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

func (v Vocabulary) tool(name string) string {
	if word, listed := v.Tools[name]; listed || v.OtherTools == "" {
		return word
	}
	return fmt.Sprintf(v.OtherTools, name)
}

type vocabularyKey struct{}

// WithVocabulary has the failures of the calls made with this context explained in a front end's words.
func WithVocabulary(ctx context.Context, vocabulary Vocabulary) context.Context {
	return context.WithValue(ctx, vocabularyKey{}, vocabulary)
}

// VocabularyOf gives what WithVocabulary was given. Its nil maps and empty strings are filled from usual.
func VocabularyOf(ctx context.Context, usual Vocabulary) Vocabulary {
	v, _ := ctx.Value(vocabularyKey{}).(Vocabulary)
	if v.Tools == nil {
		v.Tools = usual.Tools
	}
	if v.Arguments == nil {
		v.Arguments = usual.Arguments
	}
	v.MaxSessions, v.Screen = cmp.Or(v.MaxSessions, usual.MaxSessions), cmp.Or(v.Screen, usual.Screen)
	return v
}
