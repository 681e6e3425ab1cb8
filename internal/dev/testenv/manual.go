package testenv

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// Block is a fenced block of the manual.
type Block struct {
	Language, Text string
	// Notes are the comments above it, such as <!-- status: 1 -->, by name.
	Notes map[string]string
}

var (
	fencedBlock = regexp.MustCompile("(?s)((?:<!-- [^\n]* -->\n)*)```(\\w*)\n(.*?)```")
	blockNote   = regexp.MustCompile(`<!-- (\w+): (.*) -->`)
)

// Page returns the text of a page of the manual, by its path in the repository.
func Page(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// Blocks returns the fenced blocks in the text of a page.
func Blocks(text string) (blocks []Block) {
	for _, found := range fencedBlock.FindAllStringSubmatch(text, -1) {
		block := Block{Language: found[2], Text: found[3], Notes: map[string]string{}}
		for _, note := range blockNote.FindAllStringSubmatch(found[1], -1) {
			block.Notes[note[1]] = note[2]
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// WithoutBlocks returns the rest of that text.
func WithoutBlocks(text string) string { return fencedBlock.ReplaceAllString(text, "") }
