package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// myApp is the program that the manual's examples test.
const myApp = `#!/bin/sh
printf 'Name? '
read -r name
echo "$(cat ~/.my-app 2>/dev/null || echo hello) $name"
read -r _
`

func writeFile(t *testing.T, folder, name, content string) string {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// exampleCommand saves an example in a folder, and gives the command that runs it there.
func exampleCommand(t *testing.T, folder string, block testenv.Block) *exec.Cmd {
	library := filepath.Join(testenv.Root(), "clients", "js")
	script := strings.NewReplacer(
		`"mcp-tui-test"`, fmt.Sprintf("%q", library+"/src/index.ts"),
		`"mcp-tui-test/vitest"`, fmt.Sprintf("%q", library+"/src/vitest.ts"),
	).Replace(block.Text)
	var runner *exec.Cmd
	switch {
	case block.Language == "go":
		// It runs in this module, which has tuitest, and needs the build cache of the real home folder.
		file := writeFile(t, folder, "app_test.go", block.Text)
		return exec.CommandContext(t.Context(), testenv.Program(t, "go"), "test", file)
	case block.Language == "python":
		file := writeFile(t, folder, "test_app.py", block.Text)
		runner = command(t, "", testenv.Python(t, "pytest"), "-m", "pytest", "-p", "mcp_tui_test.pytest_plugin", file)
	case strings.Contains(block.Text, "vitest"):
		vitest := filepath.Join(library, "node_modules", "vitest", "vitest.mjs")
		if _, err := os.Stat(vitest); err != nil {
			testenv.Missing(t, "vitest (npm ci --prefix clients/js)")
		}
		writeFile(t, folder, "app.test.js", script)
		runner = command(t, "", testenv.NodeForTypeScript(t), vitest, "run", "--testTimeout=60000")
	default:
		runner = command(t, "", testenv.NodeForTypeScript(t), "--test", writeFile(t, folder, "app.test.mjs", script))
	}
	runner.Dir = folder
	return runner
}

func TestTheManualsExamplesPass(t *testing.T) {
	t.Parallel()
	for i, block := range testenv.Blocks(testenv.Page(t, "docs/libraries.md")) {
		if block.Language == "sh" {
			continue
		}
		t.Run(fmt.Sprintf("block %d in %s", i+1, block.Language), func(t *testing.T) {
			folder := t.TempDir()
			writeFile(t, folder, "my-app", myApp)
			succeeds(t, exampleCommand(t, folder, block))
		})
	}
}
