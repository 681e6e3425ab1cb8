package audit

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// These are the program's time.
const (
	idleLeadIn = 2 * time.Second
	idleWindow = 2 * time.Second
	// A clock that draws every second is no waste.
	leastIdleDraws = 5
)

// change counts the cells whose text differs, and those that have text on either screen.
func change(before, after *screen.Snapshot) (changed, used int) {
	was, is := grid(before, after.Width, after.Height), grid(after, after.Width, after.Height)
	for row := range is {
		for col := range is[row] {
			if was[row][col] != is[row][col] {
				changed++
			}
			if was[row][col]+is[row][col] != "" {
				used++
			}
		}
	}
	return changed, used
}

func (a *auditor) checkFlicker(context.Context) error {
	for i := 1; i < len(a.tour); i++ {
		before, now := a.tour[i-1].screen, a.tour[i]
		step := a.route.file.Steps[now.step]
		changed, used := change(before, now.screen)
		// Ctrl+L asks for just that.
		asked := regexp.MustCompile(`(?i)(ctrl\+|c-|\^)l\b`).MatchString(step.String())
		isKeyOrClick := step.Tool == calls.SendKeysTool || step.Tool == calls.SendMouseTool
		isSmallChange := used > 0 && changed*4 <= used && before.Modes.AltScreen == now.screen.Modes.AltScreen
		if !isKeyOrClick || asked || now.output.Clears == 0 || !isSmallChange {
			continue
		}
		status := trial.Step(calls.GetStatus{})
		status.Want = rawjson.Object{rawjson.NewMember("output", map[string]int{"clears": 0})}
		a.found = append(a.found, Flaw{
			Message: fmt.Sprintf("The whole screen was erased %s %s, outside a synchronized frame, and %s written, though the text of only %d of %s changed.",
				plain.Count(now.output.Clears, "time"), a.route.where(now.step), plain.Count(now.output.Bytes, "byte"), changed,
				plain.Count(used, "cell")),
			Pictures: []render.Picture{{Caption: "Before", Screen: before}, {Caption: "After", Screen: now.screen}},
			Scenario: extended(a.route.upTo(now.step), status),
		})
		break
	}
	return nil
}

func picture(snapshot *screen.Snapshot) (drawn []byte) {
	for _, row := range snapshot.Rows {
		drawn = append(render.AppendANSI(drawn, row), '\n')
	}
	return drawn
}

// idling is what a program did while nothing happened.
type idling struct {
	draws            int
	changed, settled bool
}

func idle(ctx context.Context, p *trial.Program, length time.Duration) (seen idling) {
	first, written := picture(p.Screen()), p.OutputSinceInput().Text
	timeout := make(chan time.Duration, 1)
	await := p.BeginWait(ctx,
		session.Wait{LaterTimeout: timeout, Holds: func(now session.Observation) (bool, time.Duration) {
			if text := p.OutputSinceInput().Text; text > written {
				seen.draws, written = seen.draws+1, text
			}
			seen.changed = !bytes.Equal(first, picture(now.Screen))
			return seen.changed, 0
		}})
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		_, _, _ = await()
	}()
	settled, _ := p.Advance(ctx, length)
	timeout <- 0
	<-watched
	seen.settled = settled || p.Condition().UnreadInput
	return seen
}

func (a *auditor) checkIdle(ctx context.Context) error {
	file := a.route.upTo(a.lastStop())
	return a.route.probe(ctx, file, func(p *trial.Program, _ trial.Reaction) {
		wait := func(length time.Duration) scenariofile.Step {
			return trial.Step(trial.Wait(length))
		}
		leadIn, before := idle(ctx, p, idleLeadIn), p.OutputSinceInput()
		seen := idle(ctx, p, idleWindow)
		flaw := Flaw{Pictures: []render.Picture{{Caption: "The screen that did not change", Screen: p.Screen()}}}
		switch last := wait(idleWindow); {
		case seen.changed:
			return
		case seen.draws >= leastIdleDraws:
			status := trial.Step(calls.GetStatus{})
			status.Want = rawjson.Object{rawjson.NewMember("output", map[string]int{"bytes": 0})}
			flaw.Message = fmt.Sprintf("Left alone %s, the program drew %d times in %v s, %d bytes, and the screen did not change.",
				a.route.where(a.lastStop()), seen.draws, idleWindow.Seconds(), p.OutputSinceInput().Bytes-before.Bytes)
			// Typing nothing starts the count.
			flaw.Scenario = extended(file, wait(idleLeadIn), trial.Step(trial.TypeNothing()), last, status)
		case !seen.settled && !leadIn.settled && !leadIn.changed:
			last.Want = rawjson.Object{trial.WantSettled()}
			flaw.Message = fmt.Sprintf("Left alone %s, the program kept the processor busy without a pause, and the screen did not change.", a.route.where(a.lastStop()))
			flaw.Scenario = extended(file, wait(idleLeadIn), last)
		default:
			return
		}
		a.found = append(a.found, flaw)
	})
}
