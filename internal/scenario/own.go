package scenario

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const (
	runStep   = "run"
	writeStep = "write_files"
	fileStep  = "assert_file"
)

// ownStep is a step of the runner's, which no MCP client is offered. Its Tool only describes it, and cannot be called.
type ownStep struct {
	tools.Tool
	check func(rawjson.Object) error
	// take gives the result's fields, apart from success and error.
	take func(*run, context.Context, *step, rawjson.Object) (rawjson.Object, error)
}

var ownSteps = sync.OnceValue(func() []*ownStep { return []*ownStep{commandStep(), writeFilesStep(), assertFileStep()} })

// OwnSteps describes the steps that are not MCP tools.
func OwnSteps() (described []*tools.Tool) {
	for _, own := range ownSteps() {
		described = append(described, &own.Tool)
	}
	return described
}

func ownResults(fields ...tools.Field) []tools.Field {
	return append([]tools.Field{
		{Name: "success", Type: tools.Boolean, Description: "False if the step could not do its work."},
		{Name: "error", Type: tools.String, Description: "What went wrong."},
	}, fields...)
}

// ownResult gives a result in the form of a tool's.
func ownResult(fields rawjson.Object, err error) tools.Result {
	result := tools.Result{Held: err == nil && string(fields.Get("passed")) != "false"}
	status := rawjson.Object{rawjson.NewMember("success", err == nil)}
	result.Failure = fields.Text("diff")
	if err != nil {
		result.Error = err.Error()
		status = append(status, rawjson.NewMember("error", result.Error))
	}
	result.JSON = append(status, fields...).Raw()
	return result
}

func requireText(arguments rawjson.Object, name string) error {
	if arguments.Text(name) == "" {
		return fmt.Errorf("the argument %q is missing or empty", name)
	}
	return nil
}

// timeoutOf reads a number, or the text that a reference stood for.
func timeoutOf(arguments rawjson.Object, otherwise time.Duration) (time.Duration, error) {
	if !arguments.Has("timeout") {
		return otherwise, nil
	}
	written := rawjson.Display(arguments.Get("timeout"))
	seconds, err := strconv.ParseFloat(written, 64)
	if valid := err == nil && seconds >= 0 && seconds <= calls.MaxSeconds; !valid {
		return 0, fmt.Errorf("timeout is %s, but must be from 0 to %d seconds", fault.Brief(written), calls.MaxSeconds)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

func checkTimeout(arguments rawjson.Object) error {
	_, err := timeoutOf(arguments, 0)
	return err
}

// retry asks until something holds. While a program runs it waits as that session does, so that a virtual clock moves.
// Without one, only a command in the background could change the answer, so it waits only if it is told to.
func (r *run) retry(ctx context.Context, arguments rawjson.Object, insist bool, holds func() bool) {
	tryFor := func(program *session.Session, usual time.Duration) (err error) {
		timeout, _ := timeoutOf(arguments, usual)
		for retry := tools.NewRetry(program, timeout); err == nil && !holds(); {
			err = retry.Pause(ctx)
		}
		return err
	}
	for _, p := range slices.Backward(r.programs) {
		if !p.IsRemoved() && !p.HasEnded() && fault.CodeOf(tryFor(p.Session, p.Spec.Timeout)) != fault.Exited {
			return
		}
	}
	if insist {
		_ = tryFor(nil, session.DefaultTimeout)
	} else if ctx.Err() == nil {
		holds()
	}
}
