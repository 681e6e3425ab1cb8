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
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Terminal is a program and its screen.
type Terminal struct {
	t testing.TB
	// test makes the calls and has the verdict. This package only reports what it answers.
	test    *tools.Test
	session *session.Session
	group   *group
	// explained says that a failure has shown the screen already.
	explained bool
}

// Option changes how a program is launched.
type Option func(*launch)

type launch struct {
	calls.LaunchTUI
	// more has what Argument gives.
	more rawjson.Object
}

// Size sets the terminal's size. The default is 80 by 24.
func Size(width, height int) Option {
	return func(l *launch) { l.Dimensions = fmt.Sprintf("%dx%d", width, height) }
}

// Dir sets the program's working folder. The default is the test's.
func Dir(path string) Option { return func(l *launch) { l.Cwd = path } }

// Env sets an environment variable for the program, which inherits the test's others.
func Env(name, value string) Option { return func(l *launch) { l.Env[name] = value } }

// Theme sets the terminal's colours, which a program can ask for: "xterm", the default, "dark" or "light".
func Theme(name string) Option { return func(l *launch) { l.Theme = name } }

// Graphemes has the terminal measure an emoji sequence as one character, as current terminals do.
func Graphemes() Option { return func(l *launch) { l.Graphemes = true } }

// TerminalKind sets what the terminal has and answers: "xterm", the default, "modern", "basic" or "silent".
func TerminalKind(name string) Option { return func(l *launch) { l.Terminal = name } }

// ReplyDelay holds each of the terminal's answers back for that much of the program's time.
func ReplyDelay(delay time.Duration) Option {
	return func(l *launch) { l.ReplyDelay = delay.Seconds() }
}

// Timeout bounds each wait. The default is 10 seconds, and the limit 10 minutes.
func Timeout(limit time.Duration) Option { return func(l *launch) { l.Timeout = new(limit.Seconds()) } }

// Launch starts a command line, which may use shell syntax, and returns once the program has drawn and is waiting.
// The test's cleanup ends the program and all its descendants.
func Launch(t testing.TB, command string, options ...Option) *Terminal {
	t.Helper()
	arguments := launch{LaunchTUI: calls.LaunchTUI{Command: command, Env: map[string]string{}}}
	for _, option := range options {
		option(&arguments)
	}
	term := &Terminal{t: t, group: join(t), test: tools.NewTest(session.NewManager(session.Config{}), tools.TestSettings{})}
	term.group.add(term)
	t.Cleanup(func() {
		t.Helper()
		defer term.group.leave(t)
		term.end()
	})
	if arguments.Isolate {
		work, home := Folders(t)
		arguments.Cwd, arguments.Env["HOME"] = cmp.Or(arguments.Cwd, work), cmp.Or(arguments.Env["HOME"], home)
	}
	all := rawjson.ObjectOf(rawjson.Encode(arguments.LaunchTUI))
	for _, argument := range arguments.more {
		all.Set(argument.Name, argument.Value)
	}
	term.callByName("Launch", calls.LaunchTUITool, all.Raw())
	term.session = term.test.Newest("")
	return term
}

// do makes a call for a method, and fails the test unless that holds.
func do[R any](term *Terminal, method string, call calls.Call[R]) R {
	term.t.Helper()
	result, err := call.Do(inOurWords(), term.caller())
	if err != nil {
		term.fail(method, err.Error())
	}
	return result
}

// callByName is do for arguments that the user has encoded.
func (term *Terminal) callByName(method, tool string, arguments json.RawMessage) json.RawMessage {
	term.t.Helper()
	result, err := term.caller()(inOurWords(), tool, arguments)
	if err != nil {
		term.fail(method, err.Error())
	} else if status := calls.Decode[calls.Status](result); !status.Success {
		term.fail(method, status.Error)
	}
	return result
}

func (term *Terminal) caller() calls.Caller {
	return term.test.Caller(tools.Step{Source: callersLine(), SetByTest: setByTest()})
}

var vocabulary = fault.Vocabulary{
	Tools:     map[string]string{tools.ExpectExit{}.Tool(): "ExpectExit or ExpectSignal"},
	Arguments: map[string]string{"timeout": "the Timeout option", "isolate": "Isolate"},
	Screen:    "the screen below",
}

// inOurWords does not use the test's own context. That has ended when its cleanups run, and they may still use the terminal.
func inOurWords() context.Context { return fault.WithVocabulary(context.Background(), vocabulary) }

// callersLine is the line of the user's code that has called this package.
func callersLine() string {
	var counters [16]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters[:])])
	ours := reflect.TypeFor[Terminal]().PkgPath() + "."
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.HasPrefix(frame.Function, "testing.") {
			break
		}
		if !strings.HasPrefix(frame.Function, ours) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}
