package screen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

const (
	// secondaryAttributes has the patch number of the xterm that is followed, by which programs choose their features.
	secondaryAttributes = "\x1b[>41;379;0c"
	tertiaryAttributes  = "\x1bP!|00000000" + stringEnd
)

// reportAttributes is DA1, DA2 and DA3.
func (t *terminal) reportAttributes(s *sequence) {
	switch {
	case s.arg(0, 0) != 0:
	case s.private == '>':
		t.reply(secondaryAttributes)
	case s.private == '=':
		t.reply(tertiaryAttributes)
	default:
		t.replyBasic(t.profile.attributes)
	}
}

// reportVersion is XTVERSION.
func (t *terminal) reportVersion(s *sequence) {
	if s.arg(0, 0) == 0 {
		t.reply("\x1bP>|%s(%s)"+stringEnd, version.Name, version.Number)
	}
}

// reportStatus is DSR.
func (t *terminal) reportStatus(s *sequence) {
	switch s.raw(0) {
	case 5:
		t.reply("\x1b[0n")
	case 6:
		row, col := t.pagePosition()
		t.replyBasic(fmt.Sprintf("\x1b[%d;%dR", row+1, col+1))
	}
}

// reportPrivateStatus is DECDSR.
func (t *terminal) reportPrivateStatus(s *sequence) {
	switch s.raw(0) {
	case 6:
		row, col := t.pagePosition()
		t.reply("\x1b[?%d;%d;1R", row+1, col+1)
	case 15: // no printer
		t.reply("\x1b[?13n")
	case 25: // user-defined keys are locked
		t.reply("\x1b[?21n")
	case 26: // a North American keyboard, ready
		t.reply("\x1b[?27;1;0;0n")
	case 55: // no locator; 53 also asks this in xterm, but as its own answer it would echo for ever
		t.reply("\x1b[?53n")
	case 56:
		t.reply("\x1b[?57;0n")
	case 62: // no room for macros
		t.reply("\x1b[0000*{")
	case 63:
		t.reply("\x1bP%d!~0000"+stringEnd, s.arg(1, 0))
	case 75: // no communication errors
		t.reply("\x1b[?70n")
	case 85: // one session
		t.reply("\x1b[?83n")
	case 996: // the colour scheme: 1 is dark, 2 is light
		bg := t.palette.Background
		t.reply("\x1b[?997;%dn", 1+(299*int(bg.R)+587*int(bg.G)+114*int(bg.B))/128_000)
	}
}

// windowOperation is XTWINOPS. A program cannot move or resize the window.
func (t *terminal) windowOperation(s *sequence) {
	switch operation := s.raw(0); operation {
	case 11:
		t.reply("\x1b[1t")
	case 13:
		t.reply("\x1b[3;0;0t")
	case 14, 15:
		t.reply("\x1b[%d;%d;%dt", operation-10, t.height*CellHeight, t.width*CellWidth)
	case 16:
		t.reply("\x1b[6;%d;%dt", CellHeight, CellWidth)
	case 18, 19:
		t.reply("\x1b[%d;%d;%dt", operation-10, t.height, t.width)
	case 20:
		t.reply("\x1b]L" + stringEnd)
	case 21:
		// Empty, or any file that is printed could type its own text into the shell.
		t.reply("\x1b]l" + stringEnd)
	case 22, 23:
		if which := s.arg(1, 0); which == 0 || which == 2 {
			t.stackTitle(operation == 22)
		}
	}
}

// reportSetting is DECRQSS.
func (t *terminal) reportSetting(name string) {
	var value string
	switch name {
	case "m":
		value = t.pen.rendition()
	case "r":
		value = fmt.Sprintf("%d;%d", t.margins.top+1, t.margins.bottom+1)
	case "s":
		value = fmt.Sprintf("%d;%d", t.margins.left+1, t.margins.right+1)
	case " q":
		value = strconv.Itoa(t.cursorStyle())
	case `"q`:
		if value = "0"; t.protection == decProtected && t.pen.flags&penProtected != 0 {
			value = "1"
		}
	case `"p`:
		if t.level == 1 {
			return // a VT100 would not answer, which is how programs tell
		}
		value = fmt.Sprintf("6%d;1", t.level)
	case "t", "*|":
		value = strconv.Itoa(t.height)
	case "$|":
		value = strconv.Itoa(t.width)
	case "*x":
		value = strconv.Itoa(t.attrExtent)
	case "$}", "$~": // there is no status line
		value = "0"
	case ">4m":
		value, name = fmt.Sprintf(">4;%d", t.modifyOtherKeys), "m"
	default:
		t.reply("\x1bP0$r" + stringEnd)
		return
	}
	t.reply("\x1bP1$r%s%s"+stringEnd, value, name)
}

// reportRendition is XTREPORTSGR: what all the cells of an area have in common.
func (t *terminal) reportRendition(s *sequence) {
	rows, area := t.areaRows(s, 0)
	if len(rows) == 0 || !t.canReply() {
		return
	}
	common := rows[0].pen(area.left)
	common.underlineColor = 0
	for _, r := range rows {
		for x := area.left; x <= area.right; x = r.penEnd(x, area.right+1) {
			p := r.pen(x)
			if common.attrs &= p.attrs; common.underline() != p.underline() {
				common.setUnderline(NoUnderline)
			}
			if common.fg != p.fg {
				common.fg = 0
			}
			if common.bg != p.bg {
				common.bg = 0
			}
		}
	}
	t.reply("\x1b[%sm", common.rendition())
}

// reportPresentation is DECRQPSR, for the tab stops.
func (t *terminal) reportPresentation(s *sequence) {
	if s.raw(0) != 2 || !t.canReply() {
		t.reply("\x1bP0$u" + stringEnd)
		return
	}
	var stops []string
	for x, set := range t.tabs[:t.width] {
		if set {
			stops = append(stops, strconv.Itoa(x+1))
		}
	}
	t.reply("\x1bP2$u%s"+stringEnd, strings.Join(stops, "/"))
}
