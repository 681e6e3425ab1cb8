// Package explore finds a program's faults with no test written: crashes by sending it random input, and ordinary ones
// by an audit.
package explore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
)

// A new launch now and then makes the first screens reachable again, and bounds what must be shrunk.
const maxInputsPerLaunch = 1000

// Config says what to explore, and for how long.
type Config struct {
	Command []string
	Alphabet
	Seed uint64
	// Clock is that of launch_tui.
	Clock string
	// Steps and Duration each end the search, unless they are 0.
	Steps    int
	Duration time.Duration
	// Hang is how long a program may stay busy.
	Hang time.Duration
	// AllowedExits are the exit codes that are normal, besides 0.
	AllowedExits []int
}

// Progress is how far a search has got.
type Progress struct{ Steps, Launches, Screens int }

func (p Progress) String() string {
	return fmt.Sprintf("%s, %s, %s", counted(p.Steps, "step", "steps"), counted(p.Screens, "screen", "screens"), counted(p.Launches, "launch", "launches"))
}

func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

// patience is what is left of Hang after the second for which any call waits.
func (c *Config) patience() time.Duration { return c.Hang - time.Second }

// search is the state of Search.
type search struct {
	*Config
	Progress
	guide   *guide
	started time.Time
	report  func(Progress)
}

// Search sends inputs until there is a finding or a limit is reached. It calls report after each.
func (c *Config) Search(ctx context.Context, report func(Progress)) (*Finding, Progress, error) {
	letters, err := c.letters()
	if err != nil {
		return nil, Progress{}, err
	}
	s := search{Config: c, guide: newGuide(c.Seed, letters), started: time.Now(), report: report}
	for {
		if finding, err := s.exploreLaunch(ctx); finding != nil || err != nil || s.over() {
			return finding, s.Progress, err
		}
	}
}

func (s *search) over() bool {
	return s.Config.Steps > 0 && s.Progress.Steps >= s.Config.Steps || s.Duration > 0 && time.Since(s.started) >= s.Duration
}

func (s *search) exploreLaunch(ctx context.Context) (*Finding, error) {
	p, err := s.launch(ctx, s.patience())
	if err != nil {
		return nil, err
	}
	defer p.close()
	if s.Launches++; p.ended && p.fault.kind == noFault {
		return nil, errors.New("the program ended before it took any input, so there is nothing to explore\n" + render.Framed(p.session.Screen()))
	}
	s.guide.begin(p.session.Screen())
	for sent := 0; sent < maxInputsPerLaunch && p.running() && !s.over(); sent++ {
		if err := p.send(ctx, s.guide.choose()); err != nil {
			return nil, err
		}
		if p.running() {
			s.guide.observe(p.session.Screen())
		} else {
			s.guide.observe(nil)
		}
		s.Progress.Steps, s.Screens = s.Progress.Steps+1, s.guide.screens
		s.report(s.Progress)
	}
	return p.finding(), ctx.Err()
}
