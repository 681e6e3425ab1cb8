package tools

import (
	"github.com/mcp-tui-test/mcp-tui-test/pty"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

type statusOut struct {
	sessionStatus
	Alive   bool     `json:"alive"`
	Stopped bool     `json:"stopped" doc:"Suspended, as by SIGSTOP."`
	PID     *int     `json:"pid"`
	Elapsed *float64 `json:"elapsed" doc:"The program's seconds since its launch."`
	pacing
	ending
	doing
	Processes     []listedProcess   `json:"processes" doc:"The program and its descendants, parents first; at most 50."`
	Width         *int              `json:"width"`
	Height        *int              `json:"height"`
	CursorRow     *int              `json:"cursor_row"`
	CursorCol     *int              `json:"cursor_col"`
	CursorVisible bool              `json:"cursor_visible"`
	CursorShape   *string           `json:"cursor_shape" enum:"block underline bar"`
	Title         *string           `json:"title"`
	AltScreen     bool              `json:"alt_screen"`
	Modes         []string          `json:"modes" doc:"The terminal modes that are on, such as bracketed_paste."`
	Canonical     *bool             `json:"canonical" doc:"Input is read by the line; false in raw mode."`
	Echo          *bool             `json:"echo" doc:"The terminal echoes input."`
	Bells         int               `json:"bells" doc:"How often the bell has rung."`
	Clipboard     *string           `json:"clipboard" doc:"What the program last copied with OSC 52."`
	Unrestored    []string          `json:"unrestored" doc:"What a shell would find wrong if the program ended now: raw_mode, no_echo, hidden_cursor, alt_screen, mouse, bracketed_paste, kitty_keyboard, modify_other_keys."`
	Output        *outputCounts     `json:"output" doc:"What the program has written since the last input."`
	State         map[string]string `json:"state" doc:"What the program has published with OSC 1337 SetUserVar."`
	Images        []shownImage      `json:"images" doc:"The pictures on the screen of a modern terminal, from the top left."`
}

type shownImage struct {
	Protocol string `json:"protocol" enum:"kitty sixel"`
	Row      int    `json:"row"`
	Col      int    `json:"col"`
	Width    int    `json:"width" doc:"In cells, as far as it is on the screen."`
	Height   int    `json:"height"`
}

func shownImages(snapshot *screen.Snapshot) (images []shownImage) {
	for _, picture := range snapshot.ImagesByPlace() {
		images = append(images, shownImage{string(picture.Protocol), picture.Row, picture.Col, picture.Width, picture.Height})
	}
	return images
}

type outputCounts struct {
	Bytes  int `json:"bytes"`
	Clears int `json:"clears" doc:"Erases of the whole screen outside a synchronized frame."`
	Frames int `json:"frames" doc:"Synchronized frames."`
}

func getStatus() *Tool {
	return define(definition[inSession, statusOut]{
		Tool: Tool{
			Name: "get_status", Title: "Get the status", ReadOnly: true,
			Description: "Return what each process is doing, and the exit status, size, cursor, " +
				"title, modes, bells, clipboard and published state.",
		},
		run: func(c *call, _ *inSession, out *statusOut) error {
			out.fill(c)
			return nil
		},
	})
}

func (out *statusOut) fill(c *call) {
	c.activity()
	exit, exited := drainedExit(c.session)
	snapshot, output := c.session.Screen(), c.session.OutputSinceInput()
	*out = statusOut{
		Alive: !exited, PID: new(c.session.PID()), ending: endingOf(exit, exited), Width: &snapshot.Width, Height: &snapshot.Height,
		CursorRow: &snapshot.Cursor.Row, CursorCol: &snapshot.Cursor.Col, CursorVisible: snapshot.Cursor.Visible,
		CursorShape: new([...]string{screen.CursorBlock: "block", screen.CursorUnderline: "underline", screen.CursorBar: "bar"}[snapshot.Cursor.Shape]),
		Unrestored:  c.session.Unrestored(), Output: &outputCounts{output.Bytes, output.Clears, output.Frames},
		Stopped: c.session.Stopped(), Elapsed: c.elapsed(), pacing: c.pacing(), Processes: c.listProcesses(),
		Title: &snapshot.Title, AltScreen: snapshot.Modes.AltScreen, Modes: snapshot.Modes.Names(),
		Bells: snapshot.Bells, Clipboard: snapshot.Clipboard, State: snapshot.Vars, Images: shownImages(snapshot),
	}
	if discipline := c.session.Discipline(); discipline != (pty.Discipline{}) {
		out.Canonical, out.Echo = &discipline.Canonical, &discipline.Echo
	}
}
