//go:build linux && amd64

package clock

import (
	"syscall"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

const (
	// The kernel does not announce a rest, so it is looked for: soon at first, and less often as the wait grows.
	shortestPause = 20 * time.Microsecond
	longestPause  = time.Millisecond

	// With more threads than this, a look at all of them between timers that are due together would be slower than real time.
	crowd = 64

	// reviewPause spaces the checks of whether the clock must run at real speed.
	reviewPause = 20 * time.Millisecond
)

// Files are the descriptors that a supervisor works with.
type Files struct {
	// Link gets a byte whenever the server has changed the page, and ends when the tree is to end.
	Link int
	// Terminal and Master are the two ends of the program's terminal. The supervisor closes the first.
	Terminal, Master int
	Page             int
	// Pipes are the write ends of pipes that the server reads. Whoever waits for room in one is not at rest.
	Pipes []int
}

// Owner is told what happens.
type Owner interface {
	// Rested answers the order with that serial number.
	Rested(serial uint32)
	Exited(status syscall.WaitStatus)
	// Ended is the end of any other process.
	Ended(pid int, status syscall.WaitStatus)
	// HungUp is the end of the link. The clock runs at real speed from then on, so that the tree can clean up.
	HungUp()
}

// Supervisor traces a process tree, and moves its clock. It must be the only one in its process to wait for children.
type Supervisor struct {
	files  Files
	owner  Owner
	page   *Page
	calls  map[uint64]call
	patch  *vdsoPatch
	reader proc.Reader

	program    int
	processes  map[int]*process
	threads    []*thread
	threadByID map[int]*thread
	lastNumber uint64

	programReaped, hungUp, childless bool

	schedule   schedule
	fileTimers map[uint64]*fileTimer
	// answered is the serial number of the last order that was carried out.
	answered uint32

	// suspect is the thread that is most likely to be awake.
	suspect           *thread
	lastWorked        time.Duration
	hasInnerTerminals bool
	busy              busyStretch
	yields            int

	peers                           peers
	usesSocketTimeouts, kernelTimed bool
	// unreviewed means that the tree has done something since the need for real speed was checked, at reviewedAt.
	unreviewed bool
	reviewedAt time.Duration
}

// NewSupervisor is followed by Launch.
func NewSupervisor(files Files, owner Owner) *Supervisor {
	return &Supervisor{
		files: files, owner: owner, calls: knownCalls(), peers: peers{joined: map[uint64]bool{}},
		processes: map[int]*process{}, threadByID: map[int]*thread{}, fileTimers: map[uint64]*fileTimer{},
		busy: busyStretch{allowed: freeStartWork},
	}
}

func (s *Supervisor) nextNumber() uint64 {
	s.lastNumber++
	return s.lastNumber
}

// Run serves the tree until all of it has ended.
func (s *Supervisor) Run() {
	// The default would add 50 microseconds to every pause. The program has been started, and does not inherit this.
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, 1000, 0)
	for {
		// A tree that stops without end must not keep timers and the server waiting.
		const batch = 64
		taken := 0
		for taken < batch && s.takeEvent() {
			taken++
		}
		if s.childless {
			return
		}
		if pause := s.step(); taken == batch {
			s.await(0)
		} else if pause > 0 {
			s.await(pause)
		}
	}
}

// step does what can be done now, and returns how long to wait before the next.
func (s *Supervisor) step() time.Duration {
	flowing := s.keepPace()
	if flowing || s.busy.isLong() || s.page.readsLeft.Load() < 0 {
		s.freeMonitors()
	}
	// A timer that is due at this very moment has its turn at a rest, so that no two race.
	for now := s.page.Now(); s.schedule.next() < now; {
		s.schedule.fireFirst(now)
	}
	var pause time.Duration
	serial := s.page.serial.Load()
	if s.suspect != nil && s.suspect.wait != nil && s.suspect.wait.expired {
		// It is about to stop, which rings the bell.
		pause = longestPause
	} else if until := time.Duration(s.page.until.Load()); until >= 0 && serial != s.answered && !s.programReaped && !s.hungUp {
		pause = s.pursue(serial, until)
	} else {
		pause = s.idle()
	}
	if next := s.schedule.next(); flowing && next != Never {
		pause = min(pause, max(next-s.page.Now(), 0))
	}
	return pause
}

// keepPace lets the clock run at real speed for as long as anything needs that, and says whether it does.
func (s *Supervisor) keepPace() bool {
	// Nobody advances the clock for what a program leaves behind.
	needed := s.page.realSpeed.Load() || s.peers.outside || s.kernelTimed || s.hungUp || s.programReaped
	for _, p := range s.processes {
		needed = needed || p.foreign || p.keepsKernelTimer
	}
	s.page.setFlowing(needed)
	return needed
}

// review finds out, at a rest, what needs real speed. It is false if that rest missed a connection within the tree.
func (s *Supervisor) review(seen observation) (restHolds bool) {
	s.kernelTimed, s.unreviewed = seen.kernelTimed, false
	if s.peers.outside && realNow() < s.reviewedAt+reviewPause {
		s.unreviewed = true
	} else if s.peers.outside || s.peers.changed {
		s.peers.outside, s.peers.changed, s.reviewedAt = s.hasOutsidePeer(), false, realNow()
		return s.peers.outside || len(s.peers.innerTCP) == 0
	}
	return true
}

// idle is the step without an order. A connection may still come or go.
func (s *Supervisor) idle() time.Duration {
	s.busy.seenAt = 0
	if !s.unreviewed || !s.peers.changed && !s.peers.outside && !s.kernelTimed || s.programReaped || s.hungUp {
		return Never
	}
	if wait := s.reviewedAt + reviewPause - realNow(); wait > 0 {
		return wait
	}
	if seen, atRest := s.observeRest(); atRest {
		s.review(seen)
	}
	s.reviewedAt = realNow()
	return 0
}

// pursue is the step toward an order.
func (s *Supervisor) pursue(serial uint32, until time.Duration) time.Duration {
	if now := s.page.Now(); len(s.threads) > crowd && s.schedule.next() <= now && s.suspectSeemsAsleep() {
		s.schedule.fireFirst(now)
		return 0
	}
	seen, atRest := s.observeRest()
	if !atRest {
		return s.accompanyWork(serial)
	}
	if s.page.readsLeft.Swap(s.readAllowance()) < 0 || s.busy.isLong() {
		// How far work has moved the clock varies a little from run to run.
		s.page.move(roundUp(s.page.Now()), serial, seen.inputs)
	}
	s.busy, s.yields = busyStretch{allowed: freeWork}, 0
	if !s.review(seen) {
		return 0
	}
	s.alertMonitors()
	flowing := s.keepPace()

	switch now, next := s.page.Now(), s.schedule.next(); {
	case next <= now:
		s.schedule.fireFirst(now)
	case now >= until || s.page.hasNews(seen.outputs):
		s.page.rest = Rest{At: now, NextTimer: next, Inputs: seen.inputs, Outputs: seen.outputs}
		s.page.listTimers(s.schedule)
		s.answered = serial
		s.owner.Rested(serial)
		return 0
	case flowing:
		return min(until-now, longestPause)
	case !s.page.move(min(next, until), serial, seen.inputs) || next > until:
		return 0
	default:
		s.schedule.fireFirst(next)
	}
	return 0
}
