package tools

import (
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

var control = sync.OnceValue(func() *Toolset {
	set := &Toolset{
		Name: "control",
		Instructions: "Drives the terminal program that a person is running and watching; they see every key land, and may type too. " +
			"Begin with tui_status. Input returns once the program has reacted, so never sleep or poll: pass view=changes to see the result, " +
			"and wait for slower work with tui_wait_for. Check success in every result. Times are seconds.",
		Tools: []*Tool{tuiStatus(), tuiScreen(), tuiSendKeys(), tuiSendText(), tuiWaitFor(), tuiResize()},
	}
	for _, tool := range set.Tools {
		tool.target = controlSession
		// Each embeds inSession first.
		tool.Arguments[0].Description = "Omit for the newest program under control."
	}
	return adopt(set)
})

type tuiStatusOut struct {
	statusOut
	Running bool `json:"running" doc:"False once the program has quit, and if there is none."`
}

func tuiStatus() *Tool {
	return define(definition[inSession, tuiStatusOut]{
		Tool: Tool{
			Name: "tui_status", standsFor: "get_status", Title: "Get the status", ReadOnly: true,
			Description: "Return whether the person's program is running, with its size, cursor, title, modes and published state.",
		},
		run: func(c *call, _ *inSession, out *tuiStatusOut) error {
			out.fill(c)
			out.Running = out.Alive
			return nil
		},
	})
}

type tuiScreenIn struct {
	inSession
	captureOptions
	Format string `json:"format" enum:"plain ansi" doc:"ansi is include_ansi."`
}

func tuiScreen() *Tool {
	return define(definition[tuiScreenIn, captureOut]{
		Tool: Tool{
			Name: "tui_screen", standsFor: "capture_screen", Title: "Read the screen", ReadOnly: true,
			Description: "Return what the person sees, as text. To see which item is highlighted, set view.",
		},
		run: func(c *call, in *tuiScreenIn, out *captureOut) error {
			in.IncludeANSI = in.IncludeANSI || in.Format == "ansi"
			in.capture(c, session.Buffer, out)
			return nil
		},
	})
}

// pausing is embedded in the arguments of a tool that types.
type pausing struct {
	DelayMS int `json:"delay_ms" range:"0 600000" doc:"Least pause between keys."`
}

// send types with the pause, and gives what to record.
func (in pausing) send(c *call, typing sendKeysIn, out *sendKeysOut) (rawjson.Object, error) {
	typing.Interval = milliseconds(in.DelayMS)
	typed, err := runSendKeys(c, &typing, out)
	if in.DelayMS > 0 {
		typed.Set("interval", rawjson.Encode(typing.Interval))
	}
	return typed, err
}

type tuiSendKeysIn struct {
	inSession
	Keys []string `json:"keys" syntax:"key_name" secret:"true" required:"true" doc:"Key names: enter, esc, tab, backspace, up, pgdown, f1, ctrl+c, a character; down*3 repeats."`
	pausing
	capturing

	pieces []input.Piece
}

func (in *tuiSendKeysIn) check() (err error) {
	if len(in.Keys) == 0 {
		return fault.InvalidArgument.Errorf("keys is empty; give at least one key name")
	}
	if in.pieces, err = input.AppendKeys(nil, in.Keys...); err != nil {
		return fault.InvalidArgument.Errorf("keys: %w", err)
	}
	return nil
}

func tuiSendKeys() *Tool {
	return define(definition[tuiSendKeysIn, sendKeysOut]{
		Tool: Tool{
			Name: "tui_send_keys", Role: calls.Input, standsFor: "send_keys", Title: "Press keys", Destructive: true, OpenWorld: true,
			Description: "Press named keys. Returns once the program has reacted. To type text, use tui_send_text.",
		},
		runRecording: func(c *call, in *tuiSendKeysIn, out *sendKeysOut) (rawjson.Object, error) {
			typing := sendKeysIn{Press: in.Keys, pieces: in.pieces, capturing: in.capturing}
			return in.send(c, typing, out)
		},
	})
}

type tuiSendTextIn struct {
	inSession
	Text string `json:"text" secret:"true" required:"true" doc:"Typed as it is. A newline is Enter."`
	pausing
	capturing
}

func (in *tuiSendTextIn) check() error {
	if len(in.Text) > maxKeysBytes {
		return fault.InvalidArgument.Errorf("text is %d bytes long; the limit is 1 MiB", len(in.Text))
	}
	if count := strings.Count(in.Text, "\n"); count > input.MaxPresses {
		return fault.InvalidArgument.Errorf("text has %d newlines; the limit is %d", count, input.MaxPresses)
	}
	return nil
}

func tuiSendText() *Tool {
	return define(definition[tuiSendTextIn, sendKeysOut]{
		Tool: Tool{
			Name: "tui_send_text", Role: calls.Input, standsFor: "send_keys", Title: "Type text", Destructive: true, OpenWorld: true,
			Description: "Type text, as a person would. Returns once the program has reacted.",
		},
		runRecording: func(c *call, in *tuiSendTextIn, out *sendKeysOut) (rawjson.Object, error) {
			typing := sendKeysIn{Keys: new(input.EscapeLines(strings.ReplaceAll(in.Text, "\r\n", "\n"))), capturing: in.capturing}
			if err := typing.readKeysAndPress(); err != nil {
				return nil, err
			}
			return in.send(c, typing, out)
		},
	})
}

type tuiResizeIn struct {
	inSession
	Cols int `json:"cols" required:"true" range:"1 1000"`
	Rows int `json:"rows" required:"true" range:"1 500"`
	capturing
}

func tuiResize() *Tool {
	return define(definition[tuiResizeIn, resizeOut]{
		Tool: Tool{
			Name: "tui_resize", Role: calls.Input, standsFor: "resize", Title: "Resize the program", Idempotent: true,
			Description: "Lay the program out at another size. The person's window stays as it is, and shows what fits. " +
				"Returns once the program has redrawn.",
		},
		runRecording: func(c *call, in *tuiResizeIn, out *resizeOut) (rawjson.Object, error) {
			size := resizeIn{Width: in.Cols, Height: in.Rows, capturing: in.capturing}
			return rawjson.Object{rawjson.NewMember("width", in.Cols), rawjson.NewMember("height", in.Rows)}, runResize(c, &size, out)
		},
	})
}
