package scenario

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Load reads files, and the scenarios in folders, each once. Its error has all that is wrong in any of them.
func Load(paths []string) ([]*Scenario, error) {
	var scenarios []*Scenario
	var problems []error
	seen, searched := map[string]bool{}, map[string]bool{}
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
		problems = append(problems, searchFolder(root, searched, func(path string) { add(path, false) }))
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

// searchFolder finds the YAML files below a folder. It follows links, and so keeps the real paths of the folders that
// it has searched.
func searchFolder(folder string, searched map[string]bool, found func(path string)) error {
	identity := scenariofile.Folder(folder + "/")
	if searched[identity] {
		return nil
	}
	searched[identity] = true
	entries, err := os.ReadDir(folder)
	problems := []error{err}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			problems = append(problems, searchFolder(path, searched, found))
		} else if extension := strings.ToLower(filepath.Ext(path)); extension == ".yaml" || extension == ".yml" {
			found(path)
		}
	}
	return errors.Join(problems...)
}

func identityOf(path string) string {
	return filepath.Join(scenariofile.Folder(path), filepath.Base(path))
}

// resemblesScenario tells scenarios from a project's other YAML. Any sign will do, so that no one mistake hides a test.
func resemblesScenario(text string) bool {
	hasKey := func(name string) bool { return strings.Contains("\n"+text, "\n"+name+":") }
	if isList(text) {
		return false
	} else if strings.Contains(text, calls.LaunchTUITool) || hasKey("steps") {
		return true
	}
	var file map[string]yaml.Node
	if yaml.Unmarshal([]byte(text), &file) != nil {
		return hasKey("version") && (hasKey("tests") || hasKey("setup")) && strings.Contains(text, includeKey+":")
	}
	version := file["version"].Value
	for key, list := range file {
		// The key may be misspelt, or else the version missing.
		near := fault.Nearest(key, []string{"steps", "tests", "setup", "teardown"}) != ""
		if (near && (version == "1" || version == "2") || key == "tests" && version == "") && holdsSteps(list) {
			return true
		}
	}
	return false
}

// holdsSteps says whether a node is a list of tests, or of the runner's own steps.
func holdsSteps(list yaml.Node) bool {
	var items []map[string]yaml.Node
	// What does not fit is left out, and the rest still decoded.
	_ = list.Decode(&items)
	return slices.ContainsFunc(items, func(item map[string]yaml.Node) bool {
		return slices.ContainsFunc([]string{"steps", includeKey, runStep, writeStep, fileStep}, func(sign string) bool { return item[sign].Kind != 0 })
	})
}

func isList(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '#' {
			return line[0] == '[' || line[0] == '-' && !strings.HasPrefix(line, "---") && !strings.Contains(text, "\nsteps:") && !strings.Contains(text, "\ntests:")
		}
	}
	return false
}
