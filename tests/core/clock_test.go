package core

import (
	"flag"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

var runs = flag.Int("runs", 3, "how often each program must give the same screen on the virtual clock")

func virtual() args {
	return args{"clock": "virtual", "time": "2030-01-01T09:00:00Z", "env": args{"TZ": "UTC"}}
}

func startVirtual(t *testing.T) *harness.Server {
	t.Helper()
	testenv.VirtualClock(t)
	return start(t)
}

// hasRun checks the program's time to a hundredth of a second, since reading the clock moves it a little.
func hasRun(t *testing.T, s *harness.Server, seconds float64) {
	t.Helper()
	if elapsed := s.OK("get_status", nil)["elapsed"].(float64); math.Abs(elapsed-seconds) > 0.01 {
		t.Fatalf("%v s have passed, want %v", elapsed, seconds)
	}
}

const ticking = `$|=1; while (1) { print "\rn=", $n++, ". "; sleep 1 }`

func TestEachCallRunsTheVirtualClockByItsRule(t *testing.T) {
	s := startVirtual(t)
	s.Has(s.Script("stty raw -echo; cat", virtual()), args{"clock": "virtual", "clock_reason": nil, "settled": true})
	elapsed := 0.5
	for _, c := range []struct {
		tool      string
		arguments args
		takes     float64
	}{
		{"capture_screen", nil, 0},
		{"send_keys", args{"keys": "typed"}, 0.5},
		{"send_keys", args{"press": "x*3"}, 0.7},
		{"send_keys", args{"press": "x*3", "interval": 2, "delay": 10}, 14.5},
		{"send_keys", args{"press": []string{"esc", "x"}}, 1.6},
		{"resize", args{"width": 40, "height": 10}, 0.5},
		{"wait_for", args{"stable": 30, "timeout": 60}, 30},
		{"advance_clock", args{"seconds": 86400}, 86400},
	} {
		s.OK(c.tool, c.arguments)
		elapsed += c.takes
		hasRun(t, s, elapsed)
	}
	s.Script("stty raw -echo; cat", virtual(), args{"settle_time": 0.03})
	s.Press("x*3")
	hasRun(t, s, 0.12)
}

func TestAWaitSkipsToWhereItHolds(t *testing.T) {
	s := startVirtual(t)
	rawProgram(t, s, "perl", ticking, virtual())
	s.OK("expect_text", args{"pattern": `n=300\.`, "timeout": 400})
	equal(t, s.Screen(), "n=300.")
	s.OK("wait_for", args{"absent": `n=3\d\d`, "timeout": 400})
	hasRun(t, s, 400)
	s.Fails("timeout", "wait_for", args{"stable": 1.5, "timeout": 0.3})
	hasRun(t, s, 400.3)
}

func TestTextThatIsSoonGoneIsSeenOnTheVirtualClock(t *testing.T) {
	s := startVirtual(t)
	rawProgram(t, s, "perl", `$|=1; print "n=0."; while (sysread STDIN,$c,1) { for (" saving", "") { print "\rn=0.\e[K$_"; select undef,undef,undef,.1 } }`, virtual())
	for range 20 {
		s.Has(s.OK("send_keys", args{"keys": "x", "expect": "saving", "capture": true}), args{"screen": "n=0."})
	}
}

func TestAWaitOnTheVirtualClockOutlivesTheProgramAndItsOwnTime(t *testing.T) {
	s := startVirtual(t)
	s.Script("read -t 100; read line; echo got $line", virtual())
	waiting := s.Begin("wait_for", args{"text": "got it", "stable": 5, "timeout": 200})
	harness.Eventually(t, "the wait has used up its time", func() bool { return s.OK("get_status", nil).Int("elapsed") == 200 })
	s.Type(`it\n`)
	s.Has(waiting(), args{"outcome": "found", "exit_code": 0})
}

func TestAWaitSeesEveryScreenOfAnAdvanceThatBeganBeforeIt(t *testing.T) {
	s := startVirtual(t)
	rawProgram(t, s, "perl", `$|=1; while (1) { for ("n=0.", "n=1.") { print "\r$_"; sleep 1 } }`, virtual())
	advancing := s.Begin("advance_clock", args{"seconds": 86400})
	harness.Eventually(t, "the clock runs", func() bool { return s.OK("get_status", nil).Int("elapsed") > 1 })
	s.Fails("timeout", "wait_for", args{"stable": 1.5, "timeout": 0.5})
	s.OK("close_session", nil)
	advancing()
}

func TestAWaitWatchesAProgramThatMovesTheClockWithoutARest(t *testing.T) {
	s := startVirtual(t)
	rawProgram(t, s, "perl", `$|=1; print "n=0."; sleep 1; $end = time + 2; 1 while time < $end; print " late"; 1 while time`, virtual())
	s.OK("expect_text", args{"pattern": "late", "timeout": 600})
	if elapsed := s.OK("get_status", nil).Int("elapsed"); elapsed >= 600 {
		t.Errorf("it was first seen after %d s", elapsed)
	}
}

func TestAScreenIsNotStableWhileAnOrphanDrawsOnIt(t *testing.T) {
	s := startVirtual(t)
	s.Script(`trap '' HUP; (while :; do echo $((i+=1)); sleep .1; done) &`, virtual())
	s.Fails("timeout", "wait_for", args{"stable": 60, "timeout": 0.2})
}

func TestAnAdvanceAtRealSpeedSettlesHoweverLongItIs(t *testing.T) {
	s := startVirtual(t)
	outside, err := net.Listen("tcp", "127.0.0.1:0")
	equal(t, err, nil)
	defer outside.Close()
	s.Script(fmt.Sprintf("exec 3<>/dev/tcp/127.0.0.1/%d; read", outside.Addr().(*net.TCPAddr).Port), virtual(), args{"settle_time": 0})
	// This ends just as the call checks whether the program is getting anywhere.
	s.Has(s.OK("advance_clock", args{"seconds": 1}), args{"settled": true})
}

func TestAFrameThatIsOpenAtTheEndOfACallIsFinished(t *testing.T) {
	s := startVirtual(t)
	s.Has(s.Script(`printf '\033[?2026hone'; sleep .8; printf ' two\033[?2026l'; read`, virtual(), args{"capture": true}), args{"screen": "one two"})
	s.Has(s.Script(`printf '\033[?2026hone'; read`, virtual(), args{"capture": true}), args{"screen": "one", "settled": true})
}

func TestTheVirtualClockIsHonestAboutABusyOrStoppedProgram(t *testing.T) {
	s := startVirtual(t)
	s.Script("read; while :; do :; done", virtual())
	s.Has(s.Press("enter"), args{"settled": false})
	s.Has(s.OK("get_status", nil), args{"stopped": false})
	s.Fails("timeout", "expect_text", args{"pattern": "never", "timeout": 0.2})
	s.Script("kill -STOP $$; sleep 60; echo back; read", virtual())
	s.Fails("timeout", "expect_text", args{"pattern": "back", "timeout": 0}, "is stopped")
	s.OK("send_signal", args{"signal": "CONT"})
	s.OK("expect_text", args{"pattern": "back", "timeout": 61})
}

// The program works until real time has passed, so further load only leaves it a smaller share of that.
const starved = `
work() { read -r now _ </proc/uptime; end=$((${now/./} + $1)); while read -r now _ </proc/uptime; ((${now/./} < end)); do :; done; }
stty -echo
work 630; echo up
read; work 130; echo key
sleep 60; echo half; work 60; echo whole; read`

func TestTimeSpentWaitingForAProcessorChangesNothing(t *testing.T) {
	testenv.VirtualClock(t)
	testenv.Program(t, "bash")
	testenv.Program(t, "taskset")
	status, _ := os.ReadFile("/proc/self/status")
	onOneCore := "taskset -c " + regexp.MustCompile(`Cpus_allowed_list:\s*(\d+)`).FindStringSubmatch(string(status))[1]
	s := harness.Start(t)
	// A kernel may share a core out by terminal session, so each rival has its own.
	for rival := range 5 {
		s.Launch(onOneCore+" sh -c 'read _; while :; do :; done'", args{"session_id": fmt.Sprint("rival", rival)})
	}
	for rival := range 5 {
		s.OK("send_keys", args{"session_id": fmt.Sprint("rival", rival), "press": "enter", "timeout": 0.1})
	}
	s.Has(s.Launch(onOneCore+" bash -c "+harness.Quote(starved), virtual(), args{"capture": true}), args{"settled": true, "screen": "up"})
	s.Has(s.OK("send_keys", args{"session_id": "s", "press": "enter", "capture": true}), args{"settled": true, "screen": "up\nkey"})
	s.OK("expect_text", args{"session_id": "s", "pattern": "half", "timeout": 61})
	s.Has(s.OK("capture_screen", args{"session_id": "s"}), args{"screen": "up\nkey\nhalf\nwhole"})
	s.Has(s.OK("get_status", args{"session_id": "s"}), args{"elapsed": 60.5})
}

func TestRecordingsUseTheProgramsTime(t *testing.T) {
	s := startVirtual(t)
	s.Script("sleep 3600; date +%H:%M; read", virtual())
	s.Has(s.OK("advance_clock", args{"seconds": 3600, "capture": true}), args{"settled": true, "screen": "10:00"})
	s.OK("export_session", args{"path": "a.cast"})
	if cast, _ := os.ReadFile(filepath.Join(s.Dir, "a.cast")); !regexp.MustCompile(`\[3600\.00\d+,"o","10:00`).Match(cast) {
		t.Errorf("the cast is %s", cast)
	}
}

func TestAutoFallsBackAndSaysWhy(t *testing.T) {
	s := startVirtual(t)
	program := build32Bit(t, s)
	s.Fails("unsupported", "launch_tui", args{"command": program, "clock": "virtual"}, "32-bit", "set clock to auto or real")
	result := s.Has(s.Launch(program, args{"clock": "auto"}), args{"clock": "real"})
	equal(t, strings.Contains(result.String("clock_reason"), "32-bit"), true)
	s.Has(s.Launch("cat", args{"clock": "auto"}), args{"clock": "virtual"})
}

func TestTheRealClockWaitsAndRefusesWhatItCannotDo(t *testing.T) {
	s := start(t)
	s.Has(s.Launch("cat"), args{"clock": "real"})
	equal(t, s.OK("advance_clock", args{"seconds": 0.2})["elapsed"].(float64) >= 0.2, true)
	s.Fails("invalid_argument", "advance_clock", args{"seconds": 601}, "600")
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "time": "2030-01-01T09:00:00Z"}, "set clock to virtual")
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "clock": "auto", "time": "noon"}, `time is "noon"`)
}

func TestAnimationsGiveTheSameScreenInEveryRun(t *testing.T) {
	testenv.VirtualClock(t)
	for name, command := range map[string]func(*testing.T) string{
		"Bubble Tea": func(t *testing.T) string { return harness.Build(t, "./tests/programs/teacounter") + " animated" },
		"Ink": func(t *testing.T) string {
			return "node " + harness.Quote(filepath.Join(testenv.NodePackage(t, "ink"), "../../ink-clock.mjs"))
		},
		"Textual": func(t *testing.T) string {
			return harness.Quote(testenv.Python(t, "textual")) + " " + harness.Quote(filepath.Join(testenv.Root(), "tests/core/testdata/button.py"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			line, s, screens := command(t), harness.Start(t), map[string]int{}
			settled := args{"settled": true}
			keepCoresBusy(t)
			for range *runs {
				s.Has(s.Launch(line, virtual()), settled)
				s.Sees("n=0.")
				s.Has(s.Press("enter"), settled)
				s.Has(s.Press("enter"), settled)
				s.Has(s.OK("advance_clock", args{"seconds": 0.25}), settled)
				screens[s.OK("capture_screen", args{"include_ansi": true}).String("screen")]++
			}
			for screen, count := range screens {
				if count != *runs || !strings.Contains(screen, "n=2.") {
					t.Errorf("%d of %d runs gave %q", count, *runs, screen)
				}
			}
		})
	}
}
