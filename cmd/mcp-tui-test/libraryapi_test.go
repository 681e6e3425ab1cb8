package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

// The libraries' names are read from their source, which formatters keep regular, so that recording them needs only Go.

func librarySource(t *testing.T, folder string, names ...string) (source string) {
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(testenv.Root(), "clients", folder, name))
		if err != nil {
			t.Fatal(err)
		}
		source += string(content)
	}
	return source
}

// captures gives the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func prefixed(prefix string, names []string) (lines []string) {
	for _, name := range names {
		lines = append(lines, prefix+name)
	}
	return lines
}

// pythonAPI lists the exports, each class's public members with their parameters, and the pytest plugin's names.
func pythonAPI(t *testing.T) []string {
	const folder = "python/mcp_tui_test"
	lines := prefixed("export ", captures(`"(\w+)"[,\]]`, librarySource(t, folder, "__init__.py")))
	plugin := librarySource(t, folder, "pytest_plugin.py")
	lines = append(lines, prefixed("pytest fixture ", captures(`@pytest.fixture\ndef (\w+)`, plugin))...)
	lines = append(lines, prefixed("pytest flag ", captures(`addoption\(\s*"([\w-]+)"`, plugin))...)

	source := librarySource(t, folder, "tools.py", "_errors.py", "_session.py", "_terminal.py", "_tui.py")
	source = regexp.MustCompile(`(?s)""".*?"""`).ReplaceAllString(source, "")
	for _, class := range regexp.MustCompile(`(?m)^class (\w+).*\n((?:(?: .*)?\n)*)`).FindAllStringSubmatch(source, -1) {
		owner, body := class[1], class[2]
		if (owner == "Tools" || owner == "Session") && !strings.Contains(class[0], "TypedDict") {
			owner = "Terminal"
		}
		lines = append(lines, prefixed(owner+".", captures(`(?m)^    ([a-z]\w*):`, body))...)
		for _, method := range regexp.MustCompile(`(?ms)^    def ([a-z]\w*|__init__)\((.*?)\) ->`).FindAllStringSubmatch(body, -1) {
			if name := owner + "." + method[1]; name != "Terminal.__init__" {
				lines = append(append(lines, name), prefixed(name+" takes ", captures(`, +(\w+):`, strings.ReplaceAll(method[2], "\n", " ")))...)
			}
		}
	}
	return lines
}

// javaScriptAPI lists the exports, and the public members of each class and interface.
func javaScriptAPI(t *testing.T) []string {
	const folder = "js/src"
	exports := strings.Join(captures(`export \{(.*?)\}`, librarySource(t, folder, "index.ts")), ",") + ","
	lines := prefixed("export ", captures(`(\w+) ?,`, exports))
	lines = append(lines, prefixed("vitest export ", captures(`export const (\w+)`, librarySource(t, folder, "vitest.ts")))...)

	source := librarySource(t, folder, "tools.ts", "errors.ts", "session.ts", "terminal.ts", "tui.ts")
	source = regexp.MustCompile(`/\*\* @internal.*\n.*`).ReplaceAllString(source, "")
	for _, block := range regexp.MustCompile(`(?ms)^export (?:abstract )?(class|interface) (\w+)(.*?)^}`).FindAllStringSubmatch(source, -1) {
		owner := block[2]
		if slices.Contains([]string{"Settings", "Failure"}, owner) {
			continue
		} else if block[1] == "class" && (owner == "Tools" || owner == "Session") {
			owner = "Terminal"
		}
		lines = append(lines, prefixed(owner+".", captures(`(?m)^  (?:async |get )?(\w+|\[Symbol\.\w+\])[?!]?[:(]`, block[3]))...)
	}
	return lines
}
