package render

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// mirror paints one emulator, the session's, onto another, the person's.
type mirror struct {
	session, terminal screen.Emulator
	painter           *Painter
	historyEnd        uint64
}

func newMirror(width, height int, before string) *mirror {
	session, _ := screen.New(screen.Builtin, width, height)
	terminal, _ := screen.New(screen.Builtin, width, height)
	terminal.Feed([]byte(before))
	return &mirror{session: session, terminal: terminal, painter: NewPainter(width, height, false)}
}

func (m *mirror) show(output string) *screen.Snapshot {
	m.session.Feed([]byte(output))
	snapshot := m.session.Snapshot()
	scrolled := m.session.AppendHistory(nil, min(m.historyEnd, snapshot.HistoryEnd), snapshot.HistoryEnd)
	m.historyEnd = snapshot.HistoryEnd
	m.terminal.Feed(m.painter.Paint(scrolled, snapshot))
	return m.terminal.Snapshot()
}

func (m *mirror) resize(width, height int) {
	m.terminal.Resize(width, height)
	m.session.Resize(width, height)
	m.painter.Resize(width, height, m.session.Snapshot())
	m.show("")
}

// transcript is the history and the screen, with their styles.
func transcript(emulator screen.Emulator) string {
	snapshot := emulator.Snapshot()
	lines := snapshot.Rows
	if !snapshot.Modes.AltScreen {
		lines = slices.Concat(emulator.AppendHistory(nil, 0, snapshot.HistoryEnd), lines)
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(string(AppendANSI(nil, line)), " ") + "\n")
	}
	return strings.TrimRight(text.String(), "\n")
}

func TestTerminalFollowsAnyOutputAndIsRestored(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"word", "a line that is long enough to wrap", "漢字", "é", "\r\n", "\r\n\r\n\r\n", "\x1b[H", "\x1b[2J", "\x1b[K", "\x1b[3;4H", "\x1b[A",
		"\x1b[L", "\x1b[M", "\x1bM", "\x1b[1;44m", "\x1b[m", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?25l", "\x1b[?25h", "\x1b[6 q", "\x1b[?1h\x1b=",
		"\x1b[?1000h", "\x1b[?1003h\x1b[?1006h", "\x1b[?1003l", "\x1b[?2004h", "\x1b[>5u", "\x1b[<u", "\x1b[>4;2m", "\x1b[6n\x1b[c",
		"\x1b]2;title\a", "\x1b]11;#102030\a", "\x1b]4;1;#445566\a", "\x1b]8;;http://localhost/m\x1b\\", "\x1b]8;;\x1b\\",
	})
	rapid.Check(t, func(t *rapid.T) {
		m := newMirror(rapid.IntRange(2, 20).Draw(t, "width"), rapid.IntRange(1, 8).Draw(t, "height"), "")
		usual := m.terminal.Snapshot()
		for _, frame := range rapid.SliceOfN(rapid.SliceOfN(pieces, 0, 8), 1, 12).Draw(t, "frames") {
			got, want := m.show(strings.Join(frame, "")), m.session.Snapshot()
			if got, want := transcript(m.terminal), transcript(m.session); got != want {
				t.Fatalf("the terminal shows\n%q, want\n%q", got, want)
			}
			cursor := want.Cursor
			if cursor.PendingWrap = false; !want.Modes.AltScreen {
				// The terminal scrolls only when it must, so it may still show lines of the session's history.
				cursor.Row += int(want.HistoryEnd - got.HistoryEnd)
			}
			if got.Cursor != cursor || got.Modes != want.Modes || got.Title != want.Title || *got.Palette != *want.Palette {
				t.Fatalf("the terminal has %+v %+v %q, want %+v %+v %q", got.Cursor, got.Modes, got.Title, cursor, want.Modes, want.Title)
			}
		}
		m.terminal.Feed(m.painter.Restore())
		got := m.terminal.Snapshot()
		if got.Modes != usual.Modes || got.Title != "" || *got.Palette != *usual.Palette || got.Cursor != (screen.Cursor{Row: got.Cursor.Row, Visible: true}) {
			t.Fatalf("the terminal is left with %+v %+v %q", got.Cursor, got.Modes, got.Title)
		}
		for _, line := range got.Rows[got.Cursor.Row:] {
			if strings.TrimSpace(line.Text()) != "" {
				t.Fatalf("the cursor is left above %q", line.Text())
			}
		}
		if replies := m.terminal.TakeReplies(); replies != nil {
			t.Fatalf("the terminal was asked something, and answered %q", replies)
		}
	})
}

func TestEarlierTextStaysUntilTheProgramNeedsTheWholeTerminal(t *testing.T) {
	for name, output := range map[string]string{"an erase": "\x1b[H\x1b[2Jmenu", "the mouse": "\r\x1b[Kmenu\x1b[?1000h"} {
		m := newMirror(10, 4, "one\r\ntwo\r\n")
		if got := m.show("$ ").Text(); got != "one\ntwo\n$" {
			t.Errorf("before %s the screen is %q", name, got)
		}
		if got := m.show(output).Text(); got != "menu" || transcript(m.terminal) != "one\ntwo\nmenu" {
			t.Errorf("after %s the screen is %q, of %q", name, got, transcript(m.terminal))
		}
	}
}

func TestSmallerTerminalShowsThePartWithTheCursor(t *testing.T) {
	m := newMirror(5, 3, "")
	m.session.Resize(20, 6)
	m.show("top\r\n\x1b[31mab\x1b[32m漢字\x1b[33m\x1b]8;;m\x1b\\more\x1b]8;;\x1b\\\x1b[m\r\nabcdefgh")
	if got, want := transcript(m.terminal), "\x1b[31mab\x1b[0;32m漢\x1b[0m\nabcde\n\x1b[7mcropp\x1b[0m"; got != want {
		t.Errorf("the terminal shows %q, want %q", got, want)
	}
}

func TestSmallerTerminalShowsTheTextAndSaysThatItIsCropped(t *testing.T) {
	m := newMirror(40, 4, "")
	m.session.Resize(200, 50)
	shown := m.show("\x1b[?1049hFiles\r\n  a.txt\x1b[50;1H:")
	if want := "Files\n  a.txt\n\ncropped: rows 0-2 of a 200x50 screen"; shown.Text() != want || shown.Cursor.Visible {
		t.Errorf("the terminal shows %q, with the cursor %+v", shown.Text(), shown.Cursor)
	}
	shown = m.show("\x1b[2J\x1b[25;3HSave changes?\x1b[?25l")
	if want := "\n\n  Save changes?\ncropped: rows 22-24 of a 200x50 screen"; shown.Text() != want {
		t.Errorf("the terminal shows %q", shown.Text())
	}
	m.session.Resize(40, 4)
	if shown = m.show("\x1b[2J\x1b[Hfits"); shown.Text() != "fits" {
		t.Errorf("the terminal shows %q", shown.Text())
	}
}

func TestResizeDrawsEverythingAgain(t *testing.T) {
	for _, lines := range []int{1, 9} {
		m := newMirror(20, 5, "")
		m.show(strings.Repeat("some long text\r\n", lines) + "$ ")
		for _, size := range [][2]int{{30, 8}, {16, 4}} {
			m.resize(size[0], size[1])
			if got, want := m.show("x"), m.session.Snapshot(); got.Text() != want.Text() || got.Cursor != want.Cursor {
				t.Errorf("%d lines at %v: the terminal shows %q, want %q", lines, size, got.Text(), want.Text())
			}
		}
	}
}

func TestResizeNeitherLosesNorRepeatsText(t *testing.T) {
	const before = "one\r\ntwo\r\nthree\r\n"
	for _, lines := range []int{0, 1, 3, 9} {
		for _, size := range [][2]int{{20, 30}, {20, 3}, {40, 6}, {9, 6}, {40, 12}} {
			for _, cover := range [][2]string{{}, {"\x1b[?1049hfull screen", "\x1b[?1049l"}} {
				output := strings.Repeat("a line that is long enough to wrap\r\n", lines)
				m, direct := newMirror(20, 6, before), newMirror(20, 6, before+output+cover[0]).terminal
				m.show(output + cover[0])
				m.resize(size[0], size[1])
				m.show(cover[1] + "$")
				direct.Resize(size[0], size[1])
				direct.Feed([]byte(cover[1] + "$"))
				if got, want := transcript(m.terminal), transcript(direct); got != want {
					t.Errorf("%d lines and %q at %v: the terminal has\n%q, want\n%q", lines, cover[0], size, got, want)
				}
			}
		}
	}
}

func TestLeavingAResizedFullScreenEndsBelowTheText(t *testing.T) {
	for _, height := range []int{3, 20} {
		m, output := newMirror(10, 6, ""), strings.Repeat("line\r\n", 9)
		m.show(output + "\x1b[?1049h")
		m.resize(10, height)
		m.terminal.Feed(append(m.painter.Restore(), '$'))
		if got, want := transcript(m.terminal), strings.Repeat("line\n", 9)+"$"; got != want {
			t.Errorf("at height %d the terminal has %q", height, got)
		}
	}
}

func TestBellAndClipboardArePassedOnOnce(t *testing.T) {
	m := newMirror(10, 2, "")
	m.session.Feed([]byte("\a\x1b]52;c;b2xk\a"))
	m.painter.SkipEvents(m.session.Snapshot())
	if got := m.show(""); got.Bells != 0 || got.Clipboard != nil {
		t.Errorf("events from before the viewer came were repeated")
	}
	copied := m.show("\a\x1b]52;c;bmV3\a").Clipboard
	if got := m.show("more"); got.Bells != 1 || copied == nil || *copied != "new" || got.Clipboard != copied {
		t.Errorf("there were %d bells, and the clipboard went from %v to %v", got.Bells, copied, got.Clipboard)
	}
}
