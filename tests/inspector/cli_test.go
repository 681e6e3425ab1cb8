package inspector_test

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func deskCLI(t *testing.T, flags ...string) func(status int, args ...string) ending {
	return func(status int, args ...string) ending {
		t.Helper()
		return inspect(t, status, slices.Concat([]string{"--cmd", fixture(t, "desk")}, flags, args)...)
	}
}

func TestListsFollowTheirPages(t *testing.T) {
	t.Parallel()
	desk := deskCLI(t)
	desk(0, "tool", "list").prints("attachments", "search_tickets   [R][I]", "workspace")
	var result struct {
		Tools      []json.RawMessage
		NextCursor *string
	}
	if err := json.Unmarshal([]byte(desk(0, "tool", "list", "--json").stdout), &result); err != nil || len(result.Tools) != 12 || result.NextCursor != nil {
		t.Errorf("%d tools, %v", len(result.Tools), err)
	}
	desk(0, "tool", "describe", "search_tickets").prints("Annotations: read-only, idempotent", "query*", "[integer 1–50, default 10]", "opened.after", "total*")
	desk(0, "resource", "list").prints("desk://handbook", "desk://tickets/{id}")
	desk(0, "prompt", "list").prints("apology   days")
	inspect(t, 1, "--cmd", fixture(t, "faulty")+" endless", "tool", "list").remarks(`gives the cursor "again" twice`)
	inspect(t, 1, "--cmd", fixture(t, "faulty")+" null", "tool", "list").remarks("no object as its result")
	inspect(t, 1, "--cmd", fixture(t, "faulty")+` '{"tools":[null]}'`, "tool", "list").remarks("an entry that is not an object")
	inspect(t, 1, "--cmd", fixture(t, "faulty")+` '{"tools":[{"name":"null","description":5}]}'`, "tool", "list").remarks("the result's tools.0.description has the wrong type")
	inspect(t, 0, "--cmd", fixture(t, "faulty")+" fragile", "resource", "list").prints("x:notes").remarks("templates are left out", "not written yet")
}

func TestCallsAndTheirStatus(t *testing.T) {
	t.Parallel()
	desk := deskCLI(t)
	desk(0, "tool", "call", "search_tickets", "--args", `{"status":"open"}`, "query=007", "limit=5", "assignee:=null", "opened.after=2026-01-01").
		prints(`{"status":"open","query":"007","limit":5,"assignee":null,"opened":{"after":"2026-01-01"}}`)
	desk(0, "tool", "call", "attachments").prints("2/4 image", "image/png, 2.0 KiB", "desk://handbook", "12345678901234567890")
	desk(1, "tool", "call", "merge_tickets").prints("nothing to merge")
	desk(2, "tool", "call", "search_tickets", "query=x", "limit=99").remarks("limit: 99 is above the maximum of 50")
	desk(0, "tool", "call", "search_tickets", "limit=many", "--send-anyway").prints(`"limit":"many"`).remarks("sent although")
	desk(2, "tool", "call", "search_tickets", "query=a", "query:=\"b\"").remarks("query is given twice")
	desk(2, "tool", "call", "serch_tickets").remarks(`the nearest is "search_tickets"`)
	desk(1, "tool", "call", "serch_tickets", "--send-anyway", "--json").prints(`"code": -32602`)
	desk(0, "resource", "read", "desk://tickets/7").prints("contents of desk://tickets/7")
	desk(1, "resource", "read", "desk://nothing").remarks("-32602")
	desk(0, "prompt", "get", "apology", "days=3").prints("Apologise for 3 days")
	desk(2, "prompt", "get", "apology").remarks("days: is required")
}

func TestBadUsageRunsNothing(t *testing.T) {
	t.Parallel()
	dir := harness.Folder(t)
	marker := filepath.Join(dir, "ran")
	for want, args := range map[string][]string{
		"needs a terminal":      {},
		`the nearest is "tool"`: {"tools"},
		"needs one of":          {"tool"},
		"usage:":                {"tool", "describe"},
		"not both":              {"--url", "http://127.0.0.1/", "verify"},
		"unknown protocol":      {"--protocol", "1999", "verify"},
		"unknown transport":     {"--transport", "ws", "verify"},
		"debug, info":           {"--server-log-level", "loud", "verify"},
		"not valid JSON":        {"--elicit-stub", "{", "verify"},
		"JSON: line 2":          {"--elicit-stub", "{\"a\":1,\n}\n", "verify"},
		"accept, decline":       {"--elicit-stub", `{"_action":"maybe"}`, "verify"},
		`unknown key "txt"`:     {"--sampling-stub-file", write(t, dir, "reply.json", `{"txt":"x"}`), "verify"},
		"file://":               {"--roots-file", write(t, dir, "roots.json", `{"roots":[{"uri":"/tmp"}]}`), "verify"},
	} {
		inspect(t, 2, append([]string{"--cmd", "touch " + marker}, args...)...).remarks(want)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("the command ran")
	}
}

func TestStubsAnswerRoundsAndDirectRequests(t *testing.T) {
	t.Parallel()
	for protocol, shown := range map[string]string{"2026-07-28": "round 2: sampling/createMessage (summary)", "2025-11-25": "server request: sampling/createMessage"} {
		desk, dir := deskCLI(t, "--protocol", protocol), harness.Folder(t)
		desk(0, "--elicit-stub", `{"priority":"p1"}`, "--sampling-stub", "brief", "tool", "call", "escalate_ticket").
			prints(`"content":{"hours":4,"priority":"p1"}`, `"text":"brief"`).remarks(shown)
		desk(0, "--elicit-stub-file", write(t, dir, "a.json", "\ufeff{\"_action\":\"decline\"}\r\n"),
			"--sampling-stub-file", write(t, dir, "s.json", `{"text":"t","model":"m","role":"user","stopReason":"maxTokens"}`), "tool", "call", "escalate_ticket").
			prints(`{"action":"decline"}`, `"model":"m","role":"user","stopReason":"maxTokens"`)
		desk(2, "--elicit-stub", `{"priority":"p9"}`, "tool", "call", "escalate_ticket").remarks("the stub does not fit the form: priority")
		desk(0, "--sampling-tool-use", `search:{"q":"a:b"}`, "tool", "call", "triage").prints(`"name":"search","input":{"q":"a:b"}`, `"stopReason":"toolUse"`)
		desk(0, "--elicit-stub", `{"_action":"accept"}`, "tool", "call", "sign_in").prints(`{"action":"accept"}`).
			remarks("Sign in to the supplier.", "https://xn--dsk-bma.example/login?state=7", "host:  xn--dsk-bma.example", "punycode", "reply: accept")
		desk(0, "--root", "a=/x y", "--root", "/b", "--roots-file", write(t, dir, "r.json", `{"roots":[{"name":"z","uri":"file:///z"}]}`), "tool", "call", "workspace").
			prints(`[{"name":"z","uri":"file:///z"},{"name":"a","uri":"file:///x%20y"},{"uri":"file:///b"}]`)
		desk(0, "--elicit-stub", `{"_content":{"confirm":true,"_action":"x"}}`, "resource", "read", "desk://payroll").prints(`{"_action":"x","confirm":true}`)
		desk(0, "--elicit-stub", `{"confirm":false}`, "prompt", "get", "farewell").prints(`"confirm":false`)
	}
	deskCLI(t)(2, "tool", "call", "escalate_ticket").remarks("--elicit-stub")
}

func TestNotifications(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"2026-07-28", "2025-06-18"} {
		desk := deskCLI(t, "--protocol", protocol)
		logged := desk(0, "--server-log-level", "info", "tool", "call", "reindex")
		if want := "server log [error] desk.index: one ticket is unreadable\n"; logged.stderr != want || logged.stdout != "reindexed\n" {
			t.Errorf("on %s: %q and %q", protocol, logged.stdout, logged.stderr)
		}
		lacks(t, desk(0, "--watch-notifications", "tool", "call", "reindex").remarks("notification progress: 1/2 halfway\n").stderr, "server log")
	}
}

func TestStatelessHTTPWithAHeader(t *testing.T) {
	t.Parallel()
	url := listen(t, fixture(t, "desk"), "-http", "-token", "opensesame") + "/mcp"
	const header = "Authorization: Bearer opensesame"
	inspect(t, 2, "--url", url, "tool", "list").remarks("HTTP 401 Unauthorized: who are you?")
	inspect(t, 2, "--url", url+"x", "--header", header, "tool", "list").remarks("HTTP 404")
	inspect(t, 0, "--url", url, "--header", header, "--elicit-stub", `{"priority":"p2"}`, "--sampling-stub", "s", "tool", "call", "escalate_ticket").remarks("round 3: result")
	inspect(t, 1, "--url", url, "--header", header, "--json", "resource", "read", "desk://nothing").prints(`"code": -32602`)
}

func TestServerEverything(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"http", "sse"} {
		flags := everything(t, transport)
		inspect(t, 0, append(flags, "tool", "call", "get-sum", "a=2", "b=40")...).prints("42")
		inspect(t, 0, append(flags, "--sampling-stub", "a canned reply", "tool", "call", "trigger-sampling-request", "prompt=hi")...).prints("a canned reply")
		inspect(t, 0, append(flags, "verify")...).prints("protocol 2025-11-25", "WARN  unknown tool")
	}
}

func TestVerify(t *testing.T) {
	t.Parallel()
	inspect(t, 0, "--cmd", harness.Binary(t), "verify").prints("0 with warnings, 0 failed")
	deskCLI(t)(1, "verify", "--json").prints(`"passed": false`, "12 tools in 3 pages", "unknown tool cursor", "notify: inputSchema at the root: oneOf stands at the top")
	inspect(t, 1, "--cmd", fixture(t, "faulty"), "verify").prints(`"die" is listed twice`, `"text" is not a JSON Schema type`,
		"the type is an array", "the boolean true", "FAIL  unknown tool", "not a JSON-RPC message: listening on stdio")
	died := inspect(t, 1, "--cmd", fixture(t, "faulty")+" fragile", "verify").prints("FAIL  unknown tool\n        the server exited with status 7", "WARN  remaining requests")
	lacks(t, died.stdout, "prompt list")
}

func TestAFaultyServer(t *testing.T) {
	t.Parallel()
	faulty := fixture(t, "faulty")
	inspect(t, 2, "--cmd", "echo no licence >&2; exit 3", "tool", "list").remarks("exited with status 3", "Its stderr:\n  no licence\n")
	inspect(t, 2, "--cmd", "sleep 600", "--timeout", "0.1", "tool", "list").remarks("no answer within 100ms")
	inspect(t, 2, "--cmd", faulty, "tool", "call", "die").remarks("exited with status 7", "out of tickets")
	inspect(t, 1, "--cmd", faulty, "tool", "call", "liar", "--json").prints(`"unheardOf": 1.50`).remarks(`outputSchema: count: "three"`)
	inspect(t, 1, "--cmd", faulty, "tool", "call", "hologram").remarks("broke the protocol", "hologram")
	inspect(t, 0, "--cmd", faulty, "--protocol", "2025-11-25", "tool", "list").remarks("the server chose 2025-06-18")
}

func TestOlderServersThatCannotTakeDiscovery(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"strict", "silent"} {
		inspect(t, 0, "--cmd", fixture(t, "faulty")+" "+fault, "tool", "list").prints("liar")
	}
}

func TestTheCLIPassesOnNoEscapeSequence(t *testing.T) {
	t.Parallel()
	for command, status := range map[string]int{
		"tool list": 0, "tool list --json": 0, "tool describe escapes": 0, "tool call escapes --watch-notifications": 0,
		"tool call escapes --json": 0, "tool call die": 2, "resource read x:y": 1, "verify": 1, "verify --json": 1,
	} {
		ended := inspect(t, status, append([]string{"--cmd", fixture(t, "faulty")}, strings.Fields(command)...)...)
		holds(t, ended.stdout+ended.stderr, "]0;owned")
		lacks(t, ended.stdout+ended.stderr, "\x1b", "\a", "\u009b", "\u202e")
	}
}

func TestAnInterruptStopsTheServerAndItsChildren(t *testing.T) {
	t.Parallel()
	command := inspectCommand(t, "--cmd", "trap '' TERM; sleep 600 & echo $! >child; exec "+fixture(t, "desk"), "--watch-notifications", "tool", "call", "wait")
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	server := 0
	for lines := bufio.NewScanner(stderr); server == 0 && lines.Scan(); {
		_, number, _ := strings.Cut(lines.Text(), "waiting in process ")
		server, _ = strconv.Atoi(number)
	}
	text, _ := os.ReadFile(filepath.Join(command.Dir, "child"))
	child, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	_ = command.Process.Signal(os.Interrupt)
	_, _ = io.Copy(io.Discard, stderr)
	if err := command.Wait(); command.ProcessState.ExitCode() != 2 || server == 0 || child == 0 {
		t.Fatalf("%v, with server %d and child %d", err, server, child)
	}
	harness.AwaitGone(t, server, child)
}

func TestAToolThatNeedsAStubIsHintedAt(t *testing.T) {
	t.Parallel()
	inspect(t, 2, append(everything(t, "stdio"), "tool", "call", "trigger-sampling-request")...).remarks("lists no tool", "--sampling-stub")
}

func TestAReaderThatLeavesStillStopsTheServer(t *testing.T) {
	t.Parallel()
	command := inspectCommand(t, "--cmd", "sleep 600 & echo $! >child; exec "+fixture(t, "desk"), "tool", "list")
	stdout, _ := command.StdoutPipe()
	_ = stdout.Close()
	if err := command.Run(); command.ProcessState.ExitCode() != 2 {
		t.Error(err)
	}
	text, _ := os.ReadFile(filepath.Join(command.Dir, "child"))
	child, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	harness.AwaitGone(t, child)
}
