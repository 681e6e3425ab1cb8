// Package verdicts runs one table of programs and tests through every front end. All must come to the same verdict, for
// the same reason.
package verdicts

import (
	"regexp"
	"sync"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// patient is a timeout that no machine should need, in seconds.
const patient = 60

// step is something that every front end can say. A wait for text always has the patient timeout.
type step struct {
	Verb string `json:"verb"`
	Text string `json:"text"`
}

func expect(text string) step { return step{"expect", text} }
func press(key string) step   { return step{"press", key} }
func gone(text string) step   { return step{"gone", text} }

type row struct {
	Command string `json:"command"`
	// Timeout is the session's. It is short where the test can only end by running out of time.
	Timeout float64 `json:"timeout"`
	Steps   []step  `json:"steps"`
	// reason is a regex for why the test fails, or "" if it passes.
	reason string
}

func table(t *testing.T) map[string]row {
	const (
		asks    = "ulimit -c 0; echo Ready; read x; "
		spins   = "while :; do :; done"
		present = "still on the screen|not 0: |to be absent"
	)
	python := func(script string) string {
		return testenv.Program(t, "python3") + " -c " + harness.Quote("import select, sys, time\nprint('Ready')\n"+script)
	}
	ready, enter, noError := expect("Ready"), press("enter"), gone("Error")
	animation := python("while True:\n  if select.select([0], [], [], .03)[0]: input()\n  print(time.time(), end='\\r', flush=True)")
	debounce := python("while not select.select([0], [], [], .016)[0]: pass\ninput(); end = time.time() + .2\n" +
		"while time.time() < end: select.select([0], [], [], .016)\nprint('Error'); input()")
	return map[string]row{
		"sound":                    {asks + "echo Saved; read x", patient, []step{ready, enter, expect("Saved"), noError}, ""},
		"answers and quits":        {asks + "echo Saved", patient, []step{ready, enter, expect("Saved"), noError}, ""},
		"interrupted":              {"echo Ready; exec sleep 600", patient, []step{ready, press("ctrl+c")}, ""},
		"interrupted, with 130":    {"trap 'exit 130' INT; " + asks, patient, []step{ready, press("ctrl+c")}, ""},
		"animated":                 {animation, patient, []step{ready, enter, noError}, ""},
		"animated without a pause": {`echo Ready; while :; do printf '\r%d' $((n += 1)); done`, patient, []step{ready, noError}, ""},
		"exit code at its close":   {"trap 'exit 1' HUP TERM; " + asks, patient, []step{ready}, ""},

		"segfault":           {asks + "kill -SEGV $$", patient, []step{ready, enter}, "was ended by SIGSEGV"},
		"exit code":          {asks + "exit 3", patient, []step{ready, enter}, "exited with status 3"},
		"terminated":         {asks + "kill -TERM $$", patient, []step{ready, enter}, "was ended by SIGTERM"},
		"crash at its close": {"trap 'kill -SEGV $$' HUP TERM; " + asks, patient, []step{ready}, "asked to end.*SIGSEGV"},
		"frozen":             {"echo Ready; " + spins, 1, []step{ready, enter}, "hangs"},

		"absent on a blank screen": {"cat", 0.5, []step{noError}, "the screen is blank"},
		"absent while computing":   {asks + spins, 0.5, []step{ready, enter, noError}, "still computing"},
		"absent with input unread": {"echo Ready; sleep 600", 0.5, []step{ready, enter, noError}, "has not read its last input"},
		"absent behind a ticker":   {debounce, 2, []step{ready, enter, noError}, present},
		"absent since it quit":     {asks, patient, []step{ready, enter, noError}, "may be why something was absent"},
		"empty text":               {asks, patient, []step{expect("")}, "is empty"},
	}
}

// agrees runs the rows side by side. run gives why a row's test has failed, or "".
func agrees(t *testing.T, run func(*testing.T, row) (failure string)) {
	var rows sync.WaitGroup
	// More at once would keep each other from settling.
	turns := make(chan struct{}, 4)
	for name, r := range table(t) {
		rows.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			t.Run(name, func(t *testing.T) {
				if failure := run(t, r); (failure == "") != (r.reason == "") || !regexp.MustCompile(r.reason).MatchString(failure) {
					t.Errorf("wanted the failure %q, but got %q", r.reason, failure)
				}
			})
		})
	}
	rows.Wait()
}
