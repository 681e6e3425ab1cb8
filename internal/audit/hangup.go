package audit

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// hangupPatience is the program's time to end once its terminal has closed.
const hangupPatience = 3 * time.Second

func (a *auditor) checkHangup(ctx context.Context) error {
	closing := calls.CloseTerminal{Timeout: new(hangupPatience.Seconds())}
	var result calls.CloseTerminalResult
	var closeErr error
	// A shell passes the hang-up on to the whole job. Without one only the first process would hear of it.
	file := wrapped(a.route.upTo(a.lastStop()), "(%s\n); exit",
		"The shell around it passes the hang-up on, as a person's does.")
	err := a.route.probe(ctx, file, func(p *trial.Program, _ trial.Reaction) {
		result, closeErr = closing.Do(ctx, p.Caller)
	})
	survivors := result.Survivors
	if len(survivors) == 0 {
		return cmp.Or(err, closeErr)
	}
	// The last is a child rather than the shell that waits for it.
	worst, does := survivors[len(survivors)-1], "was still running, with no terminal to serve"
	for _, survivor := range survivors {
		if survivor.Busy {
			worst, does = survivor, "kept the processor busy"
		}
	}
	a.found = append(a.found, Flaw{
		Message: fmt.Sprintf("%v s after the terminal was closed %s, `%s` %s.",
			hangupPatience.Seconds(), a.route.where(a.lastStop()), plain.Clip(plain.Line(worst.Command), 80), does),
		Scenario:  extended(file, trial.Step(closing, rawjson.NewMember("survivors", []string{}))),
		judgesEnd: true,
	})
	return err
}
