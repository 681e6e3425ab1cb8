package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

func isolate(t *testing.T) (home string) {
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("MCP_TUI_HOME", filepath.Join(home, "own"))
	return home
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestVersionOneOpensAndIsSavedPrivately(t *testing.T) {
	path := filepath.Join(isolate(t), "own", "connections.json")
	sample, _ := os.ReadFile("testdata/connections-v1.json")
	write(t, path, string(sample))
	remote := client.Target{Transport: client.SSE, URL: "http://localhost:3001/sse", Headers: []string{"X-Team: red"}}
	if err := Save(remote); err != nil {
		t.Fatal(err)
	}
	local := client.Target{Name: "desk", Transport: client.Stdio, Command: "node server.js", Dir: "/srv/desk", Env: []string{"MODE=dev"}, Protocol: "2025-11-25"}
	saved, err := Saved()
	if err != nil || len(saved) != 2 || !reflect.DeepEqual([]client.Target{saved[0].Target, saved[1].Target}, []client.Target{remote, local}) {
		t.Errorf("got %+v, %v", saved, err)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAFileThatCannotBeReadIsNotReplaced(t *testing.T) {
	path := filepath.Join(isolate(t), "own", "connections.json")
	for _, text := range []string{`{"version":2,"connections":[]}`, `{"version":1,"conn`} {
		write(t, path, text)
		err := Save(client.Target{Command: "x"})
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || string(after) != text {
			t.Errorf("%s became %s, %v", text, after, err)
		}
	}
}

func TestConcurrentSavesAreAllKept(t *testing.T) {
	isolate(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() { _ = Save(client.Target{Command: fmt.Sprint("server", i)}) })
	}
	group.Wait()
	if saved, err := Saved(); len(saved) != 8 {
		t.Errorf("got %+v, %v", saved, err)
	}
}

func TestOneServerWithTwoTokensIsTwoConnections(t *testing.T) {
	isolate(t)
	for _, token := range []string{"a", "b", "a"} {
		if err := Save(client.Target{URL: "https://example.invalid/mcp", Headers: []string{"Authorization: Bearer " + token}}); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := Saved(); err != nil || len(saved) != 2 {
		t.Errorf("got %+v, %v", saved, err)
	}
}

func TestDiscovery(t *testing.T) {
	home, workspace := isolate(t), t.TempDir()
	user, _ := os.UserConfigDir()
	t.Setenv("DESK_TOKEN", "abc")
	for path, text := range map[string]string{
		workspace + "/.mcp-tui-test.json":           `{"servers":{"own":{"command":"a b","args":["$(x)",8080],"env":{"N":1}}}}`,
		workspace + "/.mcp.json":                    "\ufeff" + `{"mcpServers":{"project":{"type":"http","url":"http://${UNSET_HOST:-h}/mcp","headers":{"A":"${DESK_TOKEN}"}},}} // end`,
		workspace + "/.vscode/mcp.json":             "{/* c */\r\n" + `"servers":{"code":{"command":"${workspaceFolder}/s"},"asks":{"command":"s","args":["${input:key}"]}}}`,
		workspace + "/.cursor/mcp.json":             `{"mcpServers":`,
		home + "/.claude.json":                      fmt.Sprintf(`{"projects":{%q:{"mcpServers":{"here":{"command":"h"}}},"/other":{"mcpServers":{"not":{"command":"n"}}}}}`, workspace),
		home + "/.cursor/mcp.json":                  `{"mcpServers":{"cursor":{"url":"http://h/sse"}}}`,
		user + "/Claude/claude_desktop_config.json": `{"mcpServers":{"desktop":{"command":"d","args":["${kept}"]},"odd":7,"listed":{"command":"d","env":["A=1"]}}}`,
		user + "/Code/User/settings.json":           `{"mcp":{"servers":{"settings":{"command":"s","env":{"T":"${env:DESK_TOKEN}"}}}}}`,
	} {
		write(t, path, text)
	}
	var got []string
	for _, f := range Discover(workspace) {
		line := fmt.Sprintf("%s/%s: %s %s %v", f.Host, f.Name, f.Transport, f.Address(), slices.Concat(f.Env, f.Headers))
		if f.Problem != nil {
			line = f.Host + "/" + f.Name + ": problem"
		}
		got = append(got, strings.ReplaceAll(line, workspace, "W"))
	}
	want := []string{
		`mcp-tui-test/own: stdio 'a b' '$(x)' 8080 [N=1]`,
		"Claude Code/project: http http://h/mcp [A: abc]",
		"VS Code/code: stdio W/s []",
		"VS Code/asks: problem",
		"Cursor/mcp.json: problem",
		"Claude Code/here: stdio h []",
		"Cursor/cursor: sse http://h/sse []",
		"Claude Desktop/desktop: stdio d '${kept}' []",
		"Claude Desktop/odd: problem",
		"Claude Desktop/listed: problem",
		"VS Code/settings: stdio s [T=abc]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestCommandsAsPeopleWriteThem(t *testing.T) {
	home := isolate(t)
	write(t, home+"/my server", "")
	for entry, want := range map[string]string{
		`{"command":"npx -y @desk/server 'a b' ~/notes"}`:       "npx -y @desk/server 'a b' H/notes in ",
		`{"command":"~/my server"}`:                             "'H/my server' in ",
		`{"command":" node ","args":["~/s.js","~x"],"cwd":"~"}`: "node H/s.js '~x' in H",
		`{"command":"a; b $(c)"}`:                               "'a; b $(c)' in ",
		`{"command":"MODE=dev node s.js"}`:                      "the command has = in it: put variables in env",
		`{"command":["node","s.js"]}`:                           "command is an array: put all but its first word in args",
	} {
		target, err := readServer([]byte(entry), &expander{})
		got := strings.ReplaceAll(target.Command+" in "+target.Dir, home, "H")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", entry, got, want)
		}
	}
}

func TestClaudeCodesFolderCanBeMoved(t *testing.T) {
	home := isolate(t)
	write(t, filepath.Join(home, ".claude.json"), `{"mcpServers": {"usual": {"command": "a"}}}`)
	write(t, filepath.Join(home, "work", ".claude.json"), `{"mcpServers": {"moved": {"command": "b"}}}`)
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, "work"))
	if found := Discover(t.TempDir()); len(found) != 1 || found[0].Name != "moved" {
		t.Errorf("found %+v", found)
	}
}

func TestVersionOneOfTheTokensOpensAndIsSavedPrivately(t *testing.T) {
	path := filepath.Join(isolate(t), "own", "tokens.json")
	sample, _ := os.ReadFile("testdata/tokens-v1.json")
	write(t, path, string(sample))
	err := Tokens{}.Change(t.Context(), "https://desk.example/other", func(stored client.Grant) client.Grant {
		return client.Grant{AccessToken: stored.AccessToken + "new"}
	})
	if info, _ := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatal(info.Mode(), err)
	}
	for server, want := range map[string]client.Grant{
		"https://desk.example/other": {AccessToken: "new"},
		"https://desk.example/mcp": {
			AccessToken: "access", RefreshToken: "refresh", Expiry: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC), Scopes: []string{"read"},
			Resource: "https://desk.example/mcp", TokenURL: "https://login.example/token", ClientID: "client", ClientSecret: "secret", AuthStyle: 2,
		},
	} {
		if got, err := (Tokens{}).Load(server); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", server, got, err)
		}
	}
}
