package record

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// How a person's pace is read.
const (
	// Input that comes sooner than this after the last is no answer to what the screen showed meanwhile.
	reactionTime = 250 * time.Millisecond
	// The same key or button again within this time is a repeat, or a double click.
	repeatTime = 400 * time.Millisecond
)

// Moment is the screen that a person has before them.
type Moment struct {
	At     time.Duration
	Screen *screen.Snapshot
	// Events is how many events the session has had.
	Events int
}

// Person turns what a person does in a terminal into the calls that would repeat it: their input, and before it a Look
// at the screen that it answers. It is not safe for concurrent use.
type Person struct {
	// seen is the screen of their last Look.
	seen *screen.Snapshot
	// last is their last input, and lastEvent how that ended.
	last      Moment
	lastEvent input.Event
	// ahead says that they have not been waiting for the program to draw.
	ahead      bool
	unfinished []byte
	// At most one of these is under way, and becomes a call once nothing more can join it.
	typing  typing
	gesture *gesture
	size    rawjson.Object

	calls     []Call
	passwords []Password
}

// Input notes one read of the person's terminal, before the program gets it. It returns the calls that are complete.
func (p *Person) Input(now Moment, data []byte, atPasswordPrompt bool) []Call {
	events, rest := input.Decode(slices.Concat(p.unfinished, data), now.Screen.Modes)
	p.unfinished = rest
	events = slices.DeleteFunc(events, func(e input.Event) bool {
		return e.Kind == input.Incidental || e.Kind == input.Moused && e.Mouse.Action == input.Move
	})
	if len(events) == 0 {
		return nil
	}
	if p.answersScreen(now, events[0]) {
		p.look(now)
	}
	for _, event := range events {
		if event.Kind == input.Moused {
			p.point(now, event.Mouse)
			continue
		}
		if p.gesture != nil || p.size != nil || !p.typing.takes(event) {
			p.finish(now)
		}
		p.typing.add(now, event, atPasswordPrompt)
	}
	p.last, p.lastEvent = now, events[len(events)-1]
	return p.take()
}

// answersScreen says whether an input is the person's answer to the screen as it is now. If it only goes on with what
// they were doing, the screen may be half way to something else, and a replay might never see it.
func (p *Person) answersScreen(now Moment, next input.Event) bool {
	if p.last.Screen == nil {
		return true
	}
	last, pause := p.lastEvent, now.At-p.last.At
	p.ahead = pause < reactionTime && (p.ahead || slices.Equal(p.last.Screen.Rows, now.Screen.Rows))
	switch echoing := p.typing.noteEcho(p.last.Screen, now.Screen); {
	case p.gesture != nil && p.gesture.Action == input.Press:
		return false
	case next.Kind == input.Moused && last.Kind == input.Moused:
		return p.gesture == nil || !p.gesture.continuedBy(next.Mouse, pause)
	case last.Kind == input.Moused, last.Kind == input.Pressed && last.Key == input.Enter():
		p.ahead = false
		return true
	case isEditing(next) && p.typing.isMute(now.Screen):
		return false
	case echoing:
		return !isEditing(next) && pause >= reactionTime
	}
	return !p.ahead && (pause >= repeatTime || !slices.Equal(last.Raw, next.Raw))
}

// Resize notes that the person's terminal is about to give the session a size.
func (p *Person) Resize(now Moment, width, height int) []Call {
	if p.size == nil {
		p.look(now)
		p.finish(now)
	}
	p.size = rawjson.Object{rawjson.NewMember("width", width), rawjson.NewMember("height", height)}
	p.last, p.lastEvent = now, input.Event{}
	return p.take()
}

// Pause completes what is under way, so that somebody else's call can follow it.
func (p *Person) Pause(now Moment) []Call {
	p.finish(now)
	return p.take()
}

// Look is Pause, and a look at the screen.
func (p *Person) Look(now Moment) []Call {
	p.look(now)
	return p.Pause(now)
}

// Preview gives the calls that Look would, and leaves them under way. There are none for one who has only watched.
func (p *Person) Preview(now Moment) []Call {
	if p.last.Screen == nil {
		return nil
	}
	copied := *p
	previewed := copied.Look(now)
	p.passwords = copied.passwords
	return previewed
}

// TakePasswords gives those that have been found since it was last called. One may come again, with more of its text.
func (p *Person) TakePasswords() (passwords []Password) {
	passwords, p.passwords = p.passwords, nil
	return passwords
}

// IsAhead says that the program has had no time to show the text that they have just typed, or to hide it.
func (p *Person) IsAhead(now Moment) bool {
	t := &p.typing
	if t.after != nil || t.fieldEnd == 0 || t.unechoed || now.At-p.last.At >= reactionTime {
		return false
	}
	text := t.text()
	_, isPassword := t.password(now.Screen)
	return !isPassword && len(text) >= sureLength && !isShown(text, t.before, now.Screen)
}

func (p *Person) take() (complete []Call) {
	complete, p.calls = p.calls, nil
	return complete
}

func (p *Person) emit(now Moment, tool string, arguments json.RawMessage) {
	p.calls = append(p.calls, Call{
		At: now.At, Events: now.Events, Screen: now.Screen, ByHand: true,
		Tool: tool, Arguments: arguments, Result: rawjson.Object{rawjson.NewMember("success", true)}.Raw(),
	})
}

func (p *Person) finish(now Moment) {
	password, isPassword := p.typing.password(now.Screen)
	if isPassword {
		p.passwords = append(p.passwords, password)
	}
	for _, call := range p.typing.calls(isPassword) {
		p.emit(now, call.Tool(), rawjson.Encode(call))
	}
	if p.gesture != nil {
		p.emit(now, calls.SendMouseTool, p.gesture.arguments().Raw())
	}
	if p.size != nil {
		p.emit(now, calls.ResizeTool, p.size.Raw())
	}
	p.typing, p.gesture, p.size = typing{}, nil, nil
}

// look leaves what is under way open if the program has written nothing since the last look.
func (p *Person) look(now Moment) {
	if p.seen == now.Screen {
		return
	}
	p.finish(now)
	p.emit(now, Look, rawjson.Object{}.Raw())
	p.seen = now.Screen
}
