package scenario

import (
	"strings"
	"testing"
)

func TestACheckThatCannotFailIsRefused(t *testing.T) {
	const empty, anything = "is empty", "matches any screen"
	for step, mention := range map[string]string{
		"assert_contains: {text: ''}":                                 empty,
		"assert_at_position: {text: '', row: 0, col: 0}":              empty,
		"expect_text: {pattern: '${{ env.EMPTY }}'}":                  "with the value of env.EMPTY",
		"wait_for: {text: a, title: ''}":                              empty,
		"wait_for: {find: {pattern: ''}, count: 0}":                   empty,
		"send_mouse: {text: ''}":                                      empty,
		"wait_for: {text: '| Name |'}":                                anything,
		"send_keys: {keys: a, expect: 'a|${{ env.EMPTY }}'}":          anything,
		"wait_for: {text: Error, absent: true}":                       "the pattern itself",
		"{get_status: {}, want: {}}":                                  "names no field",
		"{get_status: {}, want: {state: {}}}":                         "names no field",
		"{find_text: {pattern: a}, want: {matches: {}}}":              "names no field",
		"{get_status: {}, want: {signal: }}":                          "has no value",
		"wait_for: {text: '| Name |', absent: 'true', literal: true}": "",
		"wait_for: {title: '^$'}":                                     "",
		"{expect_text: {pattern: (.*)}, want: {groups: [a]}}":         anything,
		"wait_for: {text: '^.*$'}":                                    anything,
		"assert_snapshot: {path: a, mask: ['\\S+']}":                  "covers all text",
		"{find_text: {pattern: a}, want: {matches: [{}, {}]}}":        "",
	} {
		check := func(text string) error {
			parsed, err := Parse("s.yaml", text)
			if err != nil {
				return err
			}
			return parsed.Cases()[0].Check([]string{"EMPTY="})
		}
		err := check(steps2("launch_tui: {command: cat}", step))
		if (err == nil) != (mention == "") || err != nil && (!strings.HasPrefix(err.Error(), "s.yaml:4:") || !strings.Contains(err.Error(), mention)) {
			t.Errorf("%s: wanted %q, got %v", step, mention, err)
		}
	}
}

// mustJudge wants a failure that has the mention, or a pass if that is "".
func mustJudge(t *testing.T, mention string, steps ...string) {
	t.Helper()
	failure := runCase(t, mustParse(t, steps2(steps...)), Options{}).Failure
	if (failure == nil) != (mention == "") || failure != nil && !strings.Contains(failure.Message, mention) {
		t.Errorf("%q: wanted %q, got %+v", steps, mention, failure)
	}
}

func TestAnAbsenceNeedsAProgramThatShowsSomething(t *testing.T) {
	const (
		blank = "launch_tui: {command: cat, timeout: 0.01}"
		quits = "launch_tui: {command: 'echo Menu; read a; echo Bye', timeout: 60}"
		enter = "send_keys: {press: enter}"
		ended = "{expect_text: {pattern: never, timeout: 60}, want: {outcome: eof}}"
		shown = "launch_tui: {command: 'echo Menu; read a; read b', timeout: 60}"
	)
	for _, absence := range []string{
		"assert_contains: {text: Error, absent: true}", "wait_for: {absent: Error}", "wait_for: {find: {pattern: Error}, count: 0}",
		"{find_text: {pattern: Error}, want: {matches: []}}", "{assert_contains: {text: Error}, want: {passed: false}}",
	} {
		mustJudge(t, "is blank", blank, absence)
		mustJudge(t, "may be why something was absent", quits, enter, ended, absence)
		mustJudge(t, "", quits, enter, ended, absence, "wait_for: {exit: true}")
		mustJudge(t, "", quits, enter, ended, "assert_contains: {text: Bye}", absence)
		mustJudge(t, "", "launch_tui: {command: 'true'}", "wait_for: {exit: true}", absence)
		mustJudge(t, "", shown, absence, "send_keys: {press: enter*2}")
	}
	mustJudge(t, "", blank, `wait_for: {absent: '\S'}`, "assert_contains: {text: Error, absent: true, timeout: 0}")
	mustJudge(t, "", `launch_tui: {command: 'printf "a\n\033[H\033[J"; read a', mode: stream, timeout: 60}`, "assert_contains: {text: Error, absent: true}")
	mustJudge(t, "to be absent", `launch_tui: {command: 'echo Error; read a; printf "\033[H\033[J"; sleep 0.6; echo Error', timeout: 60}`,
		"wait_for: {text: Error}", "send_keys: {press: enter}", "assert_contains: {text: Error, absent: true}")
}

func TestACrashOnTheWayOutFailsATest(t *testing.T) {
	const ready = "wait_for: {text: ready}"
	answering := func(action string) string {
		return `launch_tui: {command: 'ulimit -c 0; trap "` + action + `" TERM; echo ready; read x', session_id: a, timeout: 60}`
	}
	for _, last := range []string{"get_status", "close_session", "launch_tui: {command: cat, session_id: a}"} {
		mustJudge(t, "asked to end, the program was ended by SIGSEGV", answering("kill -SEGV $$"), ready, last)
		mustJudge(t, "", answering("exit 1"), ready, last)
	}
	mustJudge(t, "", answering("kill -SEGV $$"), ready, "{close_session: {}, want: {signal: SIGSEGV}}")
}

func TestASnapshotThatIsOnlyWrittenFailsATest(t *testing.T) {
	const launch, ended, write = "launch_tui: {command: echo a}", "wait_for: {exit: true}", "assert_snapshot: {path: a.snap, update: true}"
	mustJudge(t, "accepts any screen", launch, ended, write)
	mustJudge(t, "", launch, ended, write, "assert_snapshot: {path: ./a.snap}")
}

func TestAFileIsNotAbsentWhileItsProgramIsAtWork(t *testing.T) {
	const busy, enter = "launch_tui: {command: 'read a; while :; do :; done', timeout: 0.1}", "send_keys: {press: enter}"
	mustJudge(t, "still computing", busy, enter, "assert_file: {path: a, absent: true}")
	mustJudge(t, "", busy, enter, "assert_file: {path: a, absent: true, timeout: 0}")
}
