package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

const module = "github.com/mcp-tui-test/mcp-tui-test/"

// layers places every package, from the bottom up. One may import only its own layer and those below it.
var layers = [][]string{
	{"internal/base/credential", "internal/base/fault", "internal/base/files", "internal/base/junit", "internal/base/plain", "internal/base/rawjson", "internal/base/shell", "internal/base/version", "internal/host"},
	{"pty", "pty/internal/clock", "pty/internal/judge", "pty/internal/keeper", "pty/internal/proc", "screen"},
	{"internal/input", "internal/match", "internal/mock", "internal/record", "internal/render", "internal/scenario/scenariofile", "internal/secret", "internal/sight", "internal/snapfile", "tools/calls"},
	{"internal/session"},
	{"tools", "schemas"},
	{"internal/mcpserver", "internal/scenario", "internal/trial", "internal/explore", "internal/audit", "tuitest"},
	{"internal/daemon", "internal/daemon/client", "internal/daemon/discovery", "internal/daemon/wire"},
	{
		"internal/inspector", "internal/inspector/client", "internal/inspector/config", "internal/inspector/replay", "internal/inspector/schema",
		"internal/inspector/tui", "internal/inspector/tui/form", "internal/inspector/tui/ui",
	},
	{"internal/cli"},
	{"cmd/mcp-tui-test"},
}

// outsideTheProduct may import anything, and is imported by none of the layers.
var outsideTheProduct = []string{"bench", "examples", "internal/dev", "tests"}

func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", module+root+"/") })
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, strings.TrimPrefix(path, module)) })
}

type listedPackage struct {
	ImportPath, Dir        string
	Imports, Deps, GoFiles []string
}

func productPackages(t *testing.T) (packages []listedPackage) {
	list := exec.Command("go", "list", "-json=ImportPath,Dir,Imports,Deps,GoFiles", "./...")
	list.Dir = testenv.Root()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed listedPackage
		if err := decoder.Decode(&listed); err != nil {
			t.Fatal(err)
		}
		if !within(listed.ImportPath, outsideTheProduct...) {
			packages = append(packages, listed)
		}
	}
	return packages
}

// forbids says why an import is not allowed, or is empty.
func forbids(importer, imported string) string {
	switch ours := strings.HasPrefix(imported, module); {
	case ours && (layerOf(imported) < 0 || layerOf(imported) > layerOf(importer)):
		return "it is not in this layer or a lower one"
	case within(importer, "pty") && within(imported, "screen"), within(importer, "screen") && within(imported, "pty"):
		return "the two stand apart"
	case within(importer, "internal/inspector") && ours && layerOf(imported) > 0 && !within(imported, "internal/inspector"):
		return "the inspector reaches the harness only over MCP"
	case strings.HasPrefix(imported, "github.com/spf13/") && !within(importer, "internal/cli"):
		return "commands belong in cli"
	case (strings.HasPrefix(imported, "golang.org/x/sys/") || imported == "os/signal") && !within(importer, "pty", "internal/host"):
		return "the operating system is behind pty and host"
	}
	return ""
}

func TestImportsRunOneWay(t *testing.T) {
	for _, p := range productPackages(t) {
		if layerOf(p.ImportPath) < 0 {
			t.Errorf("%s has no layer; put its code in a package that exists, "+
				"or add it here and to docs/internals/architecture.md", p.ImportPath)
			continue
		}
		for _, imported := range p.Imports {
			if reason := forbids(p.ImportPath, imported); reason != "" {
				t.Errorf("%s must not import %s: %s", p.ImportPath, imported, reason)
			}
		}
		for _, dependency := range p.Deps {
			if dependency == "github.com/charmbracelet/bubbletea" || strings.HasSuffix(dependency, "lipgloss/v2/compat") {
				t.Errorf("%s must not depend on %s: it queries the terminal during initialisation", p.ImportPath, dependency)
			}
		}
	}
}

// Other packages may name signals and error numbers, which every system has.
func TestOnlyPtyAndHostMakeSystemCalls(t *testing.T) {
	use := regexp.MustCompile(`\bsyscall\.[A-Z][a-z]\w*`)
	for _, p := range productPackages(t) {
		for _, name := range p.GoFiles {
			source, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				t.Fatal(err)
			}
			for _, found := range use.FindAllString(string(source), -1) {
				if found != "syscall.Signal" && !within(p.ImportPath, "pty", "internal/host") {
					t.Errorf("%s/%s uses %s; put that in internal/host", p.ImportPath, name, found)
				}
			}
		}
	}
}
