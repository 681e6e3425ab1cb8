package audit

import (
	"cmp"
	"context"
	"errors"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// attempt is how a file's steps went, and where they left the program.
type attempt struct {
	passed bool
	// screens has the screen after each step that was taken with a program.
	screens []*screen.Snapshot
	// ending follows "the program". It is "" if that still ran.
	ending string
}

func (t attempt) screen() *screen.Snapshot { return t.screens[len(t.screens)-1] }

// try runs a file that may well fail. The error is for one that launched nothing.
func (r *Route) try(ctx context.Context, file scenariofile.File) (t attempt, err error) {
	err = r.follow(ctx, file, func(_ int, p *trial.Program, _ trial.Reaction) bool {
		if exit, exited := p.Exit(); exited {
			<-p.Ended()
			t.ending = session.DescribeExit(exit)
		}
		t.screens = append(t.screens, p.Screen())
		return true
	})
	if t.passed = err == nil; len(t.screens) == 0 {
		return t, cmp.Or(err, errors.New("no program was launched"))
	}
	return t, ctx.Err()
}

// comparison is a file's run with other settings, and its usual one. They differ if only the first fails or ends.
type comparison struct {
	changed, usual attempt
	differs        bool
}

// compare makes the usual run only if the other fails.
func (r *Route) compare(ctx context.Context, file scenariofile.File, settings calls.LaunchTUI) (comparison, error) {
	var c comparison
	var err error
	if c.changed, err = r.try(ctx, relaunched(file, settings)); err != nil || c.changed.passed && c.changed.ending == "" {
		return c, err
	}
	c.usual, err = r.try(ctx, file)
	c.differs = err == nil && c.usual.passed && c.usual.ending == ""
	return c, err
}

func (c comparison) pictures(caption string) []render.Picture {
	return []render.Picture{
		{Caption: "As usual", Screen: c.usual.screen()}, {Caption: caption, Screen: c.changed.screen()},
	}
}
