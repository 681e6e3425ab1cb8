package core

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/uuid"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestAnOmittedIDMeansTheOnlySession(t *testing.T) {
	s := start(t)
	s.Has(s.Fails("no_session", "capture_screen", nil, "no active session"), args{"session_id": nil})
	first := s.OK("launch_tui", args{"command": "cat"}).String("session_id")
	equal(t, uuid.Validate(first), nil)
	s.Has(s.OK("capture_screen", nil), args{"session_id": first})
	second := s.OK("launch_tui", args{"command": "cat", "dimensions": "30x5"})
	s.Fails("ambiguous_session", "capture_screen", nil, first, second.String("session_id"))
	s.Has(s.OK("list_sessions", nil).Objects("sessions")[1], args{
		"session_id": second["session_id"], "command": "cat", "mode": "buffer", "cwd": s.Dir, "pid": second["pid"],
		"alive": true, "exit_code": nil, "signal": nil, "width": 30, "height": 5,
	})
}

func TestTheCapHoldsUnderConcurrentLaunches(t *testing.T) {
	s := start(t)
	var launches []func() harness.Result
	for range 20 {
		launches = append(launches, s.Begin("launch_tui", args{"command": "cat"}))
	}
	codes := map[string]int{}
	for _, finish := range launches {
		codes[finish().String("error_code")]++
	}
	equal(t, [2]int{codes[""], codes["session_limit"]}, [2]int{8, 12})
}

func TestOnlyAnExitedSessionMakesRoom(t *testing.T) {
	s := start(t, "--max-sessions", "3")
	s.Launch("cat", args{"session_id": "live"})
	for _, id := range []string{"older", "newer"} {
		s.Launch("true", args{"session_id": id})
		s.OK("wait_for", args{"session_id": id, "exit": true})
	}
	s.Fails("launch_failed", "launch_tui", args{"command": "no-such-program"})
	s.OK("get_status", args{"session_id": "older"})
	s.Launch("cat", args{"session_id": "third"})
	s.Fails("no_session", "get_status", args{"session_id": "older"}, "no active session", "needed its place")
	equal(t, len(s.OK("list_sessions", nil).Object("reaped")), 1)
	equal(t, len(s.OK("list_sessions", nil).Object("reaped")), 0)
	s.Launch("cat", args{"session_id": "fourth"})
	s.Fails("session_limit", "launch_tui", args{"command": "cat"}, `"live", "third", "fourth"`)
	s.Launch("cat", args{"session_id": "live"})
}

func TestIdleSessionsAreReapedByATimerAndAWaitKeepsOneAlive(t *testing.T) {
	s := start(t, "--session-ttl", "1")
	waited := s.Launch("cat", args{"session_id": "waited"}).Int("pid")
	wait := s.Begin("expect_text", args{"session_id": "waited", "pattern": "go"})
	harness.AwaitGone(t, s.Launch("cat", args{"session_id": "idle"}).Int("pid"))
	s.Fails("no_session", "capture_screen", args{"session_id": "idle"}, "no active session", "idle for")
	s.OK("send_keys", args{"session_id": "waited", "keys": "go"})
	s.Has(wait(), args{"outcome": "found"})
	harness.AwaitGone(t, waited)
	equal(t, len(s.OK("list_sessions", nil).Object("reaped")), 2)
}

func TestOnlyALaunchThatStartsReplacesASession(t *testing.T) {
	s := start(t)
	old := s.Script("echo OLD; cat").Int("pid")
	s.Write("plain", "echo hi\n")
	for name, content := range map[string]string{"headless": "echo hi\n", "windows": "#!/bin/sh\r\necho hi\r\n"} {
		equal(t, os.Chmod(s.Write(name, content), 0o755), nil)
	}
	for command, cause := range map[string]string{
		"no-such-program --flag": "not found in PATH", "./plain": "not executable", "/": "folder", "./headless": "#!", "./windows": "CR",
	} {
		s.Fails("launch_failed", "launch_tui", args{"session_id": "s", "command": command}, cause)
	}
	s.Sees("OLD")
	wait := pendingWait(s)
	s.Script("echo NEW; cat")
	if reply := string(wait.Reply().Result); !strings.Contains(reply, `"no_session"`) || !strings.Contains(reply, "replaced") {
		t.Fatalf("the wait ended with %s", reply)
	}
	equal(t, harness.Running(old), false)
}

// pendingWait returns once a wait that cannot end by itself is known to be under way.
func pendingWait(s *harness.Server) harness.Pending {
	wait := s.Send("tools/call", args{"name": "expect_text", "arguments": args{"pattern": "never", "timeout": 600}, "_meta": args{"progressToken": 1}})
	s.Await("notifications/progress")
	return wait
}

func TestPlainCommandsRunDirectlyAndOthersInTheShell(t *testing.T) {
	s := start(t)
	s.Write("a.txt", "")
	for command, want := range map[string]string{
		`env printf '[%s]' a\ b "c \"d\" \e" '$HOME' ''`: `[a b][c "d" \e][$HOME][]`,
		`env printf '[%s]' *.txt`:                        "[a.txt]",
		`env printf '[%s]' ~ "$HOME"`:                    "[" + s.Dir + "][" + s.Dir + "]",
		`A=1 printenv A`:                                 "1",
		`cd / && pwd`:                                    "/",
		`echo a | tr a b`:                                "b",
	} {
		s.Launch(command)
		s.OK("wait_for", args{"exit": true})
		equal(t, s.Screen(), want)
	}
	s.Launch("exit 7")
	s.Has(s.OK("wait_for", args{"exit": true}), args{"exit_code": 7, "signal": nil})
	s.Finished("ulimit -c 0; kill -SEGV $$")
	s.Has(s.OK("close_session", nil), args{"exit_code": nil, "signal": "SIGSEGV"})
}

func TestTheEnvironmentDescribesOurTerminal(t *testing.T) {
	s := startWith(t, harness.Options{
		Env: []string{"TERM=dumb", "COLUMNS=5", "TMUX=x", "TERM_PROGRAM=x", "LANG=", "KEPT=yes"},
		// A server under nohup must not pass on the ignored signal.
		Wrapper: []string{"sh", "-c", `trap "" HUP TSTP; exec "$@"`, "sh"},
	})
	equal(t, os.Mkdir(filepath.Join(s.Dir, "sub"), 0o755), nil)
	s.Launch(`echo "$TERM $COLORTERM [$COLUMNS$TMUX$TERM_PROGRAM] ${LANG#*.} $KEPT $ADDED ${PWD##*/}"; stty size; kill -HUP $$`,
		args{"env": args{"ADDED": "a b"}, "cwd": "sub", "dimensions": "70x9"})
	s.Has(s.OK("wait_for", args{"exit": true}), args{"signal": "SIGHUP"})
	equal(t, s.Screen(), "xterm-256color truecolor [] UTF-8 yes a b sub\n9 70")

	equal(t, os.Symlink("/bin/sh", filepath.Join(s.Dir, "sub", "mine")), nil)
	s.Launch("mine -c 'echo $TERM'", args{"env": args{"PATH": "sub", "TERM": "vt100"}})
	s.Sees("vt100")
}

func TestOutputSurvivesTheExit(t *testing.T) {
	s := start(t)
	for range 10 {
		if screen := s.Finished("seq 12000; echo LAST; exit 3"); !strings.HasSuffix(screen, "12000\nLAST") {
			t.Fatalf("the screen is:\n%s", screen)
		}
	}
	s.Fails("exited", "send_keys", args{"keys": "x"}, "status 3")
	s.Fails("exited", "resize", args{"width": 9, "height": 9})
	s.Fails("exited", "send_signal", args{"signal": "TERM"})
	s.Has(s.Fails("exited", "expect_text", args{"pattern": "never"}, "status 3"), args{"outcome": "eof"})
	s.Has(s.OK("close_session", nil), args{"exit_code": 3, "signal": nil})
}

func TestABackgroundChildDelaysNoExitAndIsStillRead(t *testing.T) {
	s := start(t)
	equal(t, syscall.Mkfifo(filepath.Join(s.Dir, "gate"), 0o600), nil)
	s.Script(`trap "" HUP; (cat gate; sleep 600) & echo PARENT`)
	s.Has(s.Fails("exited", "expect_text", args{"pattern": "never"}), args{"screen_excerpt": "PARENT"})
	if runtime.GOOS != "linux" {
		t.Skip("the rest needs Linux: macOS revokes the terminal when the program exits")
	}
	s.Write("gate", "CHILD")
	harness.Eventually(t, "the child's output shows", func() bool { return s.Screen() == "PARENT\nCHILD" })
}

// family starts processes that are hard to end, and returns their IDs.
func family(t *testing.T, s *harness.Server) []int {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, where daemonised processes can be followed")
	}
	s.Script(`trap "" HUP TERM
		nohup sleep 600 >/dev/null 2>&1 & a=$!
		b=$(setsid env -i sh -c 'sleep 600 >/dev/null & echo $!')
		sleep 600 & kill -STOP $!
		echo PIDS $$ $a $b $!; while :; do wait; read; done`)
	return numbers(s.OK("expect_text", args{"pattern": `PIDS (\d+) (\d+) (\d+) (\d+)\n`}))
}

func TestClosingEndsTheWholeTreeAndNoOther(t *testing.T) {
	s := startWith(t, harness.Options{Unprivileged: true})
	pids := family(t, s)
	other := s.Launch("cat", args{"session_id": "other"}).Int("pid")
	s.Has(s.OK("close_session", args{"session_id": "s"}), args{"signal": "SIGKILL"})
	for _, pid := range pids {
		equal(t, harness.Running(pid), false)
	}
	equal(t, harness.Running(other), true)
}

func TestClosingGivesTimeToCleanUp(t *testing.T) {
	s := start(t)
	s.Script(`trap "echo saved >file; exit 5" HUP; echo READY; kill -STOP $$; read`)
	s.Sees("READY")
	s.Has(s.OK("close_session", nil), args{"exit_code": 5})
	equal(t, s.Read("file"), "saved\n")
}

func TestTheServersEndEndsEverything(t *testing.T) {
	for _, signal := range []syscall.Signal{0, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			s := start(t)
			pids := family(t, s)
			if signal == 0 {
				s.CloseStdin()
			} else {
				equal(t, s.Process.Signal(signal), nil)
			}
			harness.AwaitGone(t, append(pids, s.Process.Pid)...)
		})
	}
}
