package input

import (
	"bytes"
	"errors"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestMouseReports(t *testing.T) {
	const x10, normal, button, all = screen.MouseX10, screen.MouseNormal, screen.MouseButton, screen.MouseAny
	const legacy, utf8, urxvt, sgr = screen.MouseLegacy, screen.MouseUTF8, screen.MouseURXVT, screen.MouseSGR
	drag := Mouse{Action: Drag, ToRow: 1, ToCol: 4}
	for name, test := range map[string]struct {
		mouse    Mouse
		tracking screen.MouseTracking
		encoding screen.MouseEncoding
		want     string // "|" parts the reports, "E" is ESC
	}{
		"sgr click":           {Mouse{Row: 2, Col: 4}, normal, sgr, "E[<0;5;3M|E[<0;5;3m"},
		"legacy click":        {Mouse{Action: Click, Row: 2, Col: 2}, normal, legacy, "E[M ##|E[M###"},
		"legacy last column":  {Mouse{Action: Press, Col: 222}, normal, legacy, "E[M \xff!"},
		"utf-8 far column":    {Mouse{Action: Press, Col: 300}, normal, utf8, "E[M \u014d!"},
		"urxvt right":         {Mouse{Button: "Right", Col: 300}, normal, urxvt, "E[34;301;1M|E[35;301;1M"},
		"modifiers":           {Mouse{Button: "middle", Modifiers: []string{"ctrl", "Shift"}}, normal, sgr, "E[<21;1;1M|E[<21;1;1m"},
		"release keeps alt":   {Mouse{Action: Release, Modifiers: []string{"alt"}}, normal, legacy, "E[M+!!"},
		"x10 has only press":  {Mouse{Action: DoubleClick, Modifiers: []string{"ctrl"}}, x10, legacy, "E[M !!|E[M !!"},
		"wheel":               {Mouse{Action: ScrollDown, Count: 2}, normal, sgr, "E[<65;1;1M|E[<65;1;1M"},
		"legacy wheel":        {Mouse{Action: ScrollUp}, all, legacy, "E[M`!!"},
		"drag":                {drag, button, sgr, "E[<0;1;1M|E[<32;5;2M|E[<0;5;2m"},
		"drag without motion": {drag, normal, sgr, "E[<0;1;1M|E[<0;5;2m"},
		"hover":               {Mouse{Action: Move}, all, sgr, "E[<35;1;1M"},
		"move while held":     {Mouse{Action: Move, Held: "right"}, button, sgr, "E[<34;1;1M"},
	} {
		reports, err := test.mouse.Encode(screen.Modes{Mouse: test.tracking, MouseEncoding: test.encoding})
		got := bytes.ReplaceAll(bytes.Join(reports, []byte("|")), []byte{esc}, []byte("E"))
		if err != nil || string(got) != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestMouseRefusals(t *testing.T) {
	for name, test := range map[string]struct {
		mouse       Mouse
		tracking    screen.MouseTracking
		unsupported bool
	}{
		"tracking off":         {Mouse{}, screen.MouseOff, true},
		"wheel in x10":         {Mouse{Action: ScrollUp}, screen.MouseX10, true},
		"release in x10":       {Mouse{Action: Release}, screen.MouseX10, true},
		"motion in normal":     {Mouse{Action: Move, Held: "left"}, screen.MouseNormal, true},
		"hover in button":      {Mouse{Action: Move}, screen.MouseButton, true},
		"past the encoding":    {Mouse{Col: 223}, screen.MouseAny, true},
		"drag past it":         {Mouse{Action: Drag, ToRow: 223}, screen.MouseAny, true},
		"unknown action":       {Mouse{Action: "poke"}, screen.MouseOff, false},
		"unknown button":       {Mouse{Button: "fourth"}, screen.MouseAny, false},
		"unknown modifier":     {Mouse{Modifiers: []string{"hyper"}}, screen.MouseAny, false},
		"negative position":    {Mouse{Row: -1}, screen.MouseAny, false},
		"negative count":       {Mouse{Count: -1}, screen.MouseAny, false},
		"count past the limit": {Mouse{Count: MaxMouseCount + 1}, screen.MouseAny, false},
	} {
		_, err := test.mouse.Encode(screen.Modes{Mouse: test.tracking})
		if err == nil || errors.Is(err, ErrUnsupported) != test.unsupported {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
