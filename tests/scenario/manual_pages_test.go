package scenario

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// pages gives the paths in the repository that match these patterns.
func pages(t *testing.T, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		found, _ := fs.Glob(os.DirFS(testenv.Root()), pattern)
		if len(found) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		paths = append(paths, found...)
	}
	return paths
}

func TestTheManualIsShortEnoughToFinish(t *testing.T) {
	const limit = 16_000
	words := 0
	for _, page := range pages(t, "README.md", "docs/*.md") {
		if page != "docs/tools.md" {
			words += len(strings.Fields(testenv.Page(t, page)))
		}
	}
	if words > limit {
		t.Errorf("the manual has %d words, and may have %d; leave something out, or move it to docs/internals", words, limit)
	}
}

var (
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	link        = regexp.MustCompile(`\]\(([^():#\s]*)(?:#([^()\s]*))?\)`)
)

// anchors gives the names by which GitHub links to the headings of a page.
func anchors(t *testing.T, page string) (names []string) {
	for _, found := range heading.FindAllStringSubmatch(testenv.WithoutBlocks(testenv.Page(t, page)), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	linked := map[string]bool{}
	for _, page := range pages(t, "*.md", "docs/*.md", "docs/internals/*.md", "skills/*/*.md") {
		for _, found := range link.FindAllStringSubmatch(testenv.WithoutBlocks(testenv.Page(t, page)), -1) {
			target, anchor := page, found[2]
			if found[1] != "" {
				target = path.Join(path.Dir(page), found[1])
				linked[target] = true
			}
			if _, err := fs.Stat(os.DirFS(testenv.Root()), target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s links to %s, which has no heading %s", page, target, anchor)
			}
		}
	}
	for _, page := range pages(t, "docs/*.md", "docs/internals/*.md") {
		if !linked[page] {
			t.Errorf("no page links to %s", page)
		}
	}
}
