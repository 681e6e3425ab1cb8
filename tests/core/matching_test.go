package core

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestAMatchGivesItsGroups(t *testing.T) {
	s := start(t)
	s.Script(`printf 'a\nPort: 8080   \nb\n> '; cat`)
	s.Has(s.OK("expect_text", args{"pattern": `^port: (\d+)(x)?$`, "ignore_case": true}),
		args{"outcome": "found", "match": "Port: 8080", "groups": []string{"8080", ""}, "screen_excerpt": nil})
	s.OK("expect_text", args{"pattern": `8080\nb\n> $`})
}

func TestAFailedWaitShowsTheScreenAndTheLikelyCause(t *testing.T) {
	s := start(t)
	s.Script(`echo early; seq 40; echo 'Total (3)'; cat`)
	s.Sees("Total")
	s.Type("x")
	for cause, arguments := range map[string]args{
		"literally":             {"pattern": "Total (3)"},
		"another letter case":   {"pattern": "total"},
		"before the last input": {"pattern": "Total", "new_only": true},
		"scrollback":            {"pattern": "early"},
		"compare it":            {"pattern": "absent"},
	} {
		arguments["timeout"] = 0
		result := s.Has(s.Fails("timeout", "expect_text", arguments, cause), args{"outcome": "timeout", "match": nil, "groups": []string{}})
		equal(t, strings.HasSuffix(result.String("screen_excerpt"), "Total (3)\nx"), true)
	}
	failed := s.Has(s.Fails("timeout", "send_keys", args{"keys": "y", "expect": "absent", "timeout": 0.1}), args{"outcome": "timeout", "bytes_sent": 1})
	equal(t, strings.Contains(failed.String("screen"), "Total (3)"), true)
}

func TestAWaitBlocksNoOtherCall(t *testing.T) {
	s := start(t)
	s.Script("read; echo GOT; cat")
	wait := s.Begin("expect_text", args{"pattern": "GOT"})
	s.Press("enter")
	s.Has(wait(), args{"outcome": "found"})
	closed := pendingWait(s)
	s.OK("close_session", nil)
	equal(t, strings.Contains(string(closed.Reply().Result), `"no_session"`), true)
}

func TestNewOnly(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		name, mode, before, after string
		isNew                     bool
	}{
		{"untouched", "buffer", "ok>", "x", false},
		{"untouched in the stream", "stream", "ok>", "x", false},
		{"printed again", "buffer", "ok>", `\nok>`, true},
		{"printed again in the stream", "stream", "ok>", `\rok>`, true},
		{"drawn over itself", "buffer", "ok>", `\rok>`, false},
		{"moved along its line", "buffer", "ok>", `\r ok>`, true},
		{"finished", "buffer", "ok", ">", true},
		{"scrolled", "buffer", `\n\nok>`, `\n\n\n`, false},
		{"scrolled off", "buffer", "ok>", `\n\n\n\n\n\n\n`, false},
		{"printed and scrolled off", "buffer", "", `ok>\n\n\n\n\n\n\n`, true},
		{"drawn after an erase", "buffer", "ok>", `\033[H\033[2Jok>`, true},
		{"uncovered by the alternate screen", "buffer", `ok>\033[?1049h`, `\033[?1049l`, false},
	} {
		s.Script("stty -echo; printf '\\033]2;1\\007"+c.before+"'; read; printf '"+c.after+"\\033]2;2\\007'; cat", args{"mode": c.mode, "dimensions": "20x5"})
		s.OK("wait_for", args{"title": "1"})
		s.Press("enter")
		s.OK("wait_for", args{"title": "2"})
		if found := s.Call("expect_text", args{"pattern": "ok>", "new_only": true, "timeout": 0}).Bool("success"); found != c.isNew {
			t.Errorf("%s: found is %v", c.name, found)
		}
	}
}

func TestExpectOnSendKeysMissesNothingInAFlood(t *testing.T) {
	s := start(t)
	for _, mode := range []string{"buffer", "stream"} {
		for _, expect := range []string{`^1234$`, `^70000\n70001$`} {
			s.Script("read; seq 200000; cat", args{"mode": mode})
			s.Has(s.OK("send_keys", args{"press": "enter", "expect": expect}), args{"outcome": "found"})
		}
	}
}

func TestDroppedOutputIsReported(t *testing.T) {
	s := start(t)
	s.Finished("echo FIRST; seq 200000")
	for _, useBuffer := range []bool{true, false} {
		failed := s.Fails("exited", "expect_text", args{"pattern": "FIRST", "use_buffer": useBuffer}, "dropped")
		captured := s.Has(s.OK("capture_screen", args{"use_buffer": useBuffer, "scrollback": 20000}), args{"truncated": true}).String("screen")
		if len(failed.String("screen_excerpt")) > 8<<10 || len(captured) > 64<<10 || len(captured) < 60<<10 || !strings.Contains(captured, "199999\n200000") {
			t.Errorf("the excerpt has %d bytes and the capture %d", len(failed.String("screen_excerpt")), len(captured))
		}
	}
}

func TestWrappedAndScrolledTextIsFound(t *testing.T) {
	s := start(t)
	s.Finished(`printf '%075dNEEDLE-TEXT\n' 0; seq 100; printf '%078dwrapped' 0`)
	s.Sees("NEEDLE-TEXT")
	s.Has(s.OK("assert_contains", args{"text": "NEEDLE-TEXT"}), args{"passed": false, "found": nil})
	s.Has(s.OK("assert_contains", args{"text": "NEEDLE-TEXT", "scrollback": true}), args{"passed": true, "found": "NEEDLE-TEXT"})
	s.Has(s.OK("assert_contains", args{"text": "wrapped", "absent": true}), args{"passed": false, "found": "wrapped"})
	s.Has(s.OK("assert_at_position", args{"text": "wrapped", "row": 22, "col": 78}), args{"passed": true})
	s.Has(s.OK("find_text", args{"pattern": "wrapped"}).Objects("matches")[0], args{"row": 22, "col": 78, "width": 7})
}

func TestHalfAFrameIsNeverSeen(t *testing.T) {
	s := start(t)
	for _, mode := range []string{"buffer", "stream"} {
		s.Script(`stty -echo; printf old; read; printf '\033[?2026h\rHALF'; sleep .2; printf ' WHOLE\033[?2026l'; cat`, args{"mode": mode})
		s.Sees("old")
		wait := s.Begin("expect_text", args{"pattern": "HALF.*"})
		s.Has(s.OK("send_keys", args{"press": "enter", "capture": true}), args{"screen": "HALF WHOLE"})
		s.Has(wait(), args{"match": "HALF WHOLE"})
	}
	s.Script(`stty -echo; printf old; read; printf '\033[?2026hHALF'; cat`, args{"mode": "stream"})
	s.Sees("old")
	s.OK("send_keys", args{"press": "enter", "timeout": 0.05})
	// On a slow machine the frame's second may be over, and then the screen shows it too.
	if raw := s.OK("capture_screen", args{"include_ansi": true}).String("screen"); !strings.Contains(s.Screen(), "HALF") {
		equal(t, raw, "old")
	}
	s.Script(`printf '\033[?2026hSTUCK'; cat`)
	s.Sees("STUCK")
}

func TestPositionsCountCells(t *testing.T) {
	s := start(t)
	s.Script(`printf '日本語abc\n  e\314\201x\n\033[4;7H'; cat`)
	s.Sees("x")
	s.Has(s.OK("assert_at_position", args{"text": "語a", "row": 0, "col": 4}), args{"passed": true, "found": "語a", "screen_excerpt": nil})
	s.Has(s.OK("assert_at_position", args{"text": "wxyz", "row": 0, "col": 2}), args{"passed": false, "found": "本語"})
	s.Has(s.OK("assert_at_position", args{"text": "e", "row": 1, "col": 2}), args{"passed": false, "found": "e\u0301"})
	s.Has(s.OK("assert_at_position", args{"text": "x  ", "row": 1, "col": 3}), args{"passed": true})
	s.Has(s.OK("get_screen_region", args{"row_start": 0, "row_end": 3, "col_start": 2, "col_end": 7}), args{"text": "本語a\ne\u0301x\n"})
	s.Has(s.OK("get_line", args{"row": 9}), args{"text": ""})
	s.Has(s.OK("get_cursor_position", nil), args{"row": 3, "col": 6})
}

func TestCaptureForms(t *testing.T) {
	s := start(t)
	s.Finished(`printf 'a\n\033[31mb\033[m\n\nx\ry  \n'`, args{"dimensions": "10x4"})
	for want, arguments := range map[string]args{
		"b\n\ny":                                 {},
		"-1| a\n 0| b\n 1|\n 2| y":               {"numbered": true, "scrollback": 5},
		"a\nb\n\nx\ry  \n":                       {"use_buffer": false},
		"a\r\n\x1b[31mb\x1b[m\r\n\r\nx\ry  \r\n": {"use_buffer": false, "include_ansi": true},
	} {
		s.Has(s.OK("capture_screen", arguments), args{"screen": want, "truncated": false, "spans": []string{}})
	}
	if coloured := s.OK("capture_screen", args{"include_ansi": true}).String("screen"); !strings.Contains(coloured, "31mb\x1b[") {
		t.Errorf("with colours: %q", coloured)
	}
}

func TestVT10xStaysSelectable(t *testing.T) {
	equal(t, start(t).Finished(`printf 'é\033[2147483647I\033[2;3Hx'`, args{"emulator": "vt10x"}), "é\n  x")
}

func TestNewTextAfterAPromptIsNotAtTheStartOfALine(t *testing.T) {
	s := start(t)
	for _, mode := range []string{"buffer", "stream"} {
		s.Script(`stty -echo; printf 'é'; read; printf '42\ndone'; cat`, args{"mode": mode})
		s.Sees("é")
		s.OK("send_keys", args{"keys": `42\n`, "expect": "^done"})
		s.Fails("timeout", "expect_text", args{"pattern": "^42$", "new_only": true, "timeout": 0})
		s.Has(s.OK("expect_text", args{"pattern": `4(x)?(\d)$`, "new_only": true}), args{"match": "42", "groups": []string{"", "2"}})
	}
}

func TestALongMatchIsCutToItsEnd(t *testing.T) {
	s := start(t)
	s.Finished("seq 30000", args{"mode": "stream"})
	long := s.Has(s.OK("expect_text", args{"pattern": `(?s)((.+))`}), args{"truncated": true})
	match := long.String("match")
	equal(t, len(match), 64<<10)
	equal(t, strings.HasSuffix(match, "\n30000\n"), true)
	s.Has(long, args{"groups": []string{"", match}})
	s.Has(s.OK("expect_text", args{"pattern": "30000"}), args{"truncated": false})
}

// The pattern would take minutes on this much text.
func TestASlowPatternKeepsToItsTimeout(t *testing.T) {
	s := start(t)
	s.Finished("seq 200000", args{"mode": "stream"})
	slow := "(?s)" + strings.Repeat(".{1000}", 30) + "[xy]"
	s.Fails("timeout", "expect_text", args{"pattern": slow, "timeout": 0}, "did not finish")
}

// A search that was cut short has found nothing, which must not pass for the text being absent.
func TestASlowPatternOnTheScreenKeepsToItsTimeout(t *testing.T) {
	s := start(t)
	s.Script(`yes "$(printf %099d 0)" | head -n 490; echo ready; read x`, args{"dimensions": "100x500", "timeout": 0})
	s.OK("wait_for", args{"text": "ready", "timeout": 60})
	slow := strings.Repeat(`(?:\d?){1000}`, 15) + "[xy]"
	calls := map[string][]args{
		"wait_for":        {{"find": args{"pattern": slow}, "count": 0}, {"absent": slow}, {"stable": 0, "mask": slow}},
		"send_mouse":      {{"find": args{"pattern": slow}}},
		"find_text":       {{"pattern": slow}},
		"assert_snapshot": {{"path": "a.snap", "mask": slow}, {"path": "a.snap", "mask": slow, "update": true, "timeout": 0.01}},
	}
	var pending []func() harness.Result
	for tool, all := range calls {
		for _, arguments := range all {
			pending = append(pending, s.Begin(tool, arguments))
		}
	}
	for _, finish := range pending {
		holds(t, s.Has(finish(), args{"error_code": "timeout"}).String("error"), "did not finish")
	}
}

func TestTextThatLooksTheSameMatchesInEverySearch(t *testing.T) {
	s := start(t)
	spellings := []string{"caf\u00e9 au lait", "cafe\u0301\u00a0au\u202flait"}
	for i, written := range spellings {
		asked := spellings[1-i]
		s.Script("stty raw -echo; printf '\\033[?1000h\\033]2;" + written + "\\007" + written + "!'; cat >/dev/null")
		for _, useBuffer := range []bool{true, false} {
			s.Has(s.OK("expect_text", args{"pattern": "(" + asked + ")!", "use_buffer": useBuffer}), args{"match": written + "!", "groups": []string{written}})
			s.Has(s.OK("assert_contains", args{"text": asked, "use_buffer": useBuffer}), args{"passed": true, "found": written})
		}
		s.OK("wait_for", args{"title": "^" + asked + "$"})
		s.Fails("timeout", "wait_for", args{"absent": asked, "timeout": 0})
		s.Has(s.OK("assert_at_position", args{"text": asked, "row": 0, "col": 0}), args{"passed": true, "found": written})
		s.Has(s.OK("assert_at_position", args{"text": "cafe", "row": 0, "col": 0}), args{"passed": false})
		s.Has(s.OK("assert_at_position", args{"text": "af", "row": 0, "col": 0}), args{"passed": false})
		s.Has(s.OK("find_text", args{"pattern": asked[1:]}).Objects("matches")[0], args{"text": written[1:], "col": 1, "width": 11})
		s.Has(s.OK("send_mouse", args{"text": asked}), args{"col": 5})
		s.OK("assert_snapshot", args{"path": "masked.snap", "mask": []string{asked}, "update": true})
		equal(t, strings.Contains(s.Read("masked.snap"), "|            !"), true)
		s.Has(s.OK("assert_snapshot", args{"path": "exact.snap", "update": true}), args{"updated": true})
	}
}

func TestSpansAndMatchesHaveALimitInBytes(t *testing.T) {
	// The race detector makes a reply of this size several times slower.
	s := startWith(t, harness.Options{Binary: harness.Build(t, "./cmd/mcp-tui-test")})
	s.Finished(`link=$(printf %04000d 0 | tr 0 '"'); cells=$(printf '\033[31mx\033[32mx%.0s' {1..99})
		for row in {1..20}; do printf '\033]8;;%s\a%s\n' "$row$link" "$cells"; done`, args{"dimensions": "200x24"})
	result := s.Has(s.OK("capture_screen", args{"styles": true}), args{"truncated": true})
	if encoded, _ := json.Marshal(result["spans"]); len(encoded) > 8<<20 || len(encoded) < 7<<20 {
		t.Errorf("the spans take %d bytes", len(encoded))
	}
}
