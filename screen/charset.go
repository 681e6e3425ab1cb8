package screen

import (
	"strings"
	"sync"
)

// charset is a set that can be designated as G0 to G3. The zero value is ASCII.
type charset uint8

const (
	setASCII charset = iota
	setGraphics
	setLatin1
	setSupplemental
	setTechnical
	firstNationalSet
)

// nationalPlaces are the characters that a national replacement set replaces.
const nationalPlaces = "#@[\\]^_`{|}~"

var nationalSets = [...]struct {
	finals string
	chars  [len(nationalPlaces)]rune
}{
	{"A", [...]rune{'£', '@', '[', '\\', ']', '^', '_', '`', '{', '|', '}', '~'}},  // British
	{"4", [...]rune{'£', '¾', 'ĳ', '½', '|', '^', '_', '`', '¨', 'ƒ', '¼', '´'}},   // Dutch
	{"C5", [...]rune{'#', '@', 'Ä', 'Ö', 'Å', 'Ü', '_', 'é', 'ä', 'ö', 'å', 'ü'}},  // Finnish
	{"Rf", [...]rune{'£', 'à', '°', 'ç', '§', '^', '_', '`', 'é', 'ù', 'è', '¨'}},  // French
	{"Q9", [...]rune{'#', 'à', 'â', 'ç', 'ê', 'î', '_', 'ô', 'é', 'ù', 'è', 'û'}},  // French Canadian
	{"K", [...]rune{'#', '§', 'Ä', 'Ö', 'Ü', '^', '_', '`', 'ä', 'ö', 'ü', 'ß'}},   // German
	{"Y", [...]rune{'£', '§', '°', 'ç', 'é', '^', '_', 'ù', 'à', 'ò', 'è', 'ì'}},   // Italian
	{"`E6", [...]rune{'#', 'Ä', 'Æ', 'Ø', 'Å', 'Ü', '_', 'ä', 'æ', 'ø', 'å', 'ü'}}, // Norwegian and Danish
	{"Z", [...]rune{'£', '§', '¡', 'Ñ', '¿', '^', '_', '`', '°', 'ñ', 'ç', '~'}},   // Spanish
	{"H7", [...]rune{'#', 'É', 'Ä', 'Ö', 'Å', 'Ü', '_', 'é', 'ä', 'ö', 'å', 'ü'}},  // Swedish
	{"=", [...]rune{'ù', 'à', 'é', 'ç', 'ê', 'î', 'è', 'ô', 'ä', 'ö', 'ü', 'û'}},   // Swiss
}

// graphics is DEC Special Graphics, from the underscore on.
var graphics = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

// technical is DEC Technical, from the exclamation mark on. As in xterm, ⸮ stands for what Unicode lacks.
var technical = sync.OnceValue(func() []rune {
	return []rune("⎷┌─⌠⌡│⎡⎣⎤⎦⎧⎩⎫⎭⎨⎬⸮⸮⸮⸮⸮⸮⸮⸮⸮⸮⸮≤≠≥∫" +
		"∴∝∞÷Δ∇ΦΓ∼≃Θ×Λ⇔⇒≡ΠΨ⸮Σ⸮⸮√ΩΞΥ⊂⊃∩∪∧∨" +
		"¬αβχδεφγηιθκλ⸮ν∂πψρστ⸮ƒωξυζ←↑→↓")
})

// charsets decides what ASCII bytes stand for.
type charsets struct {
	g      [4]charset
	shift  uint8 // which of them is in use
	single uint8 // which is in use for the next character only; 0 for none
}

func (c *charsets) isPlain() bool { return c.g[c.shift&3] == setASCII && c.single == 0 }

func (c *charsets) translate(b byte) rune {
	set := c.g[c.shift]
	if c.single != 0 {
		set, c.single = c.g[c.single], 0
	}
	switch {
	case set == setGraphics && b >= '_':
		return graphics[b-'_']
	case set == setLatin1:
		return rune(b) + 0x80
	case set == setSupplemental && b != ' ':
		return supplemental(b)
	case set == setTechnical && b != ' ':
		return technical()[b-'!']
	case set >= firstNationalSet:
		if place := strings.IndexByte(nationalPlaces, b); place >= 0 {
			return nationalSets[set-firstNationalSet].chars[place]
		}
	}
	return rune(b)
}

// supplemental is DEC Supplemental Graphics, which is nearly the upper half of Latin-1.
func supplemental(b byte) rune {
	if place := strings.IndexByte("(W]w}", b); place >= 0 {
		return [...]rune{'¤', 'Œ', 'Ÿ', 'œ', 'ÿ'}[place]
	}
	return rune(b) + 0x80
}

// designate is SCS. Without DECNRCM, national sets other than the British are ASCII. An unknown set changes nothing.
func (t *terminal) designate(s *sequence) {
	slot, qualifier := byte(s.intermediates), byte(0)
	if s.intermediates > 0xff {
		slot, qualifier = byte(s.intermediates>>8), byte(s.intermediates)
	}
	if g := strings.IndexByte("-./", slot); g >= 0 && qualifier == 0 && s.final == 'A' {
		t.charsets.g[g+1] = setLatin1
	}
	g := strings.IndexByte("()*+", slot)
	switch {
	case g < 0:
	case qualifier == '%' && s.final == '5', qualifier == 0 && s.final == '<':
		t.charsets.g[g] = setSupplemental
	case qualifier != 0:
	case s.final == 'B' || s.final == '1':
		t.charsets.g[g] = setASCII
	case s.final == '>':
		t.charsets.g[g] = setTechnical
	case s.final == '0' || s.final == '2':
		t.charsets.g[g] = setGraphics
	default:
		for i := range nationalSets {
			if strings.IndexByte(nationalSets[i].finals, s.final) < 0 {
				continue
			}
			if t.charsets.g[g] = setASCII; s.final == 'A' || t.modes.has(modeNationalSets) {
				t.charsets.g[g] = firstNationalSet + charset(i)
			}
		}
	}
}
