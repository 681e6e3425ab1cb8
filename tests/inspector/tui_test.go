package inspector_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestBrowsing(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.sees("fetched · ttl 10m0s · private", "order_parts [D][O]", "[D] destructive  [R] read-only  [I] idempotent  [O] open-world")
	ui.Press("7", "j")
	ui.sees("Annotations: read-only, idempotent")
	ui.Press("r")
	ui.sees("cached · ttl 10m0s · private")
	ui.Press("5", "e")
	ui.sees("hosts reject: inputSchema at the root: oneOf")
	ui.Press("b", "tab", "enter")
	ui.sees("contents of desk://handbook")
	ui.Press("b", "end", "enter")
	ui.Type("a/b\n")
	ui.sees("contents of desk://tickets/a%2Fb")
	ui.back()
	ui.Press("right", "enter")
	ui.Type("3\n")
	ui.sees("Apologise for 3 days")
	ui.Press("ctrl+l")
	ui.sees("12 tools: cached · ttl 10m0s · private")
	ui.Press("tab")
	ui.sees("← prompts/get")
	ui.Press("ctrl+c")
	ui.exits()
}

func TestTheSmallestTerminalStillShowsTheList(t *testing.T) {
	t.Parallel()
	ui := newTerminal(t)
	ui.launch("40x12", "--cmd", fixture(t, "desk"))
	ui.sees("▸ 1 attachments", "2 escalate")
}

func TestAThousandTools(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk")+" -many 1000")
	ui.Press("end", "up*3")
	ui.sees("1009/1012", "▸   tool_1000")
}

func TestTheFormChecksBeforeItSends(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.open("search")
	ui.sees("status [open | pending | closed]", "limit [integer 1–50, default 10]", "The result will appear here.")
	ui.Type("printer\t\t99\t12\t")
	ui.Press("ctrl+n", "enter")
	ui.sees("integer|string → integer", "✗ limit: 99 is above the maximum of 50", "▸ limit", "Not sent.", "The result will appear here.")
	ui.Press("ctrl+o")
	ui.sees("! sent although limit: 99")
	ui.Press("ctrl+c")
	ui.copied("\"limit\": 99,\n    \"queue\": 12,\n    \"assignee\": null\n")
	ui.back()

	ui.open("order")
	ui.Press("ctrl+a")
	ui.Type("A-1\t\ttrue\n")
	ui.sees("✗ phone: is required", "▸ phone")
	ui.Type("555\n")
	ui.sees(`got {"parts":[{"sku":"A-1"}],"express":true,"phone":"555"}`)
	ui.back()

	ui.open("notify")
	ui.sees("A form cannot hold this schema: it is a choice between 2 objects")
	ui.Type(`"sms":"1"\n`)
	ui.sees(`got {"sms":"1"}`)
}

func TestTheResultPanel(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.open("history")
	ui.Press("enter")
	ui.matches(`^ ╭─ ✓ Result.* lines 1–\d+ of 200  PgDn ▼`)
	ui.Press("shift+down")
	ui.matches(`lines 2–\d+ of 200  PgUp ▲  PgDn ▼`)
	ui.Press("ctrl+end")
	ui.sees("entry 200", "200 of 200  PgUp ▲ ─")
	ui.OK("resize", harness.Args{"width": 120, "height": 30})
	ui.matches(`\[ Back \] +╭─ ✓ Result`)
	ui.OK("resize", harness.Args{"width": 119, "height": 30})
	ui.matches(`^ ╭─ ✓ Result`)
	ui.back()

	ui.open("search")
	ui.Type("x\n")
	ui.sees(`"total": 2`)
	lacks(t, ui.Screen(), "structuredContent")
	ui.Has(ui.OK("find_text", harness.Args{"pattern": `"T-1042"`}).Objects("matches")[0].Object("style"), harness.Args{"fg": "green"})
	ui.Press("up", "v")
	ui.sees("tickets[0].id")
	ui.Press("4", "enter")
	ui.sees("Sent tickets[0].id to the terminal clipboard (OSC 52)", "found none of")
	ui.Has(ui.OK("get_status", nil), harness.Args{"clipboard": "T-1042"})
}

func TestTheSystemClipboard(t *testing.T) {
	t.Parallel()
	cat, sleep := testenv.Program(t, "cat"), testenv.Program(t, "sleep")
	ui := browse(t, "--cmd", fixture(t, "desk"))
	install := func(script string) {
		for _, name := range []string{"wl-copy", "wl-paste", "pbcopy", "pbpaste"} {
			write(t, ui.programs, name, "#!/bin/sh\n"+script)
		}
	}
	install("case $0 in *copy) " + cat + " >held;; *) " + cat + " held;; esac")
	ui.open("merge")
	ui.Press("enter")
	ui.sees("✗ Tool error")
	ui.Press("ctrl+c")
	ui.sees("Copied result to clipboard")
	ui.back()
	ui.open("search")
	ui.Press("ctrl+v")
	ui.matches(`query\* \[string\] +nothing to merge`)

	install("exec " + sleep + " 600")
	ui.Press("up", "c")
	ui.copied("'query=nothing to merge'")
	ui.sees("did not finish within 2s")
}

func TestAnsweringTheServer(t *testing.T) {
	t.Parallel()
	for protocol, shown := range map[string]string{"2026-07-28": "round 1: elicitation/create (route)", "2025-11-25": "server request: elicitation/create"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			ui := newTerminal(t)
			ui.launch("200x50", "--cmd", fixture(t, "desk"), "--protocol", protocol)
			ui.sees("Tools (")
			ui.open("escalate")
			ui.Press("enter")
			ui.sees("Where should T-1042 go?")
			ui.OK("send_keys", harness.Args{"keys": "\x1b[D\t \x1b[C \x1b[C \r", "raw": true})
			ui.sees("‹ Today ›", "[x] Security", "has too many items; the most is 2")
			ui.Press("space", "enter")
			ui.sees("You write for busy engineers.", "Summarise ticket T-1042.")
			ui.Type("it's broken\n")
			ui.sees(shown, `{"hours":4,"priority":"p2","teams":["hw","net"]}`, "→ text: it's broken")

			ui.Press("c")
			ui.copied("tool call escalate_ticket")
			finish(t, 0, shell(t, ui.clipboard())).prints(`"teams":["hw","net"]`, `"text":"it's broken"`)
			ui.Press("b", "enter")
			ui.sees("Where should T-1042 go?")
			ui.Press("ctrl+c")
			ui.sees("Cancelled")
			ui.back()

			ui.open("sign_in")
			ui.Press("enter")
			ui.sees("Host: xn--dsk-bma.example", "punycode", "https://xn--dsk-bma.example/login?state=7", "Sign in to the supplier.")
			ui.Press("right", "enter")
			ui.sees(`{"action":"decline"}`)
			ui.back()

			ui.open("workspace")
			ui.Type("Rasrc=/srv/a\na/srv/b\n")
			ui.sees("file:///srv/b")
			ui.Type("xb\n")
			ui.sees(`"roots":[{"name":"src","uri":"file:///srv/a"}]`)
			ui.Press("b", "shift+tab")
			if protocol == "2025-11-25" {
				ui.sees("heard that the roots changed")
			} else {
				ui.sees("subscriptions/acknowledged")
				lacks(t, ui.Screen(), "heard that the roots changed")
			}
		})
	}
}

func TestSamplingCanBeRejectedOrUseATool(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.open("triage")
	ui.Press("enter")
	ui.sees("input round 1", "offered tool search")
	ui.Press("esc")
	ui.sees("✗ Failed", "the user rejected")
	ui.Press("enter")
	ui.sees("offered tool search")
	ui.Type("\t \t{\"q\":1}\n")
	ui.sees("2 rounds", `tool use search: { "q": 1 }`)
}

// shell runs a script with the binary on its PATH.
func shell(t *testing.T, script string, env ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "/bin/sh", "-c", script)
	command.Env = append(append(harness.Environment(harness.Folder(t)), "PATH="+filepath.Dir(harness.Binary(t))), env...)
	return command
}

func TestEventsAndTheirFilters(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"), "--server-log-level", "debug")
	ui.Press("left")
	ui.sees("subscriptions/acknowledged")
	ui.Press("right", "7", "enter", "enter")
	ui.sees("reindexed")
	ui.Press("b", "left")
	ui.sees("Tools (13)", "[debug] desk.index: opening the index", "1/2 halfway", "list changed tools")
	ui.Press("enter")
	ui.sees(`"method": "notifications/tools/list_changed"`)
	ui.Press("b", "f12", "tab*2")
	ui.sees("opening the index")
	ui.Press("l", "2")
	ui.loses("halfway")
	ui.sees("log level ≥ info", "one ticket is unreadable")
	lacks(t, ui.Screen(), "opening the index")
}

func TestAnExportReplaysWithoutItsCredentials(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--url", listen(t, fixture(t, "desk"), "-http", "-token", "opensesame")+"/mcp", "--header", "Authorization: Bearer opensesame")
	ui.open("order")
	ui.Type("\t\t555\tswordfish\n")
	ui.sees(`"api_key":"swordfish"`)
	ui.Press("ctrl+e")
	trace, script := ui.exported()
	holds(t, read(t, trace), `"version": 1`, `"method": "tools/call"`, `"api_key": "[redacted]"`, "Authorization: Bearer [redacted]")
	lacks(t, read(t, trace)+read(t, script), "opensesame", "swordfish")
	finish(t, 0, shell(t, script+" || echo refused")).prints("refused").remarks("MCP_AUTHORIZATION")
	finish(t, 0, shell(t, script, "MCP_AUTHORIZATION=opensesame", "MCP_API_KEY=it's new")).prints(`got {"phone":"555","api_key":"it's new"}`)
}

func TestAnExportLeavesCredentialsOutOfTheLog(t *testing.T) {
	t.Parallel()
	const key = "Zq7x9KpL4mW2bT8c"
	server := write(t, harness.Folder(t), "server", `echo "for $1 in $TEAM, password: swordfish" >&2; exec `+fixture(t, "desk"))
	ui := browse(t, "--cmd", "TEAM=scarlet /bin/sh "+server+" "+key)
	ui.Press("ctrl+d")
	ui.sees("for " + key)
	ui.Press("ctrl+e")
	trace, script := ui.exported()
	holds(t, read(t, trace), "for [redacted] in [redacted], password: [redacted]")
	lacks(t, read(t, trace)+read(t, script), key, "scarlet")
}
