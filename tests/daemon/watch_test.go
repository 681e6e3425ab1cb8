package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// person is a terminal of our own, in which a viewer runs. The daemon must be running, or it would start in there.
type person struct {
	*harness.Server
	t *testing.T
}

// sit runs a viewer between two lines of text, and then says what became of the terminal's settings.
func (r *rig) sit(arguments string, more ...args) person {
	r.t.Helper()
	p := person{r.stdio(), r.t}
	p.Script(`echo before; settings=$(stty -g); sh -c 'echo $$ >pid; exec mcp-tui-test "$@"' - `+arguments+`
		status=$?; [ "$settings" = "$(stty -g)" ] && echo "restored $status"; read line`, more...)
	return p
}

func (p person) signal(signal syscall.Signal) {
	pid, err := strconv.Atoi(strings.TrimSpace(p.Read("pid")))
	must(p.t, err)
	must(p.t, syscall.Kill(pid, signal))
}

func (p person) restored(status int) {
	p.t.Helper()
	p.OK("expect_text", args{"pattern": fmt.Sprintf("^restored %d$", status)})
	p.Has(p.OK("get_status", nil), args{"modes": []string{}, "cursor_visible": true, "title": ""})
}

func control(script string) string { return "control -- bash -c " + harness.Quote(script) }

// showInput prints the bytes that it reads, with control characters spelt out.
const showInput = `stty raw -echo; printf 'ready\r\n'; exec cat -vt`

// fullScreen switches on all that a viewer must pass on, and later undo.
const fullScreen = `printf '\033[?1049h\033[?1h\033=\033[?25l\033[?1002h\033[?1006h\033[?2004h\033[?1004h\033[>1u\033]2;work\a'; ` + showInput

func TestControlRunsAProgramAsIfDirectly(t *testing.T) {
	r := newRig(t)
	r.serve()
	p := r.sit(control(`seq 60; printf '\033[1;31m赤\033[m\033[38;2;1;2;3mé\033[m\a\n'; read -r word; echo "$word"; exit 7`), args{"dimensions": "40x10"})
	p.Sees("赤é")
	p.Type(strings.Repeat("long", 12) + `\n`)
	p.restored(7)
	want := "before\n"
	for i := range 60 {
		want += fmt.Sprintln(i + 1)
	}
	want += "赤é\n" + strings.Repeat(strings.Repeat("long", 10)+"\nlonglong\n", 2) + "restored 7"
	shown := p.OK("capture_screen", args{"scrollback": 100, "styles": true})
	equal(t, "the terminal's text", shown.String("screen"), want)
	spans := shown.Objects("spans")
	equal(t, "the count of spans", len(spans), 2)
	p.Has(spans[0], args{"text": "赤", "width": 2})
	p.Has(spans[0].Object("style"), args{"fg": "red", "bold": true})
	p.Has(spans[1].Object("style"), args{"fg": "#010203"})
	p.Has(p.OK("get_status", nil), args{"bells": 1})
	p.Has(p.OK("assert_contains", args{"text": strings.Repeat("long", 12)}), args{"passed": true})
}

func TestControlReportsHowAProgramFailed(t *testing.T) {
	r := newRig(t)
	r.serve()
	crashed := r.sit(control(`printf '\033[?2026hlast words'; kill -SEGV $$`))
	crashed.restored(128 + int(syscall.SIGSEGV))
	mentions(t, crashed.Screen(), "last words")
	missing := r.sit("control no-such-program")
	missing.restored(2)
	mentions(t, missing.Screen(), "no-such-program")
}

func TestPersonsKeysMousePasteAndSizeReachTheProgram(t *testing.T) {
	r := newRig(t)
	r.serve()
	p := r.sit(control(fullScreen))
	p.Sees("ready")
	p.Has(p.OK("get_status", nil), args{"title": "work", "cursor_visible": false, "alt_screen": true})
	p.Press("ctrl+]")
	p.OK("send_mouse", args{"row": 2, "col": 4})
	p.OK("send_keys", args{"keys": "pasted", "paste": true})
	p.Sees("^[[93;5u^[[<0;5;3M^[[<0;5;3m^[[200~pasted^[[201~")
	p.OK("resize", args{"width": 100, "height": 30})
	harness.Eventually(t, "the session has the new size", func() bool { return r.sessions()[0].Int("width") == 100 })
	p.Type("!")
	p.Sees("~!")
	equal(t, "the person's screen", p.Screen(), r.ok("output", r.sessions()[0].String("session_id")))
}

func TestQueryIsAnsweredOnce(t *testing.T) {
	r := newRig(t)
	r.serve()
	p := r.sit(control(`stty raw -echo; printf '\033[5n\033[6n'; exec cat -v`))
	p.Sees("R")
	p.Type("end")
	p.Sees("end")
	equal(t, "the screen", p.Screen(), "before\n^[[0n^[[1;1Rend")
}

func TestTerminalIsRestoredOnEveryWayOut(t *testing.T) {
	hungUp := 128 + int(syscall.SIGHUP)
	for name, way := range map[string]struct {
		leave  func(*rig, person, served)
		status int
	}{
		"program killed": {func(r *rig, _ person, _ served) { r.ok("call", "send_signal", "--signal", "KILL") }, 128 + int(syscall.SIGKILL)},
		"session closed": {func(r *rig, _ person, _ served) { r.ok("call", "close_session") }, hungUp},
		"daemon stopped": {func(r *rig, _ person, _ served) { r.ok("stop") }, hungUp},
		"daemon killed":  {func(r *rig, _ person, daemon served) { must(r.t, daemon.process.Kill()) }, 2},
		"viewer ended": {func(r *rig, p person, _ served) {
			program := r.sessions()[0].Int("pid")
			p.signal(syscall.SIGTERM)
			harness.AwaitGone(r.t, program)
		}, 128 + int(syscall.SIGTERM)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			daemon := r.serve()
			p := r.sit(control(fullScreen))
			p.Sees("ready")
			way.leave(r, p, daemon)
			p.restored(way.status)
			equal(t, "the first line", p.OK("get_line", args{"row": 0}).String("text"), "before")
		})
	}
}

func TestAttachJoinsAndDetaches(t *testing.T) {
	r := newRig(t)
	id := r.ok("create", fullScreen)
	r.sees(id, "ready")
	watcher := r.sit("attach --read-only "+id[:6], args{"dimensions": "12x5"})
	watcher.Sees("ready")
	watcher.Has(watcher.OK("get_status", nil), args{"modes": []string{"alt_screen"}})
	watcher.Type("ignored")
	equal(t, "the width", r.sessions()[0].Int("width"), 80)

	typist := r.sit("attach "+id, args{"dimensions": "60x20"})
	typist.Sees("ready")
	equal(t, "the width", r.sessions()[0].Int("width"), 60)
	r.ok("send", id, "from an agent,")
	typist.Sees("from an agent,")
	watcher.Sees("from an agen")
	equal(t, "the part that fits", watcher.Screen(), "ready\nfrom an agen\n\n\ncropped: row")
	typist.OK("send_keys", args{"keys": " and a person", "press": "ctrl+]"})
	typist.restored(0)
	watcher.Press("ctrl+c")
	watcher.restored(0)
	r.sees(id, "^from an agent, and a person$")
	equal(t, "the status", r.ok("status", id), "running")
}

func TestSessionCannotAttachToItself(t *testing.T) {
	r := newRig(t)
	r.ok("call", "launch_tui", "--session-id", "s", "--command", `mcp-tui-test attach s; echo "status $?"`)
	r.sees("s", `(?s)attach from another terminal.*^status 2$`)
}

func TestAgentDrivesVimWhileAPersonWatches(t *testing.T) {
	testenv.Program(t, "vim")
	r := newRig(t)
	r.serve()
	p, agent := r.sit("control -- vim -u NONE -N note.txt"), r.stdio("--toolset", "control")
	p.Sees("note.txt")
	agent.OK("tui_send_text", args{"text": "iby the agent\n"})
	p.Sees("by the agent")
	p.Type("by the person")
	agent.OK("tui_wait_for", args{"text": "by the person", "timeout": 30})
	agent.OK("tui_send_keys", args{"keys": []string{"esc", "Z", "Z"}})
	p.restored(0)
	equal(t, "the file", p.Read("note.txt"), "by the agent\nby the person\n")
	equal(t, "what is left", p.Screen(), "before\nrestored 0")
}

func TestControlToolsSayWhenThereIsNothingToControl(t *testing.T) {
	r := newRig(t)
	agent := r.stdio("--toolset", "control")
	allFail := func(fact string) {
		t.Helper()
		for tool, arguments := range map[string]args{
			"tui_status": nil, "tui_screen": nil, "tui_send_keys": {"keys": "enter"}, "tui_send_text": {"text": "x"},
			"tui_wait_for": {"text": "x"}, "tui_resize": {"cols": 80, "rows": 24},
		} {
			agent.Fails("no_session", tool, arguments, "no active session", fact, "mcp-tui-test control -- COMMAND")
		}
	}
	equal(t, "the count of tools", len(agent.Request("tools/list", args{}).Objects("tools")), 6)
	allFail("no daemon is running")
	equal(t, "a daemon's presence", r.hasControlFile(), false)

	daemon := r.serve()
	other := r.ok("create", "cat")
	allFail("no program is running under control")
	agent.Fails("no_session", "tui_screen", args{"session_id": other})
	equal(t, "the resources' being refused", agent.Send("resources/read", args{"uri": "tui://" + other + "/screen"}).Reply().Error != nil, true)

	must(t, daemon.process.Kill())
	daemon.output()
	allFail("stale control file")
}

func TestControlToolsActOnTheNewestProgram(t *testing.T) {
	r := newRig(t)
	r.serve()
	agent := r.stdio("--toolset", "control")
	r.sit(control("echo older; cat")).Sees("older")
	p := r.sit(control(`printf '\033]1337;SetUserVar=view=Y2hhdA==\a'; read -rsp 'password: ' secret; echo; stty size; echo "${#secret}"`))
	p.Sees("password:")
	r.ok("create", "cat")
	agent.OK("tui_wait_for", args{"state": args{"view": "chat"}})
	agent.Has(agent.OK("tui_resize", args{"cols": 200, "rows": 50}), args{"width": 200, "height": 50})
	id := agent.Has(agent.OK("tui_status", nil), args{"running": true}).String("session_id")
	sessions := r.sessions()
	agent.Has(agent.OK("tui_screen", args{"session_id": sessions[0]["session_id"]}), args{"screen": "older"})
	agent.Fails("no_session", "tui_screen", args{"session_id": sessions[2]["session_id"]}, "under control")
	agent.OK("tui_send_text", args{"text": `hunter\n`})
	agent.OK("tui_send_keys", args{"keys": []string{"ж", "enter"}})
	p.restored(0)

	agent.Fails("invalid_argument", "tui_send_keys", args{"keys": []string{}}, "keys is empty")
	agent.Fails("invalid_argument", "tui_send_keys", args{"keys": "entr"}, `"enter"`)
	agent.Has(agent.OK("tui_status", nil), args{"running": false, "exit_code": 0})
	agent.Has(agent.OK("tui_screen", nil), args{"screen": "password:\n50 200\n9"})
	agent.Fails("exited", "tui_send_keys", args{"keys": "enter"}, "not accepting input")
	agent.Fails("exited", "tui_send_text", args{"text": "x"}, "not accepting input")
	agent.Fails("exited", "tui_resize", args{"cols": 80, "rows": 24}, "not accepting input")

	r.ok("call", "export_session", "--session-id", id, "--path", "trace.html")
	trace, err := os.ReadFile(r.dir + "/trace.html")
	must(t, err)
	mentions(t, string(trace), "send_keys")
	equal(t, "the password's presence", strings.Contains(string(trace), "hunter") || strings.Contains(string(trace), "ж"), false)
}

func TestAgentsCallsReplayAsAScenario(t *testing.T) {
	r := newRig(t)
	r.serve()
	r.sit(control(`echo ready; read -r line; echo "<$line> $(stty size)"; cat`)).Sees("ready")
	agent := r.stdio("--toolset", "control")
	agent.OK("tui_resize", args{"cols": 50, "rows": 9})
	agent.OK("tui_send_text", args{"text": `a\n`})
	agent.OK("tui_send_keys", args{"keys": "enter"})
	agent.OK("tui_wait_for", args{"text": `<a\n> 9 50`, "literal": true, "timeout": 30})
	r.ok("call", "export_session", "--path", "replay.yaml")
	mentions(t, r.script("cat replay.yaml"), "resize", "send_keys", "wait_for")
	r.ok("test", "replay.yaml")
}

func TestControlToolsOverHTTP(t *testing.T) {
	for _, beside := range []bool{false, true} {
		t.Run(fmt.Sprint("beside a daemon: ", beside), func(t *testing.T) {
			r := newRig(t)
			if beside {
				r.serve()
			}
			agent := r.connect(r.serve("--toolset", "control").url, "2026-07-28")
			equal(t, "the count of tools", agent.toolCount(), 6)
			equal(t, "the code", agent.call("tui_status", nil).String("error_code"), "no_session")
			p := r.sit(control("echo ready; cat"))
			p.Sees("ready")
			agent.call("tui_send_text", args{"text": "over HTTP"})
			p.Sees("over HTTP")
		})
	}
}

func TestAVirtualClockRunsByItselfWhileAPersonIsAttached(t *testing.T) {
	testenv.VirtualClock(t)
	r := newRig(t)
	id := r.ok("create", "--clock", "virtual", "echo waiting; sleep 1; echo rang; sleep 3600; echo late; cat")
	watcher := r.sit("attach --read-only " + id)
	watcher.Sees("rang")
	watcher.Press("ctrl+c")
	watcher.Sees("detached")
	r.ok("advance", id, "3600")
	mentions(t, r.ok("output", id), "late")
}

func TestControlGoesOnWhileItsProgramDoesNotRead(t *testing.T) {
	r := newRig(t)
	p := r.sit("control -- bash -c " + harness.Quote(`stty raw -echo; trap 'printf "\rsignalled"' USR1; printf ready; while :; do sleep 600 & wait; done`))
	p.Sees("ready")
	for range 1200 {
		p.OK("send_keys", args{"keys": strings.Repeat("x", 100), "raw": true, "timeout": 0.001})
	}
	must(t, syscall.Kill(r.sessions()[0].Int("pid"), syscall.SIGUSR1))
	p.Sees("signalled")
	p.OK("close_session", nil)
	harness.Eventually(t, "the session is closed", func() bool { return len(r.sessions()) == 0 })
}

func TestAttachGivesTheSizeBack(t *testing.T) {
	r := newRig(t)
	r.sees(r.ok("create", fullScreen), "ready")
	isWide := func(width int) {
		t.Helper()
		harness.Eventually(t, fmt.Sprintf("the width is %d", width), func() bool { return r.sessions()[0].Int("width") == width })
	}
	first := r.sit("attach", args{"dimensions": "60x20"})
	isWide(60)
	second := r.sit("attach", args{"dimensions": "100x30"})
	isWide(100)
	first.Sees("cropped: rows 0-18 of a 100x30 screen")
	first.Press("ctrl+]")
	first.Sees("detached")
	isWide(100)
	second.Press("ctrl+]")
	isWide(80)
}

func TestControlInsistsOnItsPort(t *testing.T) {
	r := newRig(t)
	r.serve()
	port := r.record().Port
	r.sit(fmt.Sprintf("control --port %d -- cat", port^1)).Sees("a daemon is already running at")
	r.sit(fmt.Sprintf("control --port %d -- echo it ran", port)).Sees("it ran")
}

func TestTheControlToolsTakePlainTextAndMilliseconds(t *testing.T) {
	r := newRig(t)
	r.sit("control -- sh -c " + harness.Quote(`printf '\033[1mTools (12) [a\033[m\n'; cat`)).Sees("Tools")
	agent := r.stdio("--toolset", "control", "--stdio")
	for _, text := range []string{"Tools (12)", "[a", `Tools .\d+`} {
		agent.Fails("timeout", "tui_wait_for", args{"absent": text, "timeout_ms": 10}, "after 0.01 s")
		agent.OK("tui_wait_for", args{"text": text})
	}
	agent.OK("tui_wait_for", args{"contains": "(12)"})
	agent.Fails("timeout", "tui_wait_for", args{"contains": "T.ols", "timeout_ms": 0})
	agent.Fails("invalid_argument", "tui_wait_for", args{"contains": "a", "text": "b"}, "exclude")
	mentions(t, agent.OK("tui_screen", args{"format": "ansi"}).String("screen"), "\x1b[1mTools")
	agent.OK("tui_send_keys", args{"keys": []string{"a", "b"}, "delay_ms": 20})
	path := filepath.Join(t.TempDir(), "a.yaml")
	r.ok("call", "export_session", "--path", path)
	exported, _ := os.ReadFile(path)
	mentions(t, string(exported), `wait_for: {text: '\(12\)'}`, "interval: 0.02")
}
