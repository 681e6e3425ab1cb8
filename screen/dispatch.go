package screen

const maxLevel = 4

func (t *terminal) control(code byte) {
	t.lastChar = 0
	switch code {
	case '\r': // CR
		t.carriageReturn()
	case '\n', '\v', '\f': // LF, VT, FF
		if t.index(); t.modes.has(modeNewline) {
			t.carriageReturn()
		}
	case '\b': // BS
		t.moveLeft(1)
	case '\t': // HT
		t.tabForward(1)
	case bel: // BEL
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
	case !t.modes.has(modeANSI): // VT52 mode
		if s.intermediates == 0 {
			t.escapeVT52(s.final)
		}
	case s.intermediates == 0:
		t.plainEscape(s.final)
	case s.intermediates != '#': // SCS
		t.designate(s)
	case s.final == '8': // DECALN
		t.alignmentTest()
	case s.final >= '3' && s.final <= '6': // DECDHL, DECSWL, DECDWL
		t.setDoubled(s.final != '5')
	}
}

func (t *terminal) plainEscape(final byte) {
	switch final {
	case '6': // DECBI
		if t.level == maxLevel {
			t.backIndex()
		}
	case '7': // DECSC
		t.saveCursor()
	case '8': // DECRC
		t.restoreCursor()
	case '9': // DECFI
		if t.level == maxLevel {
			t.forwardIndex()
		}
	case '=', '>': // DECKPAM, DECKPNM
		t.modes.set(modeAppKeypad, final == '=')
	case 'D': // IND
		t.index()
	case 'E': // NEL
		t.index()
		t.carriageReturn()
	case 'H': // HTS
		t.tabs[t.col] = true
	case 'M': // RI
		t.reverseIndex()
	case 'N', 'O': // SS2, SS3
		t.charsets.single = final - 'N' + 2
	case 'V': // SPA
		t.protect(isoProtected, true)
	case 'W': // EPA
		t.protect(t.protection, false)
	case 'Z': // DECID
		t.replyBasic(t.profile.attributes)
	case 'c': // RIS
		t.hardReset()
	case 'l': // HP's memory lock, of the rows above the cursor
		if t.row < t.margins.bottom {
			t.margins.top = t.row
		}
	case 'm': // HP's memory unlock
		t.margins.top = 0
	case 'n', 'o': // LS2, LS3
		t.charsets.shift = final - 'n' + 2
	}
}

func (t *terminal) csi(s *sequence) {
	char := t.lastChar
	t.lastChar = 0
	switch plain := s.private == 0 && s.intermediates == 0; {
	case plain && s.final == 'm': // SGR
		t.selectRendition(s)
	case s.colons != 0: // only SGR takes subparameters
	case plain && s.final == 'b': // REP
		t.repeat(char, s.arg(0, 1))
		t.lastChar = 0
	case plain:
		t.plainCSI(s)
	case s.intermediates == '$' && s.final == 'p' && (s.private == 0 || s.private == '?'): // DECRQM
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
	case 'g': // TBC
		t.clearTabs(s.arg(0, 0))
	case 'J': // ED
		t.eraseInDisplay(s.arg(0, 0), false)
	case 'K': // EL
		t.eraseInLine(s.arg(0, 0), false)
	case 'X': // ECH
		t.eraseChars(n)
	case '@': // ICH
		t.insertCells(n)
	case 'P': // DCH
		t.deleteCells(n)
	case 'L': // IL
		t.insertLines(n)
	case 'M': // DL
		t.deleteLines(n)
	case 'S': // SU
		t.scrollUp(n)
		t.lastCol = -1
	case 'T', '^': // SD; with more parameters, or 0, it starts highlight tracking
		if s.final == '^' || s.count <= 1 && s.raw(0) != 0 {
			t.scrollDown(n)
			t.lastCol = -1
		}
	case 'h', 'l': // SM, RM
		t.setModes(s)
	case 'r': // DECSTBM
		t.setRowMargins(s)
	case 's': // DECSLRM, or SCOSC without side margins
		if t.modes.has(modeSideMargins) {
			t.setColumnMargins(s)
		} else if s.count == 0 {
			t.saveCursor()
		}
	case 'u': // SCORC
		if s.count == 0 {
			t.restoreCursor()
		}
	case 'c': // DA1
		t.reportAttributes(s)
	case 'n': // DSR
		t.reportStatus(s)
	case 't': // XTWINOPS
		t.windowOperation(s)
	}
}

func (t *terminal) privateCSI(s *sequence) {
	if s.final == 'u' { // kitty's keyboard flags
		t.kittyKeyboard(s)
		return
	}
	switch string([]byte{s.private, s.final}) {
	case "?h", "?l": // DECSET, DECRST
		t.setModes(s)
	case "?s": // XTSAVE
		t.saveModes(s)
	case "?r": // XTRESTORE
		t.restoreModes(s)
	case "?J": // DECSED
		t.eraseInDisplay(s.arg(0, 0), true)
	case "?K": // DECSEL
		t.eraseInLine(s.arg(0, 0), true)
	case "?W": // DECST8C
		if s.raw(0) == 5 {
			t.resetTabs()
		}
	case "?n": // DECDSR
		t.reportPrivateStatus(s)
	case "?S": // XTSMGRAPHICS
		t.reportGraphics(s)
	case ">c", "=c": // DA2, DA3
		t.reportAttributes(s)
	case ">q": // XTVERSION
		t.reportVersion(s)
	case ">m", ">n": // XTMODKEYS: set, disable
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
	case " q": // DECSCUSR
		t.setCursorStyle(s.arg(0, 1))
	case "!p": // DECSTR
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
	case "#{", "#p": // XTPUSHSGR
		t.pushPen(s)
	case "#}", "#q": // XTPOPSGR
		t.popPen()
	case "#|": // XTREPORTSGR
		t.reportRendition(s)
	case "$w": // DECRQPSR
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
	case "$x": // DECFRA
		t.fillArea(s)
	case "$z": // DECERA
		t.eraseArea(s)
	case "${": // DECSERA
		t.wipeArea(s)
	case "$v": // DECCRA
		t.copyArea(s)
	case "$r", "$t": // DECCARA, DECRARA
		t.restyleArea(s, s.final == 't')
	case "*x": // DECSACE
		if extent := s.arg(0, 0); extent <= rectangularExtent {
			t.attrExtent = extent
		}
	case "*y": // DECRQCRA
		t.reportChecksum(s)
	}
}

func (t *terminal) dcs(s *sequence, data []byte) {
	t.lastChar = 0
	switch {
	case s.private != 0 || s.final != 'q':
	case s.intermediates == '$': // DECRQSS
		t.reportSetting(string(data))
	case s.intermediates == '+': // XTGETTCAP
		t.reportCapabilities(data)
	case s.isSixel() && t.has(pictures):
		t.drawSixel(s, data)
	}
}
