package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

// A Found is a server in a host's configuration. Finding it runs nothing.
type Found struct {
	client.Target
	Host, Path string
	// Problem says why the server, or the whole file, cannot be used as it stands.
	Problem error
}

type source struct {
	host, path string
	// tables are the routes through the file to objects of servers.
	tables [][]string
	// literal is set if the host takes its values as they stand, without expanding ${...} or ~.
	literal bool
}

func sources(workspace string) []source {
	usual := [][]string{{"mcpServers"}, {"servers"}}
	all := []source{
		{host: "mcp-tui-test", path: filepath.Join(workspace, ".mcp-tui-test.json"), tables: usual},
		{host: "Claude Code", path: filepath.Join(workspace, ".mcp.json"), tables: usual},
		{host: "VS Code", path: filepath.Join(workspace, ".vscode", "mcp.json"), tables: usual},
		{host: "Cursor", path: filepath.Join(workspace, ".cursor", "mcp.json"), tables: usual},
	}
	if home, err := Home(); err == nil {
		all = append(all, source{host: "mcp-tui-test", path: filepath.Join(home, "servers.json"), tables: usual})
	}
	home, _ := os.UserHomeDir()
	if dir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home); dir != "" {
		dir, _ = shell.ExpandHome(dir)
		all = append(all,
			source{host: "Claude Code", path: filepath.Join(dir, ".claude.json"), tables: [][]string{{"projects", workspace, "mcpServers"}, {"mcpServers"}}})
	}
	if home != "" {
		all = append(all, source{host: "Cursor", path: filepath.Join(home, ".cursor", "mcp.json"), tables: usual})
	}
	if dir, err := os.UserConfigDir(); err == nil {
		all = append(all,
			source{host: "Claude Desktop", path: filepath.Join(dir, "Claude", "claude_desktop_config.json"), tables: usual, literal: true},
			source{host: "VS Code", path: filepath.Join(dir, "Code", "User", "mcp.json"), tables: usual},
			source{host: "VS Code", path: filepath.Join(dir, "Code", "User", "settings.json"), tables: [][]string{{"mcp", "servers"}}})
	}
	return all
}

// Discover lists the servers configured for the project in the workspace folder, and then for the user.
func Discover(workspace string) []Found {
	var found []Found
	var read []string
	for _, source := range sources(workspace) {
		if !slices.Contains(read, source.path) {
			found, read = append(found, source.servers(workspace)...), append(read, source.path)
		}
	}
	return found
}

func (s source) servers(workspace string) []Found {
	var file json.RawMessage
	switch err := readJSON(s.path, &file); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, errEmpty):
		return nil
	case err != nil:
		return s.unusable(err)
	}
	var found []Found
	top, _ := rawjson.AsObject(file)
	for _, route := range s.tables {
		table := top
		for _, step := range route {
			table, _ = rawjson.AsObject(table.Get(step))
		}
		for _, server := range table {
			target, err := readServer(server.Value, &expander{workspace: workspace, literal: s.literal})
			target.Name = server.Name
			found = append(found, Found{target, s.host, s.path, err})
		}
	}
	// A file of general settings has many keys, and most often no servers.
	if isMainlyForServers := len(s.tables[0]) == 1; found == nil && isMainlyForServers {
		if err := misplacedServers(top); err != nil {
			return s.unusable(err)
		}
	}
	return found
}

// unusable stands for a whole file in the list of servers.
func (s source) unusable(problem error) []Found {
	return []Found{{Target: client.Target{Name: filepath.Base(s.path)}, Host: s.host, Path: s.path, Problem: problem}}
}

func readServer(raw json.RawMessage, variables *expander) (client.Target, error) {
	server, ok := rawjson.AsObject(raw)
	if !ok {
		return client.Target{}, errors.New("the entry is not an object")
	}
	settings := func(name, separator string) (entries []string) {
		members, ok := rawjson.AsObject(server.Get(name))
		if !ok && isSet(server.Get(name)) {
			variables.fail(fmt.Errorf("%s is not an object", name))
		}
		for _, member := range members {
			if isSet(member.Value) {
				entries = append(entries, member.Name+separator+variables.expand(rawjson.Display(member.Value)))
			}
		}
		return entries
	}
	target := client.Target{Transport: client.Transport(cmp.Or(server.Text("type"), server.Text("transport")))}
	if command := server.Text("command"); command != "" {
		words := commandWords(command, server.Get("args"), variables)
		target.Command, target.Dir, target.Env = shell.Pasteable(shell.Join(words)), variables.expand(server.Text("cwd")), settings("env", "=")
		// The file names a program. Unquoted, the shell would take this for an assignment and run the next word.
		if strings.Contains(words[0], "=") {
			variables.fail(errors.New("the command has = in it: put variables in env"))
		}
	} else if rawjson.TypeOf(server.Get("command")) == "array" {
		variables.fail(errors.New("command is an array: put all but its first word in args"))
	} else {
		target.URL, target.Headers = strings.TrimSpace(variables.expand(server.Text("url"))), settings("headers", ": ")
	}
	if server.Text("envFile") != "" {
		variables.fail(errors.New("envFile is not read: give its variables by hand"))
	}
	checked, err := target.Checked()
	return checked, cmp.Or(misspeltKey(server, serverKeys), variables.err, err)
}

func commandWords(command string, args json.RawMessage, variables *expander) []string {
	arguments, ok := rawjson.AsArray(args)
	if !ok && isSet(args) {
		variables.fail(errors.New("args is not an array"))
	}
	words := []string{variables.expandPath(strings.TrimSpace(command))}
	// Some hosts take a whole command line in place of the program.
	if _, err := os.Stat(words[0]); err != nil && len(arguments) == 0 && !variables.literal && strings.Contains(command, " ") {
		if split, err := shell.Split(words[0]); err == nil && len(split) > 0 {
			words = split
			for i, word := range words {
				words[i], _ = shell.ExpandHome(word)
			}
		}
	}
	for _, argument := range arguments {
		words = append(words, variables.expandPath(rawjson.Display(argument)))
	}
	return words
}

func isSet(raw json.RawMessage) bool { return raw != nil && rawjson.TypeOf(raw) != "null" }

// An expander fills in the ${...} forms of VS Code, Cursor and Claude Code, and keeps the first that it cannot.
type expander struct {
	workspace string
	literal   bool
	err       error
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}]+\}`) })

func (e *expander) fail(err error) { e.err = cmp.Or(e.err, err) }

func (e *expander) expandPath(text string) string {
	if e.literal {
		return text
	}
	path, _ := shell.ExpandHome(e.expand(text))
	return path
}

func (e *expander) expand(text string) string {
	if e.literal {
		return text
	}
	return variable().ReplaceAllStringFunc(text, func(reference string) string {
		name, fallback, optional := strings.Cut(reference[2:len(reference)-1], ":-")
		switch name {
		case "workspaceFolder":
			return e.workspace
		case "workspaceFolderBasename":
			return filepath.Base(e.workspace)
		case "userHome":
			name = "HOME"
		case "pathSeparator", "/":
			return "/"
		}
		value, set := os.LookupEnv(strings.TrimPrefix(name, "env:"))
		if optional {
			return cmp.Or(value, fallback)
		}
		if !set {
			e.fail(fmt.Errorf("%s has no value", reference))
			return reference
		}
		return value
	})
}
