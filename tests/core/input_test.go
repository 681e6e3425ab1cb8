package core

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestInputFollowsTheProgramsModes(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		modes string
		send  args
		want  string
	}{
		{"", args{"press": []string{"Up", "home"}}, "^[[A^[[H"},
		{`\033[?1h`, args{"press": []string{"Up", "home"}}, "^[OA^[OH"},
		{"", args{"keys": `a\x41\u0042\d;\\\e\n`, "press": []string{"C-a", "alt+x", "shift+tab", "F5", "G*2"}}, `aAB\d;\^[^M^A^[x^[[Z^[[15~GG`},
		{"", args{"keys": `\n`, "raw": true}, `\n`},
		{"", args{"keys": "a\\n\nb", "paste": true}, `a\n^Mb`},
		{`\033[?2004h`, args{"keys": "a\nb", "paste": true, "press": "enter"}, "^[[200~a^Mb^[[201~^M"},
		{`\033[>1u`, args{"press": []string{"shift+enter", "esc", "enter"}}, "^[[13;2u^[[27u^M"},
		{`\033[>4;2m`, args{"press": "ctrl+enter"}, "^[[27;5;13~"},
	} {
		showInput(s, c.modes)
		s.OK("send_keys", c.send)
		equal(t, s.Screen(), "READY "+c.want)
	}
}

func TestEachKeyIsReadAloneAndEncodedForTheModeOfItsMoment(t *testing.T) {
	s := start(t)
	s.Script(`stty raw -echo; printf READY; while key=$(dd bs=99 count=1 2>/dev/null | cat -v); do printf '\033[?1h<%s>' "$key"; done`)
	s.Sees("READY")
	s.Press("up", "up")
	s.OK("send_keys", args{"keys": "ab\nc", "press": []string{"esc", "x"}})
	equal(t, s.Screen(), "READY<^[[A><^[OA><a><b><^M><c><^[><x>")
}

func TestControlKeysReachTheLineDiscipline(t *testing.T) {
	s := start(t)
	s.Launch("cat")
	s.OK("send_keys", args{"keys": "aé", "press": []string{"backspace", "b", "enter"}})
	equal(t, s.Screen(), "ab\nab")
	s.OK("send_ctrl", args{"key": "C"})
	s.Has(s.OK("get_status", nil), args{"alive": false, "signal": "SIGINT"})
}

func TestALineThatWouldBeCutIsRefused(t *testing.T) {
	s := start(t)
	s.Script("stty -echo; echo READY; head -n1 | wc -c; cat")
	s.Sees("READY")
	s.Has(s.Fails("invalid_argument", "send_keys", args{"keys": "first\n" + strings.Repeat("x", 4096)}, "canonical"), args{"bytes_sent": 0})
	s.Type(strings.Repeat("x", 1000))
	s.Fails("invalid_argument", "send_keys", args{"keys": strings.Repeat("x", 3096)}, "4096 bytes")
	s.OK("send_keys", args{"keys": "\n", "expect": `^ *1001$`})
}

func TestAMegabyteArrivesWhole(t *testing.T) {
	s := start(t)
	s.Script("stty raw -echo; echo READY; head -c 1048576 | wc -c; cat")
	s.Sees("READY")
	s.Has(s.OK("send_keys", args{"keys": strings.Repeat("x", 1<<20), "expect": "1048576"}), args{"bytes_sent": 1 << 20})
}

func TestInputThatIsNotTakenSaysHowFarItGot(t *testing.T) {
	s := start(t)
	s.Script("stty raw -echo; echo READY; sleep 600")
	s.Sees("READY")
	s.Has(s.OK("send_keys", args{"press": "x*3"}), args{"settled": false, "bytes_sent": 3})
	if sent := s.Fails("timeout", "send_keys", args{"keys": strings.Repeat("x", 1<<20), "timeout": 0.2}, "not reading").Int("bytes_sent"); sent == 0 || sent >= 1<<20 {
		t.Fatalf("%d bytes were sent", sent)
	}
	s.Script("echo READY; read")
	s.Sees("READY")
	s.Has(s.Fails("exited", "send_keys", args{"keys": "ab\nlost", "expect": "x"}), args{"bytes_sent": 3, "outcome": "eof"})
}

func TestPausesAreKeptAndDoNotCountAgainstTheTimeout(t *testing.T) {
	s := start(t)
	showInput(s, "")
	begun := time.Now()
	s.Has(s.OK("send_keys", args{"press": "x*3", "interval": 0.6, "delay": 0.1, "timeout": 1}), args{"bytes_sent": 3})
	if took := time.Since(begun); took < 1300*time.Millisecond {
		t.Fatalf("the pauses took only %v", took)
	}
}

func TestConcurrentInputNeverInterleaves(t *testing.T) {
	s := start(t)
	showInput(s, "")
	var calls []func() harness.Result
	for _, key := range "abcdef" {
		calls = append(calls, s.Begin("send_keys", args{"press": fmt.Sprintf("%c*10", key)}))
	}
	for _, finish := range calls {
		s.Has(finish(), args{"success": true})
	}
	if screen := s.Screen(); !regexp.MustCompile(`^READY (a{10}|b{10}|c{10}|d{10}|e{10}|f{10}){6}$`).MatchString(screen) {
		t.Fatalf("the screen is %q", screen)
	}
}

func TestUnreadRepliesBlockNothing(t *testing.T) {
	s := start(t)
	s.Script(`stty raw -echo; printf '\033[6n%.0s' $(seq 40000); echo ALIVE; sleep 600`)
	s.Sees("ALIVE")
	s.OK("close_session", nil)
}

func TestPasswordsAreNeverRecorded(t *testing.T) {
	s := start(t)
	for _, send := range []args{
		{"keys": "ada\nhunter2\n"},
		{"keys": "ada\n", "press": []string{"h", "u", "n", "t", "e", "r", "2", "enter"}},
	} {
		s.Script(`read -p "user: " u; stty -echo; read -p "password: " p; stty echo; echo "length ${#p}"; cat`)
		s.Sees("user:")
		s.OK("send_keys", send)
		s.Sees("length 7")
		for _, name := range []string{"a.cast", "a.html"} {
			s.OK("export_session", args{"path": name})
			if content := s.Read(name); strings.Contains(content, "hunter") || strings.Contains(content, `"i","u"`) ||
				strings.Contains(content, `"i", "u"`) || strings.Contains(content, "&#34;u&#34;") || !strings.Contains(content, "ada") {
				t.Errorf("%s holds the password, or not the user:\n%.3000s", name, content)
			}
		}
	}
}
