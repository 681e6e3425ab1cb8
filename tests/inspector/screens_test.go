package inspector_test

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestARecordingSurvivesItsConnection(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.open("history")
	ui.Press("enter")
	ui.sees("entry 001")
	ui.Press("b", "b")
	ui.sees("Disconnected from help-desk")
	ui.Press("ctrl+e")
	_, script := ui.exported()
	holds(t, read(t, script), "tool call history")

	ui.Press("enter")
	ui.sees("Tools (")
	ui.Press("ctrl+e")
	ui.sees("1 earlier session")
	if scripts, _ := filepath.Glob(filepath.Join(ui.Dir, "*.sh")); len(scripts) != 3 {
		t.Errorf("exported %q", scripts)
	}
}

func TestQuittingKeepsWhatWasNotExported(t *testing.T) {
	t.Parallel()
	for name, quit := range map[string]func(terminal){
		"key":    func(ui terminal) { ui.back(); ui.Press("ctrl+q") },
		"hangup": func(ui terminal) { ui.OK("send_signal", harness.Args{"signal": "SIGHUP"}) },
		"export": func(ui terminal) { ui.Press("ctrl+e", "ctrl+q") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ui := browse(t, "--cmd", fixture(t, "desk"))
			ui.open("history")
			ui.Press("enter")
			ui.sees("entry 001")
			ui.Press("ctrl+e")
			ui.exported()
			ui.back()
			ui.open("search")
			ui.Type("printer\n")
			ui.sees(`"total": 2`)
			quit(ui)
			ui.exits()
			kept, _ := filepath.Glob(filepath.Join(ui.Dir, "unexported", "*.sh"))
			if name == "export" && len(kept) == 0 {
				lacks(t, ui.Screen(), "not exported")
				return
			} else if name == "export" || len(kept) != 1 {
				t.Fatalf("kept %q", kept)
			}
			ui.sees("not exported")
			holds(t, read(t, kept[0]), "query=printer")
		})
	}
}

func TestAKeyThatCannotActSaysWhy(t *testing.T) {
	t.Parallel()
	ui := newTerminal(t)
	ui.launch("80x24")
	ui.sees("Saved (0)")
	for key, reason := range map[string]string{
		"ctrl+e": "Nothing to export", "ctrl+d": "Nothing to debug", "R": "Roots belong to a connection", "b": "the first screen", "z": "z does nothing here",
	} {
		ui.Press(key)
		ui.sees(reason)
	}
}

func TestTheDetailsScrollAndTheFooterNamesTheLetters(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.Type("/search\n")
	ui.sees("lines 1–5 of", "Shift+↑↓ scroll")
	lacks(t, ui.Screen(), "opened [")
	ui.Press("shift+down*3", "J*3")
	ui.sees("opened [")
	ui.Press("enter")
	ui.Type("printer\n")
	ui.sees("✓ Result", "Tab to a button: c command, v copy a field")
}

func TestTheServersSuggestionsFillAField(t *testing.T) {
	t.Parallel()
	ui := browse(t, "--cmd", fixture(t, "desk"))
	ui.Press("tab")
	ui.sees("desk://tickets/{id}")
	ui.open("tickets")
	ui.sees("T-0977  T-1042  T-1043")
	ui.Type("T-1")
	ui.sees("Ctrl+N  T-1042  T-1043")
	ui.Press("ctrl+n", "ctrl+n", "enter")
	ui.sees("contents of desk://tickets/T-1043")
}

// aligned requires that texts, each where it is first on the screen, start in one column.
func (ui terminal) aligned(texts ...string) {
	ui.t.Helper()
	ui.sees(texts...)
	screen, columns := ui.Screen(), map[int]bool{}
	for _, text := range texts {
		before, _, _ := strings.Cut(screen, text)
		columns[utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])] = true
	}
	if len(columns) > 1 {
		ui.t.Errorf("%q are ragged:\n%s", texts, screen)
	}
}

func TestServerEverythingLinesUp(t *testing.T) {
	t.Parallel()
	ui := browse(t, everything(t, "stdio")...)
	ui.Press("tab")
	ui.aligned("Static doc", "Plaintext dyn")
	ui.Press("shift+tab")
	ui.Type("/trigger-elicitation\n")
	ui.sees("trigger-elicitation-request")
	ui.Press("enter", "enter")
	ui.aligned("‹ not set", "It was a dark", "42", "3.14", "‹ Monica", "[x] Guitar")
}

func TestAPageThatComesAsAnErrorIsShownAsOne(t *testing.T) {
	t.Parallel()
	call := append(everything(t, "stdio"), "tool", "call", "trigger-url-elicitation", "url=https://example.com/next", "errorPath=true", "--elicit-stub")
	declined := inspect(t, 1, append(call, `{"_action":"decline"}`)...).remarks("host:  modelcontextprotocol.io", "error -32042", "run the command again")
	lacks(t, declined.stderr, "elicitationId")
	inspect(t, 0, append(call, "{}")...).remarks("host:  modelcontextprotocol.io", "host:  example.com").prints("User completed")
}
