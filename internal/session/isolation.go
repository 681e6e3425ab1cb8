package session

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
)

// These would lead a program back to the person's own settings, history or repository, whatever HOME says.
var (
	personalVariables = []string{
		"HOME", "TZ", "OLDPWD", "CDPATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_DIRS",
		// Shells and line editors.
		"ZDOTDIR", "BASH_ENV", "PROMPT_COMMAND", "PS1", "HISTFILE", "INPUTRC", "EDITRC", "STARSHIP_CONFIG",
		// Editors and pagers.
		"EDITOR", "VISUAL", "PAGER", "MANPAGER", "VIMINIT", "EXINIT", "MYVIMRC", "NVIM", "NVIM_APPNAME", "LESS", "LESSKEY", "LESSKEYIN",
		"LESSHISTFILE", "LESSOPEN", "LESSCLOSE",
		// Interpreters' prompts and database clients.
		"PYTHONSTARTUP", "PYTHON_HISTORY", "IPYTHONDIR", "NODE_REPL_HISTORY", "IRBRC", "PSQLRC", "PSQL_HISTORY", "PGPASSFILE",
		"PGSERVICEFILE", "MYSQL_HISTFILE", "SQLITE_HISTORY", "REDISCLI_HISTFILE",
		// Credentials.
		"GNUPGHOME", "SSH_AUTH_SOCK", "NETRC", "KUBECONFIG", "DOCKER_CONFIG", "GH_CONFIG_DIR", "AWS_CONFIG_FILE",
		"AWS_SHARED_CREDENTIALS_FILE", "CLOUDSDK_CONFIG", "AZURE_CONFIG_DIR", "CODEX_HOME", "CLAUDE_CONFIG_DIR",
		// Other terminal programs.
		"HTOPRC", "TIGRC_USER", "LG_CONFIG_FILE", "RIPGREP_CONFIG_PATH", "BAT_CONFIG_PATH", "BAT_CONFIG_DIR", "YAZI_CONFIG_HOME",
		"K9S_CONFIG_DIR", "TASKRC", "TASKDATA",
	}
	// Git sets some of its own for a hook, and a test's git would then change the person's repository.
	personalPrefixes = []string{"GIT_", "FZF_"}
	// These are about how git itself is installed.
	impersonalVariables = []string{"GIT_EXEC_PATH", "GIT_TEMPLATE_DIR", "GIT_SSL_CAINFO", "GIT_CONFIG_NOSYSTEM"}
	// namesSettings finds the like variables of other programs.
	namesSettings = regexp.MustCompile(`^ENV$|RC(_?FILE)?$|CONFIG|_HISTORY|HISTFILE`)
)

// isPersonal is given the person's home folder, or "".
func isPersonal(name, value, home string) bool {
	if home != "" && namesSettings.MatchString(name) && strings.HasPrefix(value, filepath.Clean(home)+"/.") {
		return true
	}
	hasPrefix := slices.ContainsFunc(personalPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	return slices.Contains(personalVariables, name) || hasPrefix && !slices.Contains(impersonalVariables, name)
}

// IsolatedFolders have fixed names, since programs show them.
func IsolatedFolders(scratch string) (workDir, home string) {
	return filepath.Join(scratch, "work"), filepath.Join(scratch, "home")
}

// Isolate makes an empty working folder and home in a scratch folder, and gives the environment that goes with them.
func Isolate(scratch string, environment []string) (workDir string, isolated []string, err error) {
	workDir, home := IsolatedFolders(scratch)
	personalHome := ""
	for _, entry := range environment {
		if value, isHome := strings.CutPrefix(entry, "HOME="); isHome {
			personalHome = value
		}
	}
	isolated = slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return isPersonal(name, value, personalHome)
	})
	if err := cmp.Or(os.Mkdir(home, 0o700), os.Mkdir(workDir, 0o777)); err != nil {
		return "", nil, fault.IOError.Errorf("cannot isolate the program: %w", err)
	}
	return workDir, append(isolated, "HOME="+home, "TZ=UTC"), nil
}

// Isolate gives the launch a scratch folder of its own, with a home in it, and the working folder unless keepsDir.
func (spec *Spec) Isolate(keepsDir bool) (err error) {
	if spec.Scratch, err = files.NewScratch(); err != nil {
		return fault.IOError.Errorf("%w", err)
	}
	workDir, environment, err := Isolate(spec.Scratch, spec.BaseEnv)
	if spec.BaseEnv = environment; !keepsDir {
		spec.Dir = workDir
	}
	return err
}

// RemoveScratch undoes Isolate. The session of a launch that succeeds does that itself.
func (spec *Spec) RemoveScratch() {
	if spec.Scratch != "" {
		files.RemoveScratch(spec.Scratch)
	}
}
