package audit

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// aboutSize is in the message of a program that refuses a small terminal, which is no crash.
var aboutSize = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(small|narrow|size|larger|bigger|at least|room|wide|width|height|columns|rows|lines|window|terminal)\b`)
})

// breaks says whether the program has crashed or hung after a call, and did not just decline to go on.
func breaks(ctx context.Context, p *trial.Program, last trial.Reaction) bool {
	if p.Examine(ctx, last); p.Fault.Kind == trial.BadExit {
		return p.PrintedTrace() || !aboutSize().MatchString(p.NewText()) && !givesUpCleanly(p)
	}
	return p.Fault.Kind != trial.NoFault && p.Fault.Kind != trial.Leftover
}

// givesUpCleanly is true of a program that says why, and restores the terminal, at a size that nobody can work in.
func givesUpCleanly(p *trial.Program) bool {
	isUnusable := p.Screen().Width < 20 || p.Screen().Height < 5
	return isUnusable && len(p.Unrestored()) == 0 && len(trial.Words(p.NewText())) > 0
}

func (a *auditor) checkSmallSizes(ctx context.Context) error {
	note := func(p *trial.Program, file scenariofile.File, when string) {
		file.Steps = p.Fault.AppendCheck(file.Steps, nil)
		a.found = append(a.found, Flaw{
			Message:  fmt.Sprintf("%s, the program %s.\n%s", when, p.Fault.Description, p.Evidence()),
			Scenario: file, judgesEnd: true,
		})
	}
	file := a.route.upTo(a.lastStop())
	err := a.route.probe(ctx, file, func(p *trial.Program, _ trial.Reaction) {
		width, height := p.Screen().Width, p.Screen().Height
		for _, size := range [...][2]int{{40, 10}, {20, 5}, {10, 3}, {4, 2}, {width, 1}, {1, height}, {1, 1}, {width, height}} {
			resize := calls.Resize{Width: size[0], Height: size[1]}
			file = extended(file, trial.Step(resize))
			if breaks(ctx, p, p.Do(ctx, resize)) {
				note(p, file, fmt.Sprintf("Resized to %dx%d %s", size[0], size[1], a.route.where(a.lastStop())))
			}
			if !p.Running() {
				return
			}
		}
	})
	for _, size := range [...]string{"20x5", "1x1"} {
		if err != nil || len(a.found) > 0 {
			break
		}
		file := a.route.variant(a.tour[0].step, calls.LaunchTUI{Dimensions: size})
		err = a.route.probe(ctx, file, func(p *trial.Program, last trial.Reaction) {
			if breaks(ctx, p, last) {
				note(p, file, "Launched at "+size)
			}
		})
	}
	return err
}

// grid is a screen's text by row and column, with "" for a blank.
func grid(snapshot *screen.Snapshot, width, height int) [][]string {
	cells := make([][]string, height)
	for row := range cells {
		if cells[row] = make([]string, width); row >= snapshot.Height {
			continue
		}
		for cell := range snapshot.Rows[row].Cells() {
			if cell.Col < width {
				cells[row][cell.Col] = strings.TrimSpace(cell.Text)
			}
		}
	}
	return cells
}

// checkResize cannot ask for the same picture as before, since a program may have scrolled or have live data. It looks
// for what the program did not draw once it had its size back.
func (a *auditor) checkResize(ctx context.Context) error {
	file := a.route.upTo(a.lastStop())
	return a.route.probe(ctx, file, func(p *trial.Program, _ trial.Reaction) {
		before := p.Screen()
		width, height := before.Width, before.Height
		shrink, grow := calls.Resize{Width: max(width*5/8, 1), Height: max(height*5/8, 1)},
			calls.Resize{Width: width, Height: height}
		var screens []*screen.Snapshot
		for _, resize := range [...]calls.Resize{shrink, grow} {
			resized := p.Do(ctx, resize).Taken
			if stillOn, _ := p.Advance(ctx, reactionTime); !before.Modes.AltScreen || !resized || !stillOn || p.HasEnded() {
				return
			}
			screens = append(screens, p.Screen())
		}
		redrawn, _ := screen.New(screen.Builtin, width, height)
		output, _ := p.RawOutput(p.OutputSinceInput().Bytes)
		redrawn.Feed(output)
		damage, what := damageAfterResize(before, screens[0], screens[1], redrawn.Snapshot())
		if len(damage) == 0 {
			return
		}
		first, wait := damage[0], trial.Step(trial.Wait(reactionTime))
		isMended := calls.AssertAtPosition{
			Text: cmp.Or(grid(before, width, height)[first.Row][first.Col], " "), Row: first.Row, Col: first.Col,
			Timeout: trial.AtOnce(),
		}
		a.found = append(a.found, Flaw{
			Message: fmt.Sprintf("Shrunk to %dx%d and grown back %s, the screen %s: %s, the first at row %d, col %d.",
				screens[0].Width, screens[0].Height, a.route.where(a.lastStop()), what, plain.Count(len(damage), "cell"),
				first.Row, first.Col),
			Pictures: []render.Picture{
				{Caption: "Before", Screen: before}, {Caption: "After", Screen: screens[1]},
				{Caption: "Where", Screen: screens[1], Marked: damage},
			},
			Scenario: extended(file, trial.Step(shrink), wait, trial.Step(grow), wait, trial.LiteralStep(isMended)),
		})
	})
}

// damageAfterResize compares the screens. redrawn has only what was written since the size came back.
func damageAfterResize(before, small, after, redrawn *screen.Snapshot) (damage []record.Cells, what string) {
	width, height := before.Width, before.Height
	was, shrunk, is, drawn := grid(before, width, height), grid(small, width, height), grid(after, width, height),
		grid(redrawn, width, height)
	var lost, stale []record.Cells
	usesRoom, paintsAll := false, true
	for row := range height {
		for col := range width {
			here, outside := record.Cells{Row: row, Col: col, Width: 1}, row >= small.Height || col >= small.Width
			usesRoom = usesRoom || is[row][col] != shrunk[row][col]
			paintsAll = paintsAll && (was[row][col] == "" || was[row][col] != is[row][col] || drawn[row][col] != "")
			switch {
			case was[row][col] == is[row][col]:
			case outside && is[row][col] == "":
				lost = append(lost, here)
			case is[row][col] != "" && is[row][col] == shrunk[row][col] && drawn[row][col] == "":
				stale = append(stale, here)
			}
		}
	}
	switch {
	case !usesRoom && len(lost) > 0:
		return lost, "stays as it was when it was small, and has lost text"
	// A program that writes only what has changed leaves cells alone on purpose.
	case usesRoom && paintsAll && len(stale) > 0:
		return stale, "keeps remains of the small picture"
	}
	return nil, ""
}
