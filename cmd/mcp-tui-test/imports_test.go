package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/testenv"
)

const module = "github.com/mcp-tui-test/mcp-tui-test/"

// layers names packages, with those below them, from the bottom up. None may depend on a later layer.
var layers = [][]string{
	{"pty", "screen"},
	{"internal/session"},
	{"tools"},
	{"internal/mcpserver", "internal/daemon", "internal/viewer", "internal/cli", "internal/scenario", "internal/explore", "tuitest"},
	{"cmd"},
}

func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", module+root+"/") })
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(roots []string) bool { return within(path, roots...) })
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Dir = testenv.Root()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		importer := paths[0]
		for _, dependency := range paths[1:] {
			var reason string
			switch {
			case layerOf(importer) >= 0 && layerOf(dependency) > layerOf(importer):
				reason = "it is in a later layer"
			case within(importer, "pty") && within(dependency, "screen"), within(importer, "screen") && within(dependency, "pty"):
				reason = "the two stand apart"
			case within(importer, "internal/inspector") && layerOf(dependency) >= 0:
				reason = "the inspector reaches the harness only over MCP"
			case dependency == "github.com/charmbracelet/bubbletea" || strings.HasSuffix(dependency, "lipgloss/v2/compat"):
				reason = "it queries the terminal during initialisation"
			default:
				continue
			}
			t.Errorf("%s must not depend on %s: %s", importer, dependency, reason)
		}
	}
}
