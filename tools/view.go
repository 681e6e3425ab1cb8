package tools

import (
	"cmp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
)

const noView, viewOfChanges, viewOfScreen = "none", "changes", "screen"

// viewing is embedded in the arguments of a tool that can return the view.
type viewing struct {
	View string `json:"view" enum:"none changes screen" unlisted:"doc" doc:"Return the screen or its changes, with the highlights marked."`
}

func (in *viewing) viewKind(c *call) string { return cmp.Or(in.View, c.tool.ownView, noView) }

// viewed is embedded in the result of such a tool.
type viewed struct {
	View *string `json:"view" doc:"The screen or its changes, worded for a model. Null unless asked for."`
}

func (out *viewed) setView(text string) { out.View = &text }

// addView fills in the view once a call has run, also if it failed.
func (c *call) addView(out interface{ common() *status }) {
	in, asks := c.arguments.Addr().Interface().(interface{ viewKind(*call) string })
	result, holds := out.(interface{ setView(string) })
	if !asks || !holds || c.session == nil || in.viewKind(c) == noView {
		return
	}
	var options render.ViewOptions
	if c.tool.set.bounded {
		options.MaxBytes = c.roomForView(out)
	}
	if capture, isCapture := in.(*captureIn); isCapture {
		options.FromRow = capture.FromRow
	}
	result.setView(c.session.View(c, in.viewKind(c) == viewOfChanges, options))
}
