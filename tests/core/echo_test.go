package core

import (
	"strings"
	"testing"
)

func TestTheTerminalsEchoIsNotNewText(t *testing.T) {
	s := start(t)
	long := strings.Repeat("0123456789", 30)
	for _, c := range []struct {
		name, program, keys, pattern string
		isNew                        bool
	}{
		{"never read", "", `pong\n`, "pong", false},
		{"with its line end", "", `a\nb\nc\nd\ne\nf\ng\n`, `(?s)[a-g].*`, false},
		{"wrapped and scrolled off", "", long + `\n`, `\d+`, false},
		{"in wide characters", "", `漢字\n`, "漢字", false},
		{"corrected", "", `pin\x7f\x7fong\n`, `p(?s:.*)ong`, false},
		{"of control keys", "", `\e[A`, `\^|\[A`, false},
		{"in raw mode", "stty raw;", `pong\n`, `pong|\^M`, false},
		{"beside other output", `trap 'while :; do echo 1; sleep 0.001; done' 0; exit;`, `pong\n`, "pong", false},
		{"repeated by the program", "exec cat;", `pong\n`, "^pong$", true},
		{"repeated without echo", "stty -echo; exec cat;", `pong\n`, "^pong$", true},
		{"after a new prompt", "read a; printf 'Name: ';", `\nAda`, "Name: Ada", true},
	} {
		for _, mode := range []string{"buffer", "stream"} {
			setup, rest := "", c.program
			if strings.HasPrefix(c.program, "stty") {
				setup, rest, _ = strings.Cut(c.program, ";")
			}
			s.Script(setup+"\necho READY;"+rest+" sleep 600", args{"mode": mode, "dimensions": "20x5"})
			s.Sees("READY")
			sent := s.Call("send_keys", args{"keys": c.keys})
			timeout := 0
			if c.isNew {
				timeout = 30
			}
			result := s.Call("expect_text", args{"pattern": c.pattern, "new_only": true, "timeout": timeout})
			if !sent.Bool("success") || result.Bool("success") != c.isNew {
				t.Errorf("%s, in the %s: got %v", c.name, mode, result)
			} else if !c.isNew && !strings.Contains(result.String("error"), "terminal's echo") {
				t.Errorf("%s, in the %s: the cause is %s", c.name, mode, result.String("error"))
			}
		}
	}
}

func TestExpectOnSendKeysWaitsForMoreThanTheEcho(t *testing.T) {
	s := start(t)
	s.Script("sleep 600")
	s.Fails("timeout", "send_keys", args{"keys": `pong\n`, "expect": "^pong$", "timeout": 0.5}, "terminal's echo")
}

func TestInvisibleCharactersHideNothing(t *testing.T) {
	s := start(t)
	s.Script("printf '\\033]2;my \u2068title\u2069!\\007open \u2068a\u200b\u200e.txt\u2069 now\\nОшибка записи\\n'; cat")
	s.OK("wait_for", args{"title": "^my title!$", "text": `\bОшибка\b \w+$`})
	s.OK("expect_text", args{"pattern": `open a\.txt now`, "use_buffer": false})
	s.Has(s.OK("assert_contains", args{"text": "open a.txt now"}), args{"passed": true})
	s.Has(s.OK("assert_at_position", args{"text": "a.", "row": 0, "col": 5}), args{"passed": true})
	s.Fails("timeout", "wait_for", args{"absent": "open a.txt", "timeout": 0})
}
