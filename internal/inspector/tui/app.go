// Package tui is the inspector's terminal interface: a stack of screens in one frame.
package tui

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// Config is what the command line settles.
type Config struct {
	// Target is connected to at once, if it has an address.
	Target client.Target
	// Options may hold stubs, which then answer in place of the screens.
	Options client.Options
	// Timeout bounds a handshake. Calls wait until they are cancelled.
	Timeout time.Duration
}

// A screen is one model of the stack. The top one is drawn and gets the keys.
type screen interface {
	title() ui.Line
	view(width, height int) []ui.Line
	help() []ui.Key
	// key reports whether it used the key. If not, the keys common to all screens apply.
	key(tea.KeyPressMsg) bool
}

// What a screen may do besides.
type (
	// A typist takes pasted text, and says what its field is for.
	typist interface {
		paste(text string)
		hint() string
	}
	// A follower shows what arrives from the server.
	follower interface{ refresh() }
	// A poller asks the server about what it shows, while it is on top.
	poller interface{ poll() }
	// A closer has work to end when it leaves the stack.
	closer interface{ close() }
)

// An update is a message that changes the screens. It is how other goroutines get onto the interface's.
type update func()

// refreshInterval bounds how often a flood of messages is drawn.
const refreshInterval = 40 * time.Millisecond

type app struct {
	ctx     context.Context
	config  Config
	send    func(tea.Msg)
	screens []screen
	link    *link // the latest connection, or attempt at one
	status  ui.Line
	// recordings are the latest sessions, oldest first.
	recordings []*recording

	width, height int
	commands      []tea.Cmd
	wakeups       chan struct{}
	// unfinished counts the servers still to be stopped and the files still to be written.
	unfinished sync.WaitGroup
}

// Run shows the inspector until the person quits or ctx ends, and then stops its servers.
func Run(ctx context.Context, config Config) error {
	ctx, cancel := context.WithCancel(ctx)
	a := &app{ctx: ctx, config: config, wakeups: make(chan struct{}, 1)}
	defer a.keepUnexported(os.Stderr)
	defer a.unfinished.Wait()
	defer cancel()
	program := tea.NewProgram(a, tea.WithContext(ctx), tea.WithoutSignalHandler())
	a.send = program.Send
	go a.relayWakeups()
	_, err := program.Run()
	if ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		return nil
	}
	return err
}

func (a *app) Init() tea.Cmd {
	start := newConnectScreen(a)
	a.push(start)
	start.manual.load(a.config.Target)
	if a.config.Target.Address() != "" {
		start.tab = manualTab
		start.connect(a.config.Target)
	}
	return a.flush()
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case update:
		msg()
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.PasteMsg:
		if target, ok := a.top().(typist); ok {
			target.paste(msg.Content)
		}
	case tea.KeyPressMsg:
		a.status = nil
		if msg.String() == "ctrl+q" || !a.top().key(msg) {
			a.commonKey(msg.String())
		}
	}
	if s, ok := a.top().(poller); ok {
		s.poll()
	}
	return a, a.flush()
}

func (a *app) commonKey(key string) {
	switch key {
	case "q", "ctrl+c", "ctrl+q":
		a.run(tea.Quit)
	case "esc", "b", "alt+left":
		if len(a.screens) > 1 {
			a.remove(a.top())
		} else if key == "esc" {
			a.run(tea.Quit)
		} else {
			a.cannot("This is the first screen. Esc quits.")
		}
	case "ctrl+v":
		a.pasteFromClipboard()
	case "ctrl+d", "ctrl+l", "f12":
		if open := slices.IndexFunc(a.screens, is[*debugScreen]); open >= 0 {
			a.remove(a.screens[open])
		} else if a.link != nil {
			a.push(newDebugScreen(a, a.link))
		} else {
			a.cannot("Nothing to debug yet: connect to a server first.")
		}
	case "R":
		if a.session() == nil {
			a.cannot("Roots belong to a connection: connect to a server first.")
		} else if slices.ContainsFunc(a.screens, is[*rootsScreen]) {
			a.cannot("The roots are already open.")
		} else {
			a.push(&rootsScreen{app: a, session: a.session()})
		}
	case "ctrl+e":
		a.export()
	case "?", "f1":
		if is[helpScreen](a.top()) {
			a.remove(a.top())
		} else {
			a.push(newHelpScreen(a))
		}
	default:
		a.cannot(key + " does nothing here. F1 lists the keys.")
	}
}

func is[T screen](s screen) bool {
	_, ok := s.(T)
	return ok
}

// session is nil unless the screens of a connection are open.
func (a *app) session() *client.Session {
	if a.link == nil {
		return nil
	}
	return a.link.session
}

func (a *app) top() screen { return a.screens[len(a.screens)-1] }

func (a *app) push(s screen) { a.screens = append(a.screens, s) }

func (a *app) remove(s screen) {
	if i := slices.Index(a.screens, s); i >= 0 {
		a.screens = slices.Delete(a.screens, i, i+1)
		if c, ok := s.(closer); ok {
			c.close()
		}
	}
}

func (a *app) run(command tea.Cmd) { a.commands = append(a.commands, command) }

func (a *app) flush() tea.Cmd {
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

// background does work off the interface's goroutine, and then the update that it returns on it.
func (a *app) background(work func() update) { a.run(func() tea.Msg { return work() }) }

// request is background for a small request to the server, which has no key to cancel it and so has a time limit.
func (a *app) request(work func(context.Context) update) {
	a.background(func() update {
		ctx, cancel := client.WithTimeout(a.ctx, a.config.Timeout)
		defer cancel()
		return work(ctx)
	})
}

// beforeExit is background for work that quitting must wait for.
func (a *app) beforeExit(work func() update) {
	done := make(chan update, 1)
	a.unfinished.Go(func() { done <- work() })
	a.background(func() update { return <-done })
}

// wake asks for the screens to be refreshed. It may be called from anywhere, and never waits.
func (a *app) wake() {
	select {
	case a.wakeups <- struct{}{}:
	default:
	}
}

func (a *app) relayWakeups() {
	for {
		select {
		case <-a.wakeups:
		case <-a.ctx.Done():
			return
		}
		a.send(update(func() {
			for _, s := range a.screens {
				if f, ok := s.(follower); ok {
					f.refresh()
				}
			}
		}))
		time.Sleep(refreshInterval)
	}
}

func (a *app) say(text string) { a.status = ui.Text(ui.Good, text) }

func (a *app) complain(text string) { a.status = ui.Text(ui.Bad, text) }

// cannot says why a key did nothing.
func (a *app) cannot(reason string) { a.status = ui.Text(ui.Caution, reason) }
