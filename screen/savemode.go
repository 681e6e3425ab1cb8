package screen

// savedModes is what XTSAVE keeps. Mouse tracking and its encoding are each one setting, whichever mode names them.
type savedModes struct {
	on       map[int]bool
	mouse    MouseTracking
	encoding MouseEncoding
}

// saveModes is XTSAVE.
func (t *terminal) saveModes(s *sequence) {
	saved := &t.savedModes
	if saved.on == nil {
		saved.on = map[int]bool{}
	}
	for i := range s.count {
		switch number := s.arg(i, 0); {
		case findPrivateMode(number).mouse != MouseOff:
			saved.mouse = t.mouse
		case findPrivateMode(number).encoding != MouseLegacy:
			saved.encoding = t.mouseEncoding
		case number == savedCursor:
			t.saveCursor()
		default:
			if on, known := t.privateModeState(number); known {
				saved.on[number] = on
			}
		}
	}
}

// restoreModes is XTRESTORE. It switches screens without clearing them or moving the cursor.
func (t *terminal) restoreModes(s *sequence) {
	saved := &t.savedModes
	for i := range s.count {
		number := s.arg(i, 0)
		switch on, known := saved.on[number]; {
		case findPrivateMode(number).mouse != MouseOff:
			t.mouse = saved.mouse
		case findPrivateMode(number).encoding != MouseLegacy:
			t.mouseEncoding = saved.encoding
		case number == savedCursor:
			t.restoreCursor()
		case known && switchesScreen(number):
			t.switchScreen(altScreen, on)
		case known:
			t.setPrivateMode(number, on)
		}
	}
}
