package tuitest_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

const twoPanels = `stty raw -echo; printf '\033[?1000;1006h+- Files -++- Tip --+\r\n| a+b OK  || %-6s |\r\n| \033[1;44mc OK\033[m    || OK     |\r\n+---------++--------+\r\n' $$; cat -v`

func TestLocatorsFindWaitAndClick(t *testing.T) {
	t.Parallel()
	term := tuitest.Launch(t, twoPanels)
	ok := tuitest.Text("OK")
	term.ExpectFound(tuitest.Text("a+b"))
	term.ExpectCount(ok.In(tuitest.Panel("Files")), 2)
	term.ExpectCount(ok.Highlighted(), 1)
	term.ExpectCount(ok.Styled("bg=blue").Styled("bold=false"), 0)
	term.ExpectCount(ok.Styled("bold").ContrastBelow(10), 1)
	term.ExpectCount(ok, 3)
	if found := term.Locate(tuitest.Locator{}.Highlighted().In(tuitest.Cells(2, 3, 3, 20))); len(found) != 1 || found[0].Text != " OK" {
		t.Errorf("got %v", found)
	}
	term.Click(ok.Nth(-1))
	term.Expect("<0;14;3M")
}

func TestAMissedLocatorSaysWhatCameNearest(t *testing.T) {
	t.Parallel()
	spy := observe(func(spy *spyT) {
		term := tuitest.Launch(spy, twoPanels+" </dev/null", tuitest.Timeout(time.Minute))
		term.ExpectFound(tuitest.Text("a+b").Highlighted())
	})
	if !strings.Contains(spy.log, `the highlight is on "c OK"`) {
		t.Errorf("got %s", spy.log)
	}
}

func TestExpectSnapshotLeavesOutAPanel(t *testing.T) {
	path, hide := filepath.Join(t.TempDir(), "panels.snap"), []tuitest.Area{tuitest.Panel("Tip")}
	for _, update := range []string{"1", ""} {
		t.Run("update="+update, func(t *testing.T) {
			t.Setenv("TUITEST_UPDATE", update)
			tuitest.Launch(t, twoPanels).ExpectSnapshot(path, tuitest.SnapshotOptions{Hide: hide, Styles: true})
		})
	}
	spy := observe(func(spy *spyT) {
		tuitest.Launch(spy, twoPanels+" </dev/null").ExpectSnapshot(path, tuitest.SnapshotOptions{})
	})
	if !strings.Contains(spy.log, "row 1, from col 13") {
		t.Errorf("got %s", spy.log)
	}
}

func TestThemeAndGraphemesReachTheTerminal(t *testing.T) {
	t.Parallel()
	term := tuitest.Launch(t, "echo \"$COLORFGBG \u26a0\ufe0f|\"", tuitest.Theme("light"), tuitest.Graphemes())
	term.Expect("0;15")
	term.ExpectFound(tuitest.Text("|").In(tuitest.Cells(0, 1, 7, 8)))
}
