package core

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func mentions(t *testing.T, result harness.Result, field, part string) {
	t.Helper()
	if !strings.Contains(result.String(field), part) {
		t.Fatalf("%s is %q, want it to hold %q", field, result[field], part)
	}
}

// outsideServer gives its address, and bash's way to connect to it.
func outsideServer(t *testing.T) (address, connect string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	equal(t, err, nil)
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String(), fmt.Sprintf("exec 3<>/dev/tcp/127.0.0.1/%d", listener.Addr().(*net.TCPAddr).Port)
}

func TestAClockAtRealSpeedSaysWhyAndHasTheRealLimit(t *testing.T) {
	s := startVirtual(t)
	address, connect := outsideServer(t)
	launched := s.Script(connect+"; read; exec 3>&-; read", virtual(), args{"settle_time": 0})
	mentions(t, launched, "clock_reason", "bash has a connection to "+address)
	mentions(t, s.OK("get_status", nil), "clock_reason", address)
	mentions(t, s.OK("advance_clock", args{"seconds": 0.05}), "clock_reason", address)
	s.Fails("invalid_argument", "advance_clock", args{"seconds": 601}, "600", address)

	s.Press("enter")
	harness.Eventually(t, "skipping", func() bool { return s.OK("get_status", nil)["clock_reason"] == nil })
	s.Has(s.OK("advance_clock", args{"seconds": 86400}), args{"settled": true, "clock_reason": nil})
}

func TestALongAdvanceEndsWhenTheClockStopsSkipping(t *testing.T) {
	s := startVirtual(t)
	address, connect := outsideServer(t)
	s.Has(s.Script("sleep 300; "+connect+"; read", virtual()), args{"clock_reason": nil})
	s.Fails("timeout", "advance_clock", args{"seconds": 86400}, "stopped skipping", "23h54m", address)
}

func TestASanitizedProgramGetsTheRealClockOrAFailureThatNamesTheVirtualOne(t *testing.T) {
	s := startVirtual(t)
	source := s.Write("main.c", "int main(void) { return 0; }")
	program := filepath.Join(filepath.Dir(source), "sanitized")
	if output, err := exec.Command(testenv.Program(t, "gcc"), "-fsanitize=address", "-o", program, source).CombinedOutput(); err != nil {
		testenv.Missing(t, "AddressSanitizer: "+string(output))
	}
	for _, command := range []string{"./sanitized", "true && env A=b ./sanitized 2>log"} {
		launched := s.Has(s.Launch(command, args{"clock": "auto"}), args{"clock": "real"})
		mentions(t, launched, "clock_reason", "sanitized is built with AddressSanitizer")
		s.Has(s.OK("wait_for", args{"exit": true}), args{"exit_code": 0})
		s.OK("close_session", nil)
	}
	s.Has(s.Launch("./sanitized", args{"clock": "auto", "env": args{"ASAN_OPTIONS": "detect_leaks=0"}}), args{"clock": "virtual"})
	s.Has(s.OK("close_session", nil), args{"problem": nil})

	s.Has(s.Launch("sh -c ./sanitized", args{"clock": "auto"}), args{"clock": "virtual"})
	s.Fails("exited", "expect_text", args{"pattern": "never"}, "sanitized tried to trace", "real clock")
	mentions(t, s.OK("close_session", nil), "problem", "fails on the virtual clock")
}

func TestSetDateMovesOnlyTheDate(t *testing.T) {
	s := startVirtual(t)
	s.Script("(sleep 30; echo rang) & while read -s; do date +%F; done", virtual())
	for _, date := range []string{"2044-02-29", "1999-12-31"} {
		s.OK("set_date", args{"time": date + "T12:00:00Z"})
		s.Press("enter")
	}
	equal(t, s.Screen(), "2044-02-29\n1999-12-31")
	hasRun(t, s, 1.5)
	s.Fails("invalid_argument", "set_date", args{"time": "2300-01-01T00:00:00Z"}, "2200")
	s.OK("close_session", nil)
	s.Launch("cat")
	s.Fails("unsupported", "set_date", args{"time": "2030-01-01T00:00:00Z"}, "virtual")
}

func TestFzfKeepsItsSelectionsInOrder(t *testing.T) {
	s := startVirtual(t)
	s.Script("seq 12 | "+testenv.Program(t, "fzf")+" -m --bind a:select-all | paste -sd,; read", virtual())
	s.Press("a", "enter")
	equal(t, s.Screen(), "1,2,3,4,5,6,7,8,9,10,11,12")
}
