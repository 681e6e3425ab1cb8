package tools

import (
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

type style struct {
	FG        string  `json:"fg" doc:"default, a name such as red or bright_red, color123, or #rrggbb."`
	BG        string  `json:"bg"`
	Bold      bool    `json:"bold"`
	Dim       bool    `json:"dim"`
	Italic    bool    `json:"italic"`
	Underline bool    `json:"underline"`
	Blink     bool    `json:"blink"`
	Reverse   bool    `json:"reverse"`
	Hidden    bool    `json:"hidden"`
	Strike    bool    `json:"strike"`
	Link      *string `json:"link" doc:"The target of a hyperlink."`
}

func styleOf(s screen.Style) style {
	described := style{
		FG: s.FG.String(), BG: s.BG.String(), Underline: s.Underline != screen.NoUnderline,
		Bold: s.Attrs&screen.Bold != 0, Dim: s.Attrs&screen.Dim != 0, Italic: s.Attrs&screen.Italic != 0,
		Blink: s.Attrs&screen.Blink != 0, Reverse: s.Attrs&screen.Reverse != 0, Hidden: s.Attrs&screen.Hidden != 0,
		Strike: s.Attrs&screen.Strike != 0,
	}
	if s.Link != "" {
		described.Link = &s.Link
	}
	return described
}

// styleFilter takes the styles that agree with every part that is given.
type styleFilter struct {
	FG        *string `json:"fg,omitempty" doc:"default, red, bright_red, color123 or #rrggbb."`
	BG        *string `json:"bg,omitempty"`
	Bold      *bool   `json:"bold,omitempty"`
	Dim       *bool   `json:"dim,omitempty"`
	Italic    *bool   `json:"italic,omitempty"`
	Underline *bool   `json:"underline,omitempty"`
	Blink     *bool   `json:"blink,omitempty"`
	Reverse   *bool   `json:"reverse,omitempty"`
	Hidden    *bool   `json:"hidden,omitempty"`
	Strike    *bool   `json:"strike,omitempty"`
	Link      *string `json:"link,omitempty"`

	fg, bg *screen.Color
}

func (f *styleFilter) parseColors(argument string) (err error) {
	parse := func(name string, text *string) *screen.Color {
		if text == nil {
			return nil
		}
		color, parseErr := screen.ParseColor(*text)
		if parseErr != nil {
			err = fault.InvalidArgument.Errorf("%s.%s: %w", argument, name, parseErr)
		}
		return &color
	}
	f.fg, f.bg = parse("fg", f.FG), parse("bg", f.BG)
	return err
}

func (f *styleFilter) takes(s screen.Style) bool {
	has := func(want *bool, attr screen.Attrs) bool { return agrees(want, s.Attrs&attr != 0) }
	return agrees(f.fg, s.FG) && agrees(f.bg, s.BG) && agrees(f.Link, s.Link) &&
		agrees(f.Underline, s.Underline != screen.NoUnderline) &&
		has(f.Bold, screen.Bold) && has(f.Dim, screen.Dim) && has(f.Italic, screen.Italic) && has(f.Blink, screen.Blink) &&
		has(f.Reverse, screen.Reverse) && has(f.Hidden, screen.Hidden) && has(f.Strike, screen.Strike)
}

func agrees[T comparable](want *T, got T) bool { return want == nil || *want == got }
