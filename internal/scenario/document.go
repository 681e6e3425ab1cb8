package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
)

const (
	// maxExpandedBytes bounds a file with its aliases and includes written out, and nodeBytes is what each part adds to its text.
	maxExpandedBytes = 4 * scenariofile.MaxBytes
	nodeBytes        = 16
	maxMergeDepth    = 16
)

// reader turns a file's YAML into a Scenario.
type reader struct {
	*Scenario
	// file is the one that is being read.
	file          *source
	expandedBytes int
	// lists has the included files by identity, so that each is read once.
	lists map[string]*yaml.Node
	// spellings is for the nodes of all those files.
	spellings map[*yaml.Node]spelling
	// launch has the defaults of every launch, and env the variables of every launch and command.
	launch, env value
	mistakes    []error
}

func (r *reader) mistake(at position, format string, args ...any) error {
	return place{r.file, at}.mistake(format, args...)
}

// note keeps a mistake, once, so that reading can go on and find more.
func (r *reader) note(err error) {
	if err != nil && len(r.mistakes) < maxMistakes && !slices.ContainsFunc(r.mistakes, func(other error) bool { return other.Error() == err.Error() }) {
		r.mistakes = append(r.mistakes, err)
	}
}

func (r *reader) hasGivenUp() bool {
	return len(r.mistakes) == maxMistakes || r.expandedBytes > maxExpandedBytes
}

func positionOf(node *yaml.Node) position { return position{node.Line, node.Column} }

// documents leaves out those that are empty.
func documents(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; !isEmpty(root) {
			roots = append(roots, root)
		}
	}
}

func (r *reader) document(text, expected string) (*yaml.Node, error) {
	roots, err := documents(text)
	switch {
	case err != nil:
		return nil, r.syntaxMistake(text, err)
	case len(roots) == 0:
		return nil, r.mistake(position{1, 1}, "the file is empty; %s", expected)
	case len(roots) > 1:
		return nil, r.mistake(positionOf(roots[1]), "a second document starts here; give each scenario a file of its own")
	}
	addSpellings(r.spellings, roots[0], text)
	return roots[0], nil
}

// syntaxMistake places an error at the character that brings it about. The library gives no column, and often the
// line on which the surrounding block began.
func (r *reader) syntaxMistake(text string, cause error) error {
	failsAlike := func(text string) bool {
		_, err := documents(strings.ToValidUTF8(text, ""))
		return err != nil && err.Error() == cause.Error()
	}
	// A text that is cut inside brackets can fail alike at its end, so that end is moved past the line of the cause.
	padding := strings.Repeat("\n", strings.Count(text, "\n")+2)
	if !failsAlike(text + padding) {
		padding = ""
	}
	end := sort.Search(len(text), func(length int) bool { return failsAlike(text[:length] + padding) })
	before := strings.TrimRight(text[:end], " \n")
	lineStart := strings.LastIndexByte(before, '\n') + 1
	at := position{strings.Count(before, "\n") + 1, max(utf8.RuneCountInString(before[lineStart:]), 1)}
	message := strings.TrimPrefix(cause.Error(), "yaml: ")
	if strings.HasPrefix(message, "line ") {
		_, message, _ = strings.Cut(message, ": ")
	}
	line, _, _ := strings.Cut(text[lineStart:], "\n")
	return r.mistake(at, "not valid YAML: %s; %s", fault.Brief(message), syntaxAdvice(before, line))
}

// misleadingStart matches a text that ends in a value whose first character means something to YAML.
var misleadingStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:: +|[\[,] *|\n *- +)([:*&!|>%@?` + "`" + `])[^\n,'"]*$`)
})

func syntaxAdvice(before, line string) string {
	nonBreaking := max(strings.Index(before, ":\u00a0"), strings.Index(before, "\n\u00a0"), strings.Index(before, "-\u00a0"))
	switch {
	case nonBreaking >= 0:
		return fmt.Sprintf("line %d has a non-breaking space, which YAML takes for text", strings.Count(before[:nonBreaking+1], "\n")+1)
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "indent with plain spaces"
	case strings.Contains(line, " "+scenariofile.ReferenceStart):
		return "inside { } or [ ], put a value with a reference in quotes"
	case misleadingStart().MatchString(before):
		return fmt.Sprintf("put text that starts with %s in quotes", misleadingStart().FindStringSubmatch(before)[1])
	case strings.Contains(line, `"`) && strings.Contains(line, `\`):
		return "double quotes decode backslashes, so put a regex in single quotes"
	}
	return "check the indentation and brackets, and put text with punctuation in quotes"
}

// resolve follows an alias, and counts the node against the limit.
func (r *reader) resolve(node *yaml.Node) (*yaml.Node, error) {
	at := positionOf(node)
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if err := r.charge(at, nodeBytes+len(node.Value), "its aliases and includes"); err != nil {
		return nil, err
	}
	// The library drops a lone ! without a trace.
	if tag := r.spellings[node].tag; tag != "" && tag != "!!str" {
		return nil, r.mistake(at, "YAML takes %s for a tag; put text that starts with ! in quotes", fault.Brief(tag))
	}
	return node, nil
}

// isEmpty says that nothing was written, not even quotes.
func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// entry is a member of a mapping. Its node is resolved.
type entry struct {
	name string
	at   position
	node *yaml.Node
}

// entries lists a resolved mapping's members, with those that << merges in. what names the mapping in messages.
func (r *reader) entries(node *yaml.Node, what string, depth int) ([]entry, error) {
	if node.Kind != yaml.MappingNode {
		return nil, r.mistake(positionOf(node), "%s must be a mapping, such as {name: value}", what)
	}
	if depth > maxMergeDepth {
		return nil, r.mistake(positionOf(node), "<< is nested more than %d deep, or merges a mapping into itself", maxMergeDepth)
	}
	var own, merged []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, err := r.resolve(pair[0])
		if err != nil {
			return nil, err
		}
		member, err := r.resolve(pair[1])
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, r.mistake(positionOf(key), "a name must be plain text; put text that starts with { or [ in quotes")
		case key.Tag == "!!merge":
			more, err := r.merge(member, depth)
			if err != nil {
				return nil, err
			}
			merged = append(merged, more...)
		case seen[key.Value]:
			return nil, r.mistake(positionOf(key), "%q is given twice in %s", fault.Brief(key.Value), what)
		default:
			own, seen[key.Value] = append(own, entry{key.Value, positionOf(key), member}), true
		}
	}
	for _, e := range merged {
		if !seen[e.name] {
			own, seen[e.name] = append(own, e), true
		}
	}
	return own, nil
}

func (r *reader) merge(node *yaml.Node, depth int) ([]entry, error) {
	sources, err := r.items(node)
	var merged []entry
	for i := 0; err == nil && i < len(sources); i++ {
		var more []entry
		more, err = r.entries(sources[i], "what << merges", depth+1)
		merged = append(merged, more...)
	}
	return merged, err
}

// items resolves the items of a sequence. Anything else is a list of one.
func (r *reader) items(node *yaml.Node) (items []*yaml.Node, err error) {
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}, nil
	}
	items = make([]*yaml.Node, len(node.Content))
	for i := 0; err == nil && i < len(items); i++ {
		items[i], err = r.resolve(node.Content[i])
	}
	return items, err
}

// scalar is a value's text as written, whatever type YAML would give it.
func (r *reader) scalar(node *yaml.Node, name string) (string, error) {
	switch {
	case node.Kind != yaml.ScalarNode:
		return "", r.mistake(positionOf(node), "%s takes one value; put text that starts with [, { or - in quotes", name)
	case isEmpty(node):
		return "", r.mistake(positionOf(node), "%s has no value; put empty text, or text that starts with # or &, in quotes", name)
	}
	return node.Value, nil
}

func (r *reader) unknown(e entry, what string, known []string) error {
	return place{r.file, e.at}.unknown(what, e.name, known, e.node != nil && isEmpty(e.node))
}

// unknown is the mistake of a name. bare says that it has no value, like the rest of a text after a comma.
func (p place) unknown(what, name string, known []string, bare bool) error {
	if len(known) == 0 {
		return p.mistake("unknown %s %q; there are none", what, fault.Brief(name))
	}
	advice := "The names are " + strings.Join(known, ", ")
	if bare {
		advice = "If it is part of a text with a comma, put that text in quotes"
	}
	return p.mistake("unknown %s %q%s %s", what, fault.Brief(name), cmp.Or(fault.DidYouMean(name, known), "."), advice)
}
