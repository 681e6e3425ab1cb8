package scenario

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const (
	maxSizes = 100
	// maxCases bounds the runs of one file.
	maxCases    = 10_000
	maxMistakes = 20
)

var fileKeys = []string{
	"version", "name", "tags", "isolate", "matrix", "sizes", "env", "launch", "setup", "steps", "tests", "teardown",
}

func newReader(path string) *reader {
	dir := scenariofile.Folder(path)
	return &reader{
		Scenario: &Scenario{Path: path, dir: dir}, file: &source{path: path, dir: dir},
		lists: map[string]*yaml.Node{}, spellings: map[*yaml.Node]spelling{},
	}
}

// Parse reads the text of the file at path, and the files that it includes. Its error holds a *Mistake for each step
// that is wrong.
func Parse(path, text string) (*Scenario, error) {
	r := newReader(path)
	root, err := r.document(text, "a scenario has version: 2 and steps")
	if err != nil {
		return nil, err
	}
	given, err := r.readKeys(root)
	if err != nil {
		return nil, err
	}
	// What is above the tests comes first, since a mistake there would be found again in each of them.
	whole, err := r.readSettings(given)
	if err != nil {
		return nil, err
	}
	r.setup = r.readSteps(given["setup"], "setup")
	if given["tests"] != nil {
		r.readTests(given["tests"], whole, given["name"] != nil)
	} else {
		whole.at, whole.steps = positionOf(given["steps"]), r.readSteps(given["steps"], "steps")
		r.tests = []test{whole}
	}
	r.teardown = r.readSteps(given["teardown"], "teardown")
	if len(r.mistakes) == 0 {
		r.note(r.checkRunSizes())
	}
	if len(r.mistakes) == 0 {
		r.checkTests(given["sizes"])
	}
	if err := errors.Join(r.mistakes...); err != nil {
		return nil, err
	}
	return r.Scenario, nil
}

func (r *reader) readKeys(root *yaml.Node) (map[string]*yaml.Node, error) {
	if root.Kind == yaml.SequenceNode {
		return nil, r.mistake(positionOf(root), "a scenario must be a mapping, with version and steps; a list of steps is a file for include")
	}
	entries, err := r.entries(root, "a scenario", 0)
	if err != nil {
		return nil, err
	}
	// A later version may have other keys, so it is judged first.
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.name == "version" }); i >= 0 {
		if err := r.readVersion(root, entries[i].node); err != nil {
			return nil, err
		}
	}
	given, err := r.byName(entries, fileKeys)
	switch {
	case err != nil:
		return nil, err
	case given["version"] == nil:
		return nil, r.mistake(positionOf(root), "version is missing; start the file with version: %d", scenariofile.Version)
	case given["steps"] == nil && given["tests"] == nil:
		return nil, r.mistake(positionOf(root), "steps is missing")
	case given["steps"] != nil && given["tests"] != nil:
		return nil, r.mistake(positionOf(given["steps"]), "a file has steps or tests, not both; steps that each test starts with go in setup")
	}
	return given, nil
}

// byName refuses the keys that are not known.
func (r *reader) byName(entries []entry, known []string) (map[string]*yaml.Node, error) {
	given := map[string]*yaml.Node{}
	for _, e := range entries {
		switch {
		case slices.Contains(known, e.name):
			given[e.name] = e.node
		case !isIgnored(e):
			return nil, r.unknown(e, "key", known)
		}
	}
	return given, nil
}

// isIgnored says whether a key is the author's own, such as a home for anchors.
func isIgnored(e entry) bool { return strings.HasPrefix(e.name, "x-") }

func (r *reader) readVersion(root, node *yaml.Node) error {
	switch version, _ := strconv.ParseFloat(node.Value, 64); {
	case version == 1:
		fromVersion1(root)
		return nil
	case version == scenariofile.Version:
		return nil
	case version > scenariofile.Version:
		return r.mistake(positionOf(node), "version %s needs a newer release of mcp-tui-test; this one reads up to version %d", fault.Brief(node.Value), scenariofile.Version)
	}
	return r.mistake(positionOf(node), "version must be 1 or 2")
}

// readSettings gives what the file's tests start from.
func (r *reader) readSettings(given map[string]*yaml.Node) (whole test, err error) {
	var nameErr, tagsErr, matrixErr error
	whole.Name, nameErr = r.readName(given["name"], scenariofile.NameFor(r.Path))
	whole.Tags, tagsErr = r.readTags(given["tags"], nil)
	sizesErr := r.readSizes(given["sizes"])
	whole.matrix, matrixErr = r.readMatrix(given["matrix"], nil)
	return whole, errors.Join(nameErr, tagsErr, sizesErr, matrixErr, r.readDefaults(given))
}

func (r *reader) readName(node *yaml.Node, otherwise string) (string, error) {
	if node == nil {
		return otherwise, nil
	}
	name, err := r.scalar(node, "name")
	if name = strings.TrimSpace(name); err == nil && (name == "" || strings.ContainsFunc(name, unicode.IsControl)) {
		return "", r.mistake(positionOf(node), "name must be one line of text")
	}
	return name, err
}

func (r *reader) readTags(node *yaml.Node, inherited []string) ([]string, error) {
	if node == nil {
		return inherited, nil
	}
	items, err := r.items(node)
	if err != nil {
		return nil, err
	}
	tags := slices.Clone(inherited)
	for _, item := range items {
		tag, err := r.scalar(item, "each tag")
		if err != nil {
			return nil, err
		}
		if tag == "" || strings.ContainsFunc(tag, func(r rune) bool { return r == ',' || unicode.IsSpace(r) || unicode.IsControl(r) }) {
			return nil, r.mistake(positionOf(item), "a tag is one word; give several as a list, such as [git, slow]")
		}
		tags = append(tags, tag)
	}
	slices.Sort(tags)
	return slices.Compact(tags), nil
}

func (r *reader) readSizes(node *yaml.Node) error {
	if node == nil {
		return nil
	}
	items, err := r.items(node)
	if err != nil {
		return err
	}
	if len(items) == 0 || len(items) > maxSizes {
		return r.mistake(positionOf(node), "sizes must list from 1 to %d sizes, such as [80x24, 40x10]", maxSizes)
	}
	for _, item := range items {
		var s size
		width, height, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(item.Value), "x")
		s.width, _ = strconv.Atoi(width)
		s.height, _ = strconv.Atoi(height)
		if s.width < 1 || s.width > screen.MaxWidth || s.height < 1 || s.height > screen.MaxHeight {
			return r.mistake(positionOf(item), "a size must be WIDTHxHEIGHT, from 1x1 to %dx%d, not %q", screen.MaxWidth, screen.MaxHeight, fault.Brief(item.Value))
		}
		if slices.Contains(r.sizes, s) {
			return r.mistake(positionOf(item), "the size %s is given twice", s)
		}
		r.sizes = append(r.sizes, s)
	}
	return nil
}

func (r *reader) readTests(node *yaml.Node, whole test, named bool) {
	if node.Kind != yaml.SequenceNode || len(node.Content) == 0 {
		r.note(r.mistake(positionOf(node), "tests must be a list of at least one test, each with a name and steps"))
		return
	}
	names, cases := map[string]bool{}, 0
	for i := 0; i < len(node.Content) && !r.hasGivenUp(); i++ {
		t, err := r.readTest(node.Content[i], whole)
		switch cases += r.countCells(t.matrix); {
		case err != nil:
			r.note(err)
		case names[t.Name]:
			r.note(r.mistake(t.at, "two tests are named %q", fault.Brief(t.Name)))
		case cases > maxCases:
			r.note(r.mistake(t.at, "with its matrix and sizes, the file would have more than %d tests; split it", maxCases))
			return
		}
		if names[t.Name] = true; named {
			t.Name = whole.Name + ": " + t.Name
		}
		r.tests = append(r.tests, t)
	}
}

func (r *reader) readTest(item *yaml.Node, whole test) (test, error) {
	t := test{at: positionOf(item)}
	node, err := r.resolve(item)
	if err != nil {
		return t, err
	}
	entries, err := r.entries(node, "a test", 0)
	if err != nil {
		return t, err
	}
	given, err := r.byName(entries, []string{"name", "tags", "matrix", "steps"})
	if err != nil {
		return t, err
	}
	if given["name"] == nil || given["steps"] == nil {
		return t, r.mistake(t.at, "a test needs a name and steps")
	}
	if err := r.charge(t.at, whole.inheritedBytes(), "the name, tags and matrix of each test"); err != nil {
		return t, err
	}
	var nameErr, tagsErr, matrixErr error
	t.Name, nameErr = r.readName(given["name"], "")
	t.Tags, tagsErr = r.readTags(given["tags"], whole.Tags)
	t.matrix, matrixErr = r.readMatrix(given["matrix"], whole.matrix)
	t.steps = r.readSteps(given["steps"], "steps")
	return t, errors.Join(nameErr, tagsErr, matrixErr)
}

// checkTests finds what shows only in a test's steps taken together.
func (r *reader) checkTests(sizes *yaml.Node) {
	usesSize := false
	for i := 0; i < len(r.tests) && !r.hasGivenUp(); i++ {
		var launches []*step
		for _, s := range r.stepsOf(&r.tests[i]) {
			r.note(checkSession(s, launches))
			r.note(checkMatrix(s, &r.tests[i]))
			if s.tool.Name == calls.LaunchTUITool {
				launches = append(launches, s)
			}
			usesSize = usesSize || s.tool.Name == calls.LaunchTUITool && s.arguments.member("dimensions") == nil || slices.ContainsFunc(s.references(), isSize)
		}
	}
	if len(r.mistakes) == 0 {
		r.checkAxesAreUsed()
	}
	if len(r.mistakes) == 0 && sizes != nil && !usesSize {
		r.note(r.mistake(positionOf(sizes), "sizes would change nothing, since it applies to launches without dimensions; remove those"))
	}
}
