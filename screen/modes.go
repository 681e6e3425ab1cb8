package screen

// Modes holds what the program has switched on that matters outside the terminal, mostly for encoding its input.
type Modes struct {
	AltScreen        bool // the alternate screen shows
	AppCursor        bool // DECCKM
	AppKeypad        bool // DECKPAM, DECNKM
	BracketedPaste   bool // mode 2004
	FocusEvents      bool // mode 1004
	Newline          bool // LNM: Enter sends CR LF
	BackarrowSendsBS bool // DECBKM
	ReverseVideo     bool // DECSCNM
	AlternateScroll  bool // mode 1007: the wheel sends arrow keys on the alternate screen
	Mouse            MouseTracking
	MouseEncoding    MouseEncoding
	KittyFlags       uint8 // the kitty keyboard protocol's flags for the screen that shows
	ModifyOtherKeys  uint8 // xterm's level, 0 to 2
}

// MouseTracking says which mouse events the program wants.
type MouseTracking uint8

// The kinds of mouse tracking.
const (
	MouseOff    MouseTracking = iota
	MouseX10                  // mode 9: presses
	MouseNormal               // mode 1000: presses and releases
	MouseButton               // mode 1002: also motion with a button held
	MouseAny                  // mode 1003: also all other motion
)

// MouseEncoding says how mouse events are written.
type MouseEncoding uint8

// The mouse encodings.
const (
	MouseLegacy MouseEncoding = iota
	MouseUTF8                 // mode 1005
	MouseURXVT                // mode 1015
	MouseSGR                  // mode 1006
)

// Names lists what is on, in snake case. It is never nil.
func (m Modes) Names() []string {
	names := []string{}
	for _, mode := range [...]struct {
		on   bool
		name string
	}{
		{m.AltScreen, "alt_screen"},
		{m.AppCursor, "app_cursor"},
		{m.AppKeypad, "app_keypad"},
		{m.BracketedPaste, "bracketed_paste"},
		{m.FocusEvents, "focus_events"},
		{m.Newline, "newline"},
		{m.BackarrowSendsBS, "backarrow_sends_bs"},
		{m.ReverseVideo, "reverse_video"},
		{m.AlternateScroll, "alternate_scroll"},
		{m.Mouse == MouseX10, "mouse_x10"},
		{m.Mouse == MouseNormal, "mouse_normal"},
		{m.Mouse == MouseButton, "mouse_button"},
		{m.Mouse == MouseAny, "mouse_any"},
		{m.MouseEncoding == MouseUTF8, "mouse_utf8"},
		{m.MouseEncoding == MouseURXVT, "mouse_urxvt"},
		{m.MouseEncoding == MouseSGR, "mouse_sgr"},
		{m.KittyFlags != 0, "kitty_keyboard"},
		{m.ModifyOtherKeys != 0, "modify_other_keys"},
	} {
		if mode.on {
			names = append(names, mode.name)
		}
	}
	return names
}
