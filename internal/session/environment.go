package session

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// These describe the terminal that the server was started in, and would mislead a program about ours.
var (
	terminalVariables = []string{
		"COLUMNS", "LINES", "TMUX", "TMUX_PANE", "STY", "WINDOW", "WINDOWID", "TERMCAP", "TERM_SESSION_ID", "TERM_FEATURES",
		"TERMINAL_EMULATOR", "VTE_VERSION", "COLORFGBG", "INSIDE_EMACS", "SSH_TTY", "GPG_TTY", "WT_SESSION", "WT_PROFILE_ID",
	}
	terminalPrefixes = []string{
		"TERM_PROGRAM", "LC_TERMINAL", "KITTY_", "ITERM_", "WEZTERM_", "ALACRITTY_", "GHOSTTY_", "KONSOLE_", "ZELLIJ",
		"XTERM_", "GNOME_TERMINAL_", "TERMINATOR_", "TILIX_",
	}
)

type environment map[string]string

func newEnvironment(base []string, overrides map[string]string, dir string) (environment, error) {
	env := environment{}
	for _, entry := range base {
		if name, value, ok := strings.Cut(entry, "="); ok && !describesTerminal(name) {
			env[name] = value
		}
	}
	env["TERM"], env["COLORTERM"], env["PWD"] = "xterm-256color", "truecolor", dir
	if env["LC_ALL"]+env["LC_CTYPE"]+env["LANG"] == "" {
		env["LANG"] = "C.UTF-8"
		if runtime.GOOS == "darwin" {
			env["LANG"] = "en_US.UTF-8"
		}
	}
	for name, value := range overrides {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.ContainsRune(value, 0) {
			return nil, fault.InvalidArgument.Errorf("env has the entry %q; a name cannot be empty or hold =, and nothing can hold NUL", name)
		}
		env[name] = value
	}
	return env, nil
}

func describesTerminal(name string) bool {
	return slices.Contains(terminalVariables, name) ||
		slices.ContainsFunc(terminalPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (e environment) searchPath() string {
	if path, set := e["PATH"]; set {
		return path
	}
	return defaultPath
}

func (e environment) list() []string {
	entries := slices.Sorted(maps.Keys(e))
	for i, name := range entries {
		entries[i] = name + "=" + e[name]
	}
	return entries
}
