package scenario

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const (
	commandTimeout = 60 * time.Second
	maxOutputBytes = 1 << 20
)

func commandStep() *ownStep {
	return &ownStep{
		Tool: tools.Tool{
			Name: runStep, Description: "Run a shell command, without a terminal. The command alone will do for the arguments.",
			Arguments: []tools.Field{
				{Name: "command", Type: tools.String, Syntax: tools.Command, Required: true, Description: "A script for sh -e, which stops at the first command that fails."},
				{Name: "cwd", Type: tools.String, Description: "Default the test's working folder."},
				{Name: "env", Type: tools.Object, Description: "Variables to add."},
				{Name: "unset_env", Type: tools.Array, Description: "Variables not to inherit."},
				{Name: "retry", Type: tools.Boolean, Description: "Run it again until the step holds, as an assertion does."},
				{Name: "timeout", Type: tools.Number, Description: "Default 60. With retry, how long to try again: default the session's."},
			},
			Results: ownResults(
				tools.Field{Name: "exit_code", Type: tools.Integer, Description: "Null if a signal ended it."},
				tools.Field{Name: "signal", Type: tools.String, Description: "The signal that ended it, such as SIGSEGV."},
				tools.Field{Name: "stdout", Type: tools.String, Description: "Its last 1 MiB."},
				tools.Field{Name: "stderr", Type: tools.String, Description: "Its last 1 MiB."},
			),
		},
		check: func(arguments rawjson.Object) error {
			return errors.Join(requireText(arguments, "command"), checkTimeout(arguments))
		},
		take: (*run).runCommand,
	}
}

// commandArguments are those of run, apart from its timeout.
type commandArguments struct {
	Command  string            `json:"command"`
	Cwd      string            `json:"cwd"`
	Env      map[string]string `json:"env"`
	UnsetEnv []string          `json:"unset_env"`
	Retry    bool              `json:"retry"`
}

// commandResult is what run gives.
type commandResult struct {
	ExitCode int    `json:"exit_code"`
	Signal   string `json:"signal"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
}

func (r *run) runCommand(ctx context.Context, s *step, arguments rawjson.Object) (result rawjson.Object, err error) {
	timeout, _ := timeoutOf(arguments, commandTimeout)
	in := calls.Decode[commandArguments](arguments.Raw())
	if !in.Retry {
		return r.execute(ctx, in, timeout)
	}
	err = ctx.Err()
	r.retry(ctx, arguments, true, func() bool {
		result, err = r.execute(ctx, in, max(timeout, commandTimeout))
		return err != nil || s.objection(ownResult(result, nil), r.vars) == ""
	})
	return result, err
}

// execute returns when the command's shell has ended. What that left in the background lasts as long as the test.
func (r *run) execute(ctx context.Context, in commandArguments, timeout time.Duration) (rawjson.Object, error) {
	dir := r.locate(in.Cwd)
	if !host.CanEnter(dir) {
		return nil, fmt.Errorf("cwd %q is not a folder that can be reached; create it, or give another", dir)
	}
	env := append(without(r.environment, append(in.UnsetEnv, "PWD")...), "PWD="+dir)
	for name, value := range in.Env {
		env = append(without(env, name), name+"="+value)
	}
	// With pipes for its output, a process in the background would keep the step from ending.
	var outputs [2]*os.File
	for i := range outputs {
		file, err := os.CreateTemp("", "tui-run-")
		if err != nil {
			return nil, err
		}
		defer file.Close()
		_ = os.Remove(file.Name())
		outputs[i] = file
	}
	command, err := pty.StartCommand(pty.CommandConfig{
		Path: "/bin/sh", Args: []string{"/bin/sh", "-ec", in.Command, "sh"}, Dir: dir, Env: env,
		Stdout: outputs[0], Stderr: outputs[1],
	})
	if err != nil {
		return nil, err
	}
	end := func() { _ = command.Close() }
	if in.Retry {
		defer end()
	} else {
		r.cleanUps = append(r.cleanUps, end)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	stop := context.AfterFunc(limited, end)
	exit := command.Wait()
	result := rawjson.Object{rawjson.NewMember("stdout", readEnd(outputs[0])), rawjson.NewMember("stderr", readEnd(outputs[1]))}
	if ctx.Err() != nil {
		return result, errors.New("the command was interrupted")
	}
	if !stop() {
		return result, fmt.Errorf("the command did not finish within %v; raise timeout, or end it with & to leave it running%s", timeout, describeOutput(result.Raw()))
	}
	if !in.Retry && command.LeftSomething() {
		reason := "the command `" + fault.Brief(in.Command) + "` has left something running in the background"
		r.judge.Sessions.KeepPace(reason, command.Gone())
	}
	return append(endingFields(exit), result...), nil
}

func without(environment []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

func readEnd(file *os.File) string {
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	data, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-maxOutputBytes, 0), maxOutputBytes))
	return string(data)
}

func endingFields(exit pty.Exit) rawjson.Object {
	if exit.Signal != 0 {
		return rawjson.Object{rawjson.NewMember("signal", session.SignalName(exit.Signal))}
	}
	return rawjson.Object{rawjson.NewMember("exit_code", exit.Code)}
}

// commandFailure describes an ending that is not a success, unless the step's want speaks of it.
func commandFailure(s *step, result json.RawMessage) string {
	switch ended := calls.Decode[commandResult](result); {
	case ended.Signal != "" && !s.wants("signal"):
		return "the command was ended by " + ended.Signal
	case ended.ExitCode != 0 && !s.wants("exit_code"):
		return fmt.Sprintf("the command exited with status %d", ended.ExitCode)
	}
	return ""
}

// describeOutput gives the last lines of a command's output, to follow a message.
func describeOutput(result json.RawMessage) (text string) {
	const maxLines, maxLineBytes = 15, 300
	printed := calls.Decode[commandResult](result)
	for _, stream := range [...]struct{ name, output string }{{"stdout", printed.Stdout}, {"stderr", printed.Stderr}} {
		if output := strings.TrimRight(stream.output, "\n"); output != "" {
			lines := strings.Split(output, "\n")
			text += "\n" + stream.name + ":"
			for _, line := range lines[max(len(lines)-maxLines, 0):] {
				text += "\n  " + plain.Text(plain.Clip(line, maxLineBytes))
			}
		}
	}
	return text
}
