package core

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image/png"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// menu moves its highlight down at each key.
const menu = `stty raw -echo; printf '\033[?25l'; for ((at = 0; ; at++)); do printf '\033[H┌ Files ─┐┌ Tip ────┐\r\n'
	i=0; for name in a b c; do printf '│\033[%dm %s.txt  \033[m││ %-7s │\r\n' $((i++ == at ? 44 : 0)) $name $$; done
	printf '└────────┘└─────────┘'; read -rn1; done`

func viewRows(result harness.Result) string {
	var rows []string
	for _, row := range regexp.MustCompile(`(?m)^(\d+)\|`).FindAllStringSubmatch(result.String("view"), -1) {
		rows = append(rows, row[1])
	}
	return strings.Join(rows, " ")
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func TestTheViewOfChangesFollowsTheLastView(t *testing.T) {
	s := start(t)
	s.Has(s.Script(menu), args{"view": nil})
	s.Sees("┘")
	first := s.OK("capture_screen", args{"view": "changes"})
	equal(t, viewRows(first), "0 1 2 3 4")
	holds(t, first.String("view"), "1|│« a.txt  »│")
	s.Press("x")
	moved := s.OK("send_keys", args{"keys": "x", "view": "changes"})
	equal(t, viewRows(moved), "1 3")
	holds(t, moved.String("view"), "3|│« c.txt  »│")
	holds(t, s.Fails("timeout", "expect_text", args{"pattern": "never", "timeout": 0, "view": "changes"}).String("view"), "no row changed")
	equal(t, viewRows(s.OK("wait_for", args{"text": "Tip", "view": "screen"})), "0 1 2 3 4")
	holds(t, s.OK("resize", args{"width": 40, "height": 10, "view": "changes"}).String("view"), "40x10", "whole screen")
}

func TestTheViewSaysWhatTheScreenCannot(t *testing.T) {
	s := start(t)
	s.Script(`stty raw -echo; echo READY; read -rn1; sleep 4 & read -rn1; exit 3`)
	s.Sees("READY")
	holds(t, s.OK("send_keys", args{"keys": "x", "view": "changes"}).String("view"), "timer that is still pending")
	holds(t, s.OK("send_signal", args{"signal": "STOP", "view": "changes"}).String("view"), "is stopped")
	s.OK("send_signal", args{"signal": "CONT"})
	s.OK("send_ctrl", args{"key": "a"})
	holds(t, s.OK("wait_for", args{"exit": true, "view": "changes"}).String("view"), "exited with status 3")
}

func TestWaitingForALocator(t *testing.T) {
	s := start(t)
	s.Script(menu)
	second := args{"pattern": "b.txt", "highlighted": true, "area": args{"panel": "Files"}}
	s.OK("wait_for", args{"find": args{"pattern": `\.txt`, "area": args{"panel": "Files"}}, "count": 3})
	s.Fails("timeout", "wait_for", args{"find": second, "timeout": 0}, `"b.txt" is at row 2 col 2, but its background is default; the highlight is on "a.txt"`)
	s.Fails("timeout", "wait_for", args{"find": args{"pattern": "txt"}, "count": 2, "timeout": 0}, "matches is 3, not 2")
	s.Fails("timeout", "wait_for", args{"find": args{"pattern": "x", "area": args{"panel": "Filez"}}, "count": 0, "timeout": 0}, "find.area.panel", `"Files"`)
	s.OK("wait_for", args{"find": args{"pattern": "a.t.t"}, "literal": true, "count": 0, "timeout": 0})
	holds(t, s.OK("find_text", args{"style": args{"reverse": true}}).String("nearest"), "a.txt", "bg=blue")
	moved := s.Begin("wait_for", args{"find": second})
	s.Press("x")
	s.Has(moved(), args{"outcome": "found"})
	s.Has(s.OK("find_text", second), args{"nearest": nil})
}

func TestABadAreaOrLocatorNamesItsField(t *testing.T) {
	s := start(t)
	s.Script(menu)
	s.Sees("┘")
	within := func(area args) args { return args{"pattern": "x", "area": area} }
	for field, c := range map[string]struct {
		tool      string
		arguments args
	}{
		"area.panel: no drawn box": {"find_text", within(args{"panel": "Nothing"})},
		"area.panel excludes":      {"find_text", within(args{"panel": "Tip", "row_end": 2})},
		"area.panel is empty":      {"find_text", within(args{"panel": " "})},
		"area.col_start":           {"find_text", within(args{"col_start": -1})},
		"contrast_below":           {"find_text", args{"contrast_below": 0.5}},
		"find.area.row_end is 2,":  {"wait_for", args{"find": within(args{"row_start": 2, "row_end": 2})}},
		"find.area.row_end is 25":  {"wait_for", args{"find": within(args{"row_end": 25}), "timeout": 600}},
		"find.pattern is not":      {"send_mouse", args{"find": args{"pattern": "("}}},
		"find.style.bg":            {"send_mouse", args{"find": args{"style": args{"bg": "bleu"}}}},
		"give find.pattern":        {"wait_for", args{"find": args{"nth": 0}}},
		"count is only":            {"wait_for", args{"text": "x", "count": 1}},
		"only for stable":          {"wait_for", args{"text": "x", "area": args{"row_end": 1}}},
		"or text, or find":         {"send_mouse", args{"find": args{"pattern": "x"}, "text": "x"}},
		"hide[1].col_end":          {"wait_for", args{"stable": 600, "hide": []args{{"row_end": 1}, {"col_end": 81}}}},
		"hide covers all":          {"assert_snapshot", args{"path": "a.snap", "hide": []args{{"row_end": 2}, {"row_start": 1}}, "update": true}},
		"hide[0] covers all":       {"assert_snapshot", args{"path": "a.snap", "hide": args{}, "update": true}},
	} {
		s.Fails("invalid_argument", c.tool, c.arguments, field)
	}
	refused := s.Request("tools/call", args{"name": "wait_for", "arguments": args{"stable": 1, "hide": []args{{"panle": "Tip"}}}})
	holds(t, refused.Objects("content")[0].String("text"), "hide[0].panle", `"panel"`)
}

func TestAClickWaitsForExactlyOneMatch(t *testing.T) {
	s := start(t)
	s.Script(`mkfifo gate; stty raw -echo; printf '\033[?1000;1006hOK  OK'; cat gate; printf '\r--\r\n'; cat -v`)
	s.Sees("OK  OK")
	s.Fails("timeout", "send_mouse", args{"find": args{"pattern": "OK"}, "timeout": 0}, "row 0 col 4", "nth")
	click := s.Begin("send_mouse", args{"find": args{"pattern": "OK"}})
	s.Write("gate", "")
	s.Has(click(), args{"row": 0, "col": 4})
	s.Sees("<0;5;1M")
}

func TestAnAmbiguousClickOnAStillScreenFailsAtOnce(t *testing.T) {
	s := start(t)
	s.Script(`stty raw -echo; printf '\033[?1000;1006hOK  OK'; cat -v`)
	s.Fails("invalid_argument", "send_mouse", args{"find": args{"pattern": "OK"}, "timeout": 600}, "row 0 col 4", "nth")
}

func TestStableCanIgnoreWhatMoves(t *testing.T) {
	s := start(t)
	s.Script(`printf 'Answer\n┌ Job ───┐\n│\n└────────┘\033[A'; for ((;;)); do printf '\r│ %-6d │' $((n++)); read -rt 0.01; done`)
	s.Sees("│ 3")
	s.Fails("timeout", "wait_for", args{"stable": 30, "timeout": 0.5}, "row 2 kept changing", "mask or hide")
	for _, scope := range []args{{"mask": `\d+`}, {"area": args{"row_end": 2}}, {"hide": args{"panel": "Job"}}} {
		scope["stable"] = 1
		s.OK("wait_for", scope)
	}
	s.Script(`printf 'Header\n'; yes`)
	s.Fails("timeout", "wait_for", args{"stable": 30, "timeout": 0.5, "area": args{"row_start": 5, "row_end": 7}}, "rows 5-6 kept changing")
}

func TestAssertionsRetryUntilTheirTimeout(t *testing.T) {
	s := start(t)
	const script = `stty -echo; printf 'wait'; read; printf '\rdone'; read`
	s.Finished(`printf done`)
	s.OK("assert_snapshot", args{"path": "done.snap", "update": true})
	for _, c := range []struct {
		tool      string
		arguments args
	}{
		{"assert_contains", args{"text": "done"}}, {"assert_contains", args{"text": "done", "use_buffer": false}},
		{"assert_contains", args{"text": "wait", "absent": true}}, {"assert_at_position", args{"text": "done", "row": 0, "col": 0}},
		{"assert_snapshot", args{"path": "done.snap"}},
	} {
		s.Script(script)
		s.Sees("wait")
		s.Has(s.OK(c.tool, c.arguments), args{"passed": false})
		c.arguments["timeout"] = 600
		retried := s.Begin(c.tool, c.arguments)
		s.OK("wait_for", args{"stable": 0.05})
		s.Press("enter")
		s.Has(retried(), args{"passed": true})
	}
	s.Has(s.OK("assert_snapshot", args{"path": "missing.snap", "timeout": 600}), args{"passed": false})
	s.Press("enter")
	s.Has(s.OK("assert_contains", args{"text": "never", "timeout": 600}), args{"passed": false, "screen_excerpt": "done"})
}

func TestAnUpdateThatMayWaitWritesOnlyAStillScreen(t *testing.T) {
	s := start(t)
	s.Script(`for ((;;)); do printf '\rcount %d' $((n++)); done`)
	s.Fails("timeout", "assert_snapshot", args{"path": "a.snap", "update": true, "timeout": 0.9, "styles": true}, "not written", "row 0 kept changing")
	s.Has(s.OK("assert_snapshot", args{"path": "a.snap", "update": true, "timeout": 600, "mask": `\d+`}), args{"updated": true})
}

func TestAnUpdateWaitsForAProgramThatHasYetToDraw(t *testing.T) {
	s := start(t)
	for _, before := range []string{"sleep 2", "echo loading; while ((SECONDS < 4)); do :; done"} {
		s.Script(before + "; echo drawn; read x")
		s.OK("assert_snapshot", args{"path": "a.snap", "update": true, "timeout": 60})
		holds(t, s.Read("a.snap"), "drawn")
	}
	s.Script("read x")
	s.Has(s.OK("assert_snapshot", args{"path": "a.snap", "update": true, "timeout": 0.5}), args{"updated": true})
}

func TestAnUpdateSaysHowToKeepAFrameOfAnAnimation(t *testing.T) {
	testenv.VirtualClock(t)
	s := start(t)
	s.Script(`for ((;;)); do printf '\r%d' $((n++)); sleep 0.1; done`, args{"clock": "virtual"})
	s.Fails("timeout", "assert_snapshot", args{"path": "a.snap", "update": true, "timeout": 1}, "timeout to 0")
}

func TestASnapshotOfAMissingPanelDoesNotPass(t *testing.T) {
	s := start(t)
	s.Script(menu)
	files := args{"path": "files.snap", "area": args{"panel": "Files"}, "update": true, "timeout": 30}
	s.OK("assert_snapshot", files)
	holds(t, s.Read("files.snap"), "size 8x3", "| b.txt  |")
	s.Finished("echo Files")
	files["timeout"] = 0
	s.Fails("invalid_argument", "assert_snapshot", files, "area.panel")
	files["update"] = false
	holds(t, s.Has(s.OK("assert_snapshot", files), args{"passed": false}).String("diff"), "no whole border")
}

func TestAThemeReachesTheProgramAndItsPictures(t *testing.T) {
	s := start(t)
	for theme, want := range map[string]string{"xterm": ",0000/0000/0000,1", "dark": "15;0,0d0d/0f0f/1313,1", "light": "0;15,ffff/ffff/ffff,2"} {
		screen := s.Finished(`stty raw -echo; printf '\033]11;?\a\033[?996n'; read -rd $'\a' bg; read -rd n scheme; echo "$COLORFGBG,${bg#*:},${scheme#*;}"`, args{"theme": theme})
		equal(t, screen, want)
		for _, name := range []string{"a.svg", "a.html", "a.cast"} {
			s.OK("export_session", args{"path": name})
			equal(t, strings.Contains(s.Read(name), "#0d0f13"), theme == "dark")
		}
		s.OK("export_session", args{"path": "a.gif"})
		equal(t, strings.Contains(s.Read("a.gif"), "\x0d\x0f\x13"), theme == "dark")
	}
	s.Fails("invalid_argument", "launch_tui", args{"command": "cat", "emulator": "vt10x", "graphemes": true}, "graphemes")
}

func TestTheAgentToolsetShowsTheViewOnceAndUnasked(t *testing.T) {
	s := start(t, "--toolset", "agent")
	holds(t, s.OK("launch_tui", args{"command": "bash -c " + harness.Quote(menu)}).String("view"), "whole screen")
	s.Sees("┘")
	moved := s.Press("x")
	equal(t, viewRows(moved), "0 1 2 3 4")
	holds(t, moved.String("view"), "rows 1-2 changed since the last input")
	equal(t, viewRows(s.Has(s.OK("capture_screen", nil), args{"screen": nil})), "0 1 2 3 4")
	holds(t, s.Has(s.OK("capture_screen", args{"view": "none"}), args{"view": nil}).String("screen"), "a.txt")
	s.Fails("timeout", "expect_text", args{"pattern": "never", "timeout": 0}, "compare it with the view")
}

func TestTheAgentToolsetBoundsItsResults(t *testing.T) {
	s := start(t, "--toolset", "agent")
	bounded := func(tool string, arguments args) harness.Result {
		result := s.Call(tool, arguments)
		if encoded, _ := json.Marshal(result); len(encoded) > 8<<10 && arguments["scrollback"] == nil || len(encoded) > 32<<10 {
			t.Fatalf("%s returned %d bytes", tool, len(encoded))
		}
		return result
	}
	script := `row=$(printf '"─%.0s' {1..30}); for n in {1..600}; do echo "$n$row"; done; printf END; cat #` + strings.Repeat("x", 40_000)
	bounded("launch_tui", args{"command": "bash -c " + harness.Quote(script), "dimensions": "1000x500", "view": "none"})
	s.Has(bounded("expect_text", args{"pattern": "(?s)^1.*END", "timeout": 30, "view": "none"}), args{"success": true, "truncated": true})
	holds(t, s.Has(bounded("capture_screen", args{"scrollback": 100, "view": "none"}), args{"truncated": true}).String("screen"), "\nEND")
	bounded("list_sessions", nil)
	holds(t, bounded("capture_screen", nil).String("view"), "part of the screen", "\n499|END", "Left out for room")
	seen := 0
	for seen < 500 {
		rows := strings.Fields(viewRows(bounded("capture_screen", args{"from_row": seen})))
		equal(t, rows[0], strconv.Itoa(seen))
		seen += len(rows)
	}
	picture, _ := base64.StdEncoding.DecodeString(s.Request("tools/call", args{"name": "screenshot"}).Objects("content")[0].String("data"))
	size, err := png.DecodeConfig(bytes.NewReader(picture))
	equal(t, err == nil && max(size.Width, size.Height) <= 2000, true)
}

func TestTheViewCountsTheLinesThatScrolledOff(t *testing.T) {
	s := start(t)
	s.Script(`seq 30; read; seq 100; read`)
	s.Sees("30")
	holds(t, s.OK("capture_screen", args{"view": "screen"}).String("view"), "whole screen; 7 lines scrolled off\n")
	after := s.OK("send_keys", args{"keys": "\n", "expect": "^100$", "view": "changes"})
	holds(t, after.String("view"), "101 lines scrolled off since the last input")
}
