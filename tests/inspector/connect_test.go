package inspector_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestADiscoveredServerRunsOnlyWhenChosenAndIsThenSaved(t *testing.T) {
	t.Parallel()
	ui := newTerminal(t)
	write(t, ui.Dir, ".mcp.json", `{"mcpServers": { // the project's
		"from-project": {"command": "/bin/sh", "args": ["-c", ": >ran; exec $0", `+strconv.Quote(fixture(t, "desk"))+`]},}}`)
	ui.launch("80x24")
	ui.sees("Saved (0)", "Discovery (1)")
	ui.Press("tab")
	ui.sees("from-project", "Runs     /bin/sh -c ': >ran; exec $0'")
	if _, err := os.Stat(filepath.Join(ui.Dir, "ran")); err == nil {
		t.Fatal("it ran before it was chosen")
	}
	ui.Press("enter")
	ui.sees("help-desk 1.4.0", "Tools (12)")
	ui.Press("d")
	ui.sees("Disconnected", "Saved (1)")
	ui.Press("esc")
	ui.exits()

	ui.launch("200x50")
	ui.matches(`1 from-project +stdio`)
	ui.Press("enter")
	ui.sees("Tools (12)")
	ui.Press("d", "x")
	ui.sees("Saved (0)")
}

func TestAManualConnectionFailsIsCancelledAndWorks(t *testing.T) {
	t.Parallel()
	ui := newTerminal(t)
	ui.launch("80x24")
	ui.sees("Manual")
	ui.Press("shift+tab", "enter")
	ui.sees("give the server's command or its URL")
	ui.Type("echo no $((1+1)) licence >&2; exit 3\n")
	ui.sees("Connection failed", "exited with status 3", "no 2 licence")

	ui.Press("enter", "ctrl+u")
	ui.Type("echo pid $$. >&2; while read line; do :; done\n")
	pid, _ := strconv.Atoi(ui.matches(`pid (\d+)\.`)["groups"].([]any)[0].(string))
	ui.Press("esc")
	ui.sees("Connection cancelled")
	harness.AwaitGone(t, pid)

	ui.Press("ctrl+u", "down")
	ui.Type(listen(t, fixture(t, "desk"), "-http", "-token", "opensesame") + "/mcp")
	ui.Press("down*2")
	ui.Type("Authorization: Bearer opensesame\n")
	ui.sees("http · 2026-07-28", "Tools (12)")
}

func TestTheTUIDrivesOurOwnServer(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", harness.Binary(t))
	ui.open("launch_tui")
	ui.sees("command* [string]")
	ui.Type("/bin/sh -c 'echo $((6*7)) inside; read line'\n")
	ui.sees(`"success": true`, "more field")
	ui.back()
	ui.open("expect_text")
	ui.OK("send_keys", harness.Args{"press": []string{"ctrl+r", "ctrl+u"}})
	ui.OK("send_keys", harness.Args{"keys": `{"pattern": "\\d+ inside"}`, "paste": true, "press": []string{"enter"}})
	ui.sees("✓ Result")
	ui.Press("ctrl+c")
	ui.copied(`"match": "42 inside"`)
	ui.back()
	ui.Press("tab")
	// The session is listed because the server said that its resources changed.
	ui.sees("Resources (2)")
	ui.Press("1", "s")
	ui.sees("subscribed")
	ui.Press("enter")
	ui.sees("42 inside")
	ui.Press("b", "left")
	ui.open("send_keys")
	ui.Press("ctrl+r", "ctrl+u")
	ui.Type(`{"keys": "x"}\n`)
	ui.sees("✓ Result")
	ui.back()
	ui.Press("left")
	ui.matches(`updated +tui://`)
	ui.Press("q")
	ui.exits()
}

func TestTheTUIDrivesServerEverything(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"stdio", "http", "sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			ui := browse(t, everything(t, transport)...)
			ui.sees(transport + " · 2025-11-25")
			// The server adds these tools after the handshake.
			ui.Type("/trigger-sampling\n")
			ui.sees("trigger-sampling-request")
			ui.open("trigger-sampling-request")
			ui.Type("say something\n")
			ui.sees("Sampling request", "say something")
			ui.Type("as you wish\n")
			ui.sees("server request: sampling/createMessage → text: as you wish", "✓ Result")
			ui.back()
			ui.open("trigger-elicitation-request")
			ui.Press("enter")
			ui.sees("Elicitation", "Legacy Titled")
			ui.Type("Some Name\n")
			ui.sees("✓ Result", "Name: Some Name")
			ui.back()
			ui.Press("right", "right", "enter")
			ui.sees("── user ──", "simple prompt")
			ui.Press("q")
			ui.exits()
		})
	}
}
