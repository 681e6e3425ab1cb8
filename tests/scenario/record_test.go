package scenario

import (
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

// terminal runs the binary in a terminal, where the test is the person.
func (p *project) terminal(arguments string) *tuitest.Terminal {
	return tuitest.Launch(p, harness.Quote(harness.Binary(p))+" "+arguments,
		tuitest.Dir(p.dir), tuitest.Env("MCP_TUI_HOME", p.dir+"/home"), tuitest.Size(100, 12), tuitest.Timeout(harness.Patience))
}

const login = `printf 'Name? '; read name; stty -echo; printf 'Password: '; read word; stty echo; echo
test "$word" = hunter2 && sleep 0.4 && echo "Welcome $name"; printf 'Quit? '; read answer; exit 3`

func (p *project) logIn(term *tuitest.Terminal) {
	term.Expect("Name?")
	term.Type("Ada\n")
	term.Expect("Password:")
	term.Type("hunter2\n")
	term.Expect("Quit?")
}

func TestARecordingReplaysAndFailsWhenTheProgramBreaks(t *testing.T) {
	p := newProject(t)
	p.write("app.sh", login)
	term := p.terminal("record --out tests/login.yaml -- sh app.sh")
	term.Expect(`ctrl+\ adds a snapshot`)
	p.logIn(term)
	term.Press(`ctrl+\`, "y", "enter")
	term.ExpectExit(0)
	const want = `# Set these in the environment, since secrets are not written here: TUI_PASSWORD
version: 2
name: login
steps:
  - launch_tui: {command: sh app.sh, dimensions: '100x12', cwd: '..'}
  - wait_for: {text: 'Name?', literal: true}
  - send_keys: {keys: Ada, press: [enter]}
  - wait_for: {text: 'Password:'}
  - send_keys: {keys: '${{ secret.TUI_PASSWORD }}', press: [enter]}
  - wait_for: {text: Welcome Ada}
  - wait_for: {text: 'Quit?', literal: true}
  - assert_snapshot: {path: snapshots/login-1.snap, styles: true}
  - send_keys: {keys: y, press: [enter]}
  - wait_for: {exit: true}
    want: {exit_code: 3}
`
	got := p.read("tests/login.yaml")
	if runtime.GOOS == "linux" {
		// Only there can a program be seen to keep to itself.
		p.has(got, ", clock: auto}")
	}
	if got = strings.Replace(got, ", clock: auto}", "}", 1); !strings.HasPrefix(got, want+"# mcp-tui-test scenario") {
		t.Errorf("got\n%s", got)
	}
	p.env = []string{"TUI_PASSWORD=hunter2"}
	p.run(0, "test", "tests", "--repeat", "2")
	p.write("app.sh", "echo 'Name?'")
	p.has(p.run(1, "test", "tests"), "login.yaml:7:")
}

func TestARecordingChecksWhatAPickerLeavesBehind(t *testing.T) {
	p := newProject(t)
	const picker = `printf '\033[?1049happle\nbanana\n'; read x; printf '\033[?1049l'; echo `
	p.write("app.sh", picker+"banana")
	term := p.terminal("record --out a.yaml -- sh app.sh")
	term.Expect("banana")
	term.Press("enter")
	term.ExpectExit(0)
	p.run(0, "test", "a.yaml")
	p.write("app.sh", picker+"apple")
	p.run(1, "test", "a.yaml")
}

func TestARecordingHasClicksAndResizesAndEndsAtItsKey(t *testing.T) {
	p := newProject(t)
	// A click in SGR form is 18 bytes here.
	p.write("app.sh", `stty raw -echo; printf '\033[?1049h\033[?1000;1006hSave  Quit\r\n'; head -c 18 >/dev/null; printf 'Clicked\r\n'
trap 'printf "Resized\r\n"' WINCH; while :; do sleep 600 & wait; done`)
	term := p.terminal("record --out a.yaml -- sh app.sh")
	term.Expect("Quit")
	term.Type("\x1b[<0;8;1M\x1b[<0;8;1m")
	term.Expect("Clicked")
	term.Resize(50, 8)
	term.Expect("Resized")
	term.Press("ctrl+]")
	term.ExpectExit(0)
	p.has(p.read("a.yaml"), "  - send_mouse: {text: Quit}\n  - wait_for: {text: Clicked}\n  - resize: {width: 50, height: 8}\n  - wait_for: {text: Resized}\n")
	p.lacks(p.read("a.yaml"), "exit")
	p.run(0, "test", "a.yaml")
}

func TestRecordRefusesAtOnceWhatWouldLoseWork(t *testing.T) {
	p := newProject(t)
	p.write("old.yaml", "kept")
	for arguments, mention := range map[string]string{
		"cat": "give the file", "--out old.yaml cat": "--force", "--out old.yaml/a.yaml cat": "not a directory", "--out a.yaml no-such-program": "not found",
		"--out a.yaml --size 300x9 cat": "only 100x12", "--out a.yaml --size big cat": "WIDTHxHEIGHT", "--out a.yaml --stop-key q cat": "ordinary input",
		"--out /dev/null --force cat": "not a regular file",
	} {
		term := p.terminal("record " + arguments)
		term.ExpectExit(2)
		p.has(strings.ReplaceAll(term.Screen(), "\n", ""), mention)
	}
	p.has(p.run(2, "record", "--out", "a.yaml", "cat"), "must be a terminal")
	if p.read("old.yaml")+p.read("a.yaml") != "kept" {
		t.Error("a file was written")
	}
}

func TestAnExportOfAControlSessionHasThePersonsInput(t *testing.T) {
	p := newProject(t)
	p.write("app.sh", login)
	p.env = []string{"MCP_TUI_HOME=" + p.dir + "/home", "TUI_PASSWORD=hunter2"}
	term := p.terminal("control -- sh app.sh")
	defer p.run(0, "stop")
	p.logIn(term)
	p.run(0, "call", "export_session", "--path", "a.yaml")
	p.has(p.read("a.yaml"), "{keys: Ada, press: [enter]}", "secret.TUI_PASSWORD", "Welcome Ada")
	p.lacks(p.read("a.yaml"), "hunter2")
	p.run(0, "test", "a.yaml")
	term.Press("enter")
	term.ExpectExit(3)
}
