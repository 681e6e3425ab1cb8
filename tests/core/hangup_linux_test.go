package core

import (
	"fmt"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestClosingTheTerminalShowsWhatLivesOn(t *testing.T) {
	s := start(t)
	none := []args{}
	for _, clock := range []string{"real", "auto"} {
		launch := func(script string) {
			s.Script(script, args{"clock": clock})
			s.Sees("ready")
		}
		launch("echo ready; read")
		s.Has(s.OK("close_terminal", nil), args{"survivors": none, "signal": "SIGHUP"})
		s.Has(s.OK("close_session", nil), args{"problem": nil})

		// It sees the end of its input, and takes a moment.
		launch("trap '' HUP; echo ready; read; sleep 0.1; exit 3")
		s.Has(s.OK("close_terminal", nil), args{"survivors": none, "exit_code": 3})
		s.Has(s.OK("close_session", nil), args{"problem": nil})

		launch("setsid sleep 600 </dev/null >/dev/null 2>&1 & read -t 0.1; echo ready; read")
		s.Has(s.OK("close_terminal", nil), args{"survivors": none})

		launch("trap '' HUP; echo ready; exec sleep 600")
		left := s.Has(s.OK("close_terminal", args{"timeout": 0.5}), args{"signal": nil, "exit_code": nil})
		equal(t, survivorsOf(left), "sleep 600: false")
		s.Fails("exited", "send_keys", args{"keys": "a"}, "terminal has been closed")
		s.Has(s.OK("get_status", nil), args{"alive": true})
		s.Has(s.OK("assert_contains", args{"text": "ready"}), args{"passed": true})

		launch(`(trap '' HUP; exec sh -c 'echo ready; while :; do :; done') & read`)
		left = s.Has(s.OK("close_terminal", args{"timeout": 1}), args{"signal": "SIGHUP"})
		equal(t, survivorsOf(left), "sh -c echo ready; while :; do :; done: true")
	}
}

func survivorsOf(result harness.Result) (listed string) {
	for _, survivor := range result.Objects("survivors") {
		listed += fmt.Sprintf("%s: %v", survivor.String("command"), survivor.Bool("busy"))
	}
	return listed
}
