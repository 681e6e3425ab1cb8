package screen

// vt52Address collects the two characters that follow ESC Y.
type vt52Address struct{ wanted, row int }

// escapeVT52 handles escape sequences while DECANM is reset.
func (t *terminal) escapeVT52(final byte) {
	switch final {
	case 'A':
		t.moveUp(1)
	case 'B':
		t.moveDown(1)
	case 'C':
		t.moveRight(1)
	case 'D':
		t.moveLeft(1)
	case 'F':
		t.charsets = charsets{g: [4]charset{setGraphics}}
	case 'G':
		t.charsets = charsets{}
	case 'H':
		t.moveTo(0, 0)
	case 'I':
		t.reverseIndex()
	case 'J':
		t.eraseInDisplay(0, false)
	case 'K':
		t.eraseInLine(0, false)
	case 'Y':
		t.vt52.wanted = 2
	case 'Z':
		t.reply("\x1b/Z")
	case '=', '>':
		t.modes.set(modeAppKeypad, final == '=')
	case '<':
		t.setFlag(modeANSI, true)
		t.level = 1 // a VT100, until DECSCL or RIS
	case 'c':
		t.hardReset()
	}
}

// readVT52Address takes what it still needs of an address from text, and returns the rest.
func (t *terminal) readVT52Address(text []byte) []byte {
	for ; t.vt52.wanted > 0 && len(text) > 0; text = text[1:] {
		if t.vt52.wanted--; t.vt52.wanted == 1 {
			t.vt52.row = int(text[0] - ' ')
		} else {
			t.moveTo(t.vt52.row, int(text[0]-' '))
		}
	}
	return text
}
