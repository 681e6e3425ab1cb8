package input

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestSpellings(t *testing.T) {
	for want, names := range map[string][]string{
		"enter":            {"Enter", "RETURN", "<CR>", "\n", " enter "},
		"esc":              {"Escape", "\x1b"},
		"pgdown":           {"PageDown", "page_down", "Page Down", "page-down", "NPage"},
		"up":               {"ArrowUp"},
		"space":            {" ", "Space"},
		"shift+tab":        {"BTab", "S-Tab", "Shift+Tab"},
		"ctrl+c":           {"C-c", "c-c", "^C", "Ctrl+C", "control-c", "<C-c>", "\x03", "ctrl + c"},
		"alt+x":            {"M-x", "meta+x", "Option+x"},
		"alt+X":            {"M-X"},
		"ctrl+alt+shift+a": {"shift+alt+ctrl+A", "C-M-S-a"},
		"ctrl++":           {"ctrl++", "ctrl+plus", "C-+"},
		"alt+-":            {"M--", "alt+minus"},
		"kp_5":             {"KP5"},
		"G":                {"G"},
		"+":                {"+"},
		"^":                {"^"},
		"日":                {"日"},
	} {
		for _, name := range names {
			if key, err := ParseKey(name); err != nil || key.String() != want {
				t.Errorf("ParseKey(%q) = %v, %v; want %s", name, key, err, want)
			}
		}
	}
}

func TestEveryAliasNamesAKey(t *testing.T) {
	for _, known := range aliases {
		if _, err := ParseKey(known.alias); err != nil {
			t.Error(err)
		}
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	for name, want := range map[string]string{
		"Entr":                        `"enter"`,
		"ctrl+pagedwn":                `"ctrl+pgdown"`,
		"crtl+c":                      `did you mean "ctrl"`,
		"f25":                         "unknown key",
		"ctrl+a ctrl+k":               `["ctrl+a", "ctrl+k"]`,
		"down*2, enter":               `["down*2", "enter"]`,
		"":                            "unknown key",
		"ctrl+":                       "unknown key",
		"\xff":                        "unknown key",
		"down*-1":                     "unknown key",
		"down*0":                      "least is 1",
		"down*10001":                  "10000",
		"down*9999999999999999999999": "10000",
		strings.Repeat("x", 1<<20):    "unknown key",
	} {
		_, err := ParseKeys([]string{name})
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
			t.Errorf("ParseKeys(%.20q): %.300v; want a short error with %s", name, err, want)
		}
	}
	if _, err := ParseKeys([]string{"a*10000", "b"}); err == nil {
		t.Error("the limit does not count across names")
	}
}

func TestRepeats(t *testing.T) {
	keys, err := ParseKeys([]string{"down*2", "*", "**2", "ctrl+*", "G * 2"})
	if got, want := fmt.Sprint(keys), "[down down * * * ctrl+* G G]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if keys, err := ParseKeys([]string{"a*10000"}); err != nil || len(keys) != MaxPresses {
		t.Errorf("got %d keys, %v", len(keys), err)
	}
}

func TestCtrl(t *testing.T) {
	for name, want := range map[string]string{
		"c": "\x03", "C": "\x03", "ctrl+c": "\x03", "^C": "\x03", "^c": "\x03", "[": "\x1b", `\`: "\x1c", "space": "\x00", "?": "\x7f",
	} {
		if key, err := Ctrl(name); err != nil || string(key.Encode(screen.Modes{})) != want {
			t.Errorf("Ctrl(%q) = %v, %v; want %q", name, key, err, want)
		}
	}
	if _, err := Ctrl("cc"); err == nil {
		t.Error("Ctrl took two letters")
	}
}

func TestIsKeyName(t *testing.T) {
	for want, args := range map[bool][]string{
		true:  {"Enter", "ENTER", "F5", "Down*3", "Down*99999", "Space", "C-c", "M-x", "ctrl+c", "shift+tab", "^C"},
		false: {"enter", "f5", "G", "G*2", "Hello", "", "a-z", "A-Z", "c+1", "^a", "Plus", "Enter ", "<del>", "\n", ":wq"},
	} {
		for _, arg := range args {
			if IsKeyName(arg) != want {
				t.Errorf("IsKeyName(%q) = %v", arg, !want)
			}
		}
	}
}

func TestIsText(t *testing.T) {
	for name, want := range map[string]bool{
		"a": true, "shift+a": true, "space": true, "kp_1": true, "kp_enter": false, "tab": false, "alt+a": false, "up": false,
	} {
		if key, _ := ParseKey(name); key.IsText() != want {
			t.Errorf("%s: IsText is %v", name, !want)
		}
	}
}

func FuzzKeyNames(f *testing.F) {
	for _, seed := range []string{"ctrl+alt+É", "C-M--", "<S-F13>", "down*3", "^[", "ctrl+ ", "shift+\u212a", "C-<>>", "alt+\u00a0"} {
		f.Add(seed, uint8(31))
	}
	f.Fuzz(func(t *testing.T, name string, flags uint8) {
		keys, err := ParseKeys([]string{name})
		if isKey := IsKeyName(name); err != nil {
			if isKey && !strings.Contains(name, "*") {
				t.Fatalf("%q is a key name, but: %v", name, err)
			}
			return
		}
		key := keys[0]
		if again, err := ParseKey(key.String()); err != nil || again != key {
			t.Fatalf("%q is %q, which reads back as %v, %v", name, key, again, err)
		}
		if len(key.Encode(screen.Modes{KittyFlags: flags & 31, ModifyOtherKeys: flags >> 6})) == 0 {
			t.Fatalf("%q sends nothing", name)
		}
	})
}
