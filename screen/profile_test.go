package screen

import (
	"strings"
	"testing"
)

// startAs is a built-in terminal of that profile after some output.
func startAs(t failer, profile Profile, width, height int, output string) Emulator {
	t.Helper()
	e, err := NewWith(Builtin, width, height, Options{Profile: profile})
	if err != nil {
		t.Fatalf("%v", err)
	}
	e.Feed(expand(output))
	return e
}

func answers(e Emulator) string { return strings.ReplaceAll(string(e.TakeReplies()), "\x1b", "^") }

func TestEachProfileAnswersInItsWay(t *testing.T) {
	const others = `^[>c^[=c^[>q^[5n^[?6n^[?u^[?2026$p^[14t^]11;?^\^]52;c;?^\^P$qm^\^P+q544e^\^[1;1;1;1;1;1*y^[2$w^[#|`
	for _, c := range []struct {
		profile      Profile
		want         string
		answersOther bool
	}{
		{"", "^[?64;6;9;15;21;22;28;52c^[1;1R", true},
		{Xterm, "^[?64;6;9;15;21;22;28;52c^[1;1R", true},
		{Modern, "^[?64;4;6;9;15;21;22;28;52c^[1;1R", true},
		{Basic, "^[?62;22c^[1;1R", false},
		{Silent, "", false},
	} {
		equal(t, string(c.profile), answers(startAs(t, c.profile, 10, 4, "^[c^[6n")), c.want)
		equal(t, string(c.profile), answers(startAs(t, c.profile, 10, 4, others)) != "", c.answersOther)
	}
}

func TestABasicTerminalIgnoresWhatItLacks(t *testing.T) {
	const output = `^[>1u^[>4;2m^]8;;https://example.com^\^[31;38;2;1;2;3;48:2::4:5:6;1ma^[48;5;200mb^[?2026h`
	basic := startAs(t, Basic, 10, 4, output)
	_, open := basic.OpenFrame()
	equal(t, "a frame is open", open, false)
	equal(t, "modes", basic.Modes(), Modes{})
	row := basic.Snapshot().Rows[0]
	equal(t, "style", cellAt(row, 0).Style, Style{FG: IndexedColor(1), Attrs: Bold})
	equal(t, "indexed colour", cellAt(row, 1).Style.BG, IndexedColor(200))

	silent := startAs(t, Silent, 10, 4, output)
	_, open = silent.OpenFrame()
	equal(t, "a frame is open", open, true)
	equal(t, "modes", silent.Modes(), Modes{KittyFlags: 1, ModifyOtherKeys: 2})
}

func TestAModernTerminalMeasuresGraphemesAlsoAfterAReset(t *testing.T) {
	equal(t, "modern", startAs(t, Modern, 10, 4, "^c❤\ufe0f").Snapshot().Cursor.Col, 2)
	equal(t, "xterm", startAs(t, Xterm, 10, 4, "^c❤\ufe0f").Snapshot().Cursor.Col, 1)
}

func TestAProfileThatCannotBeIsRefused(t *testing.T) {
	for kind, profile := range map[Kind]Profile{Builtin: "vt100", VT10x: Modern} {
		if _, err := NewWith(kind, 10, 4, Options{Profile: profile}); err == nil || !strings.Contains(err.Error(), string(profile)) {
			t.Errorf("%s as %s gave %v", kind, profile, err)
		}
	}
}
