package tui

import "github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"

// helpScreen lists the keys of the screen under it, and those that work on every screen.
type helpScreen struct{ *reader }

func newHelpScreen(a *app) helpScreen {
	var lines []ui.Line
	section := func(name string, entries []ui.Key) {
		lines = append(lines, ui.Text(ui.Bold, name))
		for _, entry := range entries {
			lines = append(lines, ui.Text(ui.Accent, "  "+entry.Name).Fit(25).Add(ui.Plain, entry.Action))
		}
		lines = append(lines, nil)
	}
	section("Here", a.top().help())
	section("Everywhere (letters only outside a field)", keys(
		"Esc  b  Alt+←", "back", "R", "edit the roots", "Ctrl+E", "export a trace and a replay script",
		"Ctrl+D  Ctrl+L  F12", "debug screen", "q  Ctrl+Q", "quit"))
	section("Lists", keys("↑↓  j k", "move", "PgUp  PgDn  Home  End", "move further", "1-9", "select one of the first nine",
		"Shift+↑↓  J K", "scroll the details"))
	section("Fields", keys(`""`, "the empty string; an empty field is left out", "Ctrl+J", "new line", "Ctrl+V", "paste",
		"Ctrl+U  Ctrl+W", "clear the field, or a word", "Ctrl+N", "null, or the server's next suggestion"))
	section("Result", keys("PgUp  PgDn  Shift+↑↓", "scroll", "Ctrl+Home  Ctrl+End", "start, end"))
	return helpScreen{newReader(a, "Help", "Keys", "", lines)}
}
