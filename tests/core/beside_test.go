package core

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestACommandBesideSharesTheClockAndEndsWithTheSession(t *testing.T) {
	s := startVirtual(t)
	s.Script(`until cat done 2>/dev/null; do sleep 10; done; read`, virtual(), args{
		"timeout": 600,
		"beside":  []string{`echo noise; setsid sleep 9999 & echo $! > pid; sleep 300; date +%H:%M > done`},
	})
	s.Sees("09:05")
	equal(t, s.Screen(), "09:05")
	daemon, _ := strconv.Atoi(strings.TrimSpace(s.Read("pid")))
	equal(t, harness.Running(daemon), true)
	s.Has(s.OK("close_session", nil), args{"problem": nil})
	equal(t, harness.Running(daemon), false)
}

func TestACommandBesideThatCannotStartFailsTheLaunch(t *testing.T) {
	s := start(t)
	launch := func(beside ...string) args { return args{"command": "touch ran", "beside": beside} }
	s.Fails("launch_failed", "launch_tui", launch("true", "no-such-server -p 1"), "beside[1]", "not found in PATH")
	s.Fails("launch_failed", "launch_tui", launch(`printf '\033[31mport in use\033[m\n' >&2; exit 2`),
		"exited with status 2 before the program had started", "Its output:\n  port in use")
	s.Fails("invalid_argument", "launch_tui", launch(""), "beside[0]", "empty")
	broken := s.Write("broken", "#!/no/such/shell\n")
	if err := os.Chmod(broken, 0o755); err != nil {
		t.Fatal(err)
	}
	s.Fails("launch_failed", "launch_tui", launch("./broken"), "beside[0]", "#! line")
	s.Fails("launch_failed", "launch_tui", args{"command": "./broken", "beside": "true"}, "the program did not start",
		"#! line")
	equal(t, len(s.OK("list_sessions", nil).Objects("sessions")), 0)
	if _, err := os.Stat(filepath.Join(filepath.Dir(broken), "ran")); err == nil {
		t.Error("the program ran")
	}
}

func TestACommandBesideThatCrashesLaterIsAProblem(t *testing.T) {
	s := start(t)
	s.Script(`stty -echo; read x; echo > order; read x`,
		args{"beside": `mkfifo order; read x < order; echo out of memory; exit 7`})
	s.Type("\n")
	failed := s.OK("assert_contains", args{"text": "saved"})
	hasAll(t, failed.String("logs"), "out of memory", "exited with status 7")
	hasAll(t, s.OK("close_session", nil).String("problem"), "beside[0]", "exited with status 7")
}

func TestNewLinesOfALogGoIntoFailuresAndBesideTheirStep(t *testing.T) {
	s := start(t)
	s.Write("app.log", "from the last run\n")
	s.Script(`stty -echo; while read word; do echo "<b>$word" >> app.log; done`,
		args{"logs": []string{"app.log", "typo.log"}})
	s.Type("first\n")
	s.Has(s.OK("assert_contains", args{"text": "x", "absent": true, "timeout": 0}), args{"logs": nil})
	s.Type("second\n")
	const logs = "app.log:\n  <b>first\n  <b>second\ntypo.log:\n  (there is no such file)"
	s.Fails("timeout", "expect_text", args{"pattern": "x", "timeout": 0}, logs)
	s.Has(s.OK("assert_contains", args{"text": "x"}), args{"logs": logs})

	s.OK("export_session", args{"path": "trace.html"})
	steps := strings.Split(s.Read("trace.html"), "<section ")
	for number, want := range map[int]int{1: 0, 2: 1, 3: 0, 4: 0} {
		equal(t, strings.Count(steps[number], "&lt;b&gt;first"), want)
	}
	hasAll(t, steps[4], "app.log", "&lt;b&gt;second")
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "logs": "."}, "not a regular file")
}
