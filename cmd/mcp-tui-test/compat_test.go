package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/cli"
	"github.com/mcp-tui-test/mcp-tui-test/internal/daemon"
	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

var record = flag.Bool("record", false, "add what is new to the listings in api/")

// Each line in api/ is a promise. Lines can be added, and never changed or taken away.
func TestWhatWasPublishedIsStillThere(t *testing.T) {
	for name, current := range map[string][]string{
		"go.txt": goAPI(t), "cli.txt": commandLine(cli.Root()), "http.txt": routes(t), "tools.txt": toolSchemas(t),
		"python.txt": pythonAPI(t), "js.txt": javaScriptAPI(t),
	} {
		path := filepath.Join(testenv.Root(), "api", name)
		content, _ := os.ReadFile(path)
		promised := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
		for _, line := range promised {
			if !slices.Contains(current, line) {
				t.Errorf("api/%s: removed or changed: %s", name, line)
			}
		}
		added := slices.DeleteFunc(current, func(line string) bool { return slices.Contains(promised, line) })
		if *record {
			all := slices.Compact(slices.Sorted(slices.Values(append(promised, added...))))
			if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if len(added) > 0 {
			t.Errorf("api/%s lacks these; if they are to stay for good, run go test ./cmd/... -record:\n%s", name, strings.Join(added, "\n"))
		}
	}
}

func commandLine(command *cobra.Command) []string {
	if command.Hidden {
		return nil
	}
	path := command.CommandPath()
	lines := []string{path}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		lines = append(lines, fmt.Sprintf("%s --%s %s", path, f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", path, f.Shorthand, f.Name))
		}
		if variable := regexp.MustCompile(`\$MCP_TUI_\w+`).FindString(f.Usage); variable != "" {
			lines = append(lines, fmt.Sprintf("%s %s is --%s", path, variable, f.Name))
		}
	})
	for _, sub := range command.Commands() {
		lines = append(lines, commandLine(sub)...)
	}
	return lines
}

func routes(t *testing.T) (lines []string) {
	for _, route := range daemon.Routes() {
		if route.Stable {
			lines = append(lines, route.Pattern)
		}
	}
	schema, err := os.ReadFile(filepath.Join(testenv.Root(), "internal", "daemon", "schema.graphql"))
	if err != nil {
		t.Fatal(err)
	}
	bare := regexp.MustCompile(`(?s:""".*?""")|"[^"]*"|#.*`).ReplaceAllString(string(schema), "")
	for _, block := range regexp.MustCompile(`(\w+) \{([^}]*)\}`).FindAllStringSubmatch(bare, -1) {
		for _, field := range regexp.MustCompile(`\w+(\([^)]*\))?(: \S+)?`).FindAllString(block[2], -1) {
			lines = append(lines, "graphql "+block[1]+"."+strings.Join(strings.Fields(field), " "))
		}
	}
	return lines
}

func toolSchemas(t *testing.T) (lines []string) {
	var describe func(prefix string, fields []tools.Field)
	describe = func(prefix string, fields []tools.Field) {
		for _, field := range fields {
			lines = append(lines, fmt.Sprintf("%s%s %s", prefix, field.Name, field.Type))
			for _, value := range field.Enum {
				lines = append(lines, fmt.Sprintf("%s%s = %s", prefix, field.Name, value))
			}
			describe(prefix+field.Name+".", field.Fields)
		}
	}
	for _, name := range tools.ToolsetNames() {
		toolset, err := tools.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range toolset.Tools {
			prefix := name + " " + tool.Name
			// In one line, so that a further required argument is a change.
			requires := prefix + " requires:"
			for _, argument := range tool.Arguments {
				if argument.Required {
					requires += " " + argument.Name
				}
			}
			lines = append(lines, requires)
			describe(prefix+" takes ", tool.Arguments)
			describe(prefix+" returns ", tool.Results)
		}
	}
	// Every tool has the same codes.
	return slices.DeleteFunc(lines, func(line string) bool {
		return strings.Contains(line, "error_code = ") && !strings.HasPrefix(line, "full launch_tui ")
	})
}
