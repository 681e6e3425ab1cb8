package tools

import (
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const maxKeysBytes = 1 << 20

type sendKeysIn struct {
	inSession
	Keys     *string  `json:"keys" syntax:"escaped" secret:"true" doc:"Text to type. \\n is Enter; \\r \\t \\e \\xHH \\uHHHH \\\\ are decoded. Key names are not: use press."`
	Press    []string `json:"press" syntax:"key_name" secret:"true" doc:"Keys to press after the text: enter, esc, tab, space, backspace, up, pgdown, f1, ctrl+c, alt+x, a character; down*3 repeats."`
	Sequence []string `json:"sequence" syntax:"words" secret:"true" doc:"Or text and capitalised key names, mixed: [\"ihello\",\"Escape\",\":wq\",\"Enter\"]."`
	Escapes  bool     `json:"escapes" doc:"Decode the text of sequence as that of keys."`
	Raw      bool     `json:"raw" doc:"Send keys byte for byte."`
	Paste    bool     `json:"paste" unlisted:"doc" doc:"Send keys as a terminal paste."`
	Interval seconds  `json:"interval" doc:"Least pause between keys."`
	Delay    seconds  `json:"delay" doc:"Least pause after the last key. Prefer expect."`
	Expect   *string  `json:"expect" syntax:"pattern" doc:"Then wait for this regex in new output. A shell's echo of keys is output too, so anchor it: ^42$."`
	Timeout  *seconds `json:"timeout" doc:"For the whole call. Without it, typing goes on while the program reads."`
	capturing

	// pieces is what to send, of which those from pressed on come from press.
	pieces  []input.Piece
	pressed int
	expect  *match.Pattern
}

type sendKeysOut struct {
	sessionStatus
	settling
	BytesSent int     `json:"bytes_sent"`
	Outcome   *string `json:"outcome" enum:"found timeout eof error" doc:"Of the wait for expect; null without it."`
	matched
	Screen *string `json:"screen" doc:"The screen's text, if capture was set or the wait failed."`
	viewed
}

func sendKeys() *Tool {
	return define(definition[sendKeysIn, sendKeysOut]{
		Tool: Tool{
			Name: "send_keys", Role: calls.Input, Title: "Type and press keys", Destructive: true, OpenWorld: true,
			Description: "Type text (keys), then press named keys (press). Returns once the program has reacted. " +
				"That covers computing, and timers and requests up to 0.35 s. activity says what is still pending; for that add expect.",
		},
		begin: func(in *sendKeysIn, out *sendKeysOut) {
			if in.Expect != nil {
				out.Outcome = new(string(session.Aborted))
			}
		},
		runRecording: func(c *call, in *sendKeysIn, out *sendKeysOut) (rawjson.Object, error) {
			typed, err := runSendKeys(c, in, out)
			return append(typed, c.plainArguments()...), err
		},
	})
}

func runSendKeys(c *call, in *sendKeysIn, out *sendKeysOut) (typed rawjson.Object, err error) {
	typing := session.Input{
		Strokes: in.strokes(), Interval: in.Interval.duration(), Delay: in.Delay.duration(), Timeout: in.Timeout.or(c.typingTimeout()),
		Renew: in.Timeout == nil,
	}
	waitTimeout := in.Timeout.or(c.session.Spec.Timeout)
	var expectation *expectation
	if in.expect != nil {
		query := session.Query{Pattern: in.expect, Mode: c.session.Spec.Mode, NewOnly: true}
		found := make(chan struct{})
		typing.Starting, typing.Enough = func() { expectation = startExpecting(c, query, found) }, found
	}
	sent, err := c.session.Send(c, typing)
	out.Settled, out.BytesSent = sent.Settled, sent.Bytes

	if expectation != nil && err != nil {
		expectation.finish(0)
		out.Outcome = new(string(outcomeOf(err)))
	} else if expectation != nil {
		// Typing has used real time, and on a virtual clock the timeout is the program's.
		left := waitTimeout
		if clock, _ := c.session.Clock(); clock == session.RealClock {
			left = time.Until(sent.Deadline.Add(waitTimeout - typing.Timeout))
		}
		waited := expectation.finish(left)
		err = waited.explain(c, expectation.query, waitTimeout)
		if out.Outcome = new(string(waited.outcome)); waited.outcome == session.Found {
			out.setMatch(waited.Match)
		}
	}
	if in.Capture || expectation != nil && err != nil {
		out.Screen = c.finalScreen()
	}
	return in.typed(sent.Secret), err
}

// expectation is a wait that runs while keys are sent, so that it also sees text that is soon gone again.
type expectation struct {
	query   session.Query
	timeout chan time.Duration
	result  chan textWait
}

// startExpecting closes found as soon as the text is there.
func startExpecting(c *call, query session.Query, found chan<- struct{}) *expectation {
	e := &expectation{query: query, timeout: make(chan time.Duration, 1), result: make(chan textWait, 1)}
	await := beginTextWait(c, session.Wait{Search: c.session.NewSearch(query), LaterTimeout: e.timeout})
	go func() {
		waited := textWait{outcome: session.Aborted}
		waited.err = guard(func() error {
			waited = await()
			return waited.err
		})
		if waited.outcome == session.Found {
			close(found)
		}
		e.result <- waited
	}()
	return e
}

func (e *expectation) finish(timeout time.Duration) textWait {
	e.timeout <- timeout
	return <-e.result
}

type sendCtrlIn struct {
	inSession
	Key string `json:"key" required:"true" doc:"Such as c, d or z."`
	viewing

	key input.Key
}

func (in *sendCtrlIn) check() (err error) {
	if in.key, err = input.Ctrl(in.Key); err != nil {
		return fault.InvalidArgument.Errorf("key: %w", err)
	}
	return nil
}

type settledOut struct {
	sessionStatus
	settling
	viewed
}

func sendCtrl() *Tool {
	return define(definition[sendCtrlIn, settledOut]{
		Tool: Tool{
			Name: "send_ctrl", Role: calls.Input, Title: "Press a control key", Destructive: true, OpenWorld: true,
			Description: "Press Ctrl with one key, and let the program react.",
		},
		run: func(c *call, in *sendCtrlIn, out *settledOut) (err error) {
			out.Settled, err = c.sendOne(in.key.Encode)
			return err
		},
	})
}

// typingTimeout bounds input that has no timeout of its own. A session's short timeout is meant for its waits, so this
// leaves room for one key that fails to settle, and for those after it.
func (c *call) typingTimeout() time.Duration { return max(c.session.Spec.Timeout, 2*time.Second) }

func (c *call) sendOne(encode func(screen.Modes) []byte) (settled bool, err error) {
	sent, err := c.session.Send(c, session.Input{Strokes: []session.Stroke{session.OneWrite(encode)}, Timeout: c.typingTimeout(), Renew: true})
	return sent.Settled, err
}
