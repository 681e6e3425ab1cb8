// Package sight turns the screens that somebody saw in a session into checks. They make a replay wait as that person or
// agent did, and fail if the program shows something else. docs/internals/recording.md gives the rules in words.
package sight

import (
	"maps"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Check is a wait. Exactly one of WaitFor and ExpectText is set.
type Check struct {
	WaitFor    *calls.WaitFor
	ExpectText *calls.ExpectText
	// Took is how long after the last input it came to hold.
	Took time.Duration
}

// Source is a session to make checks for.
type Source struct {
	*record.Recording
	Secrets *secret.Set
	// Looks are the calls whose screen was seen, in order.
	Looks []*record.Call
	// Ended says that the program has.
	Ended bool
}

// look is one screen that was seen, with how it came about.
type look struct {
	reader
	answer
	now *screen.Snapshot
	// known is the screen of the look before, and typed the text that has been typed since.
	known *screen.Snapshot
	typed string
	// nowText, knownText and lastText are now, known and the answer's last screen as a wait searches them.
	nowText, knownText, lastText []byte
	// isFinal says that the program has ended on this screen, and checksEcho that typed text is better than no check.
	isFinal, checksEcho bool
}

// Checks gives those of each look. A look whose screen is no longer known has no entry.
func Checks(source Source) (map[*record.Call][]Check, error) {
	h, err := newHistory(source.Recording)
	if err != nil {
		return nil, err
	}
	looks, known, played := map[*record.Call]*look{}, h.shown, 0
	for i, call := range source.Looks {
		upTo := min(max(call.Events-source.FirstEvent, played), len(source.Events))
		h.play(source.Events[played:upTo])
		played = upTo
		seen := call.Screen
		if seen == nil && source.EventsDropped {
			continue
		} else if seen == nil {
			seen = h.shown
		}
		isLast := i == len(source.Looks)-1
		l := &look{
			reader: reader{&h.restless, source.Secrets.Mentions}, answer: h.answer,
			now: source.Secrets.HideOnScreen(seen), known: known, typed: string(h.typed),
			isFinal: isLast && source.Ended && played == len(source.Events),
		}
		// In a full-screen program it is the program that shows the text, and that can go wrong.
		l.checksEcho = isLast || !call.ByHand || seen.Modes.AltScreen
		l.rows = maps.Clone(l.rows)
		looks[call], known, h.typed = l, l.now, nil
	}
	// Only at the end is it known what changes by itself.
	h.play(source.Events[played:])
	checks := map[*record.Call][]Check{}
	for call, l := range looks {
		l.nowText, l.knownText, l.lastText = textOf(l.now), textOf(l.known), textOf(*l.last)
		if source.EventsDropped {
			// The playing began in the middle, so its screens may lack parts.
			l.lastText = l.nowText
		}
		checks[call] = l.checks()
	}
	return checks, nil
}

func textOf(snapshot *screen.Snapshot) []byte { return match.TextOf(nil, snapshot).Bytes }
