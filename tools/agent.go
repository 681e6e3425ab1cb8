package tools

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// agent is the table as a model should see it. Every byte of it is in the model's context at every turn.
var agent = sync.OnceValue(func() *Toolset {
	const (
		find = "find find.pattern find.literal find.highlighted find.nth find.area find.area.panel find.area.row_start find.area.row_end " +
			"find.area.col_start find.area.col_end "
		hide  = "hide hide.panel hide.row_start hide.row_end hide.col_start hide.col_end "
		style = "find.style find.style.fg find.style.bg find.style.bold find.style.underline find.style.reverse"
	)
	set := &Toolset{
		Name: "agent", bounded: true,
		Instructions: "Runs terminal programs in a real pseudo-terminal. Start with launch_tui, end with close_session. " +
			"For commands, launch bash and use run_command: it gives exit_code and output, or returns as soon as the command asks " +
			"something. read_output searches long output. For anything else, type with send_keys. " +
			"A call returns once the program has reacted, so never sleep or poll. Its view is the whole screen: each row is " +
			"NUMBER|TEXT, and equal rows are FIRST-LAST|TEXT. «» enclose what is highlighted, and take no columns. " +
			"activity says what the program is doing: unless it is input or exited, wait for the outcome, with expect on send_keys, " +
			"expect_text or wait_for. If it stays blocked, get_status says on what. " +
			"A locator (find) picks text by pattern, highlight, style, panel or number, to wait for or to click. " +
			"To test timers, launch with clock=auto and use advance_clock. Omit session_id while there is one session. " +
			"Check success in every result, and passed in assertions. Rows and columns count from 0; times are seconds.",
		Tools: []*Tool{
			forAgent(launchTUI(), "command dimensions timeout cwd env theme terminal clock", "clock clock_reason settled"),
			forAgent(sendKeys(), "keys press sequence paste expect timeout", "settled bytes_sent outcome match groups"),
			forAgent(runCommand(), "command timeout", "state exit_code output omitted_lines"),
			forAgent(readOutput(), "since pattern context from_line head tail", "text lines matches truncated"),
			forAgent(expectText(), "pattern timeout literal ignore_case new_only after_match", "outcome match groups before truncated"),
			forAgent(assertContains(), "text scrollback absent timeout", "passed screen_excerpt"),
			forAgent(waitFor(), "text absent literal count stable mask activity exit timeout "+hide+find+style, "outcome exit_code signal last_output"),
			forAgent(captureScreen(), "scrollback from_row", "screen truncated"),
			forAgent(sendMouse(), "action row col to_row to_col button count timeout "+find, "row col settled"),
			forAgent(getStatus(), "", "alive exit_code signal processes unrestored clock_reason"),
			forAgent(sendSignal(), "signal", "settled"),
			forAgent(resize(), "width height", "settled"),
			forAgent(screenshot(), "", ""),
			forAgent(advanceClock(), "seconds", "settled elapsed clock_reason"),
			forAgent(exportSession(), "path keep_failed", "path bytes truncated dropped variables"),
			forAgent(listSessions(), "", "sessions reaped"),
			forAgent(closeSession(), "", "exit_code signal last_output problem"),
		},
	}
	return adopt(set)
})

// agentWording has the descriptions of the tools, and of the arguments that need one.
var agentWording = map[string]string{
	"launch_tui":            "Start a program in a new terminal. Returns once it has drawn.",
	"launch_tui.command":    "A shell command line.",
	"launch_tui.dimensions": "Default 80x24.",
	"launch_tui.timeout":    "For waits. Default 10.",
	"launch_tui.terminal":   "modern shows pictures.",
	"launch_tui.clock":      "A virtual clock stands still between calls, and skips ahead in waits.",

	"send_keys":          "Type keys, then press named keys. Returns once the program has reacted; if activity is not input, more may come.",
	"send_keys.keys":     `Text. \n is Enter.`,
	"send_keys.press":    "enter, esc, tab, space, up, pgdown, f1, ctrl+c, alt+x; down*3 repeats.",
	"send_keys.sequence": "Or text and capitalised keys, mixed: ihello, Escape, :wq, Enter.",
	"send_keys.expect":   "Regex to wait for in new output, where a shell repeats what you type.",

	"run_command": "Run a command in the session's shell. Returns when it is done (see exit_code), is asking (answer with send_keys), " +
		"or is still running at the timeout. Omit command to wait on.",
	"read_output": "Read or search (pattern) all output, by default since the last input. Lines count from 1.",
	"get_status":  "Say what each process waits for. Use it on a hang.",
	"send_signal": "Signal the foreground job. QUIT makes Go and Java dump their stacks.",

	"expect_text.after_match": "After the last such match.",
	"expect_text":             "Wait for a regex on the screen.",
	"expect_text.new_only":    "Since the last input.",
	"assert_contains":         "Check for plain text, by default once. Read passed.",

	"wait_for":        "Wait until all given conditions hold. text, absent and mask are regexes.",
	"wait_for.count":  "Matches of find.",
	"wait_for.stable": "Seconds without change, apart from mask and hide.",

	"capture_screen":            "View the whole screen.",
	"capture_screen.scrollback": "Lines above it to return.",

	"send_mouse":                 "Click, drag or scroll at a cell, or at the one match of find.",
	"resize":                     "Resize the terminal.",
	"screenshot":                 "See the screen as an image, to judge layout and colour.",
	"advance_clock":              "Let the program's time pass.",
	"export_session":             "Write a .png, .svg, .gif, .cast, .html trace, or .yaml test that replays the session.",
	"export_session.keep_failed": "Failed checks too, to test a bug.",
	"list_sessions":              "List the sessions.",
	"close_session":              "End the program and its children.",
	"find.pattern":               "Regex.",
	"find.area.panel":            "Text in a drawn box.",
	"find.nth":                   "From 0; -1 is the last.",
}

// forAgent keeps the named arguments and result fields, and those that all tools share. A part of an object has a dot.
func forAgent(tool *Tool, arguments, results string) *Tool {
	tool = tool.keepingResults(strings.Fields("success error error_code session_id view activity foreground " + results)...)
	tool.Description = agentWording[tool.Name]
	tool.Arguments = agentFields(tool.Name, tool.Arguments, "", strings.Fields("session_id view "+arguments))
	if slices.Contains(names(tool.Arguments), "view") {
		// A server cannot know what a model has seen: subagents share a connection, and scripts drop results.
		tool.ownView = viewOfScreen
	}
	return tool
}

func agentFields(tool string, fields []Field, prefix string, kept []string) []Field {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return !slices.Contains(kept, prefix+f.Name) })
	for i := range fields {
		field, path := &fields[i], prefix+fields[i].Name
		field.Description, field.Fields = cmp.Or(agentWording[tool+"."+path], agentWording[path]), agentFields(tool, field.Fields, path+".", kept)
	}
	return fields
}
