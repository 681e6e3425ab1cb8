package core

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"strings"
	"testing"
)

const publish = `var() { printf '\033]1337;SetUserVar=%s=%s\007' $1 $(printf $2 | base64); }; `

func TestWaitForNeedsAllConditionsAtOnce(t *testing.T) {
	s := start(t)
	s.Script(publish + `var view splash; printf Loading; read; printf '\033[2J\033[HReady\033]2;Main\007'; var view chat; var busy false; var n 3; read; exit 4`)
	s.Sees("Loading")
	all := args{"text": "Ready", "absent": "Loading", "title": "^Main$", "state": args{"view": "chat", "busy": false, "n": 3}, "stable": 0.05, "timeout": 0}
	s.Has(s.Fails("timeout", "wait_for", all, "text: ", "absent: ", "title: ", `"view" is "splash", not "chat"`, `"busy" has not been published`, "stable: "),
		args{"outcome": "timeout", "screen_excerpt": "Loading"})
	if failed := s.Fails("timeout", "wait_for", args{"text": "Loading", "exit": true, "timeout": 0}, "still running"); strings.Contains(failed.String("error"), "text:") {
		t.Errorf("a condition that held is blamed: %s", failed["error"])
	}
	s.Press("enter")
	delete(all, "timeout")
	s.Has(s.OK("wait_for", all), args{"outcome": "found", "exit_code": nil, "screen_excerpt": nil})
	s.Press("enter")
	s.Has(s.OK("wait_for", args{"exit": true, "stable": 0.05}), args{"exit_code": 4})
	s.Has(s.Fails("exited", "wait_for", args{"absent": "Ready", "stable": 500}, "status 4"), args{"outcome": "eof", "exit_code": 4})
}

func TestStableIgnoresRedrawsButNotChanges(t *testing.T) {
	s := start(t)
	s.Script(`while :; do printf '\rsame'; sleep .01; done`)
	s.OK("wait_for", args{"text": "same", "stable": 0.2})
	s.Script(`while :; do printf '\r\033[3%dmsame' $((n++ % 7)); sleep .01; done`)
	s.Fails("timeout", "wait_for", args{"stable": 1, "timeout": 1.2}, "stable")
}

func TestStatus(t *testing.T) {
	s := start(t)
	pid := s.Script(publish+`printf '\033[?1049;2004h\033[?25l\033[3;5H\033]2;a;b\007\007\033]52;c;aGk=\007'; var k v; cat`, args{"dimensions": "40x10"})["pid"]
	s.OK("wait_for", args{"state": args{"k": "v"}})
	s.Has(s.OK("get_status", nil), args{
		"alive": true, "pid": pid, "exit_code": nil, "width": 40, "height": 10, "cursor_row": 2, "cursor_col": 4, "cursor_visible": false,
		"title": "a;b", "alt_screen": true, "modes": []string{"alt_screen", "bracketed_paste"}, "bells": 1, "clipboard": "hi", "state": args{"k": "v"},
	})
}

func TestResizeReflowsAndReturnsAfterTheRedraw(t *testing.T) {
	s := start(t)
	s.Script(`trap 'stty size' WINCH; echo 0123456789abcde; sleep 600 & while :; do wait; done`, args{"dimensions": "10x6"})
	s.Sees("abcde")
	wait := s.Begin("expect_text", args{"pattern": "^7 20$"})
	s.Has(s.OK("resize", args{"width": 20, "height": 7, "capture": true}), args{"width": 20, "height": 7, "settled": true, "screen": "0123456789abcde\n7 20"})
	s.Has(wait(), args{"outcome": "found"})
}

func TestMouse(t *testing.T) {
	s := start(t)
	showInput(s, "")
	s.Fails("unsupported", "send_mouse", args{"row": 2, "col": 2})
	for _, c := range []struct {
		modes string
		calls []args
		want  string
	}{
		{"1000", []args{{"row": 2, "col": 2}}, "^[[M ##^[[M###"},
		{"1000;1006", []args{{"text": "READY", "button": "Right", "modifiers": "ctrl"}}, "^[[<18;3;1M^[[<18;3;1m"},
		{"1000;1006", []args{{"action": "scroll_down", "row": 0, "col": 0, "count": 2}}, "^[[<65;1;1M^[[<65;1;1M"},
		{"1002;1006", []args{{"action": "drag", "row": 1, "col": 1, "to_col": 2}}, "^[[<0;2;2M^[[<32;3;2M^[[<0;3;2m"},
		{"1003;1006", []args{
			{"action": "press", "button": "middle", "row": 0, "col": 0}, {"action": "move", "row": 0, "col": 1},
			{"action": "release", "row": 0, "col": 1}, {"action": "move", "row": 0, "col": 2},
		}, "^[[<1;1;1M^[[<33;2;1M^[[<1;2;1m^[[<35;3;1M"},
	} {
		showInput(s, `\033[?`+c.modes+"h")
		for _, call := range c.calls {
			s.OK("send_mouse", call)
		}
		equal(t, s.Screen(), "READY "+c.want)
	}
	showInput(s, `\033[?1000hOK OK `)
	s.Fails("invalid_argument", "send_mouse", args{"text": "OK"}, "row 0 col 0, row 0 col 3")
	s.Fails("invalid_argument", "send_mouse", args{"text": "Cancel"}, "not on the screen")
}

func TestASignalGoesToTheForegroundJob(t *testing.T) {
	s := start(t)
	s.Launch("bash --norc", args{"env": args{"PS1": "$ "}})
	s.OK("send_keys", args{"keys": "sh -c 'echo up; exec sleep 600'; echo status $?\n", "expect": "^up$"})
	s.OK("send_signal", args{"signal": "sigterm"})
	s.Sees("status 143")
}

func TestStylesAreData(t *testing.T) {
	s := start(t)
	s.Finished(`printf 'one two\n日 \033[7mt\033[1mwo\033[m\n\033[91;48;5;123;4mbad\033[m \033]8;;https://example.com\033\\\033[38:2::1:2:3mrgb'`)
	selected := s.OK("find_text", args{"style": args{"reverse": true}}).Objects("matches")
	equal(t, len(selected), 1)
	s.Has(selected[0], args{"row": 1, "col": 3, "width": 3, "text": "two"})
	equal(t, len(s.OK("find_text", args{"pattern": "TWO", "ignore_case": true}).Objects("matches")), 2)
	s.Has(s.OK("find_text", args{"pattern": "two", "style": args{"reverse": false}}).Objects("matches")[0], args{"row": 0, "col": 4})
	s.Has(s.OK("find_text", args{"style": args{"fg": "Bright_Red"}}).Objects("matches")[0], args{"text": "bad", "style": args{
		"fg": "bright_red", "bg": "color123", "bold": false, "dim": false, "italic": false, "underline": true,
		"blink": false, "reverse": false, "hidden": false, "strike": false, "link": nil,
	}})
	spans := s.OK("capture_screen", args{"styles": true}).Objects("spans")
	equal(t, len(spans), 4)
	s.Has(spans[3].Object("style"), args{"fg": "#010203", "link": "https://example.com"})

	s.Finished(`printf '%0600d' 0`)
	equal(t, len(s.Has(s.OK("find_text", args{"pattern": "0"}), args{"truncated": true}).Objects("matches")), 500)
}

func TestSnapshots(t *testing.T) {
	s := start(t)
	check := args{"path": "golden/a.snap", "mask": `\d\d:\d\d`, "styles": true}
	s.Finished("echo 10:15 ok")
	s.Has(s.OK("assert_snapshot", check), args{"passed": false, "updated": false})
	s.Has(s.OK("assert_snapshot", args{"path": check["path"], "mask": check["mask"], "styles": true, "update": true}), args{"passed": true, "updated": true})
	s.Finished("echo 23:59 ok")
	s.Has(s.OK("assert_snapshot", check), args{"passed": true, "diff": nil})
	s.Finished(`printf '23:59 \033[31mok\n'`)
	equal(t, strings.Contains(s.Has(s.OK("assert_snapshot", check), args{"passed": false}).String("diff"), "red"), true)

	s.Write("notes.txt", "not a snapshot")
	s.Fails("io_error", "assert_snapshot", args{"path": "notes.txt"}, "notes.txt")
	s.Fails("io_error", "assert_snapshot", args{"path": "notes.txt/a.snap", "update": true})
	equal(t, s.Read("notes.txt"), "not a snapshot")
}

func TestPicturesAndExports(t *testing.T) {
	s := start(t)
	failure := s.Request("tools/call", args{"name": "screenshot"})
	s.Has(failure.Object("structuredContent"), args{"success": false, "error_code": "no_session"})

	s.Finished(`printf '<script>&\033[32m─┐ 日本'`)
	shot := s.Request("tools/call", args{"name": "screenshot"})
	data, _ := base64.StdEncoding.DecodeString(shot.Objects("content")[0].String("data"))
	if _, err := png.Decode(bytes.NewReader(data)); err != nil || shot["structuredContent"] != nil {
		t.Fatalf("%v, with structure %v", err, shot["structuredContent"])
	}
	s.OK("assert_contains", args{"text": "a step that failed"})
	for name, holds := range map[string]string{"a.png": "PNG", "a.SVG": "&lt;script", "a.html": "a step that failed", "a.gif": "GIF89a", "a.cast": "日本"} {
		result := s.OK("export_session", args{"path": name})
		s.Has(result, args{"bytes": len(s.Read(name)), "path": s.Dir + "/" + name, "format": strings.ToLower(name[2:]), "truncated": false})
		if !strings.Contains(s.Read(name), holds) {
			t.Errorf("%s does not hold %q", name, holds)
		}
	}
	s.Has(s.OK("export_session", args{"path": "picture", "format": "PNG"}), args{"format": "png"})
	s.Fails("io_error", "export_session", args{"path": "missing/a.png"}, "missing/a.png")
}
