package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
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
