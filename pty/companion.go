package pty

import (
	"context"
	"fmt"
	"os"
	"time"
)

// Companion is a program that runs beside the one on the terminal, such as a server for it. It is in the same process
// tree, so it shares the clock, counts for settling and ends at Close, but it has no terminal.
type Companion struct {
	// Path is the executable, or empty for this process's own. Args includes the program's name.
	Path      string
	Args, Env []string
	Dir       string

	// Input is its standard input, and Extra its descriptor ExtraFD. Either may be nil. The caller closes them.
	Input, Extra *os.File
	// Output receives its standard output and error, as Config.Output does the program's.
	Output func(output []byte)
	// AwaitReady returns once the companion has started. If it is nil, that is when the tree has settled.
	AwaitReady func(context.Context) error
}

// ExtraFD is the descriptor at which a companion finds its Extra file.
const ExtraFD = 4

// CompanionError says why a companion did not start: it could not be run, it ended with a failure, or else it did not
// settle in time.
type CompanionError struct {
	// Index is its place in Config.Companions.
	Index int
	Err   error
	Exit  *Exit
}

func (e *CompanionError) Error() string { return fmt.Sprintf("companion %d did not start", e.Index) }

// companionSet is a backend's side of the companions. They and the program are held until they are released.
type companionSet interface {
	release(index int) error
	releaseProgram() error
	// exit is up to date: it waits for the report on one that has just ended.
	exit(index int) (Exit, bool)
	drain()
}

// Release must follow the Start of a program that has companions. It lets each run in turn, the next once the tree has
// settled, and then the program. A virtual clock runs for clockTime after each. The error is a *CompanionError, or
// else says why the program could not be run; the caller must Close in any case.
func (p *Process) Release(ctx context.Context, clockTime time.Duration) error {
	if len(p.companions) == 0 {
		return nil
	}
	set := p.backend.companions()
	for i, companion := range p.companions {
		if err := set.release(i); err != nil {
			return &CompanionError{Index: i, Err: err}
		}
		if companion.AwaitReady != nil {
			if err := companion.AwaitReady(ctx); err != nil {
				return &CompanionError{Index: i, Err: err}
			}
			continue
		}
		settled := p.awaitCompanions(ctx, clockTime)
		for earlier := range i + 1 {
			if exit, exited := p.CompanionExit(earlier); exited && exit != (Exit{}) {
				return &CompanionError{Index: earlier, Exit: &exit}
			}
		}
		if !settled {
			return &CompanionError{Index: i}
		}
	}
	defer p.startWatch(false)
	return set.releaseProgram()
}

func (p *Process) awaitCompanions(ctx context.Context, clockTime time.Duration) (settled bool) {
	if p.onVirtualClock() {
		return p.Advance(ctx, clockTime, nil)
	}
	return p.Settle(ctx)
}

// CompanionExit says how a companion ended, and whether it has. What Close ends does not count.
func (p *Process) CompanionExit(index int) (Exit, bool) {
	exit, exited := p.backend.companions().exit(index)
	if exited {
		p.DrainCompanions()
	}
	return exit, exited
}

// DrainCompanions delivers all that the companions have written so far.
func (p *Process) DrainCompanions() {
	if len(p.companions) > 0 {
		p.backend.companions().drain()
	}
}
