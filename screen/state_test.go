package screen

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
)

func forBothKinds(t *testing.T, test func(t *testing.T, kind Kind)) {
	for _, kind := range []Kind{Builtin, VT10x} {
		t.Run(string(kind), func(t *testing.T) { test(t, kind) })
	}
}

func TestNewRefusesBadArguments(t *testing.T) {
	for _, c := range []struct {
		kind          Kind
		width, height int
	}{{Builtin, 0, 1}, {Builtin, 1, 0}, {Builtin, 1001, 1}, {VT10x, 1, 501}, {"xterm", 80, 24}} {
		if _, err := New(c.kind, c.width, c.height); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

func TestReplies(t *testing.T) {
	for _, c := range []struct{ name, query, want string }{
		{"DA1 and DECID", "^[c^Z", "^[?64;6;9;15;21;22;28;52c^[?64;6;9;15;21;22;28;52c"},
		{"DA2 and DA3", "^[>c^[=c", "^[>41;379;0c^P!|00000000^\\"},
		{"DSR", "^[5n^[?15n^[?55n", "^[0n^[?13n^[?53n"},
		{"cursor position", "^[3;7H^[6n^[?6n", "^[3;7R^[?3;7;1R"},
		{"cursor position in origin mode", boxed + "^[?6h^[2;2H^[6n", "^[2;2R"},
		{"DECRQM", "^[?7$p^[?2026$p^[?9999$p^[?8$p", "^[?7;1$y^[?2026;2$y^[?9999;0$y^[?8;4$y"},
		{"DECRQM for ANSI modes", "^[4h^[4$p^[20$p^[1$p^[99$p", "^[4;1$y^[20;2$y^[1;4$y^[99;0$y"},
		{"DECRQM for the mouse", "^[?1002h^[?1002$p^[?1000$p", "^[?1002;1$y^[?1000;2$y"},
		{"DECRQSS for SGR", "^[1;4;91;48:2::1:2:3;58;5;2m^P$qm^\\", "^P1$r0;1;4;91;48:2::1:2:3;58:5:2m^\\"},
		{"DECRQSS for a curly underline", "^[4:3m^P$qm^\\", "^P1$r0;4:3m^\\"},
		{"DECRQSS for margins", boxed + "^P$qr^\\^P$qs^\\", "^P1$r2;3r^\\^P1$r2;4s^\\"},
		{"DECRQSS for others", "^[5 q^[1\"q^P$q q^\\^P$q\"q^\\^P$q\"p^\\", "^P1$r5 q^\\^P1$r1\"q^\\^P1$r64;1\"p^\\"},
		{"DECRQSS does not take SPA for DECSCA", `^V^P$q"q^\`, `^P1$r0"q^\`},
		{"leaving VT52 mode gives a VT100 until DECSCL", `^[?2l^<^P$q"p^\^[4$p^[63;1"p^P$q"p^\`, `^P1$r63;1"p^\`},
		{"DECRQSS for the unknown", "^P$qzz^\\", "^P0$r^\\"},
		{"XTVERSION", "^[>q", "^P>|" + version.Name + "(" + version.Number + ")^\\"},
		{"XTGETTCAP", "^P+q436f;5463;7a7a^\\", "^P1+r436f=323536^\\^P1+r5463^\\^P0+r7a7a^\\"},
		{"XTGETTCAP for function keys", "^P+q6b31;6b663132^\\", "^P1+r6b31=1B4F50^\\^P1+r6b663132=1B5B32347E^\\"},
		{"DECSCUSR and mode 12 share the blink", `^[5 q^[?12$p^[?12l^P$q q^\^[?12h^[!p^[?12$p`, `^[?12;1$y^P1$r6 q^\^[?12;2$y`},
		{"XTGETTCAP repeats no text", "^P+qrm -rf^\\", "^P0+r^\\"},
		{"XTREPORTSGR", "^[1;31ma^[4mb^[1;1;1;2#|", "^[0;1;31m"},
		{"XTSMGRAPHICS", "^[?2;1;0S", "^[?2;3;0S"},
		{"window size", "^[14t^[16t^[18t^[19t", "^[4;64;80t^[6;16;8t^[8;4;10t^[9;4;10t"},
		{"the title is not repeated", "^]2;ls\a^[21t", "^]l^\\"},
		{"tab stops", "^[2$w", "^P2$u1/9^\\"},
		{"colours end as their query does", "^]10;?\a^]11;?^\\", "^]10;rgb:e5e5/e5e5/e5e5\a^]11;rgb:0000/0000/0000^\\"},
		{"palette entries", "^]4;1;#f00;2;rgb:1/22/333\a^]4;1;?;2;?\a", "^]4;1;rgb:f0f0/0000/0000\a^]4;2;rgb:1111/2222/3333\a"},
		{"their reset", "^]4;1;blue\a^]104;1\a^]4;1;?\a", "^]4;1;rgb:cdcd/0000/0000\a"},
		{"DECSTR resets them too", "^]4;1;blue\a^[!p^]4;1;?\a", "^]4;1;rgb:cdcd/0000/0000\a"},
		{"a special colour has two numbers", "^]5;1;red\a^]4;257;?\a", "^]4;257;rgb:ffff/0000/0000\a"},
		{"the colour scheme", "^[?996n^]11;white\a^[?996n", "^[?997;1n^[?997;2n"},
		{"the clipboard", "^]52;c;aGk=\a^]52;c;?\a", "^]52;c;aGk=\a"},
		{"keyboard settings", `^[>5u^[?u^[>4;2m^[?4m^P$q>4m^\`, `^[?5u^P1$r>4;2m^\`},
		{"DECRQCRA counts a blank as a space", "ab^[7;1;1;1;1;3*y", "^P7!~FF1D^\\"},
		{"DECRQCRA counts attributes", "^[1;4ma^[1;1;1;1;1;1*y", "^P1!~FF0F^\\"},
		{"DECRQCRA counts a wide cell once, and every mark", "^[7m中é^[1me\u0301^[1;1;1;1;1;5*y", "^P1!~AC84^\\"},
		{"DECRQCRA of the whole screen", "^[1*y", "^P1!~FB00^\\"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := fed(t, c.query)
			equal(t, "replies", string(e.TakeReplies()), string(expand(c.want)))
			// An answer that is itself a query would go round for ever with a program that echoes it.
			e.Feed(expand(c.want))
			equal(t, "replies to the echo", e.TakeReplies() == nil, true)
		})
	}
}

func TestModes(t *testing.T) {
	forBothKinds(t, func(t *testing.T, kind Kind) {
		for _, c := range []struct {
			name, output string
			want         Modes
		}{
			{"cursor and keypad", "^[?1h^=", Modes{AppCursor: true, AppKeypad: true}},
			{"several at once", "^[?2004;1004;5;67;1007h^[20h", Modes{
				BracketedPaste: true, FocusEvents: true, ReverseVideo: true, BackarrowSendsBS: true, AlternateScroll: true, Newline: true,
			}},
			{"the last mouse mode wins", "^[?1003;1000;1015;1006h", Modes{Mouse: MouseNormal, MouseEncoding: MouseSGR}},
			{"any reset ends tracking, but not another encoding", "^[?1003;1006h^[?1000;1005l", Modes{MouseEncoding: MouseSGR}},
			{"XTRESTORE brings back the mouse that was saved", "^[?1000;1006h^[?1002;1015s^[?1002;1015h^[?1002;1015r", Modes{Mouse: MouseNormal, MouseEncoding: MouseSGR}},
			{"kitty flags stack", "^[>1u^[>31u^[>2u^[<2u", Modes{KittyFlags: 1}},
			{"popping too many clears them", "^[>1u^[<9u", Modes{}},
			{"they are set, added and removed", "^[=3u^[=8;2u^[=1;3u", Modes{KittyFlags: 10}},
			{"unknown flags are dropped", "^[>33u", Modes{KittyFlags: 1}},
			{"a full stack loses its oldest", "^[>1u" + strings.Repeat("^[>2u", 16) + "^[<16u", Modes{}},
			{"the alternate screen has its own", "^[>1u^[?1049h", Modes{AltScreen: true}},
			{"the main screen gets its own back", "^[>1u^[?1049h^[>8u^[?1049l", Modes{KittyFlags: 1}},
			{"modifyOtherKeys", "^[>4;2m^[>1;1m", Modes{ModifyOtherKeys: 2}},
			{"and its reset", "^[>4;2m^[>4m", Modes{}},
			{"DECSTR", "^[?1;2004h^=^[!p", Modes{BracketedPaste: true}},
			{"RIS", "^[?1;1000;1006;2004h^[>1u^[?1049h^[>4;1m^c", Modes{}},
		} {
			t.Run(c.name, func(t *testing.T) { equal(t, "modes", start(t, kind, 10, 4, c.output).Modes(), c.want) })
		}
	})
}

func TestModeNames(t *testing.T) {
	equal(t, "no names", Modes{}.Names() != nil && len(Modes{}.Names()) == 0, true)
	equal(t, "names", fmt.Sprint(fed(t, "^[?2004;1002;1006h").Modes().Names()), "[bracketed_paste mouse_button mouse_sgr]")
}

func TestPublishedState(t *testing.T) {
	forBothKinds(t, func(t *testing.T, kind Kind) {
		e := start(t, kind, 10, 4, "^]0;✳ a;b\a\a^]1;icon\a^]1337;SetUserVar=n=MQ==\a^[?25l^[6 q")
		before := e.Snapshot()
		e.Feed(expand("^[22t^]2;x\a^[23t\a^]52;c;aGk\a^]1337;SetUserVar=n=Mg==\a^]1337;SetUserVar=bad=!\a^]11;#010203\a"))
		after := e.Snapshot()
		equal(t, "title", after.Title, "✳ a;b")
		equal(t, "cursor", after.Cursor, Cursor{Shape: CursorBar})
		equal(t, "before", fmt.Sprint(before.Bells, before.Vars, before.Clipboard, before.Palette.Background), "1 map[n:1] <nil> {0 0 0}")
		equal(t, "after", fmt.Sprintln(after.Bells, after.Vars, *after.Clipboard, after.Palette.Background), "2 map[n:2] hi {1 2 3}\n")
	})
}

func TestSynchronizedOutput(t *testing.T) {
	forBothKinds(t, func(t *testing.T, kind Kind) {
		e := start(t, kind, 10, 4, "a^[?2026hb^[?2026lc^[?2026hd^[?1h")
		first, open := e.OpenFrame()
		equal(t, "open", open, true)
		equal(t, "inside a frame", e.Snapshot().Text(), "abc")
		equal(t, "modes are current", e.Modes().AppCursor, true)

		e.Feed(expand("^[?2026he"))
		equal(t, "opened twice", e.Snapshot().Text(), "abc")

		e.Feed(expand("^[?2026l^[?2026hf"))
		second, _ := e.OpenFrame()
		equal(t, "a new serial", first != second, true)
		equal(t, "between frames", e.Snapshot().Text(), "abcde")

		e.EndFrame()
		equal(t, "timed out", e.Snapshot().Text(), "abcdef")

		e.Feed(expand("^[?2026hg"))
		e.Resize(11, 4)
		equal(t, "resized", e.Snapshot().Text(), "abcdefg")
	})
}

func TestSnapshotsAreSharedAndImmutable(t *testing.T) {
	forBothKinds(t, func(t *testing.T, kind Kind) {
		e := start(t, kind, 10, 4, "main^[?1049h^[Halt")
		s := e.Snapshot()
		equal(t, "same pointer", e.Snapshot(), s)
		e.Feed(expand("\rnew^[?1049l\rchanged"))
		equal(t, "rows", picture(s.Rows), "alt")
		equal(t, "covered", picture(s.Covered), "main")
		equal(t, "covered afterwards", e.Snapshot().Covered == nil, true)
	})
}

func TestLineIdentity(t *testing.T) {
	forBothKinds(t, func(t *testing.T, kind Kind) {
		for _, c := range []struct{ name, output, want string }{
			{"writing and erasing lines keeps it", "x^[2K^[2H^[J", "0123"},
			{"scrolling moves it", "^[4H\n\n", "23++"},
			{"an inserted line is new", "^[2H^[L", "0+12"},
			{"ED 2 renews all", "^[2H^[2J", "++++"},
			{"so does ED from home", "^[H^[J", "++++"},
			{"so does RIS", "^c", "++++"},
			{"the alternate screen has its own", "^[?1049h", "++++"},
			{"the main screen's come back", "^[?1049h^[?1049l", "0123"},
		} {
			t.Run(c.name, func(t *testing.T) {
				e := start(t, kind, 10, 4, lettered)
				was := map[uint64]string{}
				for y, id := range ids(e.Snapshot().Rows) {
					was[id] = fmt.Sprint(y)
				}
				e.Feed(expand(c.output))
				got := ""
				for _, id := range ids(e.Snapshot().Rows) {
					got += (was[id] + "+")[:1]
				}
				equal(t, "where each row was", got, c.want)
			})
		}
	})
}

func TestOutputCannotGrowStateWithoutBound(t *testing.T) {
	e := fed(t, "^]2;kept\a^]2;"+strings.Repeat("x", maxStringBytes)+"\aok")
	equal(t, "title after an endless one", e.Snapshot().Title, "kept")
	equal(t, "screen", e.Snapshot().Text(), "ok")
	equal(t, "string buffer", cap(e.(*terminal).parser.data) <= keptStringBytes, true)

	e.Feed(expand("^]2;" + strings.Repeat("x", 2*maxTitleBytes) + "\a"))
	equal(t, "title", len(e.Snapshot().Title), maxTitleBytes)

	big := base64.StdEncoding.EncodeToString(make([]byte, maxVarsBytes*2/3))
	e.Feed(expand("^]1337;SetUserVar=a=" + big + "\a^]1337;SetUserVar=b=" + big + "\a"))
	equal(t, "large variables", len(e.Snapshot().Vars), 1)
	for i := range 2 * maxVars {
		e.Feed(fmt.Appendf(nil, "\x1b]1337;SetUserVar=v%d=MQ==\a", i))
	}
	equal(t, "variables", len(e.Snapshot().Vars), maxVars)

	e.Feed(expand(strings.Repeat("^[c", maxReplyBytes/10)))
	equal(t, "replies", len(e.TakeReplies()) < maxReplyBytes+len(xtermAttributes), true)
}

func TestVT10xIsGuarded(t *testing.T) {
	checkBehaviours(t, VT10x, []behaviour{
		{"split characters survive, one cell each", "é中x", "é中x", 0, 3},
		{"huge counts end", "a^[2147483647I^[2147483647Z^[2147483647@x", "x", 0, 1},
		{"negative counts do not panic", "ab\r^[-5@^[-5P", "ab", 0, 0},
		{"private sequences do not move the cursor", "ab^[>1uc^[<ud^[?ue^[?1sf", "abcdef", 0, 6},
		{"omitted parameters", "^[;3Hx", "  x", 0, 3},
		{"designating G1 prints nothing", "^)0a^(0q", "a─", 0, 2},
		{"leaving the alternate screen twice", "a^[?1049h^[?1049l^[?1049l", "a", 0, 1},
		{"RIS clears all of the main screen", "0123456789^[?1049h^c", "", 0, 0},
		{"it wraps", "0123456789x", "0123456789~x", 1, 1},
		{"it has no REP", "a^[3b", "a", 0, 1},
	})
}

func TestVT10xReportsItsOwnCursorAndStyles(t *testing.T) {
	e := start(t, VT10x, 10, 4, "^[7;32m中^[6n")
	equal(t, "position", string(e.TakeReplies()), "\x1b[1;2R")
	equal(t, "style", cellAt(e.Snapshot().Rows[0], 0).Style, Style{FG: IndexedColor(2), Attrs: Reverse})
}
