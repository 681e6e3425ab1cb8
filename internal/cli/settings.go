package cli

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// serverSettings are the flags of every command that hosts sessions. Each has an environment variable, since that is
// all that some hosts can set.
type serverSettings struct {
	flags       *pflag.FlagSet
	variables   map[string]string
	maxSessions int
	ttlSeconds  float64
	toolset     string
	settle      string
	logLevel    string
}

func addServerSettings(flags *pflag.FlagSet) *serverSettings {
	s := &serverSettings{flags: flags, variables: map[string]string{}}
	flags.IntVar(&s.maxSessions, "max-sessions", session.DefaultMaxSessions, "most sessions at once")
	flags.Float64Var(&s.ttlSeconds, "session-ttl", session.DefaultTTL.Seconds(), "close a session after this many `seconds` without a call; 0 is never")
	flags.StringVar(&s.toolset, "toolset", tools.ToolsetNames()[0], "the tools to offer: "+strings.Join(tools.ToolsetNames(), ", "))
	flags.StringVar(&s.settle, "settle", "auto", "how to tell that a program has reacted: auto (ask the kernel where possible), quiet (a pause in output)")
	flags.StringVar(&s.logLevel, "log-level", "warn", "what to log on stderr: debug, info, warn, error")
	s.bind("max-sessions", "MCP_TUI_MAX_SESSIONS")
	s.bind("session-ttl", "MCP_TUI_SESSION_TTL_S")
	s.bind("toolset", "MCP_TUI_TOOLSET")
	s.bind("settle", "MCP_TUI_SETTLE")
	s.bind("log-level", "MCP_TUI_LOG_LEVEL")
	return s
}

// bind gives a flag its variable.
func (s *serverSettings) bind(name, variable string) {
	s.variables[name] = variable
	s.flags.Lookup(name).Usage += " [$" + variable + "]"
}

// daemonFlags passes the settings of sessions on to a daemon that this process starts.
func (s *serverSettings) daemonFlags() []string {
	var flags []string
	for _, name := range [...]string{"max-sessions", "session-ttl", "settle", "log-level"} {
		flags = append(flags, "--"+name+"="+s.flags.Lookup(name).Value.String())
	}
	return flags
}

func duration(seconds float64) time.Duration {
	const tenYears = 10 * 365 * 24 * 3600
	return time.Duration(min(seconds, tenYears) * float64(time.Second))
}

// apply checks the settings and starts logging. A flag wins over its variable.
func (s *serverSettings) apply() (*tools.Toolset, session.Config, error) {
	source := map[string]string{}
	for name, variable := range s.variables {
		source[name] = "--" + name
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" && !s.flags.Changed(name) {
			if source[name] = variable; s.flags.Set(name, value) != nil {
				return nil, session.Config{}, fmt.Errorf("%s is %q, which is not a value of the kind that --%s takes", variable, value, name)
			}
		}
	}
	var level slog.Level
	toolset, err := tools.Lookup(s.toolset)
	switch {
	case err != nil:
		err = fmt.Errorf("%s: %w", source["toolset"], err)
	case s.maxSessions < 1:
		err = fmt.Errorf("%s is %d, but must be at least 1", source["max-sessions"], s.maxSessions)
	case !(s.ttlSeconds >= 0):
		err = fmt.Errorf("%s is %v, but must be seconds, or 0 for never", source["session-ttl"], s.ttlSeconds)
	case s.settle != "auto" && s.settle != "quiet":
		err = fmt.Errorf("%s is %q, but must be auto or quiet", source["settle"], s.settle)
	case level.UnmarshalText([]byte(s.logLevel)) != nil:
		err = fmt.Errorf("%s is %q, but must be debug, info, warn or error", source["log-level"], s.logLevel)
	}
	if err != nil {
		return nil, session.Config{}, err
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})))
	return toolset, session.Config{
		MaxSessions: s.maxSessions, TTL: duration(s.ttlSeconds),
		QuietWindow: s.settle == "quiet", Logger: slog.Default(),
	}, nil
}
