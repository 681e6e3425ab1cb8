package scenario

import (
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

type args = harness.Args

// exporting gives a server, and a project in the server's folder.
func exporting(t *testing.T) (*harness.Server, *project) {
	p, s := newProject(t), harness.Start(t)
	p.dir = s.Dir
	p.write("out/.keep", "")
	return s, p
}

func export(s *harness.Server) string {
	s.Has(s.OK("export_session", args{"path": "out/session.yaml"}), args{"format": "scenario"})
	return s.Read("out/session.yaml")
}

func TestAnExportedSessionReplaysFromItsFolder(t *testing.T) {
	s, p := exporting(t)
	p.write("app/run", `while read -r line; do echo "<$line>"; done; exit 3`)
	s.Launch("sh ./run", args{"cwd": "app", "dimensions": "40x12", "capture": true})
	s.OK("send_keys", args{"keys": "no\n", "expect": "<no>"})
	s.Screen()
	s.OK("assert_snapshot", args{"path": "shots/a.snap", "update": true})
	s.OK("assert_contains", args{"text": "mistaken"})
	s.Call("expect_text", args{"pattern": "mistaken", "timeout": 0})
	s.Call("send_keys", args{"press": "mistaken"})
	s.Fails("timeout", "send_keys", args{"keys": "${{ x }} #1\n", "expect": "mistaken", "timeout": 0.5})
	s.Sees("<${{ x }} #1>")
	s.OK("resize", args{"width": 30, "height": 10})
	s.OK("assert_snapshot", args{"path": "shots/a.snap", "update": true})
	s.OK("assert_at_position", args{"text": "<no>", "row": 1, "col": 0})
	s.OK("send_ctrl", args{"key": "d"})
	s.OK("wait_for", args{"exit": true})

	text := export(s)
	p.has(text, "cwd: '../app'", "path: '../shots/a.snap'", "assert_at_position", "expect: '<no>'", "want: {exit_code: 3}")
	p.lacks(text, "mistaken", "capture", "update", "session_id", s.Dir)
	p.run(0, "test", "out")
	p.write("app/run", `while read -r line; do echo "<$line>"; done`)
	p.has(p.run(1, "test", "out"), "wanted exit_code to be 3, but it is 0")
}

func TestAnExportedPasswordComesFromTheEnvironment(t *testing.T) {
	s, p := exporting(t)
	s.Launch(`stty -echo; echo Password:; read -r a; echo Again:; read -r b; stty echo; test "$a$b" = 'hun\ter2xyz' && kill -TERM $$`)
	s.Sees("Password:")
	s.Type("hun")
	s.Type(`\\ter2\n`)
	s.Press("x", "y", "z", "enter")
	s.OK("wait_for", args{"exit": true})

	text := export(s)
	p.has(text, "${{ secret.TUI_PASSWORD }}", "${{ secret.TUI_PASSWORD_2 }}", "want: {signal: SIGTERM}")
	p.lacks(text, "hidden", "PASSWORD_3", "keys: hun")
	p.has(p.run(2, "test", "out"), "TUI_PASSWORD is not set")
	p.env = []string{`TUI_PASSWORD=hun\ter2`, "TUI_PASSWORD_2=xyz"}
	p.run(0, "test", "out")
}

func TestAnExportWaitsWhereTheCallerDid(t *testing.T) {
	s, p := exporting(t)
	// Keys that come before the prompt are echoed in the wrong place.
	s.Launch(`sleep 0.3; echo Prompt; read a; sleep 0.3; echo "got $a"; read b`)
	harness.Eventually(t, "it prompts", func() bool { return s.Screen() == "Prompt" })
	s.Type("x\n")
	harness.Eventually(t, "it answers", func() bool { return strings.Contains(s.Screen(), "got") })
	s.Has(s.OK("assert_at_position", args{"text": "got x", "row": 2, "col": 0}), args{"passed": true})
	s.Has(s.OK("assert_at_position", args{"text": "x", "row": 1, "col": 0}), args{"passed": true})
	p.lacks(export(s), "exit")
	p.run(0, "test", "out")
}

func TestAnExportPutsAPendingWaitAfterItsInput(t *testing.T) {
	s, p := exporting(t)
	s.Launch(`read a; echo "got $a"; read b`)
	finish := s.Begin("expect_text", args{"pattern": "got x"})
	s.OK("send_keys", args{"keys": "x\n", "delay": 0.1})
	finish()
	export(s)
	p.run(0, "test", "out")
}

func TestAnExportHasNoCheckThatVersion2Refuses(t *testing.T) {
	s, p := exporting(t)
	s.Launch(`echo Dialog; read a; printf '\033[H\033[J'; read b`)
	s.OK("wait_for", args{"text": "Dialog"})
	s.Fails("invalid_argument", "expect_text", args{"pattern": ".*"})
	s.Type("\n")
	s.OK("wait_for", args{"absent": `\S`})
	p.has(export(s), "wait_for: {text: Dialog}")
	p.run(0, "test", "out")
}

func TestAnExportWithoutItsLaunchIsRefused(t *testing.T) {
	s, _ := exporting(t)
	s.Launch("cat")
	for range 3 {
		s.OK("assert_contains", args{"text": strings.Repeat("x", 710_000)})
	}
	s.Fails("unsupported", "export_session", args{"path": "a.yml"}, "cannot be replayed")
}

func TestAnExportKeepsTheVirtualClocksTime(t *testing.T) {
	testenv.VirtualClock(t)
	s, p := exporting(t)
	s.Launch(`sleep 5; echo Prompt; read a; sleep 100; echo "got $a"; read b`, args{"clock": "virtual"})
	s.OK("wait_for", args{"text": "Prompt"})
	s.Type("x\n")
	s.OK("advance_clock", args{"seconds": 99.4})
	s.Fails("timeout", "expect_text", args{"pattern": "never", "timeout": 0.2})
	s.Has(s.OK("assert_at_position", args{"text": "got x", "row": 2, "col": 0}), args{"passed": true})
	p.has(export(s), "Prompt}\n  - send_keys", "advance_clock: {seconds: 99.4}\n  - advance_clock: {seconds: 0.2}")
	p.run(0, "test", "out")
}
