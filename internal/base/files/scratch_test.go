package files

import (
	"os"
	"path/filepath"
	"testing"
)

func TestScratchIsNamedAsAProgramWouldPrintIt(t *testing.T) {
	target, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", link)
	if dir, err := NewScratch(); err != nil || filepath.Dir(dir) != target {
		t.Errorf("got %q, %v; want a folder in %s", dir, err, target)
	}
}
