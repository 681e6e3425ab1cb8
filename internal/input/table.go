package input

const (
	esc = 0x1b
	del = 0x7f
)

type keyKind uint8

const (
	controlKey         keyKind = iota // sends a control character
	cursorKey                         // follows application cursor mode
	functionKey                       // depends on no mode
	shiftedFunctionKey                // terminfo's f13 to f24, which are f1 to f12 with shift
	keypadKey                         // follows application keypad mode
	focusEvent                        // is reported only in mode 1004
)

// csiKey is the part of a key's sequence that names the key.
type csiKey struct {
	number rune
	final  byte
}

type namedKey struct {
	name  string
	kind  keyKind
	char  rune // what a control key or a keypad key types
	xterm csiKey
	kitty csiKey // zero where it is the same as xterm's
}

var (
	enterKey     = &namedKeys[0]
	tabKey       = &namedKeys[1]
	backspaceKey = &namedKeys[2]
	escKey       = &namedKeys[3]
)

var namedKeys = [...]namedKey{
	{name: "enter", kind: controlKey, char: '\r', kitty: csiKey{'\r', 'u'}},
	{name: "tab", kind: controlKey, char: '\t', kitty: csiKey{'\t', 'u'}},
	{name: "backspace", kind: controlKey, char: del, kitty: csiKey{del, 'u'}},
	{name: "esc", kind: controlKey, char: esc, kitty: csiKey{esc, 'u'}},
	{name: "up", kind: cursorKey, xterm: csiKey{1, 'A'}},
	{name: "down", kind: cursorKey, xterm: csiKey{1, 'B'}},
	{name: "right", kind: cursorKey, xterm: csiKey{1, 'C'}},
	{name: "left", kind: cursorKey, xterm: csiKey{1, 'D'}},
	{name: "home", kind: cursorKey, xterm: csiKey{1, 'H'}},
	{name: "end", kind: cursorKey, xterm: csiKey{1, 'F'}},
	{name: "insert", kind: functionKey, xterm: csiKey{2, '~'}},
	{name: "delete", kind: functionKey, xterm: csiKey{3, '~'}},
	{name: "pgup", kind: functionKey, xterm: csiKey{5, '~'}},
	{name: "pgdown", kind: functionKey, xterm: csiKey{6, '~'}},
	{name: "focus_in", kind: focusEvent, xterm: csiKey{final: 'I'}},
	{name: "focus_out", kind: focusEvent, xterm: csiKey{final: 'O'}},
	{name: "f1", kind: functionKey, xterm: csiKey{1, 'P'}},
	{name: "f2", kind: functionKey, xterm: csiKey{1, 'Q'}},
	{name: "f3", kind: functionKey, xterm: csiKey{1, 'R'}, kitty: csiKey{13, '~'}}, // CSI R is also a cursor report
	{name: "f4", kind: functionKey, xterm: csiKey{1, 'S'}},
	{name: "f5", kind: functionKey, xterm: csiKey{15, '~'}},
	{name: "f6", kind: functionKey, xterm: csiKey{17, '~'}},
	{name: "f7", kind: functionKey, xterm: csiKey{18, '~'}},
	{name: "f8", kind: functionKey, xterm: csiKey{19, '~'}},
	{name: "f9", kind: functionKey, xterm: csiKey{20, '~'}},
	{name: "f10", kind: functionKey, xterm: csiKey{21, '~'}},
	{name: "f11", kind: functionKey, xterm: csiKey{23, '~'}},
	{name: "f12", kind: functionKey, xterm: csiKey{24, '~'}},
	{name: "f13", kind: shiftedFunctionKey, xterm: csiKey{1, 'P'}, kitty: csiKey{57376, 'u'}},
	{name: "f14", kind: shiftedFunctionKey, xterm: csiKey{1, 'Q'}, kitty: csiKey{57377, 'u'}},
	{name: "f15", kind: shiftedFunctionKey, xterm: csiKey{1, 'R'}, kitty: csiKey{57378, 'u'}},
	{name: "f16", kind: shiftedFunctionKey, xterm: csiKey{1, 'S'}, kitty: csiKey{57379, 'u'}},
	{name: "f17", kind: shiftedFunctionKey, xterm: csiKey{15, '~'}, kitty: csiKey{57380, 'u'}},
	{name: "f18", kind: shiftedFunctionKey, xterm: csiKey{17, '~'}, kitty: csiKey{57381, 'u'}},
	{name: "f19", kind: shiftedFunctionKey, xterm: csiKey{18, '~'}, kitty: csiKey{57382, 'u'}},
	{name: "f20", kind: shiftedFunctionKey, xterm: csiKey{19, '~'}, kitty: csiKey{57383, 'u'}},
	{name: "f21", kind: shiftedFunctionKey, xterm: csiKey{20, '~'}, kitty: csiKey{57384, 'u'}},
	{name: "f22", kind: shiftedFunctionKey, xterm: csiKey{21, '~'}, kitty: csiKey{57385, 'u'}},
	{name: "f23", kind: shiftedFunctionKey, xterm: csiKey{23, '~'}, kitty: csiKey{57386, 'u'}},
	{name: "f24", kind: shiftedFunctionKey, xterm: csiKey{24, '~'}, kitty: csiKey{57387, 'u'}},
	{name: "kp_0", kind: keypadKey, char: '0', xterm: csiKey{1, 'p'}, kitty: csiKey{57399, 'u'}},
	{name: "kp_1", kind: keypadKey, char: '1', xterm: csiKey{1, 'q'}, kitty: csiKey{57400, 'u'}},
	{name: "kp_2", kind: keypadKey, char: '2', xterm: csiKey{1, 'r'}, kitty: csiKey{57401, 'u'}},
	{name: "kp_3", kind: keypadKey, char: '3', xterm: csiKey{1, 's'}, kitty: csiKey{57402, 'u'}},
	{name: "kp_4", kind: keypadKey, char: '4', xterm: csiKey{1, 't'}, kitty: csiKey{57403, 'u'}},
	{name: "kp_5", kind: keypadKey, char: '5', xterm: csiKey{1, 'u'}, kitty: csiKey{57404, 'u'}},
	{name: "kp_6", kind: keypadKey, char: '6', xterm: csiKey{1, 'v'}, kitty: csiKey{57405, 'u'}},
	{name: "kp_7", kind: keypadKey, char: '7', xterm: csiKey{1, 'w'}, kitty: csiKey{57406, 'u'}},
	{name: "kp_8", kind: keypadKey, char: '8', xterm: csiKey{1, 'x'}, kitty: csiKey{57407, 'u'}},
	{name: "kp_9", kind: keypadKey, char: '9', xterm: csiKey{1, 'y'}, kitty: csiKey{57408, 'u'}},
	{name: "kp_decimal", kind: keypadKey, char: '.', xterm: csiKey{1, 'n'}, kitty: csiKey{57409, 'u'}},
	{name: "kp_divide", kind: keypadKey, char: '/', xterm: csiKey{1, 'o'}, kitty: csiKey{57410, 'u'}},
	{name: "kp_multiply", kind: keypadKey, char: '*', xterm: csiKey{1, 'j'}, kitty: csiKey{57411, 'u'}},
	{name: "kp_subtract", kind: keypadKey, char: '-', xterm: csiKey{1, 'm'}, kitty: csiKey{57412, 'u'}},
	{name: "kp_add", kind: keypadKey, char: '+', xterm: csiKey{1, 'k'}, kitty: csiKey{57413, 'u'}},
	{name: "kp_enter", kind: keypadKey, char: '\r', xterm: csiKey{1, 'M'}, kitty: csiKey{57414, 'u'}},
	{name: "kp_equal", kind: keypadKey, char: '=', xterm: csiKey{1, 'X'}, kitty: csiKey{57415, 'u'}},
	{name: "kp_separator", kind: keypadKey, char: ',', xterm: csiKey{1, 'l'}, kitty: csiKey{57416, 'u'}},
	{name: "kp_begin", kind: cursorKey, xterm: csiKey{1, 'E'}},
}

// aliases are the spellings of browsers, tmux, vim and X11, as fold leaves them, with the names that they stand for.
var aliases = [...]struct{ alias, name string }{
	{"return", "enter"}, {"ret", "enter"}, {"cr", "enter"},
	{"escape", "esc"},
	{"backtab", "shift+tab"}, {"btab", "shift+tab"},
	{"bs", "backspace"}, {"bspace", "backspace"}, {"bksp", "backspace"},
	{"del", "delete"}, {"dc", "delete"},
	{"ins", "insert"}, {"ic", "insert"},
	{"pageup", "pgup"}, {"ppage", "pgup"},
	{"pagedown", "pgdown"}, {"pgdn", "pgdown"}, {"npage", "pgdown"},
	{"arrowup", "up"}, {"arrowdown", "down"}, {"arrowleft", "left"}, {"arrowright", "right"},
	{"uparrow", "up"}, {"downarrow", "down"}, {"leftarrow", "left"}, {"rightarrow", "right"},
	{"kpplus", "kp_add"}, {"kpminus", "kp_subtract"}, {"kpperiod", "kp_decimal"}, {"kpcomma", "kp_separator"},
	{"space", " "}, {"spacebar", " "}, {"spc", " "},
	{"plus", "+"}, {"minus", "-"}, {"comma", ","}, {"period", "."}, {"slash", "/"}, {"backslash", `\`},
}

// modifierNames has the canonical names first. A single letter is followed by "-", a word by "+" or "-".
var modifierNames = [...]struct {
	name string
	mod  modifiers
}{
	{"ctrl", ctrl}, {"alt", alt}, {"shift", shift}, {"super", super},
	{"control", ctrl}, {"ctl", ctrl}, {"meta", alt}, {"option", alt}, {"opt", alt},
	{"c", ctrl}, {"m", alt}, {"a", alt}, {"s", shift},
}
