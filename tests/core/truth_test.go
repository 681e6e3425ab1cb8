package core

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// rawProgram runs a Perl, Python or Node source in raw mode, and waits for its "n=0.".
func rawProgram(t *testing.T, s *harness.Server, runner, source string, more ...args) {
	t.Helper()
	s.Write("program", source)
	s.Script("stty raw -echo; exec "+harness.Quote(testenv.Program(t, runner))+" program", more...)
	s.Sees("n=0.")
}

func neverStale(t *testing.T, s *harness.Server, keys int) {
	t.Helper()
	for n := 1; n <= keys; n++ {
		result := s.OK("send_keys", args{"keys": "x", "capture": true})
		if !result.Bool("settled") || !strings.Contains(result.String("screen"), fmt.Sprintf("n=%d.", n)) {
			t.Fatalf("after key %d, settled is %v and the screen %q", n, result["settled"], result["screen"])
		}
	}
}

func needsLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, whose kernel tells what a program waits for")
	}
}

func startOnLinux(t *testing.T) *harness.Server {
	t.Helper()
	needsLinux(t)
	return start(t)
}

func TestTheTimersThatAKeySetsOffAreWaitedOut(t *testing.T) {
	const node = `let n = 0, shown = 0; const w = t => process.stdout.write(t), count = () => w("\rn=" + ++n + "."), onKey = f => process.stdin.on("data", f);`
	for name, c := range map[string]struct{ runner, source string }{
		"a debounce":         {"perl", `$|=1; print "n=0."; while (sysread STDIN,$c,1) { print "\rtyping"; select undef,undef,undef,.3; print "\rn=",++$n,"." }`},
		"a game that polls":  {"perl", `$|=1; vec($in,0,1)=1; for ($n=0;;) { print "\rn=$n. ",$f++; $n+=sysread STDIN,$c,1 if select $r=$in,undef,undef,0; select undef,undef,undef,.1 }`},
		"a game with a tick": {"node", node + `onKey(() => n++); setInterval(() => w("\rn=" + n + "."), 66)`},
		"behind a ticker":    {"node", node + `onKey(() => { w("\rtyping"); setTimeout(count, 50) }); setInterval(() => {}, 16); w("n=0.")`},
		"before a slow tick": {"node", node + `onKey(() => { w("\rtyping"); setTimeout(count, 200) }); setInterval(() => {}, 5000); w("n=0.")`},
		"behind a slow tick": {"node", node + `onKey(() => { w("\rtyping"); setTimeout(count, 300) }); setInterval(() => {}, 850); w("n=0.")`},
	} {
		t.Run(name, func(t *testing.T) {
			s := startOnLinux(t)
			rawProgram(t, s, c.runner, c.source)
			neverStale(t, s, 4)
		})
	}
}

func TestAProgramWithManyTickingThreadsSettles(t *testing.T) {
	needsLinux(t)
	// With the race detector a look at them all takes longer.
	s := startWith(t, harness.Options{Binary: harness.Build(t, "./cmd/mcp-tui-test")})
	rawProgram(t, s, "python3", `import os, threading, time
def tick(first):
    time.sleep(first)
    while True: threading.Event().wait(1)
for i in range(200): threading.Thread(target=tick, args=(i / 200,), daemon=True).start()
n = 0
while os.write(1, b"\rn=%d." % n) and os.read(0, 1): n += 1`)
	// On a loaded machine that can use up the second that a key has. The key must then say so.
	for n, settled := 1, 0; settled < 4; n++ {
		if n > 100 {
			t.Fatalf("only %d keys have settled", settled)
		}
		if result := s.OK("send_keys", args{"keys": "x", "capture": true}); result.Bool("settled") {
			s.Has(result, args{"screen": fmt.Sprintf("n=%d.", n)})
			settled++
		}
	}
}

func TestADebouncedResizeIsWaitedOut(t *testing.T) {
	s := startOnLinux(t)
	rawProgram(t, s, "perl", `$|=1; $SIG{WINCH}=sub{ select undef,undef,undef,.1; ioctl STDIN,0x5413,$w="\0"x8; print join " ","",unpack "S4",$w }; print "n=0."; sleep while 1`)
	s.Has(s.OK("resize", args{"width": 40, "height": 10, "capture": true}), args{"settled": true, "screen": "n=0. 10 40 320 160"})
}

func TestSettleTimeSetsTheReach(t *testing.T) {
	s := startOnLinux(t)
	const slow = `$|=1; print "n=0."; while (sysread STDIN,$c,1) { select undef,undef,undef,PAUSE; print "\rn=",++$n,"." }`
	rawProgram(t, s, "perl", strings.Replace(slow, "PAUSE", "1.2", 1), args{"settle_time": 1.5})
	neverStale(t, s, 1)
	rawProgram(t, s, "perl", strings.Replace(slow, "PAUSE", "600", 1), args{"settle_time": 10})
	s.Has(s.OK("send_keys", args{"keys": "x", "capture": true}), args{"settled": true, "screen": "n=0."})
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "settle_time": 11}, "settle_time", "0 to 10")
}

func TestAGivenSettleTimeReachesBehindATicker(t *testing.T) {
	s := startOnLinux(t)
	for _, tick := range []string{"16", "100", "250"} {
		rawProgram(t, s, "node", `let n = 0; const w = t => process.stdout.write(t); setInterval(() => {}, `+tick+`); w("n=0.")
process.stdin.on("data", () => { w("\rtyping"); setTimeout(() => w("\rn=" + ++n + "."), 400) })`, args{"settle_time": 0.5})
		neverStale(t, s, 3)
	}
}

func TestOneSlowReactionSpoilsNoLaterKey(t *testing.T) {
	s := startOnLinux(t)
	rawProgram(t, s, "perl", `$|=1; print "n=0."; while (sysread STDIN,$k,1) { select undef,undef,undef,.05 for 1..$k; print "\rn=",++$n,"." }`)
	s.OK("send_keys", args{"keys": "9", "expect": `n=1\.`})
	s.OK("wait_for", args{"stable": 0.1})
	s.Has(s.OK("send_keys", args{"keys": "3", "capture": true}), args{"screen": "n=2."})
}

// build32Bit gives the command of a program that counts keys.
func build32Bit(t *testing.T, s *harness.Server) string {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("needs amd64, which also runs 32-bit programs")
	}
	build := exec.Command("go", "build", "-o", filepath.Join(s.Dir, "counter"), "./testdata/napper")
	build.Env = append(os.Environ(), "GOARCH=386", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if err := exec.Command(filepath.Join(s.Dir, "counter")).Run(); errors.Is(err, syscall.ENOEXEC) {
		t.Skip("needs a kernel that runs 32-bit programs")
	}
	return "./counter"
}

func TestAProgramOfAnotherArchitectureIsNotReadAsOurs(t *testing.T) {
	s := startOnLinux(t)
	s.Script("stty raw -echo; exec " + build32Bit(t, s))
	s.Sees("n=0.")
	neverStale(t, s, 5)
}

func TestTheKeyAfterEscapeOutlastsTheTerminalsOwnTimeout(t *testing.T) {
	s := startOnLinux(t)
	s.Write("editor", `$|=1; system "stty raw -echo min 0 time 1"; print "n=0.";
while (1) { sysread STDIN,$c,1 or next; print $c ne "\e" ? $c : sysread(STDIN,$c,1) ? " sequence" : " escape " }`)
	editor := harness.Quote(testenv.Program(t, "perl")) + " editor"
	for _, command := range []string{editor, testenv.Program(t, "script") + " -qc " + harness.Quote(editor) + " /dev/null"} {
		s.Launch(command)
		s.Sees("n=0.")
		s.Has(s.OK("send_keys", args{"press": []string{"esc", "x", "esc"}, "capture": true}), args{"settled": true, "screen": "n=0. escape x escape"})
	}
}

func TestTheKeyAfterEscapeIsNoPartOfASequence(t *testing.T) {
	s := startOnLinux(t)
	testenv.Program(t, "vim")
	// With defaults.vim it waits 100 ms after Escape, and without it a second.
	for _, editor := range []string{"vim -n -i NONE", vim} {
		s.Write("f", "")
		s.Launch(editor + " f")
		s.OK("send_keys", args{"sequence": []string{"iworld", "Escape", "OHi", "Escape"}})
		s.OK("send_keys", args{"sequence": []string{"OF", "Escape", ":wq", "Enter"}})
		s.OK("wait_for", args{"exit": true})
		equal(t, s.Finished("cat f"), "F\nHi\nworld")
	}
}

func TestTextIsTypedACharacterAtATime(t *testing.T) {
	s := start(t)
	const reads = `$|=1; print "n=0."; print " ",length $k while sysread STDIN,$k,999`
	for _, c := range []struct {
		arguments args
		want      string
	}{
		{args{"keys": `jj\e[Aé`}, "1 1 3 2"},
		{args{"sequence": []string{"a", "b", "Up", `\n`}}, "1 1 3 1 1"},
		{args{"sequence": []string{`\xff`, "Up"}, "escapes": true}, "1 3"},
		{args{"keys": "jj", "raw": true}, "2"},
		{args{"keys": "jj", "paste": true}, "2"},
		{args{"keys": strings.Repeat("j", 257)}, "257"},
	} {
		rawProgram(t, s, "perl", reads)
		s.OK("send_keys", c.arguments)
		equal(t, s.Screen(), "n=0. "+c.want)
	}
	rawProgram(t, s, "perl", `$|=1; print "n=0."; sysread STDIN,$k,1`)
	s.Has(s.Type("qq"), args{"settled": true})
	s.Fails("invalid_argument", "send_keys", args{"sequence": "a", "press": "b"}, "sequence excludes")
}

func TestTypingTimesOutOnlyWithoutProgressOrWhenAsked(t *testing.T) {
	s := startOnLinux(t)
	// Sixty keys take longer than the 2 s that typing gets in this session.
	rawProgram(t, s, "perl", `$|=1; print "n=0."; while (sysread STDIN,$c,1) { select undef,undef,undef,.04; print "\rn=",++$n,"." }`, args{"timeout": 2})
	s.Has(s.OK("send_keys", args{"press": "x*60", "capture": true}), args{"screen": "n=60."})
	s.Fails("timeout", "send_keys", args{"press": "x*60", "timeout": 0.2}, "raise timeout")
	s.Script("stty raw -echo; echo READY; sleep 600", args{"timeout": 2})
	s.Sees("READY")
	s.Fails("timeout", "send_keys", args{"press": "x*2000"})
}

func TestFocusAndTheWheelFollowTheirModes(t *testing.T) {
	s := start(t)
	showInput(s, `\033[?1004h\033[?1049h\033[?1007h\033[?1h`)
	s.Press("focus_out", "focus_in")
	s.Has(s.OK("send_mouse", args{"action": "scroll_down", "row": 1, "col": 1, "count": 2, "capture": true}), args{"screen": "READY ^[[O^[[I^[OB^[OB"})
	showInput(s, `\033[?1007h`)
	s.Has(s.Press("focus_in"), args{"bytes_sent": 0})
	s.Fails("unsupported", "send_mouse", args{"action": "scroll_down", "row": 1, "col": 1})
}

func TestTheServersSurroundingsStayOutOfTheProgram(t *testing.T) {
	s := startWith(t, harness.Options{Env: []string{"CI=true", "NO_COLOR=1", "OTHER=kept", "CI_JOB_ID=7"}})
	const script = `echo "${CI-none} ${NO_COLOR-none} ${OTHER-none}"`
	equal(t, s.Finished(script), "none none kept")
	equal(t, s.Finished(script, args{"env": args{"CI": "1"}, "unset_env": "OTHER"}), "1 none none")
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "unset_env": "A=b"}, "unset_env")
	s.Has(s.Launch("cat", args{"wait_for_previous": true}), args{"cwd": s.Dir})
	s.Fails("timeout", "expect_text", args{"pattern": "ready", "timeout": 0}, "blank", "CI_JOB_ID")
}

func TestADeletedWorkingFolderIsNamed(t *testing.T) {
	s := start(t)
	equal(t, os.RemoveAll(s.Dir), nil)
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat"}, "has been deleted", "absolute cwd")
	s.OK("launch_tui", args{"command": "cat", "cwd": "/"})
}

func TestAFailedWaitNamesWhatHoldsTheProgramBack(t *testing.T) {
	s := startOnLinux(t)
	once := func(pattern string) args { return args{"pattern": pattern, "timeout": 0} }
	s.Script("echo paused; kill -STOP $$; echo back; read")
	s.Has(s.OK("get_status", nil), args{"stopped": true})
	s.Fails("timeout", "expect_text", once("back"), "is stopped", "SIGCONT")
	s.Fails("timeout", "wait_for", args{"exit": true, "timeout": 0}, "is stopped")
	s.OK("send_signal", args{"signal": "CONT"})
	s.Has(s.OK("get_status", nil), args{"stopped": false, "cursor_shape": "block"})

	s.Launch("cat")
	s.OK("send_keys", args{"sequence": []string{"C-s", "hello", "Enter"}})
	s.Fails("timeout", "expect_text", once("hello"), "Ctrl+S", "Ctrl+Q")
	s.Press("ctrl+q")
	s.Sees("hello")
	s.Script("stty -ixon; echo READY; cat")
	s.Press("ctrl+s")
	s.Fails("timeout", "expect_text", once("hello"), "compare it with the screen")

	s.Script(`printf '│ a.txt │ The file could │ 1\n│ b.txt │ not be saved   │ 2\n\033[6 q'; read`)
	s.Fails("timeout", "expect_text", once("could not be saved"), "wrapped over rows")
	s.Fails("timeout", "expect_text", once("file not be saved"), "compare it with the screen")
	s.Has(s.OK("get_status", nil), args{"cursor_shape": "bar"})

	s.Script("echo READY; cat", args{"env": args{"TERM": "vt52"}})
	s.Press("up")
	s.Fails("timeout", "expect_text", once("moved"), `TERM is "vt52"`)
}

func TestASessionCanHaveItsOwnTimeToLive(t *testing.T) {
	s := start(t)
	s.OK("launch_tui", args{"command": "cat", "session_id": "kept"})
	s.OK("launch_tui", args{"command": "cat", "session_id": "brief", "ttl": 0.05})
	harness.Eventually(t, "the session is reaped", func() bool { return len(s.OK("list_sessions", nil).Objects("sessions")) == 1 })
	s.Fails("no_session", "get_status", args{"session_id": "brief"}, "0.05 s")
}

func TestTheDebugLogCountsInputAndNamesChanges(t *testing.T) {
	s := start(t, "--log-level", "debug")
	s.Script(`read line; printf '\033]1337;SetUserVar=view=%s\007\033[?1049h' "$(printf $line | base64)"; read`)
	s.Type(`unlogged\n`)
	logged := func(text string) {
		t.Helper()
		harness.Eventually(t, "the log has "+text, func() bool { return strings.Contains(s.Stderr(), text) })
	}
	logged("from=caller bytes=9")
	logged("name=view")
	logged("modes=[alt_screen]")
	s.Press("enter")
	logged("exited with status 0")
	equal(t, strings.Contains(s.Stderr(), "unlogged"), false)
}

func TestStatusCountsTheOutputSinceTheLastInput(t *testing.T) {
	s := start(t)
	s.Script(`stty raw -echo; printf '\033[2J\033[?25l'; read -rn1; printf '\033[?2026h\033[2Jx\033[?2026l\033[H\033[J'; read`)
	s.Type("x")
	s.Has(s.OK("get_status", nil), args{"output": args{"bytes": 27, "clears": 1, "frames": 1}, "unrestored": []string{"raw_mode", "no_echo", "hidden_cursor"}})
}
