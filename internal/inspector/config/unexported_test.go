package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyTheLatestUnexportedSessionsAreKept(t *testing.T) {
	home := t.TempDir()
	t.Setenv("MCP_TUI_HOME", home)
	// The names run against the times.
	for age := maxUnexported; age >= 0; age-- {
		err := KeepUnexported(func(dir string) error {
			stem, at := filepath.Join(dir, fmt.Sprintf("mcp-session-%02d", age)), time.Now().Add(-time.Duration(age)*time.Hour)
			return errors.Join(os.WriteFile(stem+".json", nil, 0o600), os.WriteFile(stem+".sh", nil, 0o600), os.Chtimes(stem+".json", at, at))
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	left, _ := os.ReadDir(filepath.Join(home, "unexported"))
	if len(left) != 2*maxUnexported || left[0].Name() != "mcp-session-00.json" {
		t.Errorf("left %v", left)
	}
}
