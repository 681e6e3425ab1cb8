package screen

import (
	"strings"
	"testing"
)

const (
	// lettered fills four rows, and leaves the cursor at home.
	lettered = "abcdef\r\nghijkl\r\nmnopqr\r\nstuvwx^[H"
	// boxed sets margins around rows 1 to 2 and columns 1 to 3.
	boxed = "^[?69h^[2;4s^[2;3r"
)

func TestCursorMovement(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"CUP counts from one", "^[2;3Hx", "|  x", 1, 3},
		{"omitted and zero parameters are one", "^[3;3H^[;0Hx", "x", 0, 1},
		{"CUP stops at the edges", "^[99;99H", "", 3, 9},
		{"relative moves", "^[2B^[5C^[A^[2D", "", 1, 3},
		{"CNL and CPL return the carriage", "ab^[2Ec^[Fd", "ab|d|c", 1, 1},
		{"absolute and relative positions", "^[3d^[4G^[2a^[e^[2`", "", 3, 1},
		{"CUU and CUD stop at a margin", "^[2;3r^[2H^[9Ax^[9By", "|x| y", 2, 2},
		{"CUD below the region goes to the last row", "^[1;2r^[3H^[9B", "", 3, 0},
		{"CUF and CUB stop at a margin", boxed + "^[1;3H^[9Cx^[9Dy", " y x", 0, 2},
		{"CR goes to the left margin", boxed + "^[1;8H\r", "", 0, 1},
		{"CR left of the margin goes to the edge", "^[?69h^[4;6s^[1;3H\r", "", 0, 0},
		{"origin mode counts from the margins", boxed + "^[?6hx^[9;9Hy", "| x|   y", 2, 3},
		{"LF keeps the column", "a\nb\vc\fd", "a| b|  c|   d", 3, 4},
		{"LNM makes LF return", "^[20ha\nb", "a|b", 1, 1},
		{"BS stops at the left edge", "\n\b\bx", "|x", 1, 1},
		{"a region of one row is refused", "^[2;2H^[3;3r", "", 1, 1},
	})
}

func TestWrapping(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"the last column does not wrap yet", "0123456789", "0123456789", 0, 9},
		{"the next character does", "0123456789x", "0123456789~x", 1, 1},
		{"CR LF after a full row makes no empty row", "0123456789\r\nx", "0123456789|x", 1, 1},
		{"SGR keeps the wrap pending", "0123456789^[1mx", "0123456789~x", 1, 1},
		{"BS cancels it", "0123456789\bx", "01234567x9", 0, 9},
		{"EL cancels it", "0123456789^[Kx", "012345678x", 0, 9},
		{"a tab does not", "0123456789\tx", "0123456789~x", 1, 1},
		{"DECRC restores it", "0123456789^7^[H^8x", "0123456789~x", 1, 1},
		{"without autowrap the last cell is overwritten", "^[?7l0123456789abc", "012345678c", 0, 9},
		{"blanks before a wrap are kept", "ab        c", "ab        ~c", 1, 1},
		{"text wraps between side margins", boxed + "^[2;2Habcde", "| abc| de", 2, 3},
		{"erasing a row's end parts it from the next", "0123456789x^[1;6H^[K", "01234|x", 0, 5},
		{"so does writing it again", "0123456789x^[Habcdefghij\r\ny", "abcdefghij|y", 1, 1},
		{"so does inserting a line", "0123456789x^[L", "0123456789||x", 1, 0},
		{"reverse wrap goes to the row above", "^[?45h\n\bx", "         x", 0, 9},
		{"reverse wrap goes from the top margin to the bottom", "^[?45h^[2;3r^[2H\b", "", 2, 9},
		{"reverse wrap crosses several rows", "^[?1045h^[4H^[15D", "", 1, 5},
		{"reverse wrap spends a step on a pending wrap", "^[?45h0123456789\bx", "012345678x", 0, 9},
		{"reverse wrap needs autowrap", "^[?45h^[?7l\n\b", "", 1, 0},
		{"a double-width row has half the columns", "^#6abcdefg", "abcde|fg", 1, 2},
	})
}

func TestTabs(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"stops are eight apart, and end at the edge", "\ta\tb", "        ab", 0, 9},
		{"HTS sets a stop", "^[4G^H\r\tx", "   x", 0, 4},
		{"TBC clears one", "\t^[g\r\t", "", 0, 9},
		{"CHT and CBT count stops", "^[3g^[3G^H^[5G^H^[7G^H\r^[3I^[2Z", "", 0, 2},
		{"DECST8C restores them", "^[3g^[?5W\t", "", 0, 8},
		{"a tab stops at the right margin", boxed + "\t", "", 0, 3},
		{"mode 41 wraps before a tab", "^[?41h0123456789\t", "0123456789", 1, 8},
	})
}

func TestEditing(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"ICH pushes cells off the edge", "0123456789^[3G^[2@", "01  234567", 0, 2},
		{"DCH pulls cells in", "0123456789^[3G^[2P", "01456789", 0, 2},
		{"ICH and DCH keep to the margins", lettered + boxed + "^[2;2H^[@^[3;2H^[P", "abcdef|g hikl|mop qr|stuvwx", 2, 1},
		{"insert mode", "abc\r^[4hxy", "xyabc", 0, 2},
		{"insert mode starts at the left margin", "abcdef^[?69h^[3;8s^[4hwxyz", "wxyzcdef", 0, 4},
		{"with or without autowrap", "abcdef^[?69h^[3;8s^[4h^[?7lwxyz", "wxyzcdef", 0, 4},
		{"insert mode pushes cells past a double-width row's edge", "^#6^[4h^[?7labcdefg", "abcdgfe", 0, 4},
		{"REP inserts from the left margin too", "abcdef^[?69h^[3;8s^[4hx^[3b", "xxxxcdef", 0, 4},
		{"IL", lettered + "^[2;3H^[2L", "abcdef|||ghijkl", 1, 0},
		{"DL", lettered + "^[2;3H^[2M", "abcdef|stuvwx", 1, 0},
		{"IL outside the region does nothing", lettered + "^[1;2r^[4;2H^[L", "abcdef|ghijkl|mnopqr|stuvwx", 3, 1},
		{"DL keeps to the margins", lettered + boxed + "^[2;3H^[M", "abcdef|gnopkl|m   qr|stuvwx", 1, 1},
		{"LF scrolls the region", lettered + "^[2;3r^[3H\n", "abcdef|mnopqr||stuvwx", 2, 0},
		{"RI scrolls it back", lettered + "^[2;3r^[2H^M", "abcdef||ghijkl|stuvwx", 1, 0},
		{"LF outside the side margins does not scroll", lettered + boxed + "^[3;6H\n", "abcdef|ghijkl|mnopqr|stuvwx", 2, 5},
		{"SU", lettered + "^[3S", "stuvwx", 0, 0},
		{"SD keeps to the margins", lettered + boxed + "^[T", "abcdef|g   kl|mhijqr|stuvwx", 0, 0},
		{"SL", lettered + "^[2 @", "cdef|ijkl|opqr|uvwx", 0, 0},
		{"SR", lettered + "^[1;2r^[ A", " abcdef| ghijkl|mnopqr|stuvwx", 0, 0},
		{"DECIC", lettered + boxed + "^[2;3H^['}", "abcdef|gh ikl|mn oqr|stuvwx", 1, 2},
		{"DECDC", lettered + "^[1;2H^[4'~", "af|gl|mr|sx", 0, 1},
		{"DECBI scrolls at the left margin", "ab\r^6", " ab", 0, 0},
		{"DECFI scrolls at the right margin", "ab^[9G^9^9", "b", 0, 9},
		{"a VT320 has neither", "^[63\"pab^6^6^6^9", "ab", 0, 2},
		{"REP repeats and wraps", "ab^[10b", "abbbbbbbbb~bb", 1, 2},
		{"REP needs a character just before it", "a\r^[3b", "a", 0, 0},
		{"a huge REP ends in the right column", "é^[65535b", strings.Repeat("éééééééééé~", 3) + "éééééé", 3, 6},
		{"memory lock keeps the rows above", lettered + "^[2H^l^[4H\n^m", "abcdef|mnopqr|stuvwx", 3, 0},
	})
}

func TestErasing(t *testing.T) {
	const dec, iso = "a^[1\"qb^[0\"qc\r", "a^Vb^Wc\r"
	checkBehaviours(t, Builtin, []behaviour{
		{"EL", lettered + "^[1;3H^[K^[B^[1K^[B^[2K", "ab|   jkl||stuvwx", 2, 2},
		{"ED below", lettered + "^[2;3H^[J", "abcdef|gh", 1, 2},
		{"ED above", lettered + "^[2;3H^[1J", "|   jkl|mnopqr|stuvwx", 1, 2},
		{"ED leaves the cursor", lettered + "^[2;3H^[2J", "", 1, 2},
		{"ECH moves nothing", "abcdef^[2G^[3X", "a   ef", 0, 1},
		{"DECSEL spares protected cells", dec + "^[?K", " b", 0, 0},
		{"DECSED spares them", dec + "^[?2J", " b", 0, 0},
		{"DECSERA spares them", dec + "^[${", " b", 0, 0},
		{"DECSERA cuts no protected wide character", "^[1\"q中^[0\"q文^[;2;;3${", "中", 0, 4},
		{"DECSERA at a row's end parts it from the next", "0123456789x^[1;9;1${", "01234567|x", 1, 1},
		{"EL does not spare them", dec + "^[K", "", 0, 0},
		{"SGR 0 leaves protection on", "^[1\"q^[ma^[?2K", "a", 0, 1},
		{"ED and ECH spare guarded cells", iso + "^[J^[3X", " b", 0, 0},
		{"DECALN fills the screen and resets the margins", "^[2;3r^[3;3H^#8^[9B", strings.Repeat("EEEEEEEEEE|", 3) + "EEEEEEEEEE", 3, 0},
		{"DECCOLM is ignored unless allowed", "ab^[?3h", "ab", 0, 2},
		{"DECCOLM clears when allowed", "ab^[?40h^[?3h", "", 0, 0},
	})
}

func TestRectangles(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"DECFRA", "^[42;2;2;3;4$x", "| ***| ***", 0, 0},
		{"DECFRA refuses a control character", "^[10$x", "", 0, 0},
		{"DECERA", lettered + "^[2;2;3;4$z", "abcdef|g   kl|m   qr|stuvwx", 0, 0},
		{"a rectangle is clipped", "^[42;4;9;99;99$x", "|||        **", 0, 0},
		{"an inverted one is ignored", "^[42;3;3;2;2$x", "", 0, 0},
		{"origin mode moves it", boxed + "^[?6h^[42;1;1;1;2$x", "| **", 1, 1},
		{"DECCRA copies over itself", lettered + "^[1;1;2;3;1;2;2;1$v", "abcdef|gabckl|mghiqr|stuvwx", 0, 0},
		{"DECCRA keeps to the margins in origin mode", lettered + boxed + "^[?6h^[1;1;2;3;1;2;2;1$v", "abcdef|ghijkl|mnhiqr|stuvwx", 1, 1},
		{"DECCRA copies combining marks", "e\u0301^[1;1;1;1;1;2;3;1$v", "e\u0301|  e\u0301", 0, 1},
		{"a VT220 has no rectangles", "^[62\"p^[42$x", "", 0, 0},
	})
}

func TestScreensAndSavedState(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"1049 starts blank and keeps the cursor", "ab^[?1049hc", "  c", 0, 3},
		{"1049 restores text and cursor", "ab^[?1049h^[3;3Hc^[?1049l", "ab", 0, 2},
		{"47 keeps the alternate screen's text", "^[?47ha^[?47l^[?47h", "a", 0, 1},
		{"1047 clears it on leaving", "^[?1047ha^[?1047l^[?47h", "", 0, 1},
		{"each screen has its own saved cursor", "^[2;2H^7^[?47h^[3;3H^7^[?47l^8", "", 1, 1},
		{"DECRC with nothing saved goes home", "^[3;3H^8", "", 0, 0},
		{"DECRC restores origin mode and the character set", "^[2;3r^[?6h^(0^7^[?6l^(B^8^[Hq", "|─", 1, 1},
		{"SCOSC and SCORC", "a^[sb^[uc", "ac", 0, 2},
		{"XTSAVE and XTRESTORE", "^[?7s^[?7l^[?7r0123456789x", "0123456789~x", 1, 1},
		{"XTRESTORE of 1049 only switches", "^[?1049hab^[?1049s^[?1049r", "ab", 0, 2},
		{"DECSTR keeps the text and resets the rest", "ab^[4h^(0^[2;3r^[?6h^[!p^[Hq", "qb", 0, 1},
		{"RIS resets everything", "ab^[?1049h^[3g^(0^c\tq", "        q", 0, 9},
	})
}

func TestCharacterSets(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"line drawing", "^(0lqkA^(Bq", "┌─┐Aq", 0, 5},
		{"SO and SI", "^)0x\x0ex\x0fx", "x│x", 0, 3},
		{"a single shift lasts one character", "^*0^Nqq", "─q", 0, 2},
		{"locking shift 3", "^+0^oq", "─", 0, 1},
		{"the British set", "^(A#", "£", 0, 1},
		{"other national sets need DECNRCM", "^(K[^[?42h^(K[", "[Ä", 0, 2},
		{"Latin-1 and DEC Supplemental", "^-A\x0ei\x0f^(%5W", "éŒ", 0, 2},
		{"DEC Technical", "^(>!? @_`~", "⎷∫ ∴∨¬↓", 0, 7},
		{"VT52 mode", "^[?2l^Y\"#x^Ay^H^Fq^G^<^[Cz", "─ z|    y|   x", 0, 3},
		{"VT52 erasing and scrolling", lettered + "^[?2l^C^C^K^B^B^D^J^H^I", "|ab|ghijkl|m", 0, 0},
	})
}

func TestUnicode(t *testing.T) {
	const clusters, family = "^[?2027h", "👩\u200d👧"
	checkBehaviours(t, Builtin, []behaviour{
		{"a wide character takes two cells", "日本a🙂", "日本a🙂", 0, 7},
		{"it wraps whole, and leaves no blank", "012345678中", "012345678~中", 1, 2},
		{"it can fill the row", "01234567中", "01234567中", 0, 9},
		{"without autowrap it is dropped", "^[?7l012345678中", "012345678", 0, 9},
		{"overwriting its left half blanks the right", "中a\rx", "x a", 0, 1},
		{"overwriting its right half blanks the left", "中a^[2Gx", " xa", 0, 2},
		{"wide over wide, a cell apart", "中文字^[2G日本", " 日本", 0, 5},
		{"erasing half erases it all", "a中b^[3G^[X", "a  b", 0, 2},
		{"DCH in its middle", "a中b^[3G^[P", "a b", 0, 2},
		{"ICH pushes half of it off the edge", "01234567中\r^[@", " 01234567", 0, 0},
		{"combining marks take no cell", "e\u0301\u0323中\u0301x", "e\u0301\u0323中\u0301x", 0, 4},
		{"a mark joins the last column", "012345678e\u0301", "012345678e\u0301", 0, 9},
		{"a mark with nothing to join is dropped", "\u0301\r\n\ufeffa", "|a", 1, 1},
		{"marks are bounded", "e" + strings.Repeat("\u0301", 999), "e" + strings.Repeat("\u0301", 31), 0, 1},
		{"Hangul jamo make one syllable", "\u1112\u1161\u11ab", "\u1112\u1161\u11ab", 0, 2},
		{"emoji sequences go by wcwidth", "❤\ufe0f" + family + "🇯🇵", "❤\ufe0f" + family + "🇯🇵", 0, 7},
		{"in mode 2027 each is one wide cell", clusters + "❤\ufe0f" + family + "🇯🇵👍🏽", "❤\ufe0f" + family + "🇯🇵👍🏽", 0, 8},
		{"a skin tone or a wide partner widens a pictograph", clusters + "☝🏿❤\u200d🔥", "☝🏿❤\u200d🔥", 0, 4},
		{"U+FE0F widens a keycap but no letter", clusters + "#\ufe0f\u20e3x\ufe0fé\ufe0f", "#\ufe0f\u20e3x\ufe0fé\ufe0f", 0, 4},
		{"half a flag is wide too", clusters + "🇯🇵🇫", "🇯🇵🇫", 0, 4},
		{"flags pair up", clusters + "🇯🇵🇫🇷^[3Gx", "🇯🇵x", 0, 3},
		{"a cluster that grows too wide wraps", clusters + "012345678❤\ufe0f", "012345678~❤\ufe0f", 1, 2},
		{"invalid bytes are replaced", "a\xe7b\xff\xc0\x80c", "a�b���c", 0, 7},
		{"a cut character is one replacement", "\xf0\x9f\x99x\xe4\xb8^[Cy", "�x� y", 0, 5},
		{"surrogates and overlong forms are invalid", "\xed\xa0\x80\xe0\x80\x80", "������", 0, 6},
		{"C1 characters are ignored", "a\u009b1\u0085b", "a1b", 0, 3},
	})
}

func TestParsing(t *testing.T) {
	checkBehaviours(t, Builtin, []behaviour{
		{"private sequences leave no trace", "a^[>1ub^[<uc^[?4md^[>4;2me^[=5uf", "abcdef", 0, 6},
		{"unknown sequences leave none", "a^[1;2 zb^[?9999hc^%Gd^[1?2Ce^[1 1Cf^[1:2Cg", "abcdefg", 0, 7},
		{"strings leave none", "a^]999;x\ab^Pq#0\a~^\\c^_Gi=1^\\d^Xs^\\e", "abcde", 0, 5},
		{"the byte 0x9c in UTF-8 does not end a string", "^]0;✳ t\aa", "a", 0, 1},
		{"CAN and SUB cancel", "^[2\x18C^]0;\x1aD", "CD", 0, 2},
		{"ESC starts over", "^[5^[Cx^]0;t^[Cy", " x y", 0, 4},
		{"a control acts inside a sequence", "^[2\nCx", "|  x", 1, 3},
		{"NUL and DEL are ignored", "a\x00\x7fb", "ab", 0, 2},
		{"a character beyond ASCII ends a sequence and is dropped", "a^[1中Cb^éc^(🙂é", "aCbcé", 0, 5},
		{"huge numbers saturate", "^[99999999999999999999C", "", 0, 9},
		{"surplus parameters are dropped", "^[2;2" + strings.Repeat(";9", 99) + "H", "", 1, 1},
	})
}
