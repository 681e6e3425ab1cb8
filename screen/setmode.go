package screen

// modeSet holds the modes that are simply on or off.
type modeSet uint32

const (
	modeInsert modeSet = 1 << iota
	modeNewline
	modeAppCursor
	modeANSI
	modeWideColumns
	modeReverseVideo
	modeOrigin
	modeAutowrap
	modeCursorVisible
	modeAllowColumns
	modeTabWraps
	modeNationalSets
	modeReverseWrap
	modeReverseWrapAll
	modeAppKeypad
	modeBackarrow
	modeSideMargins
	modeFocusEvents
	modeAlternateScroll
	modeBracketedPaste
	modeGraphemes
	modeCursorBlinks
	modeSchemeReports // the theme never changes under a program, so there is never one to send
	modeSixelDisplay  // DECSDM: a sixel goes to the top left, and neither scrolls nor moves the cursor
	modeSixelCursorRight

	// These are about hardware that is not here. They are kept for DECRQM and have no effect.
	modeKeyboardLocked
	modeNoLocalEcho
	modeSmoothScroll
	modePrintFormFeed
	modePrintWholeScreen
	modeFontShifting

	sixelModes     = modeSixelDisplay | modeSixelCursorRight
	defaultModes   = modeANSI | modeAutowrap | modeCursorVisible | modeNoLocalEcho | modeFontShifting
	softResetModes = modeInsert | modeAppCursor | modeOrigin | modeAutowrap | modeCursorVisible | modeNationalSets |
		modeReverseWrap | modeReverseWrapAll | modeAppKeypad | modeSideMargins | modeKeyboardLocked | modeCursorBlinks
)

// has reports whether any of the modes is on.
func (m modeSet) has(modes modeSet) bool { return m&modes != 0 }

func (m *modeSet) set(modes modeSet, on bool) {
	if *m &^= modes; on {
		*m |= modes
	}
}

// The private modes that are more than a flag.
const (
	altScreen          = 47
	altScreenCleared   = 1047
	savedCursor        = 1048
	altScreenAndCursor = 1049
	synchronizedOutput = 2026
)

var ansiModes = [...]modeSet{2: modeKeyboardLocked, 4: modeInsert, 12: modeNoLocalEcho, 20: modeNewline}

// privateMode is a DEC private mode. One of its fields, besides the number, is set.
type privateMode struct {
	number   int
	flag     modeSet
	mouse    MouseTracking
	encoding MouseEncoding
}

var privateModes = [...]privateMode{
	{number: 1, flag: modeAppCursor},
	{number: 2, flag: modeANSI},
	{number: 3, flag: modeWideColumns},
	{number: 4, flag: modeSmoothScroll},
	{number: 5, flag: modeReverseVideo},
	{number: 6, flag: modeOrigin},
	{number: 7, flag: modeAutowrap},
	{number: 9, mouse: MouseX10},
	{number: 12, flag: modeCursorBlinks},
	{number: 18, flag: modePrintFormFeed},
	{number: 19, flag: modePrintWholeScreen},
	{number: 25, flag: modeCursorVisible},
	{number: 35, flag: modeFontShifting},
	{number: 40, flag: modeAllowColumns},
	{number: 41, flag: modeTabWraps},
	{number: 42, flag: modeNationalSets},
	{number: 45, flag: modeReverseWrap},
	{number: 66, flag: modeAppKeypad},
	{number: 67, flag: modeBackarrow},
	{number: 69, flag: modeSideMargins},
	{number: 80, flag: modeSixelDisplay},
	{number: 1000, mouse: MouseNormal},
	{number: 1002, mouse: MouseButton},
	{number: 1003, mouse: MouseAny},
	{number: 1004, flag: modeFocusEvents},
	{number: 1005, encoding: MouseUTF8},
	{number: 1006, encoding: MouseSGR},
	{number: 1007, flag: modeAlternateScroll},
	{number: 1015, encoding: MouseURXVT},
	{number: 1045, flag: modeReverseWrapAll},
	{number: 2004, flag: modeBracketedPaste},
	{number: 2027, flag: modeGraphemes},
	{number: 2031, flag: modeSchemeReports},
	{number: 8452, flag: modeSixelCursorRight},
}

func findPrivateMode(number int) privateMode {
	for i := range privateModes {
		if privateModes[i].number == number {
			return privateModes[i]
		}
	}
	return privateMode{}
}

func (t *terminal) Modes() Modes {
	return Modes{
		AltScreen:        t.active == &t.alt,
		AppCursor:        t.modes.has(modeAppCursor),
		AppKeypad:        t.modes.has(modeAppKeypad),
		BracketedPaste:   t.modes.has(modeBracketedPaste),
		FocusEvents:      t.modes.has(modeFocusEvents),
		Newline:          t.modes.has(modeNewline),
		BackarrowSendsBS: t.modes.has(modeBackarrow),
		ReverseVideo:     t.modes.has(modeReverseVideo),
		AlternateScroll:  t.modes.has(modeAlternateScroll),
		Mouse:            t.mouse,
		MouseEncoding:    t.mouseEncoding,
		KittyFlags:       t.active.kittyFlags(),
		ModifyOtherKeys:  t.modifyOtherKeys,
	}
}

// setModes is SM, RM, DECSET and DECRST.
func (t *terminal) setModes(s *sequence) {
	for i := range s.count {
		if number, on := s.arg(i, 0), s.final == 'h'; s.private == '?' {
			t.setPrivateMode(number, on)
		} else if number < len(ansiModes) {
			t.modes.set(ansiModes[number], on)
		}
	}
}

func (t *terminal) setPrivateMode(number int, on bool) {
	switch mode := findPrivateMode(number); {
	case mode.flag != 0:
		t.setFlag(mode.flag, on)
	case mode.mouse != MouseOff:
		if t.mouse = MouseOff; on {
			t.mouse = mode.mouse
		}
	case mode.encoding != MouseLegacy:
		if on {
			t.mouseEncoding = mode.encoding
		} else if t.mouseEncoding == mode.encoding {
			t.mouseEncoding = MouseLegacy
		}
	case number == synchronizedOutput && on:
		t.openFrame()
	case number == synchronizedOutput:
		t.EndFrame()
	case number == savedCursor && on:
		t.saveCursor()
	case number == savedCursor:
		t.restoreCursor()
	case switchesScreen(number):
		t.switchScreen(number, on)
	}
}

func switchesScreen(number int) bool {
	return number == altScreen || number == altScreenCleared || number == altScreenAndCursor
}

func (t *terminal) switchScreen(number int, toAlt bool) {
	switch {
	case toAlt && number == altScreenAndCursor:
		t.saveCursor()
		t.show(&t.alt)
		t.clearScreen()
	case toAlt:
		t.show(&t.alt)
	default:
		if number == altScreenCleared && t.active == &t.alt {
			t.clearScreen()
		}
		if t.show(&t.main); number == altScreenAndCursor {
			t.restoreCursor()
		}
	}
}

func (t *terminal) setFlag(flag modeSet, on bool) {
	if flag == modeWideColumns && !t.modes.has(modeAllowColumns) || flag == modeSideMargins && t.level < maxLevel {
		return
	}
	t.modes.set(flag, on)
	switch flag {
	case modeOrigin:
		t.moveTo(0, 0)
	case modeANSI:
		t.charsets = charsets{}
	case modeWideColumns:
		// The size is the caller's to choose, so only DECCOLM's side effects remain.
		t.resetMargins()
		t.moveTo(0, 0)
		t.clearScreen()
	case modeSideMargins:
		if !on {
			t.margins.left, t.margins.right = 0, t.width-1
			return
		}
		for _, r := range t.active.rows {
			r.doubled = false
		}
	}
}

func (t *terminal) privateModeState(number int) (on, known bool) {
	switch mode := findPrivateMode(number); {
	case mode.flag.has(sixelModes) && !t.has(pictures):
	case mode.flag != 0:
		return t.modes.has(mode.flag), true
	case mode.mouse != MouseOff:
		return t.mouse == mode.mouse, true
	case mode.encoding != MouseLegacy:
		return t.mouseEncoding == mode.encoding, true
	case switchesScreen(number):
		return t.active == &t.alt, true
	case number == synchronizedOutput:
		return t.frame.open, true
	case number == savedCursor:
		return true, true
	}
	return false, false
}

// reportMode is DECRQM.
func (t *terminal) reportMode(s *sequence) {
	const unknown, set, reset, alwaysReset = 0, 1, 2, 4
	number, state := s.arg(0, 0), unknown
	var on, known bool
	prefix := ""
	switch {
	case s.private == '?':
		prefix = "?"
		if on, known = t.privateModeState(number); number == 8 || number == 60 { // DECARM, DECHCCM
			state = alwaysReset
		}
	case number < len(ansiModes) && ansiModes[number] != 0:
		on, known = t.modes.has(ansiModes[number]), true
	case number > 0 && number < len(ansiModes): // ECMA-48's modes for block terminals
		state = alwaysReset
	}
	if on {
		state = set
	} else if known {
		state = reset
	}
	t.reply("\x1b[%s%d;%d$y", prefix, number, state)
}
