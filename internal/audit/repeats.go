package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// reactionTime is the program's time for a resize. Some programs look at their size only on a tick.
const reactionTime = time.Second

// transcript is the lines of the scrollback and the screen, with those that wrap joined.
type transcript []string

func transcriptOf(p *trial.Program) transcript {
	history, snapshot, _ := p.Scrollback(math.MaxInt32)
	return strings.Split(string(match.TextOf(history, snapshot).Bytes), "\n")
}

// counts leaves out the lines without a word, such as borders.
func (t transcript) counts() map[string]int {
	counts := map[string]int{}
	for _, line := range t {
		if len(trial.Words(line)) > 0 {
			counts[line]++
		}
	}
	return counts
}

// seam gives the text at which a copy joins what stands above it, which an earlier transcript lacks. It prefers a seam
// of two lines that the earlier one had, since any other may differ from run to run.
func (t transcript) seam(earlier transcript, isCopied func(line string) bool) (seam string) {
	known := strings.Join(earlier, "\n")
	above := -1
	for i, line := range t {
		if above >= 0 && isCopied(line) {
			if joined := strings.Join(t[above:i+1], "\n"); !strings.Contains(known, joined) {
				if seam = cmp.Or(seam, joined); slices.Contains(earlier, t[above]) {
					return joined
				}
			}
		}
		if line != "" {
			above = i
		}
	}
	return seam
}

// checkRepeatedOutput looks for lines that gain a copy at each of two resizes, and none while the program is left
// alone.
func (a *auditor) checkRepeatedOutput(ctx context.Context) error {
	if a.tour[len(a.tour)-1].screen.Modes.AltScreen {
		return nil
	}
	file := a.route.upTo(a.lastStop())
	return a.route.probe(ctx, file, func(p *trial.Program, _ trial.Reaction) {
		before, first := p.Screen(), transcriptOf(p)
		wait := trial.Wait(reactionTime)
		// Only wider, since what a terminal does to rows that no longer fit is not the program's doing.
		rounds := [...][]trial.Call{
			{calls.Resize{Width: before.Width + 10, Height: before.Height}, wait},
			{calls.Resize{Width: before.Width + 20, Height: before.Height}, wait},
			{wait},
		}
		counts, last := []map[string]int{first.counts()}, first
		for _, round := range rounds {
			for _, call := range round {
				if !p.Do(ctx, call).Taken {
					return
				}
				file = extended(file, trial.Step(call))
			}
			last = transcriptOf(p)
			counts = append(counts, last.counts())
		}
		isCopied := func(line string) bool {
			return 0 < counts[0][line] && counts[0][line] < counts[1][line] && counts[1][line] < counts[2][line] &&
				counts[2][line] == counts[3][line]
		}
		copied := slices.DeleteFunc(slices.Clone(first), func(line string) bool { return !isCopied(line) })
		seam := last.seam(first, isCopied)
		if seam == "" {
			return
		}
		isOnce := calls.AssertContains{
			Text: seam, UseBuffer: new(true), Scrollback: true, Absent: true, Timeout: trial.AtOnce(),
		}
		a.found = append(a.found, Flaw{
			Message: fmt.Sprintf("Widened twice %s, the program printed %s again each time, and left the old copies: %q stands %d times.",
				a.route.where(a.lastStop()), plain.Count(len(copied), "line"), plain.Clip(strings.TrimSpace(copied[0]), 60),
				counts[3][copied[0]]),
			Pictures: []render.Picture{{Caption: "Before", Screen: before}, {Caption: "After", Screen: p.Screen()}},
			Scenario: extended(file, trial.LiteralStep(isOnce)),
		})
	})
}
