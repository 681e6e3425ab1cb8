package session

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

// These describe the terminal that the server was started in, and would mislead a program about ours.
var (
	terminalVariables = []string{
		"COLUMNS", "LINES", "TMUX", "TMUX_PANE", "STY", "WINDOW", "WINDOWID", "TERMCAP", "TERM_SESSION_ID", "TERM_FEATURES",
		"TERMINAL_EMULATOR", "VTE_VERSION", "COLORFGBG", "INSIDE_EMACS", "SSH_TTY", "GPG_TTY", "WT_SESSION", "WT_PROFILE_ID",
		"COLORTERM",
	}
	terminalPrefixes = []string{
		"TERM_PROGRAM", "LC_TERMINAL", "KITTY_", "ITERM_", "WEZTERM_", "ALACRITTY_", "GHOSTTY_", "KONSOLE_", "ZELLIJ",
		"XTERM_", "GNOME_TERMINAL_", "TERMINATOR_", "TILIX_",
	}
)

type environment map[string]string

// These say where the server runs and how it should draw there. In CI, Ink draws nothing until it exits.
var surroundingVariables = []string{"CI", "CONTINUOUS_INTEGRATION", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE"}

// By these a program knows that a coding agent runs it; most are from the npm package std-env.
// Vitest then has no interface.
var agentVariables = []string{
	"AI_AGENT", "CLAUDECODE", "CLAUDE_CODE", "CLAUDE_CODE_ENTRYPOINT", "GEMINI_CLI", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CODEX_CI",
	"OPENCODE", "CURSOR_AGENT", "AUGMENT_AGENT", "GOOSE_PROVIDER", "JUNIE_DATA", "JUNIE_SHIM_PATH", "COPILOT_AGENT", "COPILOT_CLI", "REPL_ID",
}

// An agent's host has no terminal, so it sets these to programs that ask nothing.
var (
	editorsAndPagers = []string{"GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "EDITOR", "VISUAL", "PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER"}
	idlePrograms     = []string{"true", ":", "cat"}
)

// dropSurroundings removes what tells of the place where the server runs.
func (e environment) dropSurroundings() {
	underAgent := slices.ContainsFunc(agentVariables, func(name string) bool { return e[name] != "" })
	for _, name := range editorsAndPagers {
		// A person may like PAGER=cat, but nobody commits without an editor.
		if slices.Contains(idlePrograms, filepath.Base(e[name])) && (underAgent || name == "GIT_EDITOR") {
			delete(e, name)
		}
	}
	if underAgent && e["GIT_TERMINAL_PROMPT"] == "0" {
		delete(e, "GIT_TERMINAL_PROMPT")
	}
	for _, name := range slices.Concat(surroundingVariables, agentVariables) {
		delete(e, name)
	}
}

func newEnvironment(spec Spec) (environment, error) {
	env := environment{}
	for _, entry := range spec.BaseEnv {
		if name, value, ok := strings.Cut(entry, "="); ok && !describesTerminal(name) {
			env[name] = value
		}
	}
	if !spec.Control {
		env.dropSurroundings()
	}
	maps.Copy(env, spec.Terminal.Profile.Variables())
	env["PWD"] = spec.Dir
	if env["LC_ALL"]+env["LC_CTYPE"]+env["LANG"] == "" {
		env["LANG"] = "C.UTF-8"
		if runtime.GOOS == "darwin" {
			env["LANG"] = "en_US.UTF-8"
		}
	}
	if colors, known := map[screen.Theme]string{"dark": "15;0", "light": "0;15"}[spec.Terminal.Theme]; known {
		env["COLORFGBG"] = colors
	}
	for _, name := range spec.UnsetEnv {
		if name == "" || strings.Contains(name, "=") {
			return nil, fault.InvalidArgument.Errorf("unset_env has the entry %q, but takes only names", fault.Brief(name))
		}
		delete(env, name)
	}
	for name, value := range spec.Env {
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

// ciVariables are those by which the npm packages is-in-ci and ci-info recognise CI, besides any that starts with CI_.
const ciVariables = "CI CONTINUOUS_INTEGRATION BUILD_ID BUILD_NUMBER RUN_ID AGOLA_GIT_REF ALPIC_HOST AC_APPCIRCLE APPVEYOR " +
	"CODEBUILD_BUILD_ARN TF_BUILD bamboo_planKey BITBUCKET_COMMIT BITRISE_IO BUDDY_WORKSPACE_ID BUILDKITE CAPAWESOME_CLOUD CIRCLECI " +
	"CIRRUS_CI CF_PAGES WORKERS_CI CF_BUILD_ID CM_BUILD_ID DRONE DSARI EARTHLY_CI EAS_BUILD GERRIT_PROJECT GITEA_ACTIONS GITHUB_ACTIONS " +
	"GITLAB_CI GO_PIPELINE_LABEL BUILDER_OUTPUT HARNESS_BUILD_ID HUDSON_URL LAYERCI MAGNUM NETLIFY NEVERCODE PROW_JOB_ID RELEASE_BUILD_ID " +
	"RENDER RWX SAILCI SCREWDRIVER SEMAPHORE STRIDER TEAMCITY_VERSION TRAVIS VELA NOW_BUILDER VERCEL APPCENTER_BUILD_ID XCS"

// signsOfCI lists the variables that would make a program think that it runs in CI.
func (e environment) signsOfCI() []string {
	// Both packages take this as the last word.
	if e["CI"] == "false" {
		return nil
	}
	known := strings.Fields(ciVariables)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e)), func(name string) bool {
		return !strings.HasPrefix(name, "CI_") && !slices.Contains(known, name)
	})
}
