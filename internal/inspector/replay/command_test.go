package replay

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

// words runs a command line with a function in place of the program, and returns what that was given.
func words(t *testing.T, command string, env ...string) []string {
	t.Helper()
	shell := exec.Command("/bin/sh", "-c", `show() { printf '%s\0' "$@"; }; show `+command)
	shell.Env = env
	output, err := shell.Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
}

func call(t *testing.T, name, arguments string) client.Call {
	t.Helper()
	object, err := rawjson.ParseObject(arguments)
	if err != nil {
		t.Fatal(err)
	}
	return client.Call{Request: client.Request{Kind: client.Tool, Name: name, Arguments: object,
		Schema: []byte(`{"properties":{"s":{"type":"string"},"either":{"type":["integer","string"]}}}`)}}
}

func TestACommandGivesTheSameArguments(t *testing.T) {
	made := call(t, "-$(odd)'name", `{"s":"it's $HOME; \u001b\n","either":"12","keys":"a b","n":null,"o":{"x":[1]},"a=b":1}`)
	command, variables := Command(client.Target{Command: "server 'a b'"}, "", made)
	got := words(t, command)
	head := []string{"mcp-tui-test", "inspect", "--cmd", "server 'a b'", "tool", "call", "--args", `{"a=b":1}`, "--", made.Name}
	if !slices.Equal(got[:len(head)], head) || len(variables) > 0 {
		t.Fatalf("got %q, with %q", got, variables)
	}
	var read rawjson.Object
	for _, assignment := range got[len(head):] {
		if err := schema.New(made.Schema).Assign(&read, assignment); err != nil {
			t.Fatal(err)
		}
	}
	if want := made.Arguments.Without("a=b").Raw(); !rawjson.Equal(read.Raw(), want) {
		t.Errorf("%s gives %s, want %s", command, read.Raw(), want)
	}
}

func TestCredentialsAreLeftOut(t *testing.T) {
	for _, target := range []client.Target{
		{URL: "https://example.invalid/mcp", Headers: []string{"Authorization: Bearer hunter2"}},
		{URL: "https://example.invalid/mcp?team=red&api_key=hunter2"},
		{URL: "https://me:hunter2@example.invalid/mcp"},
		{Command: "server", Env: []string{"GITHUB_PAT=hunter2"}},
		{Command: "server", Env: []string{"DATABASE_URL=postgres://me:hunter2@db/x"}},
		{Command: "API_KEY=hunter2 server"},
		{Command: "server --token hunter2"},
		{Command: `server --client-secret="hunter2"`},
		{Command: "docker run -e DB_PASSWORD=hunter2 image"},
		{Command: "proxy --header 'X-Team: hunter2'"},
		{Command: "server postgres://me:hunter2@db/x"},
		{Command: `server --config '{"apiKey":"hunter2"}'`},
		{Command: `sh -c 'server --token hunter2'`},
		{Command: `server 'unclosed hunter2`},
	} {
		command, variables := Command(target, "", call(t, "t", `{}`))
		if strings.Contains(command, "hunter2") || len(variables) != 1 {
			t.Errorf("%+v gives %s, with %q", target, command, variables)
		}
	}
	command, _ := Command(client.Target{Command: "s"}, "", call(t, "t", `{"login":{"password":"hunter2"},"key":"enter","pageToken":"p2","max_tokens":"9"}`))
	if strings.Contains(command, "hunter2") || !strings.HasSuffix(command, `key=enter pageToken=p2 'max_tokens:="9"'`) {
		t.Errorf("got %s", command)
	}
}

func TestACredentialComesBackFromTheEnvironment(t *testing.T) {
	for _, line := range []string{"server --token hunter2 -v", `sh -c 'server --token hunter2'`} {
		command, variables := Command(client.Target{Command: line}, "", call(t, "t", `{}`))
		env := variables[0] + "=new"
		inner := words(t, words(t, command, env)[3], env)
		if inner[0] == "sh" {
			inner = words(t, inner[2], env)
		}
		if !slices.Equal(inner[:3], []string{"server", "--token", "new"}) {
			t.Errorf("%s runs %q", command, inner)
		}
	}
}

func TestCredentialsAreHiddenInMessages(t *testing.T) {
	for message, want := range map[string]string{
		`{"credentials":{"type":"basic","value":"hunter2"}}`:                                 `{"credentials":{"type":"basic","value":"[redacted]"}}`,
		`{"text":"dialling postgres://me:hunter2@db/x now"}`:                                 `{"text":"dialling postgres://[redacted]@db/x now"}`,
		`{"inputSchema":{"properties":{"token":{"title":"The token","default":"hunter2"}}}}`: `{"inputSchema":{"properties":{"token":{"title":"The token","default":"[redacted]"}}}}`,
	} {
		s := newSecrets()
		if got := s.blank(string(s.hideInJSON([]byte(message)))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
