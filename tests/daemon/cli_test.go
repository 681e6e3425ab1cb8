package daemon_test

import (
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// showInput prints the bytes that it reads, with control characters spelt out.
const showInput = `stty raw -echo; printf 'ready\r\n'; exec cat -vT`

func TestShellScriptEditsAFileInVim(t *testing.T) {
	testenv.Program(t, "vim")
	r := newRig(t)
	equal(t, "the file", r.script(`
		id=$(mcp-tui-test create "vim" | grep -oE '[0-9a-f-]{36}')
		for keys in ":e note.txt" Enter i "Good morning, all!" Escape ":wq" Enter; do mcp-tui-test send $id "$keys"; done
		mcp-tui-test call wait_for --exit --timeout 30 >/dev/null
		mcp-tui-test close $id
		cat note.txt`), "Good morning, all!")
}

func TestCreateUsesTheCallersFolderAndEnvironment(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "DAEMONS=yes")
	r.serve()
	r.env = append(r.env[:len(r.env)-1], "MINE=caf\xe9")
	r.dir = harness.Folder(t)
	must(t, os.Mkdir(filepath.Join(r.dir, "sub"), 0o755))
	id := r.ok("create", `pwd -P; stty size; echo "[${DAEMONS-}]"; printf %s "$MINE" | cat -v; echo; echo end`, "--cwd", "sub", "--size", "200x7")
	must(t, uuid.Validate(id))
	r.sees(id, "^end")
	equal(t, "the screen", r.ok("output", id), r.dir+"/sub\n7 200\n[]\ncafM-i\nend")
	mentions(t, r.ok("list"), id, "200x7", "("+r.dir+"/sub)")

	r.ok("call", "export_session", "--path", "out.svg")
	_, err := os.Stat(filepath.Join(r.dir, "out.svg"))
	must(t, err)

	r.sees(r.ok("create", "--", "printf", "<%s>", "a b", "it's", "$HOME", "", "*"), `^<a b><it's><\$HOME><><\*>$`)
}

func TestSendPressesKeyNamesAndTypesTheRest(t *testing.T) {
	r := newRig(t)
	id := r.ok("create", showInput)
	r.sees(id, "ready")
	sent := decode(t, r.ok("send", id, "enter", "Enter", `a\n`, "-la", "--help", "C-c", "Up*2", "x", "--json"))
	equal(t, "bytes_sent", sent.Int("bytes_sent"), 26)
	r.ok("send", id, "--literal", "Escape", "--", "--json")
	r.ok("send", "--literal", id, "C-c\t")
	mentions(t, r.exits(2, "send", id, "never", "Enter", "again", "--expect", "(").stderr, "expect")
	r.ok("send", id, "!", "--expect", "!$", "--timeout", "30")
	equal(t, "the input", r.ok("output", id), "ready\n"+`enter^Ma\n-la--help^C^[[A^[[AxEscape--jsonC-c^I!`)
}

func TestExitStatusTellsAFailedCheckFromTrouble(t *testing.T) {
	r := newRig(t)
	absent := decode(t, r.exits(2, "output", "x", "--json").stdout)
	equal(t, "the code without a daemon", absent.String("error_code"), "no_session")
	mentions(t, absent.String("error"), r.home.ControlFile())
	equal(t, "a daemon's presence", r.hasControlFile(), false)

	id := r.ok("create", "echo total 42; read line; exit 3")
	equal(t, "the match", decode(t, r.ok("--json", "expect", id, `\d+`)).String("match"), "42")
	equal(t, "a line", decode(t, r.ok("--json", "call", "get_line", "--row", "0")).String("text"), "total 42")
	equal(t, "the match", r.ok("expect", id, `\d+`), "42")
	mentions(t, r.exits(1, "expect", id, "43", "--timeout", "0").stderr, "not found", "total 42")
	mentions(t, r.exits(1, "call", "assert_contains", "--text", "43").stdout, "passed: false", "total 42")
	r.exits(0, "call", "assert_contains", "--text", "43", "--absent")
	r.exits(1, "call", "expect_text", "--pattern", "43", "--timeout", ".01")
	for mention, arguments := range map[string][]string{
		"pattern": {"expect", id, "("}, "no active session": {"close", "zz"}, "empty": {"close", ""}, "usage": {"send", id},
		"not found in PATH": {"create", "no-such-program"}, "WIDTHxHEIGHT": {"create", "cat", "--size", "0"},
		"did you mean resize": {"call", "resiez", "--width", "1"}, "--row is required": {"call", "get_line"},
		"an integer": {"call", "get_line", "--row", "top"}, "must be a terminal": {"attach", id}, "ordinary input": {"attach", id, "--detach-key", "q"},
		"put -- before": {"create", "cat", "-v"}, "goes with a command": {"--json"}, "name a shell": {"completion", "tcsh"},
	} {
		mentions(t, r.exits(2, arguments...).stderr, mention)
	}
	r.ok("send", id, "Enter")
	r.exits(1, "expect", id, "43", "--timeout", "30")
	equal(t, "the status", r.ok("status", id), "exited (3)")
	mentions(t, r.exits(2, "send", id, "x").stderr, "not accepting input")
}

func TestOutputThatCannotBeWrittenIsTrouble(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "id="+r.ok("create", "cat"))
	for _, command := range []string{"output $id", "--json output $id", "list", "status", "call get_status"} {
		mentions(t, r.script("mcp-tui-test "+command+" 2>&1 1</dev/null || echo status $?"), "write /dev/stdout", "status 2")
	}
	r.script("mcp-tui-test send $id x 1</dev/null")
}

func TestAdviceNamesWhatTheCallerCanUse(t *testing.T) {
	r := newRig(t)
	r.serve("--max-sessions", "2")
	const create = "start one with `mcp-tui-test create COMMAND`"
	mentions(t, r.exits(2, "output", "x").stderr, create)
	mentions(t, r.exits(2, "call", "get_status", "--json").stdout, create)
	terminal := r.stdio()
	terminal.OK("launch_tui", args{"command": "mcp-tui-test attach x", "dimensions": "200x5"})
	terminal.OK("expect_text", args{"pattern": create, "literal": true, "timeout": 30})
	mentions(t, fmt.Sprint(r.graphQL(`{ getOutput(sessionId: "x") }`, nil)), "start one with createSession")
	r.stdio("--shared").Fails("no_session", "get_status", nil, "start one with launch_tui")

	r.ok("create", "cat")
	r.ok("create", "cat")
	mentions(t, r.exits(2, "create", "cat").stderr, "`mcp-tui-test close ID`", "MCP_TUI_MAX_SESSIONS")
	mentions(t, r.exits(2, "call", "get_status").stderr, "give one as --session-id")
	mentions(t, fmt.Sprint(r.graphQL(`mutation { createSession(command: "cat", cwd: "/") }`, nil)), "close one with closeSession")
}

func TestUniquePrefixNamesASession(t *testing.T) {
	r := newRig(t)
	for _, id := range []string{"build-1", "build-2", "build-22", "b"} {
		r.ok("call", "launch_tui", "--session-id", id, "--command", "cat")
	}
	named := func(prefix string) string { return decode(t, r.ok("status", prefix, "--json")).String("session_id") }
	equal(t, "a whole ID", named("build-2"), "build-2")
	ambiguous := decode(t, r.exits(2, "close", "bu", "--json").stdout)
	equal(t, "the code", ambiguous.String("error_code"), "ambiguous_session")
	mentions(t, ambiguous.String("error"), "build-1", "build-22")
	r.ok("close", "build-2")
	equal(t, "a prefix", named("build-2"), "build-22")
	mentions(t, r.ok("__complete", "send", "build-"), "build-1\tcat\nbuild-22\tcat\n:4")
}

func TestCallTakesEveryKindOfArgument(t *testing.T) {
	r := newRig(t)
	r.ok("call", "launch_tui", "--command", `printf '\033[1m%s\033[m %s\n' "$A" "$B"; `+showInput, "--env", "A=x=1", "--env", "B=<2>", "--session_id", "s")
	r.sees("s", "ready")
	equal(t, "the screen", decode(t, r.ok("call", "send_keys", "--press", "a", "--press", "tab", "--capture", "--json")).String("screen"), "x=1 <2>\nready\na^I")
	equal(t, "the screen", decode(t, r.ok("call", "send_keys", "--press", `["b"]`, "--capture", "false", "--json"))["screen"], nil)
	mentions(t, r.ok("call", "get_line", "--row", "0", "--json"), `"text":"x=1 <2>"`)
	for _, style := range []string{"bold=true", `{"bold":true}`} {
		equal(t, "the bold text", decode(t, r.ok("call", "find_text", "--style", style, "--json")).Objects("matches")[0].String("text"), "x=1")
	}
	r.ok("call", "screenshot", "-o", "s.png")
	image, err := os.ReadFile(filepath.Join(r.dir, "s.png"))
	must(t, err)
	_, err = png.DecodeConfig(strings.NewReader(string(image)))
	must(t, err)
	equal(t, "the image on stdout", r.ok("call", "screenshot"), string(image))
}

func TestHelpAndCompletionFollowTheTable(t *testing.T) {
	r := newRig(t)
	offered := r.ok("__complete", "call", "")
	for _, tool := range tools.Full().Tools {
		mentions(t, offered, tool.Name+"\t"+tool.Title)
	}
	help := r.ok("call", "send_mouse", "--help")
	for _, argument := range tools.Full().Tool("send_mouse").Arguments {
		mentions(t, help, "--"+strings.ReplaceAll(argument.Name, "_", "-"))
	}
	mentions(t, r.ok("__complete", "call", "send_mouse", "--action", ""), "double_click")
	r.script(`mcp-tui-test completion bash | bash -n`)
	equal(t, "the sessions offered", r.ok("__complete", "close", ""), ":4")
	equal(t, "a daemon's presence", r.hasControlFile(), false)
}
