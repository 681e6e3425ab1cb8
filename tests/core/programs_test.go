package core

import (
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func startFor(t *testing.T, program string) *harness.Server {
	t.Helper()
	testenv.Program(t, program)
	return start(t)
}

// styleOf returns the style in which a pattern first shows.
func styleOf(t *testing.T, s *harness.Server, pattern string) harness.Result {
	t.Helper()
	matches := s.OK("find_text", args{"pattern": pattern}).Objects("matches")
	if len(matches) == 0 {
		t.Fatalf("%q is not on the screen:\n%s", pattern, s.Screen())
	}
	return matches[0].Object("style")
}

// highlighted joins all the text that has a background.
func highlighted(s *harness.Server, background string) string {
	var texts []string
	for _, match := range s.OK("find_text", args{"style": args{"bg": background}}).Objects("matches") {
		texts = append(texts, match.String("text"))
	}
	return strings.Join(texts, "\n")
}

func TestVimEditsAFile(t *testing.T) {
	s := startFor(t, "vim")
	s.Write("note.txt", "first\nsecond target\n")
	s.Launch(vim + ` -c 'set mouse=a ls=2 stl=%{&columns}x%{&lines}' note.txt`)
	s.Sees("80x24")
	equal(t, strings.Contains(s.OK("resize", args{"width": 120, "height": 40, "capture": true}).String("screen"), "120x40"), true)
	s.OK("send_mouse", args{"text": "target"})
	s.OK("send_keys", args{"keys": "ciwlïgne", "press": "esc"})
	s.Type(":wq\n")
	s.Has(s.OK("wait_for", args{"exit": true}), args{"exit_code": 0})
	equal(t, s.Read("note.txt"), "first\nsecond lïgne\n")
}

func TestLessPagesAndSearches(t *testing.T) {
	s := startFor(t, "less")
	s.Launch("seq 500 | less")
	s.OK("expect_text", args{"pattern": "^23$"})
	s.Press("down*3")
	s.Has(s.OK("get_line", args{"row": 0}), args{"text": "4"})
	s.Type("/321\n")
	s.Has(s.OK("find_text", args{"style": args{"reverse": true}}).Objects("matches")[0], args{"row": 0, "text": "321"})
}

func TestNanoSavesAFile(t *testing.T) {
	s := startFor(t, "nano")
	s.Launch("nano --ignorercfiles note.txt")
	s.Sees("note.txt")
	s.OK("send_keys", args{"keys": "one\ntwo", "press": []string{"ctrl+o", "enter"}, "expect": "Wrote 2 lines"})
	s.OK("send_ctrl", args{"key": "x"})
	s.OK("wait_for", args{"exit": true})
	equal(t, s.Read("note.txt"), "one\ntwo\n")
}

func TestThePythonREPLComputesAndIsInterrupted(t *testing.T) {
	s := startFor(t, "python3")
	s.Launch("python3 -q")
	s.Sees(">>> ")
	s.OK("send_keys", args{"keys": "6 * 7\n", "expect": "^42$"})
	s.OK("send_keys", args{"keys": "print('wait' + 'ing'); input()\n", "expect": "^waiting$"})
	s.OK("send_keys", args{"press": "ctrl+c", "expect": "KeyboardInterrupt\n>>> "})
	s.Type("raise SystemExit(3)\n")
	s.Has(s.OK("wait_for", args{"exit": true}), args{"exit_code": 3})
}

func TestFzfPicksALine(t *testing.T) {
	for _, flags := range []string{"", "--height 8"} {
		t.Run(flags, func(t *testing.T) {
			s := startFor(t, "fzf")
			s.Launch(`echo above; printf 'apple\napricot\nbanana\n' | fzf --no-sort --color=bg+:4 ` + flags + " >choice")
			s.Sees("3/3")
			s.OK("send_keys", args{"keys": "ap", "expect": "2/3"})
			s.Has(s.OK("assert_contains", args{"text": "above"}), args{"passed": flags != ""})
			equal(t, strings.Contains(highlighted(s, "blue"), "apple"), true)
			s.Press("up")
			equal(t, strings.Contains(highlighted(s, "blue"), "apricot"), true)
			s.Press("enter")
			s.OK("wait_for", args{"exit": true})
			equal(t, s.Read("choice"), "apricot\n")
		})
	}
}

func TestMenusShowTheirSelection(t *testing.T) {
	for _, program := range []string{"dialog", "whiptail"} {
		t.Run(program, func(t *testing.T) {
			s := startFor(t, program)
			s.Launch(program + " --menu Fruit 12 40 3 a Apple b Banana c Cherry 2>choice")
			s.Sees("Cherry")
			selected := styleOf(t, s, "Apple").String("bg")
			equal(t, styleOf(t, s, "Banana").String("bg") == selected, false)
			s.Press("down")
			equal(t, styleOf(t, s, "Banana").String("bg"), selected)
			equal(t, strings.Contains(highlighted(s, selected), "Apple"), false)
			s.Press("enter")
			s.OK("wait_for", args{"exit": true})
			equal(t, s.Read("choice"), "b")
		})
	}
}

func TestHtopSelectsAndEndsAProcess(t *testing.T) {
	s := startFor(t, "htop")
	var pids []string
	for _, id := range []string{"first", "second"} {
		pids = append(pids, strconv.Itoa(s.Launch("cat", args{"session_id": id}).Int("pid")))
	}
	s.Launch("htop --sort-key PID --pid "+strings.Join(pids, ","), args{"dimensions": "100x50"})
	do := func(tool string, arguments args) harness.Result {
		t.Helper()
		arguments["session_id"] = "s"
		return s.OK(tool, arguments)
	}
	do("expect_text", args{"pattern": `cat\n.*cat$`})
	selectedRow := func() harness.Result {
		matches := do("find_text", args{"pattern": `\d+ .*cat`, "style": args{"bg": "cyan"}}).Objects("matches")
		equal(t, len(matches), 1)
		return matches[0]
	}
	before := selectedRow()
	do("send_keys", args{"press": "down"})
	after := s.Has(selectedRow(), args{"row": before.Int("row") + 1})
	do("send_keys", args{"press": "f9", "expect": "SIGTERM"})
	do("send_keys", args{"press": "enter"})
	victim := map[string]string{pids[0]: "first", pids[1]: "second"}[strings.Fields(after.String("text"))[0]]
	s.Has(s.OK("wait_for", args{"session_id": victim, "exit": true}), args{"signal": "SIGTERM"})
}
