package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/config"
)

// inspectSettings are what the flags of inspect say, for the CLI and the TUI alike.
type inspectSettings struct {
	Target  client.Target
	Timeout time.Duration
	Anyway  bool
	Answers inspector.Answers

	logLevel         string
	fileRoots, roots []client.Root
	json, watch      bool
	oauth            oauthMode
	// asTask and detach are the flags of tool call.
	asTask, detach bool
}

// register declares the flags.
func (s *inspectSettings) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&s.Target.Command, "cmd", "", "start the server with this `command line`, and speak over stdio")
	flags.StringArrayVar(&s.Target.Env, "env", nil, "set `NAME=value` for the command (repeatable)")
	flags.StringVar(&s.Target.Dir, "cwd", "", "run the command in this `folder`")
	flags.StringVar(&s.Target.URL, "url", "", "reach the server at this `URL`")
	flags.StringVar((*string)(&s.Target.Transport), "transport", "", "the transport's `name`: stdio, http or sse (default: by --cmd or --url)")
	flags.StringArrayVar(&s.Target.Headers, "header", nil, "send `'Name: value'` with each HTTP request (repeatable)")
	flags.Func("oauth", "`when` to sign in to a server that wants it: auto (at a terminal), always or never (default auto)", s.setOAuth)
	flags.StringVar(&s.Target.ClientID, "oauth-client-id", "", "sign in as the client with this `ID` or metadata URL; MCP_TUI_OAUTH_SECRET holds any secret")
	flags.IntVar(&s.Target.RedirectPort, "oauth-port", 0, "have the browser return to this `port` of 127.0.0.1 (default: a free one)")
	flags.StringVar(&s.Target.Protocol, "protocol", "", "ask for this protocol `version` (default: the newest that the server has)")
	s.Timeout = time.Minute
	flags.Func("timeout", "give up on the handshake, or on a CLI request, after so many `seconds`; 0 is never (default 60)", s.setTimeout)
	flags.BoolVar(&s.json, "json", false, "print the protocol's own result")
	flags.BoolVar(&s.Anyway, "send-anyway", false, "send names, arguments and answers that the server's lists and schemas refuse")
	flags.Func("sampling-stub", "answer sampling with this `text`", s.Answers.AddText)
	flags.Func("sampling-stub-file", "answer sampling from this JSON `file`", s.Answers.AddSamplingFile)
	flags.Func("sampling-tool-use", "answer sampling with a use of a tool, `name:JSON`", s.Answers.AddToolUse)
	flags.Func("elicit-stub", "answer elicitation with this `JSON`: the form's fields, or _action and _content", s.Answers.AddElicitation)
	flags.Func("elicit-stub-file", "answer elicitation from this JSON `file`", s.Answers.AddElicitationFile)
	flags.Func("root", "offer the folder `[name=]path` as a root (repeatable)", s.addRoot)
	flags.Func("roots-file", "offer the roots in this JSON `file`", s.addRootsFile)
	flags.Func("server-log-level", "ask for the server's log from this `level`: debug to emergency", s.setLogLevel)
	flags.BoolVar(&s.watch, "watch-notifications", false, "print a line to stderr for each notification")
}

func (s *inspectSettings) setTimeout(text string) (err error) {
	if _, notNumber := strconv.ParseFloat(text, 64); notNumber == nil {
		text += "s"
	}
	if s.Timeout, err = time.ParseDuration(text); err != nil || s.Timeout < 0 {
		return errors.New("give a number of seconds, or a duration such as 2m")
	}
	return nil
}

func (s *inspectSettings) addRoot(text string) error {
	root, err := client.ParseRoot(text)
	s.roots = append(s.roots, root)
	return err
}

func (s *inspectSettings) addRootsFile(path string) error {
	roots, err := inspector.ReadRoots(path)
	s.fileRoots = append(s.fileRoots, roots...)
	return err
}

func (s *inspectSettings) setLogLevel(level string) error {
	if s.logLevel = strings.ToLower(level); !slices.Contains(client.LogLevels(), s.logLevel) {
		return fmt.Errorf("use one of %s", strings.Join(client.LogLevels(), ", "))
	}
	return nil
}

// Options returns the client's roots, log level, tokens and stubs.
func (s *inspectSettings) Options() client.Options {
	options := client.Options{Roots: slices.Concat(s.fileRoots, s.roots), LogLevel: s.logLevel, Grants: config.Tokens{}, NoOAuth: s.oauth == oauthNever}
	s.Answers.Install(&options, s.Anyway)
	return options
}
