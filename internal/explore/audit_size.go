package explore

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

func resizing(width, height int) scenariofile.Step {
	return action{kind: resizeTo, x: width, y: height}.step()
}

// aboutSize is in the message of a program that refuses a small terminal, which is no crash.
var aboutSize = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(small|narrow|size|larger|bigger|at least|room|wide|width|height|columns|rows|lines|window|terminal)\b`)
})

// breaks says whether the program has crashed or hung after a call, and did not just decline to go on.
func (p *program) breaks(ctx context.Context, result tools.Result) bool {
	if p.examine(ctx, result); p.fault.kind == badExit {
		_, trace := findTrace(p.newText())
		return trace != "" || !aboutSize().MatchString(p.newText())
	}
	return p.fault.kind != noFault && p.fault.kind != leftover
}

func (a *auditor) checkSmallSizes(ctx context.Context) error {
	note := func(p *program, file scenariofile.File, when string) {
		finding := p.finding()
		file.Steps = finding.appendCheck(file.Steps, nil)
		a.found = append(a.found, Flaw{
			Message:  fmt.Sprintf("%s, the program %s.\n%s", when, finding.description, finding.evidence),
			Scenario: file,
		})
	}
	file := a.route.variant(a.lastStop())
	err := a.route.probe(ctx, file, func(p *program, _ tools.Result) {
		start := p.session.Screen()
		for _, size := range [...][2]int{{40, 10}, {20, 5}, {10, 3}, {4, 2}, {start.Width, 1}, {1, start.Height}, {1, 1}, {start.Width, start.Height}} {
			step := resizing(size[0], size[1])
			file = extended(file, step)
			if result, _ := p.call(ctx, step); !p.running() {
				return
			} else if p.breaks(ctx, result) {
				note(p, file, fmt.Sprintf("Resized to %dx%d %s", size[0], size[1], a.route.where(a.lastStop())))
				return
			}
		}
	})
	for _, size := range [...]string{"20x5", "1x1"} {
		if err != nil || len(a.found) > 0 {
			break
		}
		file := a.route.variant(a.tour[0].step, rawjson.NewMember("dimensions", size))
		err = a.route.probe(ctx, file, func(p *program, result tools.Result) {
			if p.breaks(ctx, result) {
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
	file := a.route.variant(a.lastStop())
	return a.route.probe(ctx, file, func(p *program, _ tools.Result) {
		before := p.session.Screen()
		width, height := before.Width, before.Height
		steps := []scenariofile.Step{resizing(max(width*5/8, 1), max(height*5/8, 1)), resizing(width, height)}
		var screens []*screen.Snapshot
		for _, step := range steps {
			// Some programs look at their size only on a tick.
			result, _ := p.call(ctx, step)
			if stillOn, _ := p.session.Advance(ctx, time.Second); !before.Modes.AltScreen || !result.Held || !stillOn || p.session.HasEnded() {
				return
			}
			screens = append(screens, p.session.Screen())
		}
		redrawn, _ := screen.New(screen.Builtin, width, height)
		output, _ := p.session.RawOutput(p.session.OutputSinceInput().Bytes)
		redrawn.Feed(output)
		damage, what := damageAfterResize(before, screens[0], screens[1], redrawn.Snapshot())
		if len(damage) == 0 {
			return
		}
		first, wait := damage[0], call("advance_clock", rawjson.NewMember("seconds", 1))
		a.found = append(a.found, Flaw{
			Message: fmt.Sprintf("Shrunk to %dx%d and grown back %s, the screen %s: %s, the first at row %d, col %d.",
				screens[0].Width, screens[0].Height, a.route.where(a.lastStop()), what, plain.Count(len(damage), "cell"), first.Row, first.Col),
			Pictures: []render.Picture{{Caption: "Before", Screen: before}, {Caption: "After", Screen: screens[1]}, {Caption: "Where", Screen: screens[1], Marked: damage}},
			Scenario: extended(file, steps[0], wait, steps[1], wait, call("assert_at_position",
				rawjson.NewMember("text", cmp.Or(grid(before, width, height)[first.Row][first.Col], " ")), rawjson.NewMember("row", first.Row), rawjson.NewMember("col", first.Col), atOnce)),
		})
	})
}

// damageAfterResize compares the screens. redrawn has only what was written since the size came back.
func damageAfterResize(before, small, after, redrawn *screen.Snapshot) (damage []record.Cells, what string) {
	width, height := before.Width, before.Height
	was, shrunk, is, drawn := grid(before, width, height), grid(small, width, height), grid(after, width, height), grid(redrawn, width, height)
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
