package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/schemas"
)

func TestCommittedFilesAreWhatTheTableGives(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(testenv.Root(), name)); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go generate ./schemas", name)
		}
	}
	_ = fs.WalkDir(schemas.FS, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && files["schemas/"+path] == nil {
			t.Errorf("schemas/%s does not come from the table (%v)", path, err)
		}
		return nil
	})
}
