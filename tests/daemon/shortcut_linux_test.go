package daemon_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestRepeatedCommandsRunBeforeTheLibrariesInitialise(t *testing.T) {
	for name, home := range map[string]func(*rig) string{
		"given home":   func(r *rig) string { return string(r.home) },
		"default home": func(*rig) string { return "" },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			// The rig's HOME is its own folder, so the default is in there too.
			r.env = append(r.env, "MCP_TUI_HOME="+home(r))
			id := r.ok("create", "cat")
			r.env = append(r.env, "GODEBUG=inittrace=1")
			const library = "init encoding/json @"
			mentions(t, r.exits(0, "list").stderr, library)
			for _, arguments := range [][]string{{"send", id, "x"}, {"output", id}, {"expect", id, "x"}} {
				equal(t, arguments[0]+"'s initialising of the libraries", strings.Contains(r.exits(0, arguments...).stderr, library), false)
			}
		})
	}
}

func TestShortcutAndOrdinaryClientAgree(t *testing.T) {
	r := newRig(t)
	id := r.ok("create", "--size", "500x100", `seq -f '<%0498g' 99; stty -echo; echo end; cat`)
	r.sees(id, "^end")
	// A copy of the binary is not the daemon's file, and so takes no shortcut.
	other := filepath.Join(r.dir, "mcp-tui-test")
	r.script("cp " + harness.Quote(harness.Binary(t)) + " " + harness.Quote(other))
	for _, arguments := range [][]string{
		{"output", id}, {"output", id, "--json"}, {"output", "none"}, {"output"}, {"output", id, "--bad"}, {"send", "--help"},
		{"send", id, "", "\xff"}, {"send", id, "Down*0"}, {"expect", id, "e.d"}, {"expect", id, "absent", "--timeout", "0"},
	} {
		equal(t, strings.Join(arguments, " "), r.run(arguments...), r.finish(r.command(other, arguments...)))
	}
}
