package input

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// ErrUnsupported marks a mouse action that the program's modes would not report.
var ErrUnsupported = errors.New("the program would not see this mouse action")

// MaxMouseCount is the most times that one call may repeat a mouse action.
const MaxMouseCount = 1000

// MouseAction is what a person does with the mouse.
type MouseAction string

// The mouse actions.
const (
	Click       MouseAction = "click"
	DoubleClick MouseAction = "double_click"
	Press       MouseAction = "press"
	Release     MouseAction = "release"
	Move        MouseAction = "move"
	Drag        MouseAction = "drag"
	ScrollUp    MouseAction = "scroll_up"
	ScrollDown  MouseAction = "scroll_down"
)

// Mouse is one mouse action. Positions count cells from 0.
type Mouse struct {
	Action       MouseAction // "" is Click
	Row, Col     int
	ToRow, ToCol int      // where a Drag ends
	Button       string   // "left", "middle" or "right"; "" is left
	Modifiers    []string // "ctrl", "alt", "shift"
	Count        int      // how often to do it; 0 is once
	Held         string   // for Move: the button that an earlier Press left down, or ""
}

// The parts of a report's button code, after the three buttons.
const (
	noButton      = 3
	modifierShift = 2 // shift, alt and ctrl are bits 2 to 4, in the order that keys have them
	motionBit     = 32
	wheelUp       = 64
	wheelDown     = 65
)

// The encodings that predate SGR add this to a value to make it printable.
const printableOffset = 32

type mouseEvent struct {
	code     int
	release  bool
	row, col int
}

// Encode gives the reports that a terminal in these modes sends for the action.
// An error that is not ErrUnsupported is about a bad value.
func (m Mouse) Encode(modes screen.Modes) ([][]byte, error) {
	if m.Count < 0 || m.Count > MaxMouseCount {
		return nil, fmt.Errorf("count %d is outside the limit of 1 to %d", m.Count, MaxMouseCount)
	}
	mods, err := parseModifiers(m.Modifiers)
	if err != nil {
		return nil, err
	}
	events, err := m.events()
	if err != nil {
		return nil, err
	}
	if m.scrollsByKeys(modes) {
		arrow, _ := ParseKey(map[MouseAction]string{ScrollUp: "up", ScrollDown: "down"}[m.Action])
		return slices.Repeat([][]byte{arrow.Encode(modes)}, max(m.Count, 1)), nil
	}
	if modes.Mouse == screen.MouseX10 {
		mods = 0
	}
	var reports [][]byte
	for _, event := range events {
		if event.row < 0 || event.col < 0 {
			return nil, fmt.Errorf("row %d, column %d is outside the screen", event.row, event.col)
		}
		if !event.isTracked(modes.Mouse) {
			continue
		}
		report, err := event.encode(mods, modes.MouseEncoding)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	if len(reports) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrUnsupported, describeTracking(modes.Mouse))
	}
	return slices.Repeat(reports, max(m.Count, 1)), nil
}

// scrollsByKeys says whether the wheel sends arrow keys, as it does in mode 1007 for a program that tracks no mouse.
func (m Mouse) scrollsByKeys(modes screen.Modes) bool {
	return (m.Action == ScrollUp || m.Action == ScrollDown) && modes.Mouse == screen.MouseOff && modes.AlternateScroll && modes.AltScreen
}

func parseModifiers(names []string) (modifiers, error) {
	var mods modifiers
	for _, name := range names {
		mod, ok := lookUpModifier(name)
		if !ok {
			return 0, unknownModifier(name)
		}
		if mods |= mod; mod == super {
			return 0, errors.New("mouse reports have no super; the modifiers are ctrl, alt and shift")
		}
	}
	return mods, nil
}

func parseButton(name string, unnamed int) (int, error) {
	if name == "" {
		return unnamed, nil
	}
	if button := slices.Index([]string{"left", "middle", "right"}, strings.ToLower(name)); button >= 0 {
		return button, nil
	}
	return 0, fmt.Errorf("unknown button %.40q; use left, middle or right", name)
}

// events lists what the mouse does, whether or not the program tracks it.
func (m Mouse) events() ([]mouseEvent, error) {
	button, err := parseButton(m.Button, 0)
	if err != nil {
		return nil, err
	}
	at := func(code int) mouseEvent { return mouseEvent{code: code, row: m.Row, col: m.Col} }
	press, release := at(button), at(button)
	release.release = true
	switch m.Action {
	case Click, "":
		return []mouseEvent{press, release}, nil
	case DoubleClick:
		return []mouseEvent{press, release, press, release}, nil
	case Press:
		return []mouseEvent{press}, nil
	case Release:
		return []mouseEvent{release}, nil
	case Move:
		held, err := parseButton(m.Held, noButton)
		return []mouseEvent{at(held | motionBit)}, err
	case Drag:
		release.row, release.col = m.ToRow, m.ToCol
		return []mouseEvent{press, {code: button | motionBit, row: m.ToRow, col: m.ToCol}, release}, nil
	case ScrollUp:
		return []mouseEvent{at(wheelUp)}, nil
	case ScrollDown:
		return []mouseEvent{at(wheelDown)}, nil
	}
	return nil, fmt.Errorf("unknown mouse action %.40q; use click, double_click, press, release, move, drag, scroll_up or scroll_down", m.Action)
}

func (e mouseEvent) isTracked(tracking screen.MouseTracking) bool {
	switch tracking {
	case screen.MouseX10:
		return e.code < noButton && !e.release
	case screen.MouseNormal:
		return e.code&motionBit == 0
	case screen.MouseButton:
		return e.code != noButton|motionBit
	}
	return tracking == screen.MouseAny
}

func describeTracking(tracking screen.MouseTracking) string {
	switch tracking {
	case screen.MouseX10:
		return "it tracks only button presses (mode 9)"
	case screen.MouseNormal:
		return "it tracks buttons and the wheel, but no motion (mode 1000)"
	case screen.MouseButton:
		return "it tracks motion only while a button is down (mode 1002); press one first, or drag"
	}
	return "it has not turned mouse tracking on; use keys, or enable its mouse support"
}

func (e mouseEvent) encode(mods modifiers, encoding screen.MouseEncoding) ([]byte, error) {
	code, final := e.code, 'M'
	if e.release && encoding == screen.MouseSGR {
		final = 'm'
	} else if e.release {
		code = noButton
	}
	code |= int(mods) << modifierShift
	x, y := e.col+1, e.row+1
	largest := 0xff
	switch encoding {
	case screen.MouseSGR:
		return fmt.Appendf(nil, "\x1b[<%d;%d;%d%c", code, x, y, final), nil
	case screen.MouseURXVT:
		return fmt.Appendf(nil, "\x1b[%d;%d;%dM", code+printableOffset, x, y), nil
	case screen.MouseUTF8:
		largest = 0x7ff
	}
	if last := largest - printableOffset - 1; max(e.row, e.col) > last {
		return nil, fmt.Errorf("%w: its mouse encoding reaches only row and column %d", ErrUnsupported, last)
	}
	code, x, y = code+printableOffset, x+printableOffset, y+printableOffset
	if encoding == screen.MouseUTF8 {
		return fmt.Appendf(nil, "\x1b[M%c%c%c", code, x, y), nil
	}
	return []byte{esc, '[', 'M', byte(code), byte(x), byte(y)}, nil
}
