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
)

const (
	runStep   = "run"
	writeStep = "write_files"
	fileStep  = "assert_file"

	maxTimeoutSeconds = 600
	// Neither a file nor a command says when it has changed, so they are tried again after pauses that double.
	firstRetry, slowestRetry = 5 * time.Millisecond, 200 * time.Millisecond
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
	if valid := err == nil && seconds >= 0 && seconds <= maxTimeoutSeconds; !valid {
		return 0, fmt.Errorf("timeout is %s, but must be from 0 to %d seconds", fault.Brief(written), maxTimeoutSeconds)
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
	for _, p := range slices.Backward(r.programs) {
		if p.closed || p.HasEnded() {
			continue
		}
		timeout, _ := timeoutOf(arguments, p.Spec.Timeout)
		if outcome := p.poll(ctx, timeout, holds); outcome == session.Found {
			return
		} else if outcome == session.TimedOut {
			insist = false
			break
		}
	}
	var timeout time.Duration
	if insist {
		timeout, _ = timeoutOf(arguments, session.DefaultTimeout)
	}
	end := time.Now().Add(timeout)
	for pause := firstRetry; ctx.Err() == nil && !holds() && time.Now().Before(end); pause = min(2*pause, slowestRetry) {
		select {
		case <-time.After(min(pause, time.Until(end))):
		case <-ctx.Done():
		}
	}
}

// poll asks while the program runs. A pause is over by its clock or the real one, since a virtual clock stops at the timeout.
func (p *program) poll(ctx context.Context, timeout time.Duration, holds func() bool) session.Outcome {
	var due time.Duration
	var reallyDue time.Time
	pause := firstRetry
	_, outcome, _ := p.Await(ctx, session.Wait{Timeout: timeout, Holds: func(seen session.Observation) (bool, time.Duration) {
		switch {
		case seen.Ended:
			return false, 0
		case seen.At < due && time.Now().Before(reallyDue):
			return false, due - seen.At
		}
		due, reallyDue, pause = seen.At+pause, time.Now().Add(pause), min(2*pause, slowestRetry)
		return holds(), due - seen.At
	}})
	return outcome
}
