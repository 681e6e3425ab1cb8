package tuitest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// FailOnCrash changes nothing: a crash fails every test, unless ExpectExit or ExpectSignal has said that it should come.
func FailOnCrash() Option { return func(*launch) {} }

// ExpectExit waits until the program has ended, and checks its exit code. Death by a signal fails.
func (term *Terminal) ExpectExit(code int) {
	term.t.Helper()
	term.expectEnd("ExpectExit", strconv.Itoa(code))
}

// ExpectSignal waits until the program has ended, and checks that it died of a signal such as "SIGKILL".
func (term *Terminal) ExpectSignal(name string) {
	term.t.Helper()
	term.expectEnd("ExpectSignal", name)
}

func (term *Terminal) expectEnd(method, status string) {
	term.t.Helper()
	call := tools.ExpectExit{Status: status}
	term.callByName(method, call.Tool(), rawjson.Encode(call))
}

// configure tells the core what it needs for a trace or a snapshot.
func (term *Terminal) configure() {
	settings := tools.SettingsFromEnvironment()
	settings.Name, settings.Ledger = term.t.Name(), &ledger
	term.test.Configure(settings)
}

func (term *Terminal) fail(method, message string) {
	term.t.Helper()
	term.t.Fatalf("%s: %s", method, term.explain(message))
}

// explain adds the evidence to a message.
func (term *Terminal) explain(message string) string {
	term.configure()
	term.explained = true
	evidence := term.test.Explain(term.session, callersLine(), message)
	return strings.TrimRight(plain.Text(message)+"\n"+evidence.String(), "\n")
}

// end closes the session, and reports the program's problem or the evidence of another failure.
func (term *Terminal) end() {
	term.t.Helper()
	defer term.test.Sessions.Shutdown()
	switch {
	case term.session == nil, term.t.Failed() && term.explained:
	case term.t.Failed():
		term.t.Logf("%s", term.explain(fmt.Sprintf("the terminal of %s at the end of the failed test:", term.session.Spec.Command)))
	case !term.session.IsRemoved():
		if _, err := (calls.CloseSession{}).Do(inOurWords(), term.caller()); err != nil && !term.t.Skipped() {
			term.t.Errorf("%s: %s", term.session.Spec.Command, term.explain(err.Error()))
		}
	}
}
