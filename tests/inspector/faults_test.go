package inspector_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestTheTUIPassesOnNoEscapeSequence(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "faulty"))
	const spelt = `\x1b]0;owned\x07`
	ui.sees(spelt)
	ui.Press("enter", "right", "enter")
	ui.sees("✓ Result", "│ x"+spelt)
	ui.Press("ctrl+d")
	ui.sees("stderr  "+spelt, "stdout  listening on stdio")
	ui.Press("tab*2")
	ui.sees("[info] x" + spelt)
	ui.Has(ui.OK("get_status", nil), harness.Args{"bells": 0})
	if status := ui.OK("get_status", nil); status.String("title") != "" || status.String("clipboard") != "" {
		t.Errorf("the server reached the terminal: %v", status)
	}
	ui.Press("b", "ctrl+c")
	ui.copied(spelt)
	lacks(t, ui.clipboard(), "\x1b", "\u009b")
}

func TestAServerThatDiesIsExplainedAndRestarted(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "faulty"))
	ui.Press("2", "enter", "enter")
	ui.sees("✗ Failed", "exited with status 7", "out of tickets", "disconnected")
	ui.Press("b")
	ui.sees("r reconnects")
	ui.Press("r")
	ui.sees("● stdio", "Tools (11)")
	ui.open("huge")
	ui.Press("enter")
	ui.sees("wide wide")
	ui.Press("ctrl+end")
	ui.sees("Only the first 1 MiB is shown.")
}

func TestACancelledCallIsCancelledAtTheServer(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.open("wait")
	ui.Press("enter")
	pid, _ := strconv.Atoi(ui.matches(`Progress: 1 waiting in process (\d+)`)["groups"].([]any)[0].(string))
	ui.Press("esc")
	ui.sees("Cancelled")
	ui.Press("ctrl+d")
	ui.sees("the wait was cancelled")
	ui.OK("send_signal", harness.Args{"signal": "SIGTERM"})
	ui.exits()
	harness.AwaitGone(t, pid)
}

func TestACallThatCannotBeWrittenCanBeCancelled(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "faulty"))
	ui.Press("4", "enter", "enter")
	ui.sees("going deaf")
	ui.Press("ctrl+c")
	ui.sees("Cancelled")
	// The server reads no more, and this is more than a pipe holds.
	ui.Press("b", "8", "enter")
	ui.OK("send_keys", harness.Args{"keys": strings.Repeat("x", 100_000), "paste": true, "press": []string{"enter"}})
	ui.sees("Running…")
	ui.Press("ctrl+c")
	ui.sees("✗ cancelled")
	ui.Press("ctrl+q")
	ui.exits()
}

func TestAFloodLeavesTheTUIResponsive(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "faulty"))
	ui.OK("send_keys", harness.Args{"keys": "3\r\r\x04\t\t", "raw": true, "expect": `/5000 ─`})
	ui.OK("send_keys", harness.Args{"keys": "pg", "expect": `paused.* 1/5000 ─`})
	ui.OK("send_keys", harness.Args{"keys": "b\x03", "raw": true, "expect": "Cancelled"})
	ui.Type("q")
	ui.exits()
}

func TestAnAnswerLostInAStrayLineIsShown(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "faulty")+" chatty")
	ui.Press("2", "enter", "enter")
	ui.sees("Running…", "not JSON-RPC: working...")
}

func TestACancelledCallTakesItsQuestionsWithIt(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "faulty")+" nagging")
	ui.Press("2", "enter", "enter")
	ui.sees("Sure?")
	// One is refused once the other sixteen are waiting.
	ui.Press("f12", "tab")
	ui.sees(`error {"code":-32603`)
	ui.Press("f12", "ctrl+c")
	ui.sees("Cancelled")
}

func TestARefusedAnswerIsShownWhileItsCallWaits(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct {
			ID     json.RawMessage
			Method string
		}
		_ = json.NewDecoder(r.Body).Decode(&message)
		reply := func(result string) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, message.ID, result)
		}
		switch {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case message.Method == "initialize":
			reply(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"gateway"}}`)
		case message.Method == "tools/list":
			reply(`{"tools":[{"name":"ask","inputSchema":{"type":"object"}}]}`)
		case message.Method == "tools/call":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "data: ", `{"jsonrpc":"2.0","id":1,"method":"ping"}`, "\n\n")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case message.Method == "":
			w.WriteHeader(http.StatusBadGateway)
		default:
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	t.Cleanup(server.Close)
	ui := browse(t, "--url", server.URL, "--protocol", "2025-06-18")
	ui.Press("enter", "enter")
	ui.sees("Running…", "502 Bad Gateway")
}
