package scenario

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
)

// Load reads files, and the scenarios in folders, each once. Its error has all that is wrong in any of them.
func Load(paths []string) ([]*Scenario, error) {
	var scenarios []*Scenario
	var problems []error
	seen := map[string]bool{}
	// lists are the named files that are lists of steps. A wildcard may have named them along with those that include them.
	lists := map[string]int{}
	add := func(path string, named bool) {
		identity := identityOf(path)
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
		if isList(text) {
			lists[identity] = len(problems)
		} else if err == nil {
			scenarios = append(scenarios, scenario)
		}
		problems = append(problems, err)
	}
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			add(root, true)
			continue
		}
		// The slash lets the root be a link to a folder.
		root += "/"
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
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
		})
		problems = append(problems, err)
	}
	for _, scenario := range scenarios {
		for _, identity := range scenario.included {
			if i, named := lists[identity]; named {
				problems[i] = nil
			}
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return scenarios, nil
}

func identityOf(path string) string {
	return filepath.Join(scenariofile.Folder(path), filepath.Base(path))
}

// resemblesScenario tells scenarios from a project's other YAML. Any sign will do, so that no one mistake hides a test.
func resemblesScenario(text string) bool {
	hasKey := func(name string) bool { return strings.Contains("\n"+text, "\n"+name+":") }
	hasTests := hasKey("tests") && strings.Contains(text, "steps:") || hasKey("version") && strings.Contains(text, "include:") && (hasKey("tests") || hasKey("setup"))
	return !isList(text) && (strings.Contains(text, launchTool) || hasKey("steps") || hasTests || hasListOfSteps(text))
}

// hasListOfSteps finds a version beside steps or tests, however the file is laid out and whatever their key is called.
func hasListOfSteps(text string) bool {
	var file map[string]any
	if !strings.Contains(text, "version") || yaml.Unmarshal([]byte(text), &file) != nil || file["version"] != 1 && file["version"] != 2 {
		return false
	}
	for _, member := range file {
		items, _ := member.([]any)
		for _, item := range items {
			keys, _ := item.(map[string]any)
			for _, sign := range [...]string{"steps", includeKey, runStep, writeStep, fileStep} {
				if keys[sign] != nil {
					return true
				}
			}
		}
	}
	return false
}

func isList(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '#' {
			return line[0] == '[' || line[0] == '-' && !strings.HasPrefix(line, "---") && !strings.Contains(text, "\nsteps:") && !strings.Contains(text, "\ntests:")
		}
	}
	return false
}
