package render

import (
	"encoding/base64"
	"fmt"
	"strings"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const pushTitle, popTitle = "\x1b[22;0t", "\x1b[23;0t"

// terminalState is what the person's terminal has been told, apart from its text.
type terminalState struct {
	modes screen.Modes
	shape screen.CursorShape
	// usual is the palette that a session starts with. Only a program's changes to it are passed on.
	usual, palette *screen.Palette
	title          string
	titlePushed    bool
	bells          int
	clipboard      *string
}

func usualState() terminalState {
	blank, _ := screen.New(screen.Builtin, 1, 1)
	palette := blank.Snapshot().Palette
	return terminalState{usual: palette, palette: palette}
}

// setKitty keeps at most one entry of ours on the stack of the screen that shows.
func (s *terminalState) setKitty(out []byte, flags uint8) []byte {
	if flags == s.modes.KittyFlags {
		return out
	}
	if s.modes.KittyFlags != 0 {
		out = append(out, "\x1b[<u"...)
	}
	if s.modes.KittyFlags = flags; flags != 0 {
		out = fmt.Appendf(out, "\x1b[>%du", flags)
	}
	return out
}

// setModes makes the terminal encode keys, pastes and the mouse as the program has asked, so input can pass unchanged.
func (s *terminalState) setModes(out []byte, to screen.Modes) []byte {
	out = s.setKitty(out, to.KittyFlags)
	was, now := switches(s.modes), switches(to)
	// Switching one mouse mode off ends them all, so those go first.
	for _, on := range [...]bool{false, true} {
		for i, mode := range now {
			if mode.on == on && was[i].on != on {
				out = append(out, mode.sequence()...)
			}
		}
	}
	if to.ModifyOtherKeys != s.modes.ModifyOtherKeys {
		out = fmt.Appendf(out, "\x1b[>4;%dm", to.ModifyOtherKeys)
	}
	s.modes = to
	return out
}

type modeSwitch struct {
	on bool
	// name is the mode's parameter in SM and RM, or empty for the keypad.
	name string
}

func (m modeSwitch) sequence() string {
	switch {
	case m.name == "" && m.on:
		return "\x1b="
	case m.name == "":
		return "\x1b>"
	case m.on:
		return "\x1b[" + m.name + "h"
	}
	return "\x1b[" + m.name + "l"
}

func switches(m screen.Modes) []modeSwitch {
	return []modeSwitch{
		{m.AppKeypad, ""}, {m.AppCursor, "?1"}, {m.ReverseVideo, "?5"}, {m.Newline, "20"}, {m.BackarrowSendsBS, "?67"},
		{m.FocusEvents, "?1004"}, {m.AlternateScroll, "?1007"}, {m.BracketedPaste, "?2004"},
		{m.Mouse == screen.MouseX10, "?9"}, {m.Mouse == screen.MouseNormal, "?1000"},
		{m.Mouse == screen.MouseButton, "?1002"}, {m.Mouse == screen.MouseAny, "?1003"},
		{m.MouseEncoding == screen.MouseUTF8, "?1005"}, {m.MouseEncoding == screen.MouseSGR, "?1006"},
		{m.MouseEncoding == screen.MouseURXVT, "?1015"},
	}
}

// follow passes on the cursor's shape, the colours, the title, the bell and, to one who can type, copied text.
func (s *terminalState) follow(out []byte, snapshot *screen.Snapshot, readOnly bool) []byte {
	out = s.setPalette(s.setShape(out, snapshot.Cursor.Shape), snapshot.Palette)
	if snapshot.Title != s.title {
		if !s.titlePushed {
			out, s.titlePushed = append(out, pushTitle...), true
		}
		s.title = snapshot.Title
		out = fmt.Appendf(out, "\x1b]2;%s\x1b\\", strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s.title, ""), unicode.IsControl), ""))
	}
	if snapshot.Bells > s.bells {
		out = append(out, '\a')
	}
	if copied := snapshot.Clipboard; copied != nil && copied != s.clipboard && !readOnly {
		out = fmt.Appendf(out, "\x1b]52;c;%s\x1b\\", base64.StdEncoding.EncodeToString([]byte(*copied)))
	}
	s.bells, s.clipboard = snapshot.Bells, snapshot.Clipboard
	return out
}

func (s *terminalState) setShape(out []byte, shape screen.CursorShape) []byte {
	if shape == s.shape {
		return out
	}
	s.shape = shape
	// A block is what a session starts with, and so stands for the person's own cursor.
	return fmt.Appendf(out, "\x1b[%d q", [...]int{screen.CursorBlock: 0, screen.CursorUnderline: 4, screen.CursorBar: 6}[shape])
}

func (s *terminalState) setPalette(out []byte, to *screen.Palette) []byte {
	from := s.palette
	if s.palette = to; *from == *to {
		return out
	}
	// The command that resets a colour is 100 more than the one that sets it.
	change := func(command int, index string, was, now, usual screen.RGB) {
		if now != was && now == usual {
			out = fmt.Appendf(out, "\x1b]%d%s\x1b\\", 100+command, index)
		} else if now != was {
			out = fmt.Appendf(out, "\x1b]%d%s;rgb:%02x/%02x/%02x\x1b\\", command, index, now.R, now.G, now.B)
		}
	}
	change(10, "", from.Foreground, to.Foreground, s.usual.Foreground)
	change(11, "", from.Background, to.Background, s.usual.Background)
	change(12, "", from.Cursor, to.Cursor, s.usual.Cursor)
	for i := range to.Indexed {
		change(4, fmt.Sprint(";", i), from.Indexed[i], to.Indexed[i], s.usual.Indexed[i])
	}
	return out
}

func (s *terminalState) reset(out []byte) []byte {
	out = s.setPalette(s.setShape(s.setModes(out, screen.Modes{}), screen.CursorBlock), s.usual)
	if s.titlePushed {
		out = append(out, popTitle...)
	}
	return out
}
