package replay

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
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
		{URL: "https://example.invalid/s/Zq7hunter2x9KpL4mW/mcp"},
		{URL: "https://example.invalid/mcp?profile=Zq7hunter2x9KpL4mW"},
		{URL: "https://example.invalid/mcp", Headers: []string{"X-Team: Zq7hunter2x9KpL4mW"}},
		{Command: "server", Env: []string{"DESK=Zq7hunter2x9KpL4mW"}},
		{Command: "server", Env: []string{`HEADERS={"Authorization":"Bearer hunter2"}`}},
		{Command: "server Zq7hunter2x9KpL4mW=="},
		{Command: "server Zq7hunter2x/9KpL4mW+"},
		{Command: "server -k=Zq7hunter2x9KpL4mW"},
		{Command: "proxy -H 'X-Team: hunter2'"},
		{Command: "proxy --header='X-Team: hunter2'"},
		{Command: "server 'Host=db;Password=hunter2;Pooling=true'"},
		{Command: `server "postgres://me:hunter2@$PGHOST/x"`},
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

func TestAnOrdinaryCommandIsKept(t *testing.T) {
	for _, line := range []string{
		"npx -y @modelcontextprotocol/server-everything@2025.11.25 --port=8080",
		"uvx awslabs.s3-tables-mcp-server --model claude-3-5-sonnet-20241022 --region ap-southeast-2",
		"/nix/store/9x2k7v4q1m8c5z3b6n0d-node/bin/node build/getUserProfileById.js Documents/MyS3Files",
		`MODE=production server --token "$DESK" --key $(cat key) -c desk.toml`,
	} {
		command, variables := Command(client.Target{Command: line}, "", call(t, "t", `{"s":"password = ask()"}`))
		if got := words(t, command); got[3] != line || len(variables) > 0 {
			t.Errorf("%s became %s", line, command)
		}
	}
}

func TestAnArgumentThatItsSchemaCallsSecretIsLeftOut(t *testing.T) {
	made := call(t, "t", `{"logins":[{"user":"someone","word":"swordfish"}]}`)
	made.Schema = []byte(`{"properties":{"logins":{"items":{"properties":{"word":{"anyOf":[{"type":"string","format":"password"},{"type":"null"}]}}}}}}`)
	command, _ := Command(client.Target{Command: "s"}, "", made)
	if got := words(t, command, "MCP_WORD=new"); got[len(got)-1] != `logins=[{"user":"someone","word":"new"}]` {
		t.Errorf("got %s", command)
	}
}

func TestWhatAServerRepeatsOfItsConnectionIsHidden(t *testing.T) {
	t.Setenv("DESK", "swordfish")
	t.Setenv("DESK_DATABASE", "postgres://me:inherited@db/x")
	for repeated, target := range map[string]client.Target{
		"swordfish":           {Command: `server --token "$DESK"`},
		"inherited":           {Command: "server"},
		"inline":              {Command: "TEAM=inline server"},
		"docker":              {Command: "run -e TEAM=docker image"},
		"in-query":            {URL: "http://h/mcp?team=in-query"},
		"bWU6aHVudGVyMg==":    {URL: "http://me:hunter2@h/mcp"},
		"hunter2":             {URL: "http://h/mcp", Headers: []string{"Authorization: Basic bWU6aHVudGVyMg=="}},
		"a%2Fb%2Bc%3D":        {URL: "http://h/mcp", Headers: []string{"X-Team: a/b+c="}},
		"0123456789abcdef":    {URL: "http://h/mcp", Headers: []string{"Cookie: theme=dark; sid=0123456789abcdef"}},
		"in-json-1":           {Command: "server", Env: []string{`HEADERS={"Authorization": "Bearer in-json-1"}`}},
		"in-a-url":            {Command: "server", Env: []string{"DATABASE=postgres://me:in-a-url@db/x"}},
		"second/line/of/pem2": {Command: "server", Env: []string{"PEM=first\nsecond/line/of/pem2\n"}},
	} {
		s := newSecrets()
		s.hideInTarget(target, anySetting)
		if got := s.blank(s.hideInLog("using " + repeated + " now")); got != "using [redacted] now" {
			t.Errorf("%+v: %s", target, got)
		}
	}
}

func TestCredentialsAreHiddenInALog(t *testing.T) {
	// In pieces, so that no scanner takes them for real ones.
	issued, jwt := "ghp"+"_"+strings.Repeat("a1", 18), "eyJ"+"hbGciOiJub25lIn0.eyJ"+"zdWIiOiJtZSJ9.c2ln"
	for line, want := range map[string]string{
		"login user=me password=swordfish retries=3":                           "login user=me password=# retries=3",
		`{"level":30,"apiKey":"two \"words\"","msg":"up"}`:                     `{"level":30,"apiKey":"#","msg":"up"}`,
		`{'db_password': 'sword fish', 'port': 1}`:                             `{'db_password': '#', 'port': 1}`,
		`body: "{\"token\":\"abc\"}"`:                                          `body: "{\"token\":\"#\"}"`,
		"> Authorization: Bearer abc.def":                                      "> Authorization: Bearer #",
		"OPENAI_KEY = abc":                                                     "OPENAI_KEY = #",
		"running desk --api-key abc --verbose":                                 "running desk --api-key # --verbose",
		"sent " + issued + ", then " + jwt + ".":                               "sent #, then #.",
		"GET 'https://h/a?sig=abc&page=2', 200":                                "GET 'https://h/a?sig=#&page=2', 200",
		"issue_key: DESK-12, PASS: 3, tokens: 120, sk-learn-is-a-library-name": "issue_key: DESK-12, PASS: 3, tokens: 120, sk-learn-is-a-library-name",
	} {
		s := newSecrets()
		if got := strings.ReplaceAll(s.blank(s.hideInLog(line)), redacted, "#"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	s := newSecrets()
	s.hideInLog("token: expired, secret: abc123")
	if got := s.blank(s.hideInText("expired abc123")); got != "expired [redacted]" {
		t.Errorf("elsewhere, got %s", got)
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

func TestExpansionsBesideACredentialAreKept(t *testing.T) {
	for _, line := range []string{
		`"db://me:hunter2@$DB/x"`, `db://me:hunter2@$DB/x`, `'db://me:hunter2@'$DB/x`, `"$(echo db://me:hunter2@$DB/x)"`,
	} {
		command, variables := Command(client.Target{Command: "server " + line}, "", call(t, "t", `{}`))
		if len(variables) != 1 {
			t.Fatalf("%s has %q", command, variables)
		}
		env := []string{variables[0] + "=you:new", "DB=there"}
		if got := words(t, words(t, command, env...)[3], env...); got[1] != "db://you:new@there/x" {
			t.Errorf("%s runs %q", command, got)
		}
	}
}

func TestCredentialsAreHiddenInMessages(t *testing.T) {
	for message, want := range map[string]string{
		`{"credentials":{"type":"basic","value":"hunter2"}}`:                                 `{"credentials":{"type":"basic","value":"[redacted]"}}`,
		`{"text":"[{\"password\":\"word\"}]"}`:                                               `{"text":"[{\"password\":\"[redacted]\"}]"}`,
		`{"text":"token: the one to use\nAPI_KEY=hunter2"}`:                                  `{"text":"token: the one to use\nAPI_KEY=[redacted]"}`,
		`{"text":"dialling postgres://me:hunter2@db/x now"}`:                                 `{"text":"dialling postgres://[redacted]@db/x now"}`,
		`{"inputSchema":{"properties":{"token":{"title":"The token","default":"hunter2"}}}}`: `{"inputSchema":{"properties":{"token":{"title":"The token","default":"[redacted]"}}}}`,
	} {
		s := newSecrets()
		if got := s.blank(string(s.hideInJSON([]byte(message)))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
