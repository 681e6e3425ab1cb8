// Package explore finds a program's crashes with no test written, by sending it random input.
package explore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
)

// A new launch now and then makes the first screens reachable again, and bounds what must be shrunk.
const maxInputsPerLaunch = 1000

// Config says what to explore, and for how long.
type Config struct {
	Command trial.Command
	Alphabet
	Seed uint64
	// Clock is that of launch_tui.
	Clock string
	// Steps and Duration each end the search, unless they are 0.
	Steps    int
	Duration time.Duration
	// Hang is how long a program may stay busy.
	Hang time.Duration
	// ShrinkTime is how long a finding may be shrunk.
	ShrinkTime time.Duration
	// AllowedExits are the exit codes that are normal, besides 0.
	AllowedExits []int
}

// Progress is how far a search has got.
type Progress struct{ Steps, Launches, Screens int }

func (p Progress) String() string {
	return fmt.Sprintf("%s, %s, %s", counted(p.Steps, "step", "steps"), counted(p.Screens, "screen", "screens"),
		counted(p.Launches, "launch", "launches"))
}

func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

// patience is what is left of Hang after the second for which any call waits.
func (c *Config) patience() time.Duration { return c.Hang - time.Second }

// Watcher is told how a search goes.
type Watcher interface {
	// Stepped follows each input.
	Stepped(Progress)
	// Shrunk follows each shorter way to a fault.
	Shrunk(inputs int)
	// Dismissed is told of a fault that showed only on the virtual clock. The search goes on with the real one.
	Dismissed(*Finding)
}

// Result is how a search ended.
type Result struct {
	Progress
	// Took is the time until the finding, or the end.
	Took time.Duration
	// Found is nil if nothing was. Shrunk is the same fault with the fewest inputs that were found to bring it about,
	// and Minimal says that none of those can be left out.
	Found, Shrunk *Finding
	Minimal       bool
}

// search is the state of Search.
type search struct {
	*Config
	Progress
	guide   *guide
	started time.Time
	watcher Watcher
}

// Search sends inputs until there is a finding or a limit is reached. If ctx ends after a finding, the result has that
// as far as it was shrunk, and not tried on the real clock.
func (c *Config) Search(ctx context.Context, watcher Watcher) (Result, error) {
	letters, err := c.letters()
	if err != nil {
		return Result{}, err
	}
	s := search{Config: c, guide: newGuide(c.Seed, letters), started: time.Now(), watcher: watcher}
	for {
		found, err := s.exploreLaunch(ctx)
		result := Result{Progress: s.Progress, Took: time.Since(s.started)}
		if found != nil && err == nil {
			err = s.verify(ctx, found, &result)
		}
		if result.Found != nil || err != nil || s.over() {
			return result, err
		}
	}
}

// verify puts a finding into the result, unless the clock was to blame.
func (s *search) verify(ctx context.Context, found *Finding, result *Result) error {
	shrinking, cancel := context.WithTimeout(ctx, s.ShrinkTime)
	defer cancel()
	shrunk, minimal := s.shrink(shrinking, found, s.watcher.Shrunk)
	switch confirmed, err := s.showsOnRealClock(ctx, shrunk); {
	case confirmed || ctx.Err() != nil:
		result.Found, result.Shrunk, result.Minimal = found, shrunk, minimal
	case err != nil:
		return err
	default:
		s.watcher.Dismissed(shrunk)
		s.Config, s.started = s.onRealClock(), time.Now().Add(-result.Took)
	}
	return nil
}

func (s *search) over() bool {
	return s.Config.Steps > 0 && s.Progress.Steps >= s.Config.Steps ||
		s.Duration > 0 && time.Since(s.started) >= s.Duration
}

func (s *search) exploreLaunch(ctx context.Context) (*Finding, error) {
	p, err := s.launch(ctx, s.patience())
	if err != nil {
		return nil, err
	}
	defer p.close()
	if s.Launches++; !p.Running() && p.Fault.Kind == trial.NoFault {
		return nil, errors.New("the program ended before it took any input, so there is nothing to explore\n" + render.Framed(p.Screen()))
	}
	s.guide.begin(p.Screen())
	for sent := 0; sent < maxInputsPerLaunch && p.Running() && !s.over() && ctx.Err() == nil; sent++ {
		if p.send(ctx, s.guide.choose()); p.Running() {
			s.guide.observe(p.Screen())
		} else {
			s.guide.observe(nil)
		}
		s.Progress.Steps, s.Screens = s.Progress.Steps+1, s.guide.screens
		s.watcher.Stepped(s.Progress)
	}
	return p.finding(), ctx.Err()
}
