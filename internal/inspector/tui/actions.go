package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/replay"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// copy sends text to the terminal's clipboard and the system's. It is made safe first, since it may be pasted into a terminal.
func (a *app) copy(what, text string) {
	text = plain.Text(text)
	a.run(tea.SetClipboard(text))
	a.status = ui.Text(ui.Dim, "Copying "+what+"…")
	a.background(func() update {
		err := copyToClipboard(a.ctx, text)
		return func() {
			if a.say("Copied " + what + " to clipboard"); err != nil {
				a.status = ui.Text(ui.Caution, "Sent "+what+" to the terminal clipboard (OSC 52); system clipboard unavailable: "+err.Error())
			}
		}
	})
}

func (a *app) pasteFromClipboard() {
	asked := a.top()
	target, ok := asked.(typist)
	if !ok {
		a.cannot("There is no field here to paste into.")
		return
	}
	a.background(func() update {
		text, err := readClipboard(a.ctx)
		return func() {
			if err != nil {
				a.complain("Nothing pasted; system clipboard unavailable: " + err.Error())
			} else if a.top() == asked {
				target.paste(text)
			}
		}
	})
}

// maxRecordings bounds the memory that ended sessions hold.
const maxRecordings = 5

// record keeps a new session for export, beside the earlier ones in which a call was made.
func (a *app) record(session *client.Session) {
	earlier := slices.DeleteFunc(a.recordings, func(s *client.Session) bool { return len(s.History()) == 0 })
	a.recordings = append(slices.Delete(earlier, 0, max(0, len(earlier)-maxRecordings+1)), session)
}

// export writes the latest session, and the earlier ones that it has not written yet.
func (a *app) export() {
	if len(a.recordings) == 0 {
		a.cannot("Nothing to export yet: connect to a server first.")
		return
	}
	sessions := slices.Clone(a.recordings)
	earlier := sessions[:len(sessions)-1]
	a.status = ui.Text(ui.Dim, "Exporting…")
	a.beforeExit(func() update {
		var written []string
		for _, session := range slices.Backward(sessions) {
			trace, script, err := replay.Export(session, ".")
			if err != nil {
				return func() { a.complain("Export failed: " + err.Error()) }
			}
			written = append(written, trace+" and "+script)
		}
		return func() {
			a.recordings = slices.DeleteFunc(a.recordings, func(s *client.Session) bool { return slices.Contains(earlier, s) })
			if a.say("Exported " + written[0]); len(earlier) > 0 {
				a.say("Exported " + written[0] + ", and " + plain.Count(len(earlier), "earlier session") + " beside them")
			}
		}
	})
}
