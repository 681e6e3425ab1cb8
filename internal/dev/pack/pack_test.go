package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

func checksums(t *testing.T, mode fs.FileMode, staged ...string) string {
	stage, dist := t.TempDir(), t.TempDir()
	for _, name := range staged {
		path := filepath.Join(stage, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name), mode); err != nil {
			t.Fatal(err)
		}
	}
	packages, err := plan(testenv.Root(), stage)
	if err == nil {
		err = write(packages, dist)
	}
	if err != nil {
		t.Fatal(err)
	}
	sums, _ := os.ReadFile(filepath.Join(dist, "SHA256SUMS"))
	return string(sums)
}

func TestPackagesDependOnlyOnNamesAndContents(t *testing.T) {
	staged := []string{"lib/index.js", "lib/bin.js", "manual/README.md", "darwin_arm64/mcp-tui-test", "darwin_arm64/" + notices}
	first, second := checksums(t, 0o600, staged...), checksums(t, 0o755, append(staged, "lib/.DS_Store")...)
	if first != second || strings.Count(first, "\n") != 5 {
		t.Errorf("want the same five packages twice, got\n%s\n%s", first, second)
	}
}
