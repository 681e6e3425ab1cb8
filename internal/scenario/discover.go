package scenario

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
)

// Load reads files, and the scenarios in folders, each once. Its error has all that is wrong in any of them.
func Load(paths []string) ([]*Scenario, error) {
	var scenarios []*Scenario
	var problems []error
	seen := map[string]bool{}
	add := func(path string, named bool) {
		identity := filepath.Join(scenariofile.Folder(path), filepath.Base(path))
		if seen[identity] {
			return
		}
		text, err := files.ReadText(path, scenariofile.MaxBytes)
		if err == nil && !named && !resemblesScenario(text) {
			return
		}
		var scenario *Scenario
		if seen[identity] = true; err == nil {
			scenario, err = Parse(path, text)
		}
		scenarios, problems = append(scenarios, scenario), append(problems, err)
	}
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			add(root, true)
			continue
		}
		// The slash lets the root be a link to a folder.
		root += "/"
		problems = append(problems, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || path == root {
				return err
			}
			skipped := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
			switch extension := strings.ToLower(filepath.Ext(path)); {
			case entry.IsDir() && skipped:
				return filepath.SkipDir
			case !entry.IsDir() && !skipped && (extension == ".yaml" || extension == ".yml"):
				add(path, false)
			}
			return nil
		}))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return scenarios, nil
}

// resemblesScenario tells scenarios from a project's other YAML. Either sign will do, so that no one mistake hides a test.
func resemblesScenario(text string) bool {
	return strings.Contains(text, launchTool) || strings.Contains("\n"+text, "\nsteps:")
}
