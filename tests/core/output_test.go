package core

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestLongOutputCanBeReadAndSearched(t *testing.T) {
	s := start(t)
	s.Script(`stty -echo; echo before; read; seq 20000 | sed 's/^700[02]$/FATAL/'; printf '10%%\r100%%\nEND'; read`)
	s.Sees("before")
	s.OK("send_keys", args{"keys": "\n", "expect": "END"})
	for want, asked := range map[string]args{
		"6999-6999\n7000:FATAL\n7001-7001\n7002:FATAL\n7003-7003": {"pattern": "^FATAL", "context": 1},
		"7002:FATAL":                             {"pattern": "^FATAL", "from_line": 7001},
		"1\n2\n[19998 lines omitted]\n100%\nEND": {"head": 2, "tail": 2},
		"before\n1":                              {"since": "launch", "head": 2},
		"500\n501":                               {"from_line": 500, "head": 2},
		"END":                                    {"tail": 1},
		"":                                       {"pattern": "before"},
	} {
		s.Has(s.OK("read_output", asked), args{"text": want, "truncated": false})
	}
	s.Has(s.OK("read_output", args{"pattern": "FATAL", "head": 1}), args{"lines": 20002, "matches": 2})
	whole := s.Has(s.OK("read_output", nil), args{"truncated": true})
	holds(t, whole.String("text"), "1\n2\n3\n", "lines omitted]", "20000\n100%\nEND")
	encoded, _ := json.Marshal(whole)
	equal(t, len(encoded) > 7000 && len(encoded) < 8<<10, true)
	s.Fails("invalid_argument", "read_output", args{"context": 2}, "only for pattern")
}

func TestLinesKeepTheirNumbersWhenOldOutputIsDropped(t *testing.T) {
	s := start(t)
	s.Finished("seq 300000")
	s.Has(s.OK("read_output", args{"pattern": "^299999$"}), args{"text": "299999:299999", "lines": 300000, "truncated": true})
	s.Has(s.OK("read_output", args{"from_line": 250000, "head": 1}), args{"text": "250000", "truncated": false})
}

func TestAMatchInALongLineIsShown(t *testing.T) {
	s := start(t)
	s.Finished(`printf 'é%.0s' {1..9000}; printf NEEDLE; printf '"%.0s' {1..9000}`)
	holds(t, s.OK("read_output", args{"pattern": "NEEDLE"}).String("text"), "1:…éé", `éNEEDLE"`)
	holds(t, s.Has(s.OK("read_output", nil), args{"truncated": true}).String("text"), `é[…]"`)
}

func TestAfterMatchKeepsTheOrder(t *testing.T) {
	for _, mode := range []string{"buffer", "stream"} {
		t.Run(mode, func(t *testing.T) {
			s := start(t)
			s.Script(`echo one two three two; read`, args{"mode": mode})
			next := func(pattern string) args { return args{"pattern": pattern, "after_match": true} }
			s.Has(s.OK("expect_text", next("two")), args{"before": "one "})
			s.Has(s.OK("expect_text", args{"pattern": "one"}), args{"before": nil})
			s.Fails("timeout", "expect_text", args{"pattern": "one", "after_match": true, "timeout": 0}, "before the last match")
			s.Has(s.OK("expect_text", next("two")), args{"before": " three "})
			s.Fails("timeout", "expect_text", args{"pattern": "two", "after_match": true, "timeout": 0})
			s.Fails("invalid_argument", "expect_text", args{"pattern": "two", "after_match": true, "use_buffer": true}, "stream")
		})
	}
}

func TestSendKeysGivesWhatItsExpectMatched(t *testing.T) {
	s := start(t)
	s.Script(`read n; echo "port $((n + 1))."; read`)
	result := s.Has(s.OK("send_keys", args{"keys": "41\n", "expect": `port (\d+)\.`}), args{"match": "port 42."})
	equal(t, numbers(result)[0], 42)
	s.Has(s.Type("x"), args{"match": nil})
}

func TestWrappedLinesCanBeJoined(t *testing.T) {
	s := start(t)
	s.Finished(`echo one two three four five; echo six`, args{"dimensions": "8x3"})
	equal(t, s.OK("capture_screen", args{"join": true, "scrollback": 9}).String("screen"), "one two three four five\nsix")
}

func TestTheProgramDoesNotSeeTheAgent(t *testing.T) {
	const script = `echo "[$CLAUDECODE$AI_AGENT$CODEX_THREAD_ID] [$GIT_EDITOR] [$EDITOR] [$PAGER]"`
	for i, c := range []struct{ env, want string }{
		{"CLAUDECODE=1 AI_AGENT=x CODEX_THREAD_ID=7 GIT_EDITOR=true EDITOR=nano PAGER=cat", "[] [] [nano] []"},
		{"GIT_EDITOR=nano EDITOR=true PAGER=cat", "[] [nano] [true] [cat]"},
	} {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			s := startWith(t, harness.Options{Env: strings.Fields(c.env)})
			equal(t, s.Finished(script), c.want)
			holds(t, s.Finished(script, args{"env": args{"CLAUDECODE": "1", "GIT_EDITOR": "true"}}), "[1] [true]")
		})
	}
}
