package core

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/schemas"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestListedToolsAreThePublishedOnes(t *testing.T) {
	for toolset, dir := range map[string]string{"full": "", "agent": "agent/", "classic": "classic/"} {
		t.Run(toolset, func(t *testing.T) {
			listed := start(t, "--toolset", toolset).Request("tools/list", nil).Objects("tools")
			equal(t, len(listed), map[string]int{"full": 27, "agent": 17, "classic": 12}[toolset])
			for _, tool := range listed {
				var published harness.Result
				file, _ := schemas.FS.ReadFile(dir + tool.String("name") + ".json")
				if err := json.Unmarshal(file, &published); err != nil || !reflect.DeepEqual(published, tool) {
					t.Errorf("%s differs from its published schema (%v)", tool.String("name"), err)
				}
			}
		})
	}
}

func TestDescriptionsAreSmallAndSchemasPlain(t *testing.T) {
	for toolset, limit := range map[string]int{"full": 22_000, "agent": 9_000} {
		t.Run(toolset, func(t *testing.T) { checkListing(t, toolset, limit) })
	}
}

func checkListing(t *testing.T, toolset string, limit int) {
	size := 0
	for _, tool := range start(t, "--toolset", toolset).Request("tools/list", nil).Objects("tools") {
		input, _ := json.Marshal(tool["inputSchema"])
		output, _ := json.Marshal(tool["outputSchema"])
		paid, _ := json.Marshal(args{"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]})
		size += len(paid)
		for _, form := range []string{`"type":[`, "$ref", "anyOf", "oneOf", "allOf", ":true"} {
			if bytes.Contains(input, []byte(form)) || form != "anyOf" && bytes.Contains(output, []byte(form)) {
				t.Errorf("a schema of %s holds %s", tool["name"], form)
			}
		}
		if tool.String("title") == "" || len(tool.Object("annotations")) < 4 {
			t.Errorf("%s lacks a title or annotations", tool["name"])
		}
	}
	if t.Logf("%d bytes", size); size > limit {
		t.Errorf("names, descriptions and input schemas must stay within %d bytes", limit)
	}
}

func TestEveryToolHasTheSameFieldsOnSuccessAndFailure(t *testing.T) {
	calls := map[string]args{
		"send_keys": {"keys": "x"}, "send_ctrl": {"key": "a"}, "expect_text": {"pattern": "x"}, "assert_contains": {"text": "x"},
		"assert_at_position": {"text": "x", "row": 0, "col": 0}, "capture_screen": {}, "get_line": {"row": 0},
		"get_screen_region": {"row_start": 0, "row_end": 1}, "get_cursor_position": {}, "close_session": {}, "close_terminal": {}, "advance_clock": {"seconds": 0},
		"wait_for": {"text": "x"}, "get_status": {}, "resize": {"width": 40, "height": 10}, "send_mouse": {"row": 0, "col": 0},
		"run_command": {"command": "x"}, "read_output": {},
		"send_signal": {"signal": "winch"}, "find_text": {"pattern": "x"}, "assert_snapshot": {"path": "a.snap"}, "export_session": {"path": "a.svg"},
	}
	for _, toolset := range []string{"full", "agent", "classic"} {
		t.Run(toolset, func(t *testing.T) {
			s := start(t, "--toolset", toolset)
			for _, tool := range s.Request("tools/list", nil).Objects("tools") {
				name := tool.String("name")
				if slices.Contains([]string{"launch_tui", "list_sessions", "screenshot", "mock_http", "set_date"}, name) {
					continue
				}
				s.Script(`printf '\033[?1000hx'; cat`)
				s.OK("expect_text", args{"session_id": "s", "pattern": "x"})
				for _, id := range []string{"absent", "s"} {
					arguments := maps.Clone(calls[name])
					arguments["session_id"] = id
					result := s.Has(s.Call(name, arguments), args{"success": id == "s", "session_id": id})
					equal(t, strings.Contains(result.String("error"), "no active session"), id != "s")
				}
			}
		})
	}
}

func TestClassicHasExactlyItsFieldsAndDefaults(t *testing.T) {
	s := startWith(t, harness.Options{Env: []string{"MCP_TUI_TOOLSET=classic"}})
	for _, step := range []struct {
		tool      string
		arguments args
		want      string
	}{
		{"list_sessions", nil, `{"reaped":{},"sessions":[],"success":true}`},
		{"launch_tui", args{"command": "cat"}, `{"command":"cat","error":null,"height":24,"mode":"stream","session_id":"default","success":true,"width":80}`},
		{"launch_tui", args{"command": "cat", "session_id": "b", "mode": "buffer"}, `{"command":"cat","error":null,"height":24,"mode":"buffer","session_id":"b","success":true,"width":80}`},
		{"send_keys", args{"keys": "hi"}, `{"error":null,"session_id":"default","success":true}`},
		{"expect_text", args{"pattern": "hi"}, `{"error":null,"outcome":"found","pattern":"hi","session_id":"default","success":true}`},
		{"capture_screen", nil, `{"error":null,"mode":"stream","screen":"hi","session_id":"default","success":true}`},
		{"assert_contains", args{"text": ""}, `{"error":null,"expected":"","found":"","passed":true,"screen_excerpt":null,"session_id":"default","success":true}`},
		{"get_cursor_position", nil, `{"col":2,"error":null,"row":0,"session_id":"default","success":true}`},
	} {
		got, _ := json.Marshal(s.Call(step.tool, step.arguments))
		equal(t, string(got), step.want)
	}
}

func TestArgumentsAsHostsSendThem(t *testing.T) {
	s := start(t)
	s.Has(s.OK("launch_tui", args{"command": `sh -c 'echo $A $B; cat'`, "dimensions": "100X30", "mode": "Stream", "cwd": nil, "env": `{"A":1.50,"B":true}`}),
		args{"width": 100, "height": 30, "mode": "stream"})
	s.OK("expect_text", args{"pattern": "^1.50 true$", "timeout": "30"})
	s.Has(s.OK("send_keys", args{"keys": "a", "press": `["b", "c"]`, "capture": "true"}), args{"screen": "1.50 true\nabc"})
	s.Has(s.OK("send_keys", args{"press": "["}), args{"bytes_sent": 1})
	s.Has(s.OK("get_line", args{"row": "1"}), args{"text": "abc["})
	s.Has(s.OK("get_line", args{"row": json.RawMessage("1.0")}), args{"text": "abc["})
	s.OK("find_text", args{"style": `{"bold":"true"}`})
}

func TestCallsThatDoNotFitTheSchemaNameTheArgument(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		tool      string
		arguments args
		want      string
	}{
		{"expect_text", args{"pattern": "a", "timeut": 1}, `"timeut"; did you mean "timeout"`},
		{"expect_text", nil, `missing required argument "pattern"`},
		{"expect_text", args{"pattern": 5}, `"pattern" must be a string`},
		{"expect_text", args{"pattern": "a", "timeout": "NaN"}, `"timeout" must be a number`},
		{"get_line", args{"row": 1.5}, `"row" must be an integer`},
		{"send_keys", args{"press": args{}}, `"press" must be a list`},
		{"send_keys", args{"keys": "a", "raw": "yes"}, `"raw" must be a boolean`},
		{"launch_tui", args{"command": "cat", "env": args{"A": []int{}}}, `"env" must be an object`},
		{"find_text", args{"style": args{"bld": true}}, `"style.bld"; did you mean "bold"`},
		{"list_sessions", args{"session_id": "a"}, `"session_id"`},
	} {
		result := s.Request("tools/call", args{"name": c.tool, "arguments": c.arguments})
		if text := result.Objects("content")[0].String("text"); !result.Bool("isError") || !strings.Contains(text, c.want) {
			t.Errorf("%s %v gave %q, want an error with %s", c.tool, c.arguments, text, c.want)
		}
	}
}

func TestBadValuesAreTypedAndChangeNothing(t *testing.T) {
	s := start(t)
	showInput(s, `\033[?1000h`)
	for _, c := range []struct {
		tool      string
		arguments args
		mention   string
	}{
		{"launch_tui", args{"session_id": "s", "command": "cat", "dimensions": "wide"}, "dimensions"},
		{"launch_tui", args{"session_id": "s", "command": "cat", "dimensions": "1001x24"}, "1000x500"},
		{"launch_tui", args{"session_id": "s", "command": "cat", "mode": "bufer"}, `"buffer"`},
		{"launch_tui", args{"session_id": "s", "command": "cat", "cwd": "missing"}, "cwd"},
		{"launch_tui", args{"session_id": "s", "command": "cat", "env": args{"A=B": "c"}}, "env"},
		{"launch_tui", args{"session_id": "s", "command": " "}, "empty"},
		{"launch_tui", args{"session_id": "s", "command": "sh -c 'x"}, "quote"},
		{"launch_tui", args{"session_id": "a\nb", "command": "cat"}, "control character"},
		{"launch_tui", args{"session_id": strings.Repeat("é", 65), "command": "cat"}, "128 bytes"},
		{"send_keys", args{}, "keys"},
		{"send_keys", args{"keys": "lost", "press": "Entr"}, "enter"},
		{"send_keys", args{"keys": "lost", "expect": "("}, "expect"},
		{"send_keys", args{"keys": "lost", "delay": 601}, "600"},
		{"send_keys", args{"keys": "lost", "raw": true, "paste": true}, "paste"},
		{"send_keys", args{"keys": strings.Repeat("x", 1<<20+1)}, "1 MiB"},
		{"send_keys", args{"keys": strings.Repeat("\n", 10001)}, "10000"},
		{"send_ctrl", args{"key": "nothing"}, "key"},
		{"expect_text", args{"pattern": strings.Repeat("x", 8193)}, "8 KiB"},
		{"expect_text", args{"pattern": "x", "timeout": -1}, "timeout"},
		{"get_line", args{"row": 24}, "0 to 23"},
		{"get_line", args{"row": 1e30}, "row"},
		{"get_screen_region", args{"row_start": 3, "row_end": 2}, "row_end"},
		{"assert_at_position", args{"text": "x", "row": 0, "col": -1}, "col"},
		{"capture_screen", args{"scrollback": -1}, "scrollback"},
		{"wait_for", args{"timeout": 1}, "nothing to wait for"},
		{"resize", args{"width": 0, "height": 5}, "width"},
		{"send_mouse", args{"row": 1}, "col"},
		{"send_mouse", args{"row": 1, "col": 1, "modifiers": "hyper"}, "hyper"},
		{"send_mouse", args{"action": "drag", "row": 1, "col": 1, "to_row": 99}, "to_row"},
		{"send_signal", args{"signal": "SIGTREM"}, "SIGTERM"},
		{"find_text", args{"style": args{"fg": "reddish"}}, "style.fg"},
		{"assert_snapshot", args{"path": "a", "mask": "("}, "mask"},
		{"export_session", args{"path": "a.doc"}, "format"},
	} {
		s.Fails("invalid_argument", c.tool, c.arguments, c.mention)
	}
	equal(t, s.Screen(), "READY")
}

func TestMalformedLinesAreAnsweredAndCostNoSession(t *testing.T) {
	s := start(t)
	s.Script("echo KEPT; cat")
	for line, code := range map[string]int{
		"not json": -32700, `{"a":1} {"b":2}`: -32700, "{}": -32600, "[]": -32600, "5": -32600,
		`{"id":9999,"method":"ping"}`: -32600, `"` + strings.Repeat("x", 17<<20) + `"`: -32600,
	} {
		s.WriteLine("\n" + line)
		refusal := s.Await("")
		equal(t, refusal.Error.Code, code)
		equal(t, refusal.ID != nil, strings.Contains(line, "9999"))
	}
	s.Sees("KEPT")
}

func TestPipedRequestsAreAnsweredAfterStdinEnds(t *testing.T) {
	s := start(t)
	s.Script("sleep .2; echo LATE; cat")
	soon, never := s.Begin("expect_text", args{"pattern": "LATE"}), s.Begin("expect_text", args{"pattern": "never", "timeout": 600})
	s.CloseStdin()
	s.Has(soon(), args{"outcome": "found"})
	s.Has(never(), args{"outcome": "error", "error_code": "no_session"})
}

func TestWaitsReportProgressAndCanBeCancelled(t *testing.T) {
	s := start(t, "--log-level", "debug")
	s.Launch("cat")
	s.WriteLine(`{"jsonrpc":"2.0","id":9999,"method":"tools/call",` +
		`"params":{"name":"expect_text","arguments":{"pattern":"never","timeout":600},"_meta":{"progressToken":"p"}}}`)
	if progress := s.Await("notifications/progress"); !bytes.Contains(progress.Params, []byte(`"progressToken":"p"`)) {
		t.Fatalf("progress is %s", progress.Params)
	}
	s.WriteLine(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9999}}`)
	harness.Eventually(t, "the wait has ended", func() bool { return strings.Contains(s.Stderr(), "tool=expect_text") })
	s.Type("still here")
	s.CloseStdin()
	for <-s.Exited; len(s.Unrequested) > 0; {
		if message := <-s.Unrequested; message.ID != nil {
			t.Fatalf("the cancelled call got the reply %s", message.Result)
		}
	}
}

func TestScreensAreResources(t *testing.T) {
	s := start(t)
	const uri = "tui://a%20b%2F%C3%A9/screen"
	s.Launch("cat", args{"session_id": "a b/é"})
	s.Await("notifications/resources/list_changed")
	equal(t, s.Request("resources/list", nil).Objects("resources")[0].String("uri"), uri)
	equal(t, s.Request("resources/templates/list", nil).Objects("resourceTemplates")[0].String("uriTemplate"), "tui://{session_id}/screen")
	s.Has(s.Request("resources/read", args{"uri": uri}).Objects("contents")[0], args{"text": ""})

	s.Request("resources/subscribe", args{"uri": uri})
	s.Type("hello")
	equal(t, string(s.Await("notifications/resources/updated").Params), `{"uri":"`+uri+`"}`)
	s.Has(s.Request("resources/read", args{"uri": uri}).Objects("contents")[0], args{"text": "hello"})

	s.OK("close_session", nil)
	s.Await("notifications/resources/updated")
	equal(t, len(s.Request("resources/list", nil).Objects("resources")), 0)
	if gone := s.Send("resources/read", args{"uri": uri}).Reply(); gone.Error == nil || !strings.Contains(gone.Error.Message, "no active session") {
		t.Fatalf("reading a closed session gave %+v", gone)
	}
}

func TestLogsNeverHoldInput(t *testing.T) {
	s := start(t, "--log-level", "debug")
	s.Launch("cat")
	s.Type("hunter2\n")
	s.Fails("invalid_argument", "send_keys", args{"press": "hunter2"})
	s.WriteLine("hunter2")
	s.Await("")
	if log := s.Stderr(); strings.Contains(log, "hunter2") || !strings.Contains(log, "tool=send_keys") {
		t.Fatalf("the log is:\n%s", log)
	}
}

func TestCommandLine(t *testing.T) {
	s := start(t)
	binary := harness.Quote(harness.Binary(t))
	for command, want := range map[string]struct {
		text   string
		status int
	}{
		binary + " --version":                   {"mcp-tui-test 0.", 0},
		binary + " --help":                      {"--max-sessions", 0},
		binary + " --toolset tiny":              {`unknown toolset "tiny"`, 2},
		binary + " --session-ttl -1":            {"--session-ttl is -1", 2},
		binary + " nonsense":                    {`unknown command "nonsense"`, 2},
		"MCP_TUI_MAX_SESSIONS=many " + binary:   {"MCP_TUI_MAX_SESSIONS", 2},
		"MCP_TUI_SESSION_TTL_S=never " + binary: {"MCP_TUI_SESSION_TTL_S", 2},
	} {
		s.Launch(command)
		s.Has(s.OK("wait_for", args{"exit": true, "text": want.text, "literal": true}), args{"exit_code": want.status})
	}
	s.Launch(binary)
	s.OK("expect_text", args{"pattern": `\Amcp-tui-test: waiting for an MCP client.*\n\z`})
	s.Press("ctrl+c")
	s.Has(s.OK("wait_for", args{"exit": true}), args{"exit_code": 0})
}

func TestTheTypeScriptClientEditsAFileInVim(t *testing.T) {
	s := start(t)
	testenv.Program(t, "vim")
	testenv.NodePackage(t, "@modelcontextprotocol/sdk")
	output, err := exec.Command("node", filepath.Join(testenv.Root(), "tests/node/vim-edit.mjs"), harness.Binary(t), s.Dir).CombinedOutput()
	if err != nil || string(output) != "27 tools\n" {
		t.Fatalf("%v: %s", err, output)
	}
	equal(t, s.Read("note.txt"), "hello from TypeScript\n")
}
