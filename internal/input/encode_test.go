package input

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func checkEncoding(t *testing.T, name string, modes screen.Modes, want string) {
	t.Helper()
	key, err := ParseKey(name)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(key.Encode(modes)); got != want {
		t.Errorf("%s in %+v sends %q, want %q", name, modes, got, want)
	}
}

// The values are what xterm 379 sent at each level, with metaSendsEscape on and backarrowKey off.
func TestModifyOtherKeysMatchesXterm(t *testing.T) {
	for _, test := range []struct {
		name string
		want [3]string
	}{
		{"ctrl+a", [3]string{"\x01", "\x01", "\x1b[27;5;97~"}},
		{"ctrl+shift+a", [3]string{"\x01", "\x01", "\x1b[27;6;65~"}},
		{"alt+a", [3]string{"\x1ba", "\x1ba", "\x1b[27;3;97~"}},
		{"alt+shift+a", [3]string{"\x1bA", "\x1bA", "\x1b[27;4;65~"}},
		{"ctrl+alt+a", [3]string{"\x1b\x01", "\x1b\x01", "\x1b[27;7;97~"}},
		{"shift+a", [3]string{"A", "A", "\x1b[27;2;65~"}},
		{"shift+1", [3]string{"!", "!", "!"}},
		{"ctrl+1", [3]string{"1", "\x1b[27;5;49~", "\x1b[27;5;49~"}},
		{"ctrl+2", [3]string{"\x00", "\x00", "\x1b[27;5;50~"}},
		{"ctrl+3", [3]string{"\x1b", "\x1b", "\x1b[27;5;51~"}},
		{"ctrl+shift+1", [3]string{"!", "\x1b[27;6;33~", "\x1b[27;6;33~"}},
		{"ctrl+shift+2", [3]string{"\x00", "\x00", "\x1b[27;6;64~"}},
		{"ctrl+shift+minus", [3]string{"\x1f", "\x1f", "\x1b[27;6;95~"}},
		{"alt+1", [3]string{"\x1b1", "\x1b1", "\x1b[27;3;49~"}},
		{"ctrl+comma", [3]string{",", "\x1b[27;5;44~", "\x1b[27;5;44~"}},
		{"ctrl+minus", [3]string{"-", "\x1b[27;5;45~", "\x1b[27;5;45~"}},
		{"ctrl+slash", [3]string{"\x1f", "\x1f", "\x1b[27;5;47~"}},
		{"ctrl+shift+slash", [3]string{"\x7f", "\x1b[27;6;63~", "\x1b[27;6;63~"}},
		{"ctrl+[", [3]string{"\x1b", "\x1b", "\x1b[27;5;91~"}},
		{"shift+[", [3]string{"{", "{", "\x1b[27;2;123~"}},
		{"ctrl+`", [3]string{"\x00", "\x00", "\x1b[27;5;96~"}},
		{"ctrl+space", [3]string{"\x00", "\x00", "\x1b[27;5;32~"}},
		{"shift+space", [3]string{" ", " ", "\x1b[27;2;32~"}},
		{"alt+space", [3]string{"\x1b ", "\x1b ", "\x1b[27;3;32~"}},
		{"shift+Return", [3]string{"\x0d", "\x1b[27;2;13~", "\x1b[27;2;13~"}},
		{"ctrl+Return", [3]string{"\x0d", "\x1b[27;5;13~", "\x1b[27;5;13~"}},
		{"shift+Tab", [3]string{"\x1b[Z", "\x1b[Z", "\x1b[Z"}},
		{"ctrl+Tab", [3]string{"\x09", "\x1b[27;5;9~", "\x1b[27;5;9~"}},
		{"alt+Tab", [3]string{"\x1b\x09", "\x1b\x09", "\x1b[27;3;9~"}},
		{"ctrl+shift+Tab", [3]string{"\x1b[Z", "\x1b[Z", "\x1b[27;6;9~"}},
		{"alt+shift+Tab", [3]string{"\x1b[Z", "\x1b[Z", "\x1b[27;4;9~"}},
		{"BackSpace", [3]string{"\x7f", "\x7f", "\x7f"}},
		{"shift+BackSpace", [3]string{"\x7f", "\x7f", "\x1b[27;2;127~"}},
		{"ctrl+BackSpace", [3]string{"\x08", "\x08", "\x08"}},
		{"alt+BackSpace", [3]string{"\x1b\x7f", "\x1b\x7f", "\x1b[27;3;127~"}},
		{"shift+Escape", [3]string{"\x1b", "\x1b", "\x1b[27;2;27~"}},
		{"ctrl+Escape", [3]string{"\x1b", "\x1b", "\x1b[27;5;27~"}},
		{"alt+Escape", [3]string{"\x1b\x1b", "\x1b\x1b", "\x1b[27;3;27~"}},
	} {
		for level, want := range test.want {
			checkEncoding(t, test.name, screen.Modes{ModifyOtherKeys: uint8(level)}, want)
		}
	}
}

func TestKeysMatchTerminfo(t *testing.T) {
	tput := testenv.Program(t, "tput")
	capabilities := map[string]string{
		"kcuu1": "up", "kcud1": "down", "kcub1": "left", "kcuf1": "right", "khome": "home", "kend": "end",
		"kich1": "insert", "kdch1": "delete", "kpp": "pgup", "knp": "pgdown", "kcbt": "shift+tab", "kent": "kp_enter",
		"kLFT": "shift+left", "kDC": "shift+delete", "kHOM": "shift+home", "kf25": "ctrl+f1", "kf53": "alt+f5",
	}
	for n := 1; n <= 24; n++ {
		capabilities[fmt.Sprint("kf", n)] = fmt.Sprint("f", n)
	}
	for capability, name := range capabilities {
		want, err := exec.Command(tput, "-T", "xterm-256color", capability).Output()
		if err != nil {
			testenv.Missing(t, "terminfo's xterm-256color with "+capability)
		}
		// Terminfo describes the keys after smkx.
		checkEncoding(t, name, screen.Modes{AppCursor: true, AppKeypad: true}, string(want))
	}
}

func TestKeysFollowModes(t *testing.T) {
	for _, test := range []struct {
		name  string
		modes screen.Modes
		want  string
	}{
		{"up", screen.Modes{}, "\x1b[A"},
		{"home", screen.Modes{}, "\x1b[H"},
		{"ctrl+up", screen.Modes{AppCursor: true}, "\x1b[1;5A"},
		{"f1", screen.Modes{}, "\x1bOP"},
		{"ctrl+f13", screen.Modes{}, "\x1b[1;6P"},
		{"enter", screen.Modes{}, "\r"},
		{"enter", screen.Modes{Newline: true}, "\r\n"},
		{"alt+enter", screen.Modes{ModifyOtherKeys: 1}, "\x1b\r"},
		{"kp_enter", screen.Modes{Newline: true}, "\r\n"},
		{"backspace", screen.Modes{BackarrowSendsBS: true}, "\b"},
		{"ctrl+backspace", screen.Modes{BackarrowSendsBS: true}, "\x7f"},
		{"kp_7", screen.Modes{}, "7"},
		{"shift+kp_7", screen.Modes{}, "7"},
		{"kp_7", screen.Modes{AppKeypad: true}, "\x1bOw"},
		{"kp_add", screen.Modes{AppKeypad: true}, "\x1bOk"},
		{"ctrl+kp_add", screen.Modes{AppKeypad: true}, "\x1bO5k"},
		{"alt+é", screen.Modes{}, "\x1bé"},
		{"G", screen.Modes{ModifyOtherKeys: 2}, "G"},
		{"Ctrl+W", screen.Modes{ModifyOtherKeys: 2}, "\x1b[27;5;119~"},
		{"alt+X", screen.Modes{ModifyOtherKeys: 2}, "\x1b[27;4;88~"},
	} {
		checkEncoding(t, test.name, test.modes, test.want)
	}
}

func TestKittyFlags(t *testing.T) {
	for flags, keys := range map[uint8]map[string]string{
		1: {
			"a": "a", "A": "A", "shift+1": "!", "enter": "\r", "tab": "\t", "backspace": "\x7f", "esc": "\x1b[27u",
			"shift+enter": "\x1b[13;2u", "shift+tab": "\x1b[9;2u", "ctrl+c": "\x1b[99;5u", "ctrl+shift+I": "\x1b[105;6u",
			"alt+[": "\x1b[91;3u", "alt+?": "\x1b[47;4u", "ctrl+space": "\x1b[32;5u", "up": "\x1b[A", "ctrl+up": "\x1b[1;5A",
			"f1": "\x1b[P", "f3": "\x1b[13~", "f13": "\x1b[57376u", "f24": "\x1b[57387u", "delete": "\x1b[3~",
			"kp_1": "1", "kp_enter": "\x1b[57414u", "ctrl+kp_1": "\x1b[57400;5u",
		},
		2: {"ctrl+a": "\x01\x1b[97;5:3u", "esc": "\x1b\x1b[27;1:3u", "up": "\x1b[A\x1b[1;1:3A"},
		3: {
			"a": "a\x1b[97;1:3u", "enter": "\r", "shift+enter": "\x1b[13;2u", "esc": "\x1b[27u\x1b[27;1:3u",
			"pgup": "\x1b[5~\x1b[5;1:3~",
		},
		4:  {"ctrl+a": "\x01", "up": "\x1bOA"},
		5:  {"A": "A", "ctrl+a": "\x1b[97;5u", "ctrl+shift+a": "\x1b[97:65;6u", "ctrl+plus": "\x1b[61:43;6u"},
		8:  {"a": "\x1b[97u", "É": "\x1b[233;2u", "enter": "\x1b[13u", "backspace": "\x1b[127u", "kp_1": "\x1b[57400u"},
		16: {"a": "a"},
		24: {"a": "\x1b[97;;97u", "shift+a": "\x1b[97;2;65u", "ctrl+a": "\x1b[97;5u", "enter": "\x1b[13u"},
		31: {"A": "\x1b[97:65;2;65u\x1b[97:65;2:3u", "enter": "\x1b[13u\x1b[13;1:3u"},
	} {
		for name, want := range keys {
			checkEncoding(t, name, screen.Modes{KittyFlags: flags, AppCursor: true, AppKeypad: true}, want)
		}
	}
}
