package core

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

const shellCounter = `stty raw -echo; n=0; while printf '\rn=%d.' $n; IFS= read -rn1; do WORK; n=$((n+1)); done`

// keepCoresBusy lasts until the test's end.
func keepCoresBusy(t *testing.T) {
	for range runtime.NumCPU() {
		// It also ends with this process, however that ends.
		spinner := exec.Command("sh", "-c", "while kill -0 $PPID; do :; done")
		equal(t, spinner.Start(), nil)
		t.Cleanup(func() { _ = spinner.Process.Kill(); _ = spinner.Wait() })
	}
}

// countKeys requires that each key shows in the very next screen.
func countKeys(t *testing.T, s *harness.Server, command, key string, keys int) {
	t.Helper()
	s.Launch(command)
	s.OK("wait_for", args{"text": "n=0."})
	for n := 1; n <= keys; n++ {
		result := s.OK("send_keys", args{"press": key, "capture": true})
		if !result.Bool("settled") || !strings.Contains(result.String("screen"), fmt.Sprintf("n=%d.", n)) {
			t.Fatalf("%s: after key %d, settled is %v and the screen %q", command, n, result["settled"], result["screen"])
		}
	}
}

// counters maps a family of programs to their commands, which any user can run.
var counters = map[string]func(*testing.T, *harness.Server) []string{
	"shell": func(*testing.T, *harness.Server) (commands []string) {
		for _, work := range []string{":", "sleep .02", "seq 20000 | sort | tail -n1 >/dev/null"} {
			commands = append(commands, "bash -c "+harness.Quote(strings.Replace(shellCounter, "WORK", work, 1)))
		}
		return commands
	},
	"C": func(t *testing.T, s *harness.Server) (commands []string) {
		if output, err := exec.Command(testenv.Program(t, "cc"), "-pthread", "-o", filepath.Join(s.Dir, "counter"), "testdata/counter.c").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		for _, work := range strings.Fields("none poll select nanosleep futex epoll timerfd chain ticker polling opaque compute vtime leaderless") {
			commands = append(commands, "./counter "+work)
		}
		return commands
	},
	"Node": func(t *testing.T, s *harness.Server) []string {
		// It may be installed where only its owner can reach it.
		if !s.Call("launch_tui", args{"session_id": "s", "command": "node --version"}).Bool("success") {
			testenv.Missing(t, "node, on a PATH that an ordinary user can reach")
		}
		equal(t, exec.Command("cp", "testdata/counter.mjs", s.Dir).Run(), nil)
		return []string{"node counter.mjs 0", "node counter.mjs 30"}
	},
	"BubbleTea": func(t *testing.T, _ *harness.Server) []string {
		program := harness.Build(t, "./tests/programs/teacounter")
		return []string{program + " plain", program + " timer", program + " compute", program + " animated"}
	},
}

func TestNoReadAfterAKeyIsStale(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, whose kernel tells when a program is at rest")
	}
	testenv.Program(t, "bash")
	for _, setting := range []string{"idle", "busy cores as an ordinary user"} {
		t.Run(setting, func(t *testing.T) {
			harness.Binary(t)
			harness.Build(t, "./tests/programs/teacounter")
			if setting != "idle" {
				keepCoresBusy(t)
			}
			for family, commands := range counters {
				t.Run(family, func(t *testing.T) {
					s := startWith(t, harness.Options{Unprivileged: setting != "idle"})
					for _, command := range commands(t, s) {
						countKeys(t, s, command, "x", 6)
					}
				})
			}
		})
	}
}

func TestALoneEscapeOutlastsTheProgramsOwnWait(t *testing.T) {
	countKeys(t, start(t), harness.Build(t, "./tests/programs/teacounter")+" plain", "esc", 5)
}

func TestTheQuietWindowServesWhereTheKernelCannotBeAsked(t *testing.T) {
	s := start(t, "--settle", "quiet")
	countKeys(t, s, "bash -c "+harness.Quote(strings.Replace(shellCounter, "WORK", ":", 1)), "x", 5)
	countKeys(t, s, harness.Build(t, "./tests/programs/teacounter")+" animated", "x", 5)
	s.Script("stty raw -echo; echo READY; sleep 600")
	s.Sees("READY")
	s.Has(s.Type("x"), args{"settled": false})
}

func TestSettledIsHonest(t *testing.T) {
	s := start(t)
	s.Has(s.Script("printf drawn; read; while :; do :; done", args{"capture": true}), args{"settled": true, "screen": "drawn"})
	s.Has(s.Type("an unfinished line"), args{"settled": true})
	s.Has(s.Press("enter"), args{"settled": false})
	s.Has(s.Launch("echo gone", args{"capture": true}), args{"settled": true, "screen": "gone"})
}

func TestSettlingWaitsForTheAnswerToAQuery(t *testing.T) {
	s := start(t)
	s.Script(`stty raw -echo; printf READY; while read -rn1; do printf '\033[6n'; read -rdR at; printf ' %s' "${at#*;}"; done`)
	s.Sees("READY")
	s.Has(s.OK("send_keys", args{"press": "x*3", "capture": true}), args{"screen": "READY 6 8 10"})
}

func TestNoReadIsStaleThroughATerminalInsideTheTerminal(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, whose kernel tells when a program is at rest")
	}
	testenv.Program(t, "script")
	counter := "bash -c " + harness.Quote(strings.Replace(shellCounter, "WORK", ":", 1))
	countKeys(t, start(t), "script -qc "+harness.Quote(counter)+" /dev/null", "x", 150)
}

func TestALaunchOutlastsASleepBeforeTheFirstDrawing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux, whose kernel tells what a program waits for")
	}
	s := start(t)
	s.Has(s.Script(`printf '\033[?1049h'; sleep .1; printf drawn; read`, args{"capture": true}), args{"settled": true, "screen": "drawn"})
	s.Has(s.Script("sleep 600; printf drawn", args{"capture": true}), args{"settled": true, "screen": ""})
}

func TestASessionsShortTimeoutBoundsItsWaitsAndNotItsTyping(t *testing.T) {
	s := start(t)
	s.Script("stty -echo; printf READY; read -r line; echo \" $line\"; read", args{"timeout": 0})
	s.Sees("READY")
	s.Has(s.OK("send_keys", args{"keys": `typed\n`, "capture": true}), args{"settled": true, "screen": "READY typed"})
	s.Fails("timeout", "send_keys", args{"keys": "x", "expect": "never"}, "after 0 s")
}
