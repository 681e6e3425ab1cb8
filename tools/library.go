package tools

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// LibraryToolset is the name of Library.
const LibraryToolset = "library"

const expectExitTool = "expect_exit"

// Library is the full toolset, with the methods of a Test as further tools. It can only be called through a Test. Our
// own libraries use it, each with the binary of its own release, so it is no published interface.
func Library() *Toolset { return library() }

var library = sync.OnceValue(func() *Toolset {
	own := []*Tool{expectExit(), expectCommand(), pauseBetweenTries(), judgeProgram(), explainFailure(), concludeTest(), summarizeSnapshots()}
	return adopt(&Toolset{Name: LibraryToolset, Tools: slices.Concat(allTools(), own)})
})

// ExpectExit is the arguments of the tool that waits for a program's end and checks it. That end is then no problem.
type ExpectExit struct {
	SessionID string `json:"session_id"`
	// Status is an exit code, or a signal's name.
	Status  string   `json:"status" required:"true"`
	Timeout *seconds `json:"timeout"`
}

func (in *ExpectExit) sessionID() string { return in.SessionID }

// Tool is the tool's name.
func (ExpectExit) Tool() string { return expectExitTool }

func expectExit() *Tool {
	return define(definition[ExpectExit, waitForOut]{
		Tool: Tool{Name: expectExitTool, Role: calls.Check, standsFor: calls.WaitForTool},
		runRecording: func(c *call, in *ExpectExit, out *waitForOut) (rawjson.Object, error) {
			recorded, wait := rawjson.Encode(calls.WaitFor{Exit: true}), conditions{Exit: true, Timeout: in.Timeout}
			if err := wait.await(c, out); err != nil {
				return rawjson.ObjectOf(recorded), err
			}
			c.session.ExpectEnd()
			return rawjson.ObjectOf(recorded), in.compare(c.session)
		},
	})
}

func (in *ExpectExit) compare(s *session.Session) error {
	exit, _ := s.Exit()
	if exit.Signal == 0 && in.Status == strconv.Itoa(exit.Code) || exit.Signal != 0 && in.Status == session.SignalName(exit.Signal) {
		return nil
	}
	return fault.Assertion.Errorf("the program %s, not %s", session.DescribeExit(exit), fault.Brief(in.Status))
}

type pauseIn struct {
	inSession
	// Wait is 0 after a wait's first try, and then what the last result gave.
	Wait    int      `json:"wait"`
	Timeout *seconds `json:"timeout"`
}

type pauseOut struct {
	sessionStatus
	Wait int `json:"wait"`
}

// pauseBetweenTries is Retry.Pause, for a condition that only the library can try.
func pauseBetweenTries() *Tool {
	return define(definition[pauseIn, pauseOut]{
		Tool: Tool{Name: "pause_between_tries", unrecorded: true},
		run: func(c *call, in *pauseIn, out *pauseOut) error {
			t := c.test
			t.mutex.Lock()
			if out.Wait = in.Wait; in.Wait < 1 || in.Wait > len(t.retries) {
				t.retries = append(t.retries, NewRetry(c.session, in.Timeout.or(c.session.Spec.Timeout)))
				out.Wait = len(t.retries)
			}
			retry := t.retries[out.Wait-1]
			t.mutex.Unlock()
			return retry.Pause(c)
		},
	})
}

// A library's server has one program, which is still of interest once its session is closed.
func (c *call) lastProgram() *session.Session {
	if programs := c.test.Programs(); len(programs) > 0 {
		return programs[len(programs)-1]
	}
	return nil
}

func judgeProgram() *Tool {
	return define(definition[struct{}, status]{
		Tool: Tool{Name: "judge_program", target: noSession},
		run: func(c *call, _ *struct{}, _ *status) error {
			if program := c.lastProgram(); program != nil {
				return c.test.Judge(c, program)
			}
			return nil
		},
	})
}

type explainIn struct {
	Message string `json:"message"`
}

type explainOut struct {
	status
	// Evidence is for the end of a message. Screen and Trace are parts of it.
	Evidence string  `json:"evidence"`
	Screen   *string `json:"screen"`
	Trace    *string `json:"trace"`
}

func explainFailure() *Tool {
	return define(definition[explainIn, explainOut]{
		Tool: Tool{Name: "explain_failure", target: noSession},
		run: func(c *call, in *explainIn, out *explainOut) error {
			evidence := c.test.Explain(c.lastProgram(), c.step.Source, in.Message)
			out.Evidence = strings.TrimRight(evidence.String(), "\n")
			if evidence.Screen != nil {
				out.Screen = new(strings.TrimRight(Evidence{Screen: evidence.Screen, Ending: evidence.Ending}.String(), "\n"))
			}
			if evidence.Trace != "" {
				out.Trace = &evidence.Trace
			}
			return nil
		},
	})
}

type concludeIn struct {
	Passed bool `json:"passed"`
}

type summaryOut struct {
	status
	// Summary is whole lines for the user, or "".
	Summary string `json:"summary"`
}

func concludeTest() *Tool {
	return define(definition[concludeIn, summaryOut]{
		Tool: Tool{Name: "conclude_test", target: noSession},
		run: func(c *call, in *concludeIn, out *summaryOut) error {
			if !in.Passed {
				c.test.Fail()
				return nil
			}
			written, err := c.test.Pass()
			out.Summary = snapfile.Summary{Written: written}.String()
			return err
		},
	})
}

type summarizeIn struct {
	// Whole has the folders whose every test has run and passed.
	Whole []string `json:"whole"`
}

func summarizeSnapshots() *Tool {
	return define(definition[summarizeIn, summaryOut]{
		Tool: Tool{Name: "summarize_snapshots", target: noSession},
		run: func(c *call, in *summarizeIn, out *summaryOut) error {
			ledger := c.test.settingsNow().Ledger
			if ledger == nil {
				return nil
			}
			summary, err := ledger.Summarize(in.Whole, nil)
			if out.Summary = summary.String(); err != nil {
				return fault.IOError.Errorf("%w", err)
			}
			return nil
		},
	})
}
