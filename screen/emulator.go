// Package screen emulates a terminal: a program's output goes in, and immutable snapshots and the answers to its
// queries come out. It does no I/O and has no clocks or goroutines.
package screen

import (
	"cmp"
	"fmt"
)

// Kind names an emulator.
type Kind string

// The emulators.
const (
	Builtin Kind = "builtin" // follows xterm
	VT10x   Kind = "vt10x"   // draws as github.com/hinshun/vt10x does, for suites recorded against it
)

// The largest screen. The smallest is 1x1.
const (
	MaxWidth  = 1000
	MaxHeight = 500
)

// Emulator is a virtual terminal. It is not safe for concurrent use, but the snapshots and lines that it returns are.
type Emulator interface {
	// Feed interprets a program's output. Where the output is split between calls makes no difference.
	Feed(output []byte)
	// TakeReplies returns the answers to queries since the last call, or nil. The caller owns them.
	TakeReplies() []byte
	// TakeShellMark returns the latest mark since the last call, or the zero value.
	TakeShellMark() ShellMark
	// Resize reflows the text to a new size, clamped to the limits. It ends an open frame and may renumber history.
	Resize(width, height int)
	// Modes returns the current modes, even inside a frame.
	Modes() Modes
	// Snapshot returns the screen, as the same pointer while nothing was fed. While a synchronized frame is open, that
	// is the screen from just before the frame.
	Snapshot() *Snapshot
	// OpenFrame reports whether a synchronized frame (mode 2026) is open. Each frame has its own serial.
	OpenFrame() (serial uint64, open bool)
	// EndFrame ends an open frame, for a caller that will wait no longer.
	EndFrame()
	// HistoryRange returns the numbers of the scrollback rows that are kept, which count in the order that the rows
	// scrolled off. Neither decreases, except through Resize.
	HistoryRange() (first, end uint64)
	// AppendHistory appends the scrollback rows that are kept from from up to, but without, to.
	AppendHistory(dst []Line, from, to uint64) []Line

	sealed()
}

// Options is what a terminal starts with, and returns to when it is reset.
type Options struct {
	Profile Profile
	Theme   Theme
	// Graphemes turns on mode 2027, in which a whole grapheme cluster is one cell. VT10x does not have it.
	Graphemes bool
}

// New returns a blank terminal.
func New(kind Kind, width, height int) (Emulator, error) {
	return NewWith(kind, width, height, Options{})
}

// NewWith is New with options.
func NewWith(kind Kind, width, height int, options Options) (Emulator, error) {
	palette := themes[cmp.Or(options.Theme, "xterm")]
	profile, known := options.Profile.lookUp()
	switch {
	case width < 1 || width > MaxWidth || height < 1 || height > MaxHeight:
		return nil, fmt.Errorf("a screen of %dx%d is outside 1x1 to %dx%d", width, height, MaxWidth, MaxHeight)
	case palette == nil:
		return nil, fmt.Errorf("unknown theme %q: use xterm, dark or light", options.Theme)
	case !known:
		return nil, fmt.Errorf("unknown terminal %q: use %s, %s, %s or %s", options.Profile, Xterm, Modern, Basic, Silent)
	case kind != Builtin && kind != VT10x:
		return nil, fmt.Errorf("unknown emulator %q: use %s or %s", kind, Builtin, VT10x)
	case kind == VT10x && options.Graphemes:
		return nil, fmt.Errorf("graphemes needs the emulator %s: %s gives every character a cell", Builtin, VT10x)
	case kind == VT10x && (options.Profile == Modern || options.Profile == Basic):
		return nil, fmt.Errorf("the terminal %s needs the emulator %s: %s draws in only one way",
			options.Profile, Builtin, VT10x)
	}
	modes := defaultModes
	modes.set(modeGraphemes, options.Graphemes || profile.features&graphemeWidths != 0)
	t := newTerminal(width, height, profile, palette(), modes)
	if kind == VT10x {
		return newVT10x(t), nil
	}
	return t, nil
}

func clamp(value, low, high int) int { return max(low, min(value, high)) }
