package input

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// EventKind says what an Event holds.
type EventKind uint8

// The kinds of event.
const (
	// Unknown is a sequence that has no name here. Sending Raw again repeats it.
	Unknown EventKind = iota
	// Typed has a character in Text, and Pasted all that was pasted.
	Typed
	Pasted
	Pressed
	// Moused has a Mouse whose action is Press, Release, Move or a scroll.
	Moused
	// Incidental comes with what a person does, and is not a thing that they do: a key's release, a modifier by itself,
	// a change of focus.
	Incidental
)

// Event is one thing that a terminal sent.
type Event struct {
	Kind  EventKind
	Raw   []byte
	Text  string
	Key   Key
	Mouse Mouse
}

// A paste that has not ended by this length is taken as it is.
const maxPasteBytes = 1 << 20

// Decode reads what a terminal in these modes sent. rest is an unfinished start, to put before the next read. A terminal
// writes a key at once, so an Escape at the end is that key.
func Decode(data []byte, modes screen.Modes) (events []Event, rest []byte) {
	for len(data) > 0 {
		event, size := decodeOne(data, modes)
		if size == 0 {
			break
		}
		event.Raw, data = data[:size], data[size:]
		events = append(events, event)
	}
	return events, data
}

var sequenceStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x1b(?:\[([0-?]*)[ -/]*|O([0-9;]*))([@-~]?)`) })

// decodeOne gives the size 0 for what is unfinished.
func decodeOne(data []byte, modes screen.Modes) (event Event, size int) {
	if pasted, found := bytes.CutPrefix(data, []byte(pasteStart)); found {
		text, _, ended := bytes.Cut(pasted, []byte(pasteEnd))
		if !ended && len(text) < maxPasteBytes {
			return Event{}, 0
		}
		return Event{Kind: Pasted, Text: strings.ReplaceAll(string(text), "\r", "\n")}, min(len(pasteStart)+len(text)+len(pasteEnd), len(data))
	}
	if report, found := bytes.CutPrefix(data, []byte("\x1b[M")); found && modes.Mouse != screen.MouseOff {
		return decodeLegacyMouse(report, modes.MouseEncoding)
	}
	switch parts := sequenceStart().FindSubmatch(data); {
	case parts != nil && len(parts[3]) > 0 && data[1] == 'O':
		return decodeSS3(string(parts[2]), parts[3][0]), len(parts[0])
	case parts != nil && len(parts[3]) > 0:
		return decodeCSI(string(parts[1]), parts[3][0]), len(parts[0])
	case parts != nil && len(parts[0]) == len(data) && len(data) > 2:
		return Event{}, 0
	case data[0] == esc && len(data) > 1 && data[1] != esc:
		if event, size = decodeCharacter(data[1:], alt, modes); size > 0 {
			size++
		}
		return event, size
	}
	return decodeCharacter(data, 0, modes)
}

func decodeCharacter(data []byte, mods modifiers, modes screen.Modes) (event Event, size int) {
	char, size := utf8.DecodeRune(data)
	switch {
	case !utf8.FullRune(data):
		return Event{}, 0
	case char == utf8.RuneError && size == 1:
		return Event{}, size
	case modes.Newline && bytes.HasPrefix(data, []byte("\r\n")):
		size = 2
	case char == '\n':
		char, mods = 'j', mods|ctrl
	case char == 0:
		char, mods = ' ', mods|ctrl
	case char == '\b' && modes.BackarrowSendsBS:
		char = del
	case char == del && modes.BackarrowSendsBS, char == '\b' && modes.ModifyOtherKeys == 2:
		char, mods = del, mods|ctrl
	}
	return characterEvent(char, mods), size
}

func characterEvent(char rune, mods modifiers) Event {
	key, known := keyForChar(char)
	if !known {
		return Event{}
	}
	if key.named == nil && mods&shift != 0 {
		key.char = unshifted(key.char)
	}
	if key = key.with(mods); key.named == nil && key.IsText() && (key.char != ' ' || mods == 0) {
		return Event{Kind: Typed, Key: key, Text: string(key.typed())}
	}
	return Event{Kind: Pressed, Key: key}
}

// numbers reads a parameter such as "97:65", and gives at least two numbers.
func numbers(parameter string) []int {
	var list []int
	for part := range strings.SplitSeq(parameter+":", ":") {
		number, _ := strconv.Atoi(part)
		list = append(list, number)
	}
	return list
}

// modifiersIn leaves out the lock keys, which the kitty protocol reports too.
func modifiersIn(parameter int) modifiers {
	return modifiers(max(parameter-1, 0)) & (shift | alt | ctrl | super)
}

func namedEvent(mods modifiers, is func(*namedKey) bool) Event {
	for i := range namedKeys {
		if key := &namedKeys[i]; is(key) && key.kind == focusEvent {
			return Event{Kind: Incidental}
		} else if is(key) {
			return Event{Kind: Pressed, Key: Key{named: key, mods: mods}}
		}
	}
	return Event{}
}

func decodeSS3(parameters string, final byte) Event {
	mods := modifiersIn(numbers(parameters[strings.LastIndexByte(parameters, ';')+1:])[0])
	return namedEvent(mods, func(key *namedKey) bool { return key.xterm == csiKey{1, final} })
}

// otherKeys are what tmux, rxvt and the Linux console send for keys to which xterm gives a letter.
var otherKeys = map[rune]byte{1: 'H', 4: 'F', 7: 'H', 8: 'F', 11: 'P', 12: 'Q', 13: 'R', 14: 'S'}

func decodeCSI(parameters string, final byte) Event {
	const released, capsLock, firstLock, lastLock, firstModifier, lastModifier = 3, 64, 57358, 57360, 57441, 57454
	sgr := strings.HasPrefix(parameters, "<")
	parts := strings.Split(strings.TrimPrefix(parameters, "<")+";;", ";")
	first, second, third := numbers(parts[0]), numbers(parts[1]), numbers(parts[2])
	code, mods := rune(first[0]), modifiersIn(second[0])
	switch {
	case sgr && (final == 'M' || final == 'm'):
		return mouseReport(first[0], second[0], third[0], final == 'm')
	case final == 'M' && third[0] > 0:
		return mouseReport(first[0]-printableOffset, second[0], third[0], false)
	case sgr, strings.ContainsAny(parameters, "?>="):
		return Event{}
	case second[1] == released, final == 'u' && (firstLock <= code && code <= lastLock || firstModifier <= code && code <= lastModifier):
		return Event{Kind: Incidental}
	case final == 'Z':
		return Event{Kind: Pressed, Key: Key{named: tabKey, mods: mods | shift}}
	case final == '~' && code == esc && third[0] == '\b':
		return characterEvent(del, mods)
	case final == '~' && code == esc:
		return characterEvent(rune(third[0]), mods)
	case final == 'u' && !unicode.Is(unicode.Co, code):
		event := characterEvent(code, mods)
		// What the layout made of the key, where the terminal says so.
		if typed := max(third[0], first[1]); event.Kind == Typed && typed > 0 {
			event.Text = string(rune(typed))
		} else if event.Kind == Typed && max(second[0]-1, 0)&capsLock != 0 {
			event.Text = strings.ToUpper(event.Text)
		}
		return event
	case final == '~' && otherKeys[code] != 0:
		code, final = 1, otherKeys[code]
	case final == 'I' || final == 'O':
	case final != '~':
		code = max(code, 1)
	}
	return namedEvent(mods, func(key *namedKey) bool {
		return key.kitty == csiKey{code, final} || key.xterm == csiKey{code, final} && key.kind != keypadKey
	})
}

func decodeLegacyMouse(report []byte, encoding screen.MouseEncoding) (event Event, size int) {
	var values [3]int
	for i := range values {
		if size == len(report) || encoding == screen.MouseUTF8 && !utf8.FullRune(report[size:]) {
			return Event{}, 0
		}
		value, length := rune(report[size]), 1
		if encoding == screen.MouseUTF8 {
			value, length = utf8.DecodeRune(report[size:])
		}
		values[i], size = int(value)-printableOffset, size+length
	}
	return mouseReport(values[0], values[1], values[2], false), len("\x1b[M") + size
}

func mouseReport(code, x, y int, release bool) Event {
	const buttonBits, modifierBits = 3, int(shift|alt|ctrl) << modifierShift
	mouse := Mouse{Row: y - 1, Col: x - 1, Button: [...]string{"left", "middle", "right", ""}[code&buttonBits]}
	for _, known := range modifierNames[:3] {
		if modifiers(code>>modifierShift)&known.mod != 0 {
			mouse.Modifiers = append(mouse.Modifiers, known.name)
		}
	}
	switch code &^= modifierBits; {
	case x < 1 || y < 1 || code < 0 || code > wheelDown:
		return Event{Kind: Incidental}
	case code == wheelUp:
		mouse.Action, mouse.Button = ScrollUp, ""
	case code == wheelDown:
		mouse.Action, mouse.Button = ScrollDown, ""
	case code&motionBit != 0:
		mouse.Action, mouse.Held, mouse.Button = Move, mouse.Button, ""
	case release || code == noButton:
		mouse.Action = Release
	default:
		mouse.Action = Press
	}
	return Event{Kind: Moused, Mouse: mouse}
}
