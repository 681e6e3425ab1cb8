package screen

const maxLevel = 4

func (t *terminal) control(code byte) {
	t.lastChar = 0
	switch code {
	case '\r':
		t.carriageReturn()
	case '\n', '\v', '\f':
		if t.index(); t.modes.has(modeNewline) {
			t.carriageReturn()
		}
	case '\b':
		t.moveLeft(1)
	case '\t':
		t.tabForward(1)
	case bel:
		t.bells++
	case 0x0e: // SO
		t.charsets.shift = 1
	case 0x0f: // SI
		t.charsets.shift = 0
	}
}

func (t *terminal) escape(s *sequence) {
	t.lastChar = 0
	switch {
	case !t.modes.has(modeANSI):
		if s.intermediates == 0 {
			t.escapeVT52(s.final)
		}
	case s.intermediates == 0:
		t.plainEscape(s.final)
	case s.intermediates != '#':
		t.designate(s)
	case s.final == '8':
		t.alignmentTest()
	case s.final >= '3' && s.final <= '6': // DECDHL, DECSWL, DECDWL
		t.setDoubled(s.final != '5')
	}
}

func (t *terminal) plainEscape(final byte) {
	switch final {
	case '6':
		if t.level == maxLevel {
			t.backIndex()
		}
	case '7':
		t.saveCursor()
	case '8':
		t.restoreCursor()
	case '9':
		if t.level == maxLevel {
			t.forwardIndex()
		}
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.set(modeAppKeypad, final == '=')
	case 'D':
		t.index()
	case 'E': // NEL
		t.index()
		t.carriageReturn()
	case 'H': // HTS
		t.tabs[t.col] = true
	case 'M':
		t.reverseIndex()
	case 'N', 'O': // SS2, SS3
		t.charsets.single = final - 'N' + 2
	case 'V': // SPA
		t.protect(isoProtected, true)
	case 'W': // EPA
		t.protect(t.protection, false)
	case 'Z': // DECID
		t.reply(primaryAttributes)
	case 'c':
		t.hardReset()
	case 'l': // lock the rows above the cursor
		if t.row < t.margins.bottom {
			t.margins.top = t.row
		}
	case 'm': // unlock them
		t.margins.top = 0
	case 'n', 'o': // LS2, LS3
		t.charsets.shift = final - 'n' + 2
	}
}

func (t *terminal) csi(s *sequence) {
	char := t.lastChar
	t.lastChar = 0
	switch plain := s.private == 0 && s.intermediates == 0; {
	case plain && s.final == 'm':
		t.selectRendition(s)
	case s.colons != 0:
	case plain && s.final == 'b':
		t.repeat(char, s.arg(0, 1))
		t.lastChar = 0
	case plain:
		t.plainCSI(s)
	case s.intermediates == '$' && s.final == 'p' && (s.private == 0 || s.private == '?'):
		if t.level >= 3 {
			t.reportMode(s)
		}
	case s.intermediates == 0:
		t.privateCSI(s)
	case s.private == 0:
		t.intermediateCSI(s)
	}
}

func (t *terminal) plainCSI(s *sequence) {
	n := s.arg(0, 1)
	switch s.final {
	case 'H', 'f': // CUP, HVP
		t.moveTo(n-1, s.arg(1, 1)-1)
	case 'A': // CUU
		t.moveUp(n)
	case 'B': // CUD
		t.moveDown(n)
	case 'C': // CUF
		t.moveRight(n)
	case 'D': // CUB
		t.moveLeft(n)
	case 'E': // CNL
		t.moveDown(n)
		t.carriageReturn()
	case 'F': // CPL
		t.moveUp(n)
		t.carriageReturn()
	case 'G', '`': // CHA, HPA
		row, _ := t.pagePosition()
		t.moveTo(row, n-1)
	case 'a': // HPR
		row, col := t.pagePosition()
		t.moveTo(row, col+n)
	case 'd': // VPA
		_, col := t.pagePosition()
		t.moveTo(n-1, col)
	case 'e': // VPR
		row, col := t.pagePosition()
		t.moveTo(row+n, col)
	case 'I': // CHT
		t.tabForward(n)
	case 'Z': // CBT
		t.tabBack(n)
	case 'g':
		t.clearTabs(s.arg(0, 0))
	case 'J':
		t.eraseInDisplay(s.arg(0, 0), false)
	case 'K':
		t.eraseInLine(s.arg(0, 0), false)
	case 'X':
		t.eraseChars(n)
	case '@':
		t.insertCells(n)
	case 'P':
		t.deleteCells(n)
	case 'L':
		t.insertLines(n)
	case 'M':
		t.deleteLines(n)
	case 'S': // SU
		t.scrollUp(t.margins.top, n)
		t.lastCol = -1
	case 'T', '^': // SD; with more parameters, or 0, it starts highlight tracking
		if s.final == '^' || s.count <= 1 && s.raw(0) != 0 {
			t.scrollDown(t.margins.top, n)
			t.lastCol = -1
		}
	case 'h', 'l':
		t.setModes(s)
	case 'r':
		t.setRowMargins(s)
	case 's':
		if t.modes.has(modeSideMargins) {
			t.setColumnMargins(s)
		} else if s.count == 0 { // SCOSC
			t.saveCursor()
		}
	case 'u': // SCORC
		if s.count == 0 {
			t.restoreCursor()
		}
	case 'c':
		t.reportAttributes(s)
	case 'n':
		t.reportStatus(s)
	case 't':
		t.windowOperation(s)
	}
}

func (t *terminal) privateCSI(s *sequence) {
	if s.final == 'u' {
		t.kittyKeyboard(s)
		return
	}
	switch string([]byte{s.private, s.final}) {
	case "?h", "?l":
		t.setModes(s)
	case "?s":
		t.saveModes(s)
	case "?r":
		t.restoreModes(s)
	case "?J":
		t.eraseInDisplay(s.arg(0, 0), true)
	case "?K":
		t.eraseInLine(s.arg(0, 0), true)
	case "?W": // DECST8C
		if s.raw(0) == 5 {
			t.resetTabs()
		}
	case "?n":
		t.reportPrivateStatus(s)
	case "?S": // XTSMGRAPHICS: there are no graphics
		if action := s.raw(1); action == 1 || action == 4 {
			t.reply("\x1b[?%d;3;0S", s.arg(0, 0))
		}
	case ">c", "=c":
		t.reportAttributes(s)
	case ">q":
		t.reportVersion(s)
	case ">m", ">n":
		t.keyModifiers(s)
	}
}

func (t *terminal) intermediateCSI(s *sequence) {
	if s.intermediates > 0xff {
		return
	}
	switch name := [2]byte{byte(s.intermediates), s.final}; string(name[:]) {
	case " @": // SL
		t.shiftColumns(t.margins.left, -s.arg(0, 1))
	case " A": // SR
		t.shiftColumns(t.margins.left, s.arg(0, 1))
	case " q":
		t.setCursorStyle(s.arg(0, 1))
	case "!p":
		t.softReset()
	case `"p`: // DECSCL
		if level := s.arg(0, 0) - 60; level >= 1 && level <= 5 {
			t.softReset()
			t.level = min(level, maxLevel)
		}
	case `"q`: // DECSCA
		if which := s.arg(0, 0); which <= 2 {
			t.protect(decProtected, which == 1)
		}
	case "#{", "#p":
		t.pushPen(s)
	case "#}", "#q":
		t.popPen()
	case "#|":
		t.reportRendition(s)
	case "$w":
		t.reportPresentation(s)
	default:
		if t.level == maxLevel {
			t.vt420CSI(string(name[:]), s)
		}
	}
}

func (t *terminal) vt420CSI(name string, s *sequence) {
	switch name {
	case "'}": // DECIC
		t.shiftColumns(t.col, s.arg(0, 1))
	case "'~": // DECDC
		t.shiftColumns(t.col, -s.arg(0, 1))
	case "$x":
		t.fillArea(s)
	case "$z":
		t.eraseArea(s)
	case "${":
		t.wipeArea(s)
	case "$v":
		t.copyArea(s)
	case "$r", "$t":
		t.restyleArea(s, s.final == 't')
	case "*x": // DECSACE
		if extent := s.arg(0, 0); extent <= rectangularExtent {
			t.attrExtent = extent
		}
	case "*y":
		t.reportChecksum(s)
	}
}

func (t *terminal) dcs(s *sequence, data []byte) {
	t.lastChar = 0
	switch {
	case s.private != 0 || s.final != 'q':
	case s.intermediates == '$':
		t.reportSetting(string(data))
	case s.intermediates == '+':
		t.reportCapabilities(data)
	}
}
