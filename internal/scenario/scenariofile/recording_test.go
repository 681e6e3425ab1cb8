package scenariofile

import (
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// transcribe plays a script, and gives the steps after the launch a line each, without quotes. A part that starts with
// ">" is the person's input, with "!" input at a password prompt, with "+" a pause such as "+2s", and any other the
// program's output.
func transcribe(t *testing.T, script ...string) string {
	terminal, err := screen.New(screen.Builtin, 60, 8)
	if err != nil {
		t.Fatal(err)
	}
	var person record.Person
	var at time.Duration
	events := record.NewEventLog(60, 8)
	recording := &record.Recording{Emulator: screen.Builtin, Calls: []record.Call{{Tool: "launch_tui", Arguments: []byte("{}")}}}
	now := func() record.Moment {
		return record.Moment{At: at, Screen: terminal.Snapshot(), Events: events.Count()}
	}
	for _, part := range script {
		switch at += 10 * time.Millisecond; part[0] {
		case '>', '!':
			recording.Calls = append(recording.Calls, person.Input(now(), []byte(part[1:]), part[0] == '!')...)
			events.Add(at, record.Input, []byte(part[1:]))
			// An export in the middle must leave no mark.
			person.Preview(now())
		case '+':
			pause, _ := time.ParseDuration(part)
			at += pause
		default:
			terminal.Feed([]byte(part))
			events.Add(at, record.Output, []byte(part))
		}
	}
	recording.Calls = append(recording.Calls, person.Preview(now())...)
	var secrets secret.Set
	for _, password := range person.TakePasswords() {
		secrets.AddTyped("TUI_PASSWORD", password)
	}
	events.CopyTo(recording)
	export, err := FromSession(Session{Recording: recording, Secrets: &secrets, Timeout: 10 * time.Second}, "a.yaml")
	if err != nil {
		t.Fatal(err)
	}
	_, steps, _ := strings.Cut(string(export.Content), "launch_tui: {}\n")
	return strings.TrimSpace(strings.NewReplacer(
		"  - ", "", "'", "", "${{ secret.TUI_PASSWORD }}", record.Hidden, ": {", " {", ", literal: true", "",
		", new_only: true, use_buffer: false", "",
	).Replace(steps))
}

func checkTranscripts(t *testing.T, cases map[string]transcript) {
	for name, c := range cases {
		if got := transcribe(t, c.script...); got != c.want {
			t.Errorf("%s: got\n%s\nwanted\n%s", name, got, c.want)
		}
	}
}

type transcript struct {
	script []string
	want   string
}

const clear, mouse, fullScreen = "\x1b[H\x1b[2J", "\x1b[?1002;1006h\x1b[?25l", "\x1b[?1049h\x1b[?25l"

func TestWhatAPersonDoesBecomesCalls(t *testing.T) {
	checkTranscripts(t, map[string]transcript{
		"slow typing is one text, and its echo is no wait": {
			[]string{"Name? ", ">A", "A", "+2s", ">d", "d", "+2s", ">a", "a", "+2s", ">\r", "\r\nWelcome back Ada\r\nQuit? "},
			"wait_for {text: Name?}\nsend_keys {keys: Ada, press: [enter]}\nwait_for {text: Welcome back Ada}\nwait_for {text: Quit?}",
		},
		"a key that opens a dialog is apart from the text in it": {
			[]string{"Files", ">c", clear + "│Commit summary│\r\n│", "+1s", ">f", "f", ">x", "x", ">\x7f", "\b \b", ">i", "i", ">\r", clear + "Files"},
			"wait_for {text: Files}\nsend_keys {keys: c}\nwait_for {text: Commit summary}\nsend_keys {keys: fx, press: [backspace]}\nsend_keys {keys: i, press: [enter]}\nwait_for {text: Files}",
		},
		"text that replaces a placeholder": {
			[]string{"Name", ">N", "\rN\x1b[K", "+1s", ">o", "o"}, "wait_for {text: Name}\nsend_keys {keys: No}\nwait_for {text: No}",
		},
		"what flies by under a held key is not waited for": {
			[]string{"Apple", ">\x1b[B", clear + "Banana", ">\x1b[B", clear + "Cherry", ">\x1b[B", clear + "Damson", "+1s", "> "},
			"wait_for {text: Apple}\nsend_keys {press: [down*3]}\nwait_for {text: Damson}\nsend_keys {press: [space]}",
		},
		"nor what the program draws while it is behind": {
			[]string{">j", ">k", "Stale", ">l", clear + "Fresh"}, "send_keys {keys: jkl}\nwait_for {text: Fresh}",
		},
		"a slow answer raises the timeout, and both stages are waited for": {
			[]string{">\r", "Building the whole project\r\n", "+20s", "Done\r\n"},
			"send_keys {press: [enter]}\nwait_for {text: Building the whole project}\nwait_for {text: Done, timeout: 41}",
		},
		"times, IDs and paths are left out": {
			[]string{">\r", "Sat Dec 26 12:01 saved as 3fa9c2e in /tmp/work\r\n"}, "send_keys {press: [enter]}\nwait_for {text: saved as}",
		},
		"a count is waited for, unless it changes by itself": {
			[]string{"Up 1\r\ncount: 0", "+1s", "\x1b[HUp 2", ">+", "\x1b[HUp 3\r\ncount: 1"}, "wait_for {text: Up}\nwait_for {text: count: 0$}\nsend_keys {keys: +}\nwait_for {text: count: 1( |$)}",
		},
		"a dialog that closes": {
			[]string{"Really delete", ">\x1b", clear + "…"}, "wait_for {text: Really delete}\nsend_keys {press: [esc]}\nwait_for {absent: Really delete}",
		},
		"a password at a prompt, corrected, and shown afterwards": {
			[]string{"!hunx", "!\x7f", "!ter\r", "Hello again hunter"}, "send_keys {keys: ‹hidden›, press: [enter]}\nwait_for {text: Hello again}",
		},
		"a password that the program masks": {
			[]string{">a", "•", ">b", "•", "+1s", ">c", "•", ">\t"}, "send_keys {keys: ‹hidden›, press: [tab]}",
		},
		"a password that the program does not show": {
			[]string{"PIN: ", ">1", ">2", ">\r"}, "wait_for {text: PIN:}\nsend_keys {keys: ‹hidden›, press: [enter]}",
		},
		"a PIN that needs no Enter": {
			[]string{"PIN: ", ">1", ">2", "\r\nWelcome"}, "wait_for {text: PIN:}\nsend_keys {keys: ‹hidden›}\nwait_for {text: Welcome}",
		},
		"a code at a prompt of any name": {
			[]string{"Code:", ">4", "+1s", ">7", ">1", ">1", clear + "Welcome"}, "wait_for {text: Code:}\nsend_keys {keys: ‹hidden›}\nwait_for {text: Welcome}",
		},
		"also if it is pasted": {
			[]string{"Clé : ", ">4711\r", "\r\nWelcome"}, "wait_for {text: Clé :}\nsend_keys {keys: ‹hidden›, press: [enter]}\nwait_for {text: Welcome}",
		},
		"but not text that a busy program shows late": {
			[]string{"sql> ", ">e", "+1s", ">nd", "+1s", ">\r", "end\r\nDone"}, "wait_for {text: sql}\nsend_keys {keys: end, press: [enter]}\nwait_for {text: Done}",
		},
		"nor a line whose echo was cleared before it was seen": {
			[]string{"Name: ", ">Ada\r", clear + "Welcome"}, "wait_for {text: Name:}\nsend_keys {keys: Ada, press: [enter]}\nwait_for {text: Welcome}",
		},
		"nor keys that do something at a prompt": {
			[]string{"a\r\nPick:", ">j", "\x1b7\x1b[H\x1b[7ma\x1b8", "+1s", ">k", ">j", "\r\n"}, "wait_for {text: Pick:}\nsend_keys {keys: jkj}",
		},
		"or nothing in a pager": {[]string{":", ">k", "+1s", ">k", ">k"}, "expect_text {pattern: :}\nsend_keys {keys: kkk}"},
		"a password in an empty box below its prompt": {
			[]string{"│Your password│\r\n┌───┐\r\n│   │\r│", ">a", ">b", ">c", ">\r", clear},
			"wait_for {text: Your password}\nsend_keys {keys: ‹hidden›, press: [enter]}\nwait_for {absent: \\S}",
		},
		"keys that move through a text about passwords": {
			[]string{"Your password\r\n", ">j", "\n", ">j", "\n", ">j", "\n"}, "wait_for {text: Your password}\nsend_keys {keys: jjj}",
		},
		"or along a line that names one, and off it": {
			[]string{"token: abc\r", ">l", "\x1b[C", ">l", "\x1b[C", ">\x1b", ">j", "\n"}, "wait_for {text: token: abc}\nsend_keys {keys: ll, press: [esc]}\nsend_keys {keys: j}",
		},
		"or nowhere, below it": {[]string{"Your password\r\n", ">l", ">l", ">l"}, "wait_for {text: Your password}\nsend_keys {keys: lll}"},
		"an answer that is only a number": {
			[]string{"$ ", ">6", "6", ">*", "*", ">7", "7", ">\r", "\r\n42\r\n$ "}, "expect_text {pattern: [$#%]}\nsend_keys {keys: 6*7, press: [enter]}\nwait_for {text: ^42$}\nexpect_text {pattern: [$#%]}",
		},
		"a tick is no mask": {[]string{"[ ]", ">x", "\r[*]"}, "expect_text {pattern: [ ]}\nsend_keys {keys: x}"},
		"a paste in two reads, and a sequence without a name": {
			[]string{">\x1b[200~a\\", ">\rb\x1b[201~", ">\x1b[99~"}, `send_keys {keys: "a\\\nb", paste: true}` + "\n" + `send_keys {keys: \e[99~}`,
		},
		"clicks go by text where that is unique": {
			[]string{
				mouse + "Open file│Open dir│Quit│x│x", ">\x1b[<0;21;1M", ">\x1b[<0;21;1m", "+1s", ">\x1b[<2;12;1M\x1b[<2;12;1m", "+1s",
				">\x1b[<0;25;1M\x1b[<0;25;1m", ">\x1b[<0;25;1M\x1b[<0;25;1m",
			},
			"wait_for {text: Open file}\nwait_for {text: Open dir}\nwait_for {text: Quit}\nsend_mouse {text: Quit}\nsend_mouse {text: Open dir, button: right}\nsend_mouse {action: double_click, row: 0, col: 24}",
		},
		"a drag and the wheel": {
			[]string{mouse, ">\x1b[<0;1;1M", ">\x1b[<32;2;2M", "Dragging", ">\x1b[<0;3;2m", clear, ">\x1b[<65;1;1M\x1b[<65;1;1M", ">\x1b[<65;1;1M"},
			"send_mouse {action: drag, row: 0, col: 0, to_row: 1, to_col: 2}\nwait_for {absent: \\S}\nsend_mouse {action: scroll_down, row: 0, col: 0, count: 3}",
		},
		"one who only watches does nothing": {[]string{"Hello"}, ""},
	})
}

func TestWhatAPersonSawIsChecked(t *testing.T) {
	checkTranscripts(t, map[string]transcript{
		"a result with its number, which may not go on": {
			[]string{"Numbers? ", ">20 22\r", "20 22\r\nThe sum is 42\r\nTook 12 ms\r\n"},
			"wait_for {text: Numbers?}\nsend_keys {keys: 20 22, press: [enter]}\nwait_for {text: The sum is 42$}\nwait_for {text: Took}",
		},
		"a number that is the start of the last one": {
			[]string{"Left: 10", ">x", "\rLeft: 1 "}, "wait_for {text: Left: 10( |$)}\nsend_keys {keys: x}\nwait_for {text: Left: 1( |$)}",
		},
		"a slow answer that is a number": {
			[]string{"Count 1", ">x", "+1s", "\rCount 2"}, "wait_for {text: Count 1( |$)}\nsend_keys {keys: x}\nwait_for {text: Count 2( |$)}",
		},
		"a prompt that comes again": {
			[]string{"Keep it? ", ">y\r", "y\r\n", "+1s", "Keep it? ", "+1s", ">n"},
			"wait_for {text: Keep it?}\nsend_keys {keys: y, press: [enter]}\nexpect_text {pattern: Keep it?}\nsend_keys {keys: n}",
		},
		"a shell's prompt, without its folder": {
			[]string{"ada@box:~$ ", ">make\r", "make\r\nBuilt\r\n", "+1s", "ada@box:~$ "},
			"expect_text {pattern: [$#%]}\nsend_keys {keys: make, press: [enter]}\nwait_for {text: Built}\nexpect_text {pattern: [$#%]}",
		},
		"a highlight that moves": {
			[]string{fullScreen + "\x1b[7mRed\x1b[m\r\nGreen", ">j", "+1s", "\x1b[HRed\r\n\x1b[7mGreen\x1b[m"},
			"wait_for {text: Green}\nsend_keys {keys: j}\nwait_for {find {pattern: Green, highlighted: true}}",
		},
		"a marker that moves, and a box that is ticked": {
			[]string{fullScreen + "> [ ] Tea\r\n  [ ] Milk", ">j", "\x1b[H \r\n>", "+1s", ">x", "\r> [x]"},
			"wait_for {text: [ ] Tea}\nwait_for {text: [ ] Milk}\nsend_keys {keys: j}\nwait_for {text: > [ ] Milk}\nsend_keys {keys: x}\nwait_for {text: [x] Milk}",
		},
		"but no spinner": {
			[]string{fullScreen + "⠋ Loading", ">j", "\r⠙"}, "wait_for {text: Loading}\nsend_keys {keys: j}",
		},
		"text that comes and goes, in stages": {
			[]string{fullScreen + "Inbox\r\n", ">s", "Syncing", "+1s", "\rIndexing", "+1s", "\r\x1b[K"},
			"wait_for {text: Inbox}\nsend_keys {keys: s}\nwait_for {absent: Syncing|Indexing}",
		},
		"a menu that returns": {
			[]string{fullScreen + "Main menu", ">1", clear + "Working", "+1s", clear + "Main menu"},
			"wait_for {text: Main menu}\nsend_keys {keys: 1}\nwait_for {absent: Working}\nwait_for {text: Main menu}",
		},
		"or is only drawn again": {
			[]string{fullScreen + "Main menu", ">1", "+1s", clear + "Main menu"},
			"wait_for {text: Main menu}\nsend_keys {keys: 1}\nexpect_text {pattern: Main menu}",
		},
		"a list of processes is the machine's": {
			[]string{fullScreen + "Tasks: 31\r\n 7 root 20 0 0.0 0:00.1 the-longest-name-of-all", ">t", "\r\n 8 root 20 0 0.0 0:00.1 another\r\nTree"},
			"wait_for {text: Tasks:}\nsend_keys {keys: t}\nwait_for {text: Tree}",
		},
		"a number that is seen to change only later": {
			[]string{"Home", ">m", clear + "Free: 31", "+300ms", ">x", "\rFree: 32", "+1s", "\rFree: 30"},
			"wait_for {text: Home}\nsend_keys {keys: m}\nwait_for {text: Free:}\nsend_keys {keys: x}",
		},
		"tips that take turns": {
			[]string{
				"Home\r\nTip one", "+1s", "\rTip two", "+1s", "\rTip six", "+300ms", ">x", "\x1b[HAway\r\n", "+600ms", "Tip ten", "+1s", "\rTip one",
			},
			"wait_for {text: Home}\nsend_keys {keys: x}\nwait_for {text: Away}",
		},
	})
}
