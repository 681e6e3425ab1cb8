package screen

import "slices"

const (
	kittyFlagsKnown = 0b11111
	maxKittyStack   = 16

	otherKeysResource  = 4
	maxModifyOtherKeys = 2
)

func (b *buffer) kittyFlags() uint8 {
	if len(b.kitty) == 0 {
		return 0
	}
	return b.kitty[len(b.kitty)-1]
}

// kittyKeyboard pushes, pops, sets or reports the flags of the kitty keyboard protocol. Each screen has its own.
func (t *terminal) kittyKeyboard(s *sequence) {
	if !t.has(extendedKeys) {
		return
	}
	b, flags := t.active, uint8(s.arg(0, 0)&kittyFlagsKnown)
	switch s.private {
	case '?':
		if s.count == 0 { // else it is an answer that was echoed
			t.reply("\x1b[?%du", b.kittyFlags())
		}
	case '>':
		if len(b.kitty) == maxKittyStack {
			b.kitty = slices.Delete(b.kitty, 0, 1)
		}
		b.kitty = append(b.kitty, flags)
	case '<':
		b.kitty = b.kitty[:max(len(b.kitty)-s.arg(0, 1), 0)]
	case '=':
		if len(b.kitty) == 0 {
			b.kitty = append(b.kitty, 0)
		}
		switch current := &b.kitty[len(b.kitty)-1]; s.arg(1, 1) {
		case 1:
			*current = flags
		case 2:
			*current |= flags
		case 3:
			*current &^= flags
		}
	}
}

// keyModifiers is XTMODKEYS, of whose resources only modifyOtherKeys can change.
func (t *terminal) keyModifiers(s *sequence) {
	resource := s.raw(0)
	switch {
	case !t.has(extendedKeys):
	case s.final == 'm' && (resource == otherKeysResource || resource == omitted):
		t.modifyOtherKeys = uint8(min(s.arg(1, 0), maxModifyOtherKeys))
	case resource == otherKeysResource:
		t.modifyOtherKeys = 0
	}
}
