package session

import (
	"context"
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// Survivor is a process that outlives its terminal: it still has that open, or it is busy.
type Survivor struct {
	PID     int
	Command string
	Busy    bool
}

// HangUp closes the terminal, and gives the program's tree up to timeout to end. It returns what is left then.
func (s *Session) HangUp(ctx context.Context, timeout time.Duration) ([]Survivor, error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	if _, exited := s.Exit(); !exited {
		// It is a request to end, which a program may answer with any exit code.
		s.withDealings(func(d *dealings) {
			d.noteSignal(syscall.SIGHUP)
			d.dismissed = true
		})
	}
	s.process.HangUp()
	return s.awaitSurvivors(ctx, timeout), s.interruption(ctx)
}

func (s *Session) awaitSurvivors(ctx context.Context, timeout time.Duration) []Survivor {
	const firstPause, longestPause = time.Millisecond, 50 * time.Millisecond
	// A program that computes holds a virtual clock still, so real time counts too.
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	begun, watch := s.Elapsed(), survivorWatch{computing: map[int]int{}}
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		_, exited := s.Exit()
		foundAny := watch.look(s.process)
		// One look can miss a process that forks and exits meanwhile.
		foundAny = foundAny || watch.look(s.process)
		if exited && !foundAny || limited.Err() != nil || s.Elapsed()-begun >= timeout {
			return watch.survivors()
		}
		if exited {
			// What a program leaves behind runs at real speed.
			sleep(limited, pause)
		} else {
			s.pace().pass(limited, pause)
		}
	}
}

// survivorWatch tells a process that is busy from one that was only caught awake.
type survivorWatch struct {
	last  []pty.Straggler
	looks int
	// computing counts, for each process, the looks at which it could run.
	computing map[int]int
}

func (w *survivorWatch) look(process *pty.Process) (foundAny bool) {
	w.last, w.looks = process.Stragglers(), w.looks+1
	for _, straggler := range w.last {
		if straggler.Computing {
			w.computing[straggler.PID]++
		}
	}
	return len(w.last) > 0
}

func (w *survivorWatch) survivors() (survivors []Survivor) {
	for _, straggler := range w.last {
		if busy := 2*w.computing[straggler.PID] > w.looks; busy || straggler.HoldsTerminal {
			survivors = append(survivors, Survivor{straggler.PID, straggler.Command, busy})
		}
	}
	return survivors
}
