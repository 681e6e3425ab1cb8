package screen

import (
	"bytes"
	"strconv"
	"strings"
)

// Every colour that OSC can reach has a slot: the palette, xterm's special colours (OSC 5), then its dynamic ones (OSC 10 on).
const (
	firstSpecialSlot = 256
	firstDynamicSlot = firstSpecialSlot + 5

	firstDynamicColor, lastDynamicColor = 10, 19
	resetOffset                         = 100 // OSC 100+n resets what OSC n sets
)

func (p *Palette) slot(slot int) *RGB {
	switch {
	case slot < firstSpecialSlot:
		return &p.Indexed[slot]
	case slot == firstDynamicSlot:
		return &p.Foreground
	case slot == firstDynamicSlot+1:
		return &p.Background
	case slot == firstDynamicSlot+2:
		return &p.Cursor
	}
	return nil
}

func (t *terminal) defaultColor(slot int) RGB {
	if color := t.theme.slot(slot); color != nil {
		return *color
	}
	return t.theme.Foreground
}

func (t *terminal) color(slot int) RGB {
	if color := t.palette.slot(slot); color != nil {
		return *color
	}
	if color, ok := t.extra[slot]; ok {
		return color
	}
	return t.defaultColor(slot)
}

func (t *terminal) setColor(slot int, color RGB) {
	switch {
	case t.color(slot) == color:
	case t.palette.slot(slot) != nil:
		palette := *t.palette
		*palette.slot(slot), t.palette = color, &palette
	case t.extra == nil:
		t.extra = map[int]RGB{slot: color}
	default:
		t.extra[slot] = color
	}
}

func (t *terminal) resetIndexedColors() {
	if defaults := &t.theme.Indexed; t.palette.Indexed != *defaults {
		palette := *t.palette
		palette.Indexed, t.palette = *defaults, &palette
	}
}

// colorCommand sets, reports or resets colours, and ignores any other command.
func (t *terminal) colorCommand(command int, argument []byte, terminator string) {
	next := func() (field string) {
		head, rest, _ := bytes.Cut(argument, []byte(";"))
		argument = rest
		return string(head)
	}
	nextSlot := func() (number, slot int, ok bool) {
		number, err := strconv.Atoi(next())
		slot = number + (command%resetOffset-4)*firstSpecialSlot
		return number, slot, err == nil && number >= 0 && number < firstDynamicSlot && slot < firstDynamicSlot
	}
	switch {
	case command == 4 || command == 5:
		for number, slot, ok := nextSlot(); ok; number, slot, ok = nextSlot() {
			t.useColor(slot, next(), strconv.Itoa(command)+";"+strconv.Itoa(number), terminator)
		}
	case command == resetOffset+4 && len(argument) == 0:
		t.resetIndexedColors()
	case command == resetOffset+5 && len(argument) == 0:
		for slot := firstSpecialSlot; slot < firstDynamicSlot; slot++ {
			delete(t.extra, slot)
		}
	case command == resetOffset+4 || command == resetOffset+5:
		for _, slot, ok := nextSlot(); ok; _, slot, ok = nextSlot() {
			t.setColor(slot, t.defaultColor(slot))
		}
	case command >= firstDynamicColor && command <= lastDynamicColor:
		for ; command <= lastDynamicColor && len(argument) > 0; command++ {
			t.useColor(firstDynamicSlot+command-firstDynamicColor, next(), strconv.Itoa(command), terminator)
		}
	case command >= resetOffset+firstDynamicColor && command <= resetOffset+lastDynamicColor:
		slot := firstDynamicSlot + command - resetOffset - firstDynamicColor
		t.setColor(slot, t.defaultColor(slot))
	}
}

func (t *terminal) useColor(slot int, spec, label, terminator string) {
	if spec == "?" {
		c := t.color(slot)
		t.reply("\x1b]%s;rgb:%04x/%04x/%04x%s", label, int(c.R)*0x101, int(c.G)*0x101, int(c.B)*0x101, terminator)
	} else if color, ok := parseXColor(strings.ToLower(spec)); ok {
		t.setColor(slot, color)
	}
}

var xColorNames = [...]struct {
	name  string
	color RGB
}{
	{"black", RGB{0, 0, 0}}, {"red", RGB{255, 0, 0}}, {"green", RGB{0, 255, 0}}, {"yellow", RGB{255, 255, 0}},
	{"blue", RGB{0, 0, 255}}, {"magenta", RGB{255, 0, 255}}, {"cyan", RGB{0, 255, 255}}, {"white", RGB{255, 255, 255}},
	{"gray", RGB{190, 190, 190}}, {"grey", RGB{190, 190, 190}}, {"orange", RGB{255, 165, 0}}, {"purple", RGB{160, 32, 240}},
}

// parseXColor reads rgb:R/G/B, whose parts are scaled, #RGB, whose parts are the high bits, or a basic name.
func parseXColor(spec string) (RGB, bool) {
	for _, known := range &xColorNames {
		if spec == known.name {
			return known.color, true
		}
	}
	var parts []string
	digits, scaled := strings.CutPrefix(spec, "rgb:")
	if scaled {
		parts = strings.SplitN(digits, "/", 4)
	} else if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		size := len(digits) / 3
		parts = []string{digits[:size], digits[size : 2*size], digits[2*size:]}
	}
	var values [3]uint8
	if len(parts) != len(values) {
		return RGB{}, false
	}
	for i, part := range parts {
		value, err := strconv.ParseUint(part, 16, 16)
		if err != nil || len(part) > 4 {
			return RGB{}, false
		}
		if bits := 4 * len(part); scaled {
			value = value * 0xffff / (1<<bits - 1)
		} else {
			value <<= 16 - bits
		}
		values[i] = uint8(value >> 8)
	}
	return RGB{values[0], values[1], values[2]}, true
}
