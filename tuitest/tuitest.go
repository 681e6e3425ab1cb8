// Package tuitest tests terminal programs from go test. It runs a program in a real pseudo-terminal, on the engine of
// mcp-tui-test, inside the test's process.
//
// Every method that sends input returns once the program has reacted, so a test needs no sleep. A method that fails
// ends the test with t.Fatal, and so must be called from the test's goroutine. Any failed test shows the screen.
// Terminals share nothing, so tests may use t.Parallel.
//
// Rows and columns count terminal cells from 0.
package tuitest

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// Terminal is a program and its screen.
type Terminal struct {
	t        testing.TB
	sessions *session.Manager
	session  *session.Session
	// shown says that a failure has shown the screen already.
	shown bool
	// endJudged says that the test has spoken of the program's end.
	endJudged bool
}

// Option changes how a program is launched.
type Option func(*launch)

type launch struct {
	Command    string            `json:"command"`
	Dimensions string            `json:"dimensions,omitempty"`
	Dir        string            `json:"cwd,omitempty"`
	Env        map[string]string `json:"env"`
	Theme      string            `json:"theme,omitempty"`
	Graphemes  bool              `json:"graphemes,omitempty"`
	Timeout    *float64          `json:"timeout"`
	Clock      string            `json:"clock,omitempty"`
	Time       string            `json:"time,omitempty"`
	SettleTime *float64          `json:"settle_time,omitempty"`

	failOnCrash bool
	more        rawjson.Object
}

// Size sets the terminal's size. The default is 80 by 24.
func Size(width, height int) Option {
	return func(l *launch) { l.Dimensions = fmt.Sprintf("%dx%d", width, height) }
}

// Dir sets the program's working folder. The default is the test's.
func Dir(path string) Option { return func(l *launch) { l.Dir = path } }

// Env sets an environment variable for the program, which inherits the test's others.
func Env(name, value string) Option { return func(l *launch) { l.Env[name] = value } }

// Theme sets the terminal's colours, which a program can ask for: "xterm", the default, "dark" or "light".
func Theme(name string) Option { return func(l *launch) { l.Theme = name } }

// Graphemes has the terminal measure an emoji sequence as one character, as current terminals do.
func Graphemes() Option { return func(l *launch) { l.Graphemes = true } }

// Timeout bounds each wait. The default is 10 seconds, and the limit 10 minutes.
func Timeout(limit time.Duration) Option { return func(l *launch) { l.Timeout = new(limit.Seconds()) } }

// Launch starts a command line, which may use shell syntax, and returns once the program has drawn and is waiting.
// The test's cleanup ends the program and all its descendants.
func Launch(t testing.TB, command string, options ...Option) *Terminal {
	t.Helper()
	arguments := launch{Command: command, Env: map[string]string{}}
	for _, option := range options {
		option(&arguments)
	}
	term := &Terminal{t: t, sessions: session.NewManager(session.Config{})}
	t.Cleanup(func() {
		t.Helper()
		defer term.sessions.Shutdown()
		if term.session != nil {
			term.conclude(arguments.failOnCrash)
		}
	})
	term.call("Launch", "launch_tui", append(rawjson.ObjectOf(rawjson.Encode(arguments)), arguments.more...)...)
	var err error
	if term.session, err = term.sessions.Peek(""); err != nil {
		term.fail("Launch", err.Error())
	}
	return term
}

// call runs a tool for a method, and fails the test unless it succeeds. An assertion's verdict is left to the caller.
func (term *Terminal) call(method, tool string, arguments ...rawjson.Member) rawjson.Object {
	term.t.Helper()
	result, problem := term.try(tool, arguments...)
	if problem != "" {
		term.fail(method, problem)
	}
	return result
}

func (term *Terminal) try(tool string, arguments ...rawjson.Member) (_ rawjson.Object, problem string) {
	// The test's own context has ended by the time its cleanup functions run, and they may still use the terminal.
	ctx := fault.WithVocabulary(context.Background(), fault.Vocabulary{
		Tools: map[string]string{}, Arguments: map[string]string{"timeout": "the Timeout option"}, Screen: "the screen below",
	})
	result, err := tools.Full().Tool(tool).Call(ctx, term.sessions, tools.Request{Arguments: rawjson.Object(arguments).Raw()})
	if err != nil {
		return nil, err.Error()
	}
	return rawjson.ObjectOf(result.JSON), result.Error
}

func (term *Terminal) fail(method, message string) {
	term.t.Helper()
	term.shown = true
	term.t.Fatalf("%s: %s%s", method, plain.Text(message), term.picture())
}

func (term *Terminal) picture() string {
	if term.session == nil {
		return ""
	}
	picture := "\n" + render.Framed(term.session.Screen())
	if exit, exited := term.session.Exit(); exited {
		picture += " the program " + session.DescribeExit(exit)
	}
	return picture
}
