package core

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func onBothClocks(t *testing.T, test func(t *testing.T, s *harness.Server, clock args)) {
	for _, clock := range []string{"real", "auto"} {
		t.Run(clock, func(t *testing.T) { test(t, startOnLinux(t), args{"clock": clock}) })
	}
}

func TestResultsSayWhatTheProgramIsDoing(t *testing.T) {
	python, node := testenv.Program(t, "python3"), testenv.Program(t, "node")
	onBothClocks(t, func(t *testing.T, s *harness.Server, clock args) {
		for _, c := range []struct{ command, activity, foreground, waits string }{
			{"cat", "input", "cat", "the terminal"},
			{"sh -c 'sleep 600; :'", "timer", "sleep", "a timer of"},
			{"sh -c 'kill -STOP $$'", "stopped", "sh", "SIGCONT"},
			{"sh -c 'mkfifo fifo; cat <>fifo; :'", "blocked", "cat", "a pipe"},
			{python + ` -c 'import threading; threading.Event().wait()'`, "blocked", "python3", "a lock"},
			{python + ` -c 'import socket; socket.create_server(("127.0.0.1", 0)).accept()'`,
				"network", "python3", "a socket"},
			{node + ` -e 'process.title = "app"; process.stdin.resume(); setInterval(() => {}, 16)'`,
				"input", "app", ""},
		} {
			s.Launch(c.command, clock)
			s.Has(s.OK("wait_for", args{"activity": c.activity}),
				args{"activity": c.activity, "foreground": c.foreground})
			status := s.Has(s.OK("get_status", nil), args{"activity": c.activity})
			processes := status.Objects("processes")
			if !strings.Contains(processes[len(processes)-1].String("waits"), c.waits) {
				t.Errorf("%s: the processes are %v", c.command, processes)
			}
		}
		s.Script("read; while :; do :; done", clock)
		s.Has(s.Press("enter"), args{"settled": false, "activity": "computing", "foreground": "bash"})
		s.Has(s.OK("send_signal", args{"signal": "KILL"}), args{"activity": "exited", "foreground": nil})
	})
}

func TestAShellsJobsAreFollowed(t *testing.T) {
	testenv.Program(t, "less")
	onBothClocks(t, func(t *testing.T, s *harness.Server, clock args) {
		s.Launch("bash --norc", clock)
		s.Has(s.Type(`sleep 600\n`), args{"activity": "timer", "foreground": "sleep"})
		s.Has(s.Press("ctrl+z"), args{"activity": "input", "foreground": "bash"})
		s.Type(`sleep 0.7; seq 99 | less\n`)
		s.Has(s.OK("wait_for", args{"activity": "input"}), args{"foreground": "less"})
		s.Fails("timeout", "wait_for", args{"activity": "network", "timeout": 0.3},
			"less has been waiting for input for", "activity: it is input, not network")
		s.Type("q")
		s.Type(`echo RC=0\n`)
		s.Fails("timeout", "send_keys",
			args{"keys": `read -p 'Sure? '; echo RC=$?\n`, "expect": `^RC=\d`, "timeout": 2},
			"bash has been waiting for input for", `at "Sure?"`, "is no answer")
	})
}

func TestATimerPastTheSettleTimeIsReported(t *testing.T) {
	onBothClocks(t, func(t *testing.T, s *harness.Server, clock args) {
		rawProgram(t, s, "node", `console.log("n=0.")
process.stdin.on("data", () => setTimeout(() => console.log("later"), 4000))`, clock)
		s.Has(s.Type("x"), args{"settled": true, "activity": "timer"})
	})
}

func TestACompanionDecidesNoActivity(t *testing.T) {
	s := startOnLinux(t)
	s.Has(s.Launch("cat", args{"beside": []string{"while :; do sleep 0.1; done"}}),
		args{"activity": "input", "foreground": "cat"})
	s.Has(s.Type("x"), args{"settled": true, "activity": "input"})
}

func TestWhereTheKernelIsNotAskedTheActivityIsUnknown(t *testing.T) {
	s := start(t, "--settle", "quiet")
	s.Has(s.Launch("cat"), args{"activity": "unknown"})
}

// behindTicker answers a key in two steps, of which the second is hidden from the kernel.
const behindTicker = `let n = 0; const show = text => process.stdout.write("\r" + text)
setInterval(() => {}, 16); show("n=0.")
process.stdin.on("data", () => { show("wait"); setTimeout(() => show("n=" + ++n + "."), 300) })`

func TestWhateverReadsTheScreenOutlastsATimerBehindATicker(t *testing.T) {
	s := startOnLinux(t)
	rawProgram(t, s, "node", behindTicker)
	neverStale(t, s, 1)
	for i, shows := range []func(answer string) bool{
		func(answer string) bool { return s.Screen() == answer },
		func(answer string) bool { return s.OK("get_line", args{"row": 0}).String("text") == answer },
		func(answer string) bool { return s.OK("assert_contains", args{"text": answer}).Bool("passed") },
		func(answer string) bool {
			return !s.OK("assert_contains", args{"text": answer, "absent": true}).Bool("passed")
		},
		func(answer string) bool {
			s.OK("assert_snapshot", args{"path": "a.snap", "update": true, "timeout": 0})
			return strings.Contains(s.Read("a.snap"), answer)
		},
	} {
		if s.Type("x"); !shows(fmt.Sprintf("n=%d.", i+2)) {
			t.Errorf("read %d is stale", i)
		}
	}
}

func TestTheTraceSaysWhyACallReturned(t *testing.T) {
	s := startOnLinux(t)
	rawProgram(t, s, "node", behindTicker)
	s.Has(s.OK("send_keys", args{"keys": "x", "expect": "wait"}), args{"settled": true})
	s.OK("export_session", args{"path": "trace.html"})
	trace := s.Read("trace.html")
	if !strings.Contains(trace, "what the call waited for is there, and the program is asleep") {
		t.Errorf("no reason in %.2000s", trace[max(strings.Index(trace, "<section"), 0):])
	}
}

func TestTheAnswerToARequestIsWaitedForOrReported(t *testing.T) {
	const client = `let n = 0, session; const show = text => process.stdout.write("\r" + text), url = process.env.SERVER
const agent = new (require("http").Agent)({keepAlive: true})
const read = answer => answer.on("end", () => show("n=" + ++n + ".")).resume()
show("n=0."); process.stdin.on("data", key => {
  show("wait")
  if (url.startsWith("http:")) return require("http").get(url + "/" + key, {agent}, read)
  read((session ??= require("http2").connect(url, {rejectUnauthorized: false})).request({":path": "/" + key}))
})`
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2 over TLS"} {
		t.Run(protocol, func(t *testing.T) {
			s, release := startOnLinux(t), make(chan struct{})
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
				if <-time.After(50 * time.Millisecond); request.URL.Path == "/s" {
					<-release
				}
			}))
			if server.EnableHTTP2 = protocol != "HTTP/1.1"; server.EnableHTTP2 {
				server.StartTLS()
			} else {
				server.Start()
			}
			defer server.Close()
			defer close(release)
			// On a busy machine the first request takes long, and must still be within reach.
			rawProgram(t, s, "node", client, args{"env": args{"SERVER": server.URL}, "settle_time": 1})
			neverStale(t, s, 2)
			s.Has(s.Type("s"), args{"settled": true, "activity": "network"})
			release <- struct{}{}
			s.OK("wait_for", args{"activity": "input"})
			equal(t, s.Screen(), "n=3.")
			s.OK("close_session", nil)
		})
	}
}

func TestAHungEventLoopIsNamed(t *testing.T) {
	s := startOnLinux(t)
	// This is how Textual is built.
	rawProgram(t, s, "python3", `import os, select, threading
keys, pass_on = os.pipe()
def read_keys():
    while True:
        if select.select([0], [], [], 0.1)[0]: os.write(pass_on, os.read(0, 1))
threading.Thread(target=read_keys, daemon=True).start()
print("n=0.", flush=True); select.select([keys], [], []); threading.Event().wait()`)
	s.OK("wait_for", args{"activity": "input"})
	s.Fails("timeout", "send_keys", args{"keys": "x", "expect": "never", "timeout": 1.5},
		"its main thread has left its event loop, and waits for a lock")
}

func TestACrashKeepsItsFirstLine(t *testing.T) {
	const crash = `printf '\033[?1049hREADY'; read; echo 'panic: no such key'; seq -f 'frame %g' 2000; exit 2`
	s := start(t)
	s.Script(crash)
	view := s.OK("send_keys", args{"press": "enter", "view": "screen"}).String("view")
	if !strings.Contains(view, "panic: no such key") {
		t.Errorf("the view is %s", view)
	}
	s.Fails("exited", "expect_text", args{"pattern": "never"}, "panic: no such key")
	for _, result := range []harness.Result{s.OK("wait_for", args{"exit": true}), s.OK("close_session", nil)} {
		output := result.String("last_output")
		if !strings.HasPrefix(output, "panic: no such key\nframe 1\n") || len(output) > 4096 {
			t.Errorf("last_output has %d bytes: %.100q", len(output), output)
		}
	}
	lastOutputs := args{"echo fine": nil, "echo running; read": nil, "echo shown; exit 1": "shown"}
	for script, want := range lastOutputs {
		s.Script(script)
		failure := s.Call("expect_text", args{"pattern": "never", "timeout": 0}).String("error")
		if strings.Contains(failure, "Its output") {
			t.Errorf("%s: what the screen shows is quoted: %s", script, failure)
		}
		s.Has(s.OK("close_session", nil), args{"last_output": want})
	}
}

func TestAClicksReleaseComesOnceThePressIsRead(t *testing.T) {
	s := startOnLinux(t)
	rawProgram(t, s, "perl", `$|=1; print "\e[?1000;1006hn=0."; print " read" while sysread STDIN,$k,99`)
	s.Has(s.OK("send_mouse", args{"row": 0, "col": 0, "capture": true}), args{"screen": "n=0. read read"})
	// The virtual clock keeps a busy machine from stretching the click.
	rawProgram(t, s, "python3", `import curses
def main(window):
    curses.mousemask(curses.BUTTON1_CLICKED | curses.BUTTON1_DOUBLE_CLICKED); window.addstr("n=0.")
    while window.getch() == curses.KEY_MOUSE:
        names = {curses.BUTTON1_CLICKED: " click", curses.BUTTON1_DOUBLE_CLICKED: " double"}
        window.addstr(names[curses.getmouse()[4]])
curses.wrapper(main)`, args{"clock": "auto"})
	s.OK("send_mouse", args{"row": 0, "col": 0})
	s.Has(s.OK("send_mouse", args{"action": "double_click", "row": 0, "col": 0, "capture": true}),
		args{"screen": "n=0. click double"})
}
