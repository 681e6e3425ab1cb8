package input

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestEveryKeyDecodesToOneThatSendsTheSame(t *testing.T) {
	var keys []Key
	for i := range namedKeys {
		if namedKeys[i].kind != focusEvent {
			keys = append(keys, Key{named: &namedKeys[i]})
		}
	}
	for _, char := range "az09 ?[]\\/.éж" {
		keys = append(keys, Key{char: char})
	}
	for _, modes := range []screen.Modes{{}, {AppCursor: true, AppKeypad: true}, {Newline: true}, {BackarrowSendsBS: true}, {ModifyOtherKeys: 2}, {KittyFlags: 1}, {KittyFlags: 31}} {
		for _, bare := range keys {
			for mods := range super * 2 {
				sent := bare.with(mods).Encode(modes)
				events, rest := Decode(sent, modes)
				var again []byte
				for _, event := range events {
					if named, err := ParseKey(event.Key.String()); event.Kind == Pressed && err == nil {
						again = append(again, named.Encode(modes)...)
					} else if event.Kind == Typed && modes.ModifyOtherKeys > 0 && event.Text == string(bare.with(mods).typed()) {
						// A capital is text, however it was sent.
						again = event.Raw
					} else if event.Kind == Typed {
						again = append(again, EncodeText(event.Text, modes)...)
					}
				}
				if !bytes.Equal(again, sent) || len(rest) > 0 {
					t.Errorf("%s in %v sends %q, which came back as %q", bare.with(mods), modes.Names(), sent, again)
				}
			}
		}
	}
}

func TestDecodingNamesWhatTerminalsSend(t *testing.T) {
	for sent, want := range map[string]string{
		"aé\r\x1b":                     `"a" "é" enter esc`,
		"\x1b\x1b[A\x1bx\x03\x1b[":     `esc up alt+x ctrl+c alt+[`,
		"\x1b[1~\x1b[4~\x1b[11~\x1b[Z": `home end f1 shift+tab`,
		"\x1b[I\x1b[57441;2u\x1b[97;65u\x1b[97;1:3u\x1b[97;1:2u": `"A" "a"`,
		"\x1b[200~a\r\x03\x1b[201~b":                             `paste "a\n\x03" "b"`,
		"\x1b[?1;2c\xff":                                         `raw "\x1b[?1;2c" raw "\xff"`,
		"a\x1b[1;":                                               `"a" rest "\x1b[1;"`,
		"\x1b[200~half":                                          `rest "\x1b[200~half"`,
		"\xc3":                                                   `rest "\xc3"`,
	} {
		events, rest := Decode([]byte(sent), screen.Modes{})
		var words []string
		for _, event := range events {
			words = append(words, map[EventKind]string{
				Typed: fmt.Sprintf("%q", event.Text), Pasted: fmt.Sprintf("paste %q", event.Text), Pressed: event.Key.String(), Unknown: fmt.Sprintf("raw %q", event.Raw),
			}[event.Kind])
		}
		if len(rest) > 0 {
			words = append(words, fmt.Sprintf("rest %q", rest))
		}
		if got := strings.Join(strings.Fields(strings.Join(words, " ")), " "); got != want {
			t.Errorf("%q gave %s", sent, got)
		}
	}
}

func TestMouseReportsDecodeInEveryEncoding(t *testing.T) {
	for _, encoding := range []screen.MouseEncoding{screen.MouseLegacy, screen.MouseUTF8, screen.MouseURXVT, screen.MouseSGR} {
		for _, mouse := range []Mouse{
			{Action: Press, Row: 3, Col: 200, Button: "right", Modifiers: []string{"ctrl", "shift"}}, {Action: ScrollDown}, {Action: Move, Held: "left", Row: 1},
		} {
			modes := screen.Modes{Mouse: screen.MouseAny, MouseEncoding: encoding}
			reports, _ := mouse.Encode(modes)
			if events, _ := Decode(reports[0], modes); len(events) != 1 || !reflect.DeepEqual(events[0].Mouse, mouse) {
				t.Errorf("%q gave %+v", reports[0], events)
			}
		}
	}
}

func FuzzDecodeLosesNoByte(f *testing.F) {
	f.Add([]byte("a\x1b[<0;1;1M\x1b[M !!\x1b[200~b\x1b[201~\x1bOP\x1b[27;5;97~\x1b[97:65;2;65u"))
	f.Fuzz(func(t *testing.T, data []byte) {
		events, rest := Decode(data, screen.Modes{Mouse: screen.MouseAny, MouseEncoding: screen.MouseUTF8})
		var joined []byte
		for _, event := range events {
			joined = append(joined, event.Raw...)
		}
		if !bytes.Equal(append(joined, rest...), data) {
			t.Errorf("got %q and %q", joined, rest)
		}
	})
}
