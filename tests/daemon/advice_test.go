package daemon_test

import (
	"fmt"
	"testing"
)

func TestAdviceNamesWhatEachInterfaceOffers(t *testing.T) {
	r := newRig(t)
	r.serve("--max-sessions", "1")
	mentions(t, fmt.Sprint(r.graphQL(`{ getOutput(sessionId: "x") }`, nil)), "start one with createSession")
	r.stdio("--shared").Fails("no_session", "get_status", nil, "start one with launch_tui")

	r.ok("create", "cat")
	mentions(t, fmt.Sprint(r.graphQL(`mutation { createSession(command: "cat", cwd: "/") }`, nil)), "close one with closeSession")
}

func TestReadingAMissingSharedScreenSaysHowToStartOne(t *testing.T) {
	r := newRig(t)
	server := r.stdio("--shared")
	refusal := func() string {
		return fmt.Sprint(server.Send("resources/read", args{"uri": "tui://s/screen"}).Reply().Error)
	}
	mentions(t, refusal(), "no daemon is running", "; start one with launch_tui")
	r.serve()
	mentions(t, refusal(), `no active session "s"; start one with launch_tui`)
}
