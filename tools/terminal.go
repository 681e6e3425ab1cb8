package tools

import (
	"strconv"
	"strings"
	"syscall"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

type resizeIn struct {
	inSession
	Width  int `json:"width" required:"true" range:"1 1000"`
	Height int `json:"height" required:"true" range:"1 500"`
	capturing
}

type resizeOut struct {
	sessionStatus
	Width  *int `json:"width"`
	Height *int `json:"height"`
	settling
	captured
}

func resize() *Tool {
	return define(definition[resizeIn, resizeOut]{
		Tool: Tool{
			Name: "resize", Role: calls.Input, Title: "Resize the terminal", Idempotent: true,
			Description: "Change the terminal's size, to test a layout. Returns once the program has redrawn.",
		},
		run: runResize,
	})
}

func runResize(c *call, in *resizeIn, out *resizeOut) (err error) {
	if out.Settled, err = c.session.Resize(c, in.Width, in.Height); err != nil {
		return err
	}
	out.Width, out.Height = &in.Width, &in.Height
	out.fill(c, in.Capture)
	return nil
}

type sendSignalIn struct {
	inSession
	Signal string `json:"signal" required:"true" doc:"Such as SIGTERM, SIGINT or SIGKILL."`
	viewing

	signal syscall.Signal
}

func (in *sendSignalIn) check() error {
	name := "SIG" + strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(in.Signal)), "SIG")
	var known []string
	for signal := syscall.Signal(1); host.SignalName(signal) != ""; signal++ {
		if known = append(known, host.SignalName(signal)); name == host.SignalName(signal) || name == "SIG"+strconv.Itoa(int(signal)) {
			in.signal = signal
			return nil
		}
	}
	return fault.InvalidArgument.Errorf("signal %q is unknown%s", fault.Brief(in.Signal), fault.DidYouMean(name, known))
}

func sendSignal() *Tool {
	return define(definition[sendSignalIn, settledOut]{
		Tool: Tool{
			Name: "send_signal", Role: calls.Input, Title: "Send a signal", Destructive: true,
			Description: "Send a signal to the foreground process group, and let it react.",
		},
		run: func(c *call, in *sendSignalIn, out *settledOut) (err error) {
			out.Settled, err = c.session.Signal(c, in.signal)
			return err
		},
	})
}
