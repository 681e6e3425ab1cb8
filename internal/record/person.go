package record

import (
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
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
	// Ended says that the program has, and that Screen is its last.
	Ended bool
}

// Person turns what a person does in a terminal into the calls that would repeat it: their input, and before it a wait
// for what they had seen appear. It is not safe for concurrent use.
type Person struct {
	// Timeout is the default of the session's waits.
	Timeout time.Duration

	sight sight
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

	calls []Call
}

// Watch notes a screen that the person was shown.
func (p *Person) Watch(now Moment) { p.sight.watch(now, p.last.At) }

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
	if p.Watch(now); p.answersScreen(now, events[0]) {
		p.awaitSeen(now)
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
	case echoing:
		return !isEditing(next) && pause >= reactionTime
	}
	return !p.ahead && (pause >= repeatTime || !slices.Equal(last.Raw, next.Raw))
}

// Resize notes that the person's terminal is about to give the session a size.
func (p *Person) Resize(now Moment, width, height int) []Call {
	if p.size == nil {
		p.awaitSeen(now)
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

// Look is Pause, and a wait for what has appeared since their last input.
func (p *Person) Look(now Moment) []Call {
	p.awaitSeen(now)
	return p.Pause(now)
}

// Preview gives the calls that Look would, and changes nothing. There are none for one who has only watched.
func (p *Person) Preview(now Moment) []Call {
	if p.last.Screen == nil {
		return nil
	}
	copied := *p
	copied.sight.changedAt, copied.typing.pieces = slices.Clone(p.sight.changedAt), slices.Clone(p.typing.pieces)
	return copied.Look(now)
}

func (p *Person) take() (calls []Call) {
	calls, p.calls = p.calls, nil
	return calls
}

func (p *Person) emit(now Moment, tool string, arguments rawjson.Object) {
	p.calls = append(p.calls, Call{
		At: now.At, Tool: tool, Arguments: arguments.Raw(), Result: rawjson.Object{rawjson.NewMember("success", true)}.Raw(), Screen: now.Screen, ByHand: true,
	})
}

func (p *Person) finish(now Moment) {
	for _, arguments := range p.typing.calls(p.closeField(now)) {
		p.emit(now, "send_keys", arguments)
	}
	if p.gesture != nil {
		p.emit(now, "send_mouse", p.gesture.arguments())
	}
	if p.size != nil {
		p.emit(now, "resize", p.size)
	}
	p.typing, p.gesture, p.size = typing{}, nil, nil
}

// closeField tells the sight what was typed, which is nothing to wait for, and says whether it is a password.
func (p *Person) closeField(now Moment) bool {
	text, secret := p.typing.field(now.Screen)
	if secret && text != "" {
		p.sight.secrets = append(slices.Clip(p.sight.secrets), text)
	} else {
		p.sight.typed += text + "\n"
	}
	return secret
}

func (p *Person) awaitSeen(now Moment) {
	const maxSeconds = 600
	p.Watch(now)
	p.closeField(now)
	news := p.sight.news(now)
	if len(news) > 0 {
		p.finish(now)
	}
	p.sight.typed = ""
	for _, seen := range news {
		arguments := rawjson.Object{rawjson.NewMember(seen.condition, seen.text)}
		if regexp.QuoteMeta(seen.text) != seen.text {
			arguments = append(arguments, rawjson.NewMember("literal", true))
		}
		if seen.atExit {
			arguments = append(arguments, rawjson.NewMember("exit", true))
		}
		if needed := 2 * (seen.at - p.last.At); needed > p.Timeout {
			arguments = append(arguments, rawjson.NewMember("timeout", min(math.Ceil(needed.Seconds()), maxSeconds)))
		}
		p.emit(now, "wait_for", arguments)
	}
}
