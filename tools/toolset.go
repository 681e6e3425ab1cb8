package tools

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
)

// Toolset is a view of the table. It must not be changed.
type Toolset struct {
	Name string
	// Instructions tell a model how the tools work together.
	Instructions string
	Tools        []*Tool

	// bounded says that results and pictures are cut to what a model can take.
	bounded bool
	// assertsEmptyText says that empty text passes an assertion, in place of being refused.
	assertsEmptyText bool
}

// Tool returns the tool of that name, or nil.
func (t *Toolset) Tool(name string) *Tool {
	if i := slices.IndexFunc(t.Tools, func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return t.Tools[i]
	}
	return nil
}

// ToolsetNames lists the toolsets, the default first.
func ToolsetNames() []string { return []string{"full", "agent", "classic", "control"} }

// Lookup returns the toolset of that name.
func Lookup(name string) (*Toolset, error) {
	switch strings.ToLower(name) {
	case "full":
		return Full(), nil
	case "agent":
		return agent(), nil
	case "classic":
		return classic(), nil
	case "control":
		return control(), nil
	case LibraryToolset:
		return Library(), nil
	}
	return nil, fmt.Errorf("unknown toolset %q; the toolsets are %s", name, strings.Join(ToolsetNames(), ", "))
}

// Full returns the default toolset, which has every tool.
func Full() *Toolset { return full() }

var full = sync.OnceValue(func() *Toolset {
	return adopt(&Toolset{
		Name: "full",
		Instructions: "Runs terminal programs in a real pseudo-terminal and shows what a person would see. " +
			"Start with launch_tui, end with close_session. For commands, launch bash and use run_command: it gives exit_code and " +
			"output, or returns as soon as the command asks something. read_output searches long output. For anything else, type with " +
			"send_keys. Calls that start or type return once the program has reacted, so never sleep or poll: pass view=screen to get " +
			"the screen in the same call, with «» around what is highlighted, or capture=true for plain text. " +
			"activity says what the program is doing: unless it is input or exited, wait for the outcome, with expect on send_keys, " +
			"expect_text or wait_for. If it stays blocked, get_status says on what. A locator (the arguments of find_text; find in " +
			"wait_for and send_mouse) picks text by highlight, style, panel or number. To test timers, launch with clock=auto and use " +
			"advance_clock. Check success in every result, and passed in assertions. Rows and columns count from 0; times are seconds.",
		Tools: allTools(),
	})
})

// adopt tells the tools which set they are in.
func adopt(set *Toolset) *Toolset {
	for _, tool := range set.Tools {
		tool.set = set
	}
	return set
}

func allTools() []*Tool {
	return append(coreTools(),
		runCommand(), readOutput(), waitFor(), getStatus(), resize(), sendMouse(), sendSignal(), closeTerminal(), advanceClock(), setDate(),
		findText(), assertSnapshot(), screenshot(), exportSession(), mockHTTP())
}

func coreTools() []*Tool {
	return []*Tool{
		launchTUI(), sendKeys(), sendCtrl(), expectText(), assertContains(), assertAtPosition(),
		captureScreen(), getLine(), getScreenRegion(), getCursorPosition(), listSessions(), closeSession(),
	}
}

var classic = sync.OnceValue(func() *Toolset {
	const assertion = "passed expected found screen_excerpt"
	extraFields := map[string]string{
		"launch_tui": "command width height mode", "capture_screen": "mode screen", "expect_text": "pattern outcome",
		"assert_contains": assertion, "assert_at_position": assertion, "get_cursor_position": "row col",
		"get_screen_region": "text", "get_line": "text",
	}
	descriptions := map[string]string{"session_id": `Default "default".`, "mode": "What searches and captures use by default. Default stream."}
	set := &Toolset{
		Name: "classic", assertsEmptyText: true,
		Instructions: "Runs terminal programs in a real pseudo-terminal. Start with launch_tui (mode=buffer for a full-screen program), " +
			"type with send_keys, read with capture_screen, end with close_session. Input returns once the program has reacted, " +
			"so never sleep; wait for slower work with expect_text. Check success in every result, and passed in assertions. " +
			"Rows and columns count from 0; times are seconds.",
	}
	for _, tool := range coreTools() {
		if tool.target == noSession {
			set.Tools = append(set.Tools, tool.keepingResults("success", "sessions", "reaped"))
			continue
		}
		view := tool.keepingResults(strings.Fields("success session_id error " + extraFields[tool.Name])...)
		view.Arguments = slices.DeleteFunc(view.Arguments, func(f Field) bool { return f.Name == "view" || f.Name == "from_row" })
		view.ownID, view.ownMode = "default", string(session.Stream)
		for i, argument := range view.Arguments {
			if description, differs := descriptions[argument.Name]; differs {
				view.Arguments[i].Description = description
			}
		}
		set.Tools = append(set.Tools, view)
	}
	return adopt(set)
})
