package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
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

func (a *app) export() {
	session := a.session()
	if session == nil {
		return
	}
	a.status = ui.Text(ui.Dim, "Exporting…")
	a.beforeExit(func() update {
		trace, script, err := replay.Export(session, ".")
		return func() {
			if a.say("Exported " + trace + " and " + script); err != nil {
				a.complain("Export failed: " + err.Error())
			}
		}
	})
}
