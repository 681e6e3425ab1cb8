package tools

import (
	"regexp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Other servers of these tools take plain text and milliseconds. An agent that knows those must not get a false pass.

type tuiWaitForIn struct {
	waitForIn
	Contains  *string `json:"contains" doc:"Plain text that must appear."`
	TimeoutMS *int    `json:"timeout_ms" range:"0 600000"`
}

func (in *tuiWaitForIn) check() error {
	switch {
	case in.Contains != nil && in.Text != nil:
		return fault.InvalidArgument.Errorf("contains and text exclude each other; give one")
	case in.TimeoutMS != nil && in.Timeout != nil:
		return fault.InvalidArgument.Errorf("timeout_ms and timeout exclude each other; give one")
	case in.TimeoutMS != nil:
		in.Timeout = new(milliseconds(*in.TimeoutMS))
	}
	for _, source := range []*string{in.Text, in.Absent, in.Title} {
		if source != nil && !in.Literal {
			*source = textOrPattern(*source)
		}
	}
	if in.Contains != nil {
		if in.Text = in.Contains; !in.Literal {
			in.Text = new(regexp.QuoteMeta(*in.Contains))
		}
	}
	return in.waitForIn.check()
}

// textOrPattern matches the text itself, and also what it matches as a pattern, if it is one.
func textOrPattern(source string) string {
	text := regexp.QuoteMeta(source)
	if _, err := regexp.Compile(source); err != nil || text == source {
		return text
	}
	return text + "|" + source
}

func milliseconds(count int) seconds { return seconds(count) / 1000 }

func tuiWaitFor() *Tool {
	usual := waitFor()
	return define(definition[tuiWaitForIn, waitForOut]{
		Tool: Tool{
			Name: "tui_wait_for", Role: calls.Check, standsFor: usual.Name, Title: usual.Title, ReadOnly: true,
			Description: usual.Description + " Each pattern also matches as plain text.",
		},
		begin: func(_ *tuiWaitForIn, out *waitForOut) { out.Outcome = string(session.Aborted) },
		runRecording: func(c *call, in *tuiWaitForIn, out *waitForOut) (rawjson.Object, error) {
			recorded := c.plainArguments().Without("contains", "timeout_ms")
			if in.Contains != nil {
				recorded.Set("text", rawjson.Encode(in.Text))
			}
			if in.TimeoutMS != nil {
				recorded.Set("timeout", rawjson.Encode(in.Timeout))
			}
			return recorded, in.await(c, out)
		},
	})
}
