//go:build linux && (amd64 || arm64)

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

// state says what the supervisor does between the stops of threads, which it serves in every state but the last.
//
//	         an order
//	standing ────────▶ advancing
//	   │     ◀────────    │
//	   │  it is answered  │
//	   │  or withdrawn    │
//	   └────────┬─────────┘
//	            │ the program ends
//	            ▼
//	        outliving ──▶ closing ──▶ finished
//
// The end of the link leads to closing from any state before it, and the end of the last process to finished.
type state uint8

const (
	// standing leaves the clock alone, and only follows what needs real speed.
	standing state = iota
	// advancing looks for a rest, and at each either fires a timer, moves the clock or answers the order.
	advancing
	// outliving runs what the program has left behind at real speed, since nobody advances the clock for that.
	outliving
	// closing runs the tree at real speed while the keeper ends it.
	closing
	finished
)

// Supervisor traces a process tree, and moves its clock. It must be the only one in its process to wait for children.
type Supervisor struct {
	files  Files
	owner  Owner
	page   *Page
	calls  map[uint64]call
	patch  *vdsoPatch
	reader proc.Reader

	state state
	// answered is the serial number of the last order that was carried out.
	answered uint32

	// program is 0 once it has ended.
	program    int
	processes  map[int]*process
	threads    []*thread
	threadByID map[int]*thread
	lastNumber uint64
	// suspect is the thread that is most likely to be awake.
	suspect *thread

	schedule   schedule
	fileTimers map[uint64]*fileTimer
	fileTimes  fileTimes
	naps       tally

	lingerer   lingerer
	busy       busyStretch
	lastWorked time.Duration
	pace       pace
	peers      peers
	// uses tells which of the costlier checks of a rest the tree needs.
	uses struct{ innerTerminals, socketTimeouts bool }
}

// NewSupervisor is followed by Launch.
func NewSupervisor(files Files, owner Owner) *Supervisor {
	return &Supervisor{
		files: files, owner: owner, calls: knownCalls(),
		processes: map[int]*process{}, threadByID: map[int]*thread{}, fileTimers: map[uint64]*fileTimer{},
		peers:     peers{joined: map[uint64]SocketAddress{}},
		fileTimes: fileTimes{given: map[time.Duration]bool{}},
		busy:      busyStretch{allowed: freeStartWork},
	}
}

func (s *Supervisor) nextNumber() uint64 {
	s.lastNumber++
	return s.lastNumber
}

// reach goes on to one of the states from which there is no way back.
func (s *Supervisor) reach(later state) { s.state = max(s.state, later) }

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
		if s.state == finished {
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
	if s.files.Master >= 0 && s.page.terminalClosed.Load() {
		closeFile(s.files.Master)
		s.files.Master = -1
	}
	serial, until := s.page.serial.Load(), time.Duration(s.page.until.Load())
	if s.state < outliving {
		s.state = standing
		if until >= 0 && serial != s.answered {
			s.state = advancing
		}
	}
	flowing := s.keepPace()
	s.fireOverdue(flowing)

	pause := Never
	switch {
	case s.suspect != nil && s.suspect.wait != nil && s.suspect.wait.expired:
		// It is about to stop, which ends the pause.
		pause = longestPause
	case s.state == advancing:
		pause = s.advance(serial, until)
	case s.state == standing:
		s.busy.seenAt = 0
		pause = s.reviewWhileStanding()
	}
	if next := s.schedule.next(); flowing && next != Never {
		pause = min(pause, max(next-s.page.Now(), 0))
	}
	return pause
}

// fireOverdue fires the timers that the clock has passed without a rest. While it does not flow, those of the present
// millisecond have their turn at a rest, so that no two race.
func (s *Supervisor) fireOverdue(flowing bool) {
	if flowing || s.busy.keepsPace() || s.page.readsLeft.Load() < 0 {
		s.freeMonitors()
	}
	now := s.page.Now()
	limit := instant(now)
	if flowing {
		limit = now
	}
	for s.schedule.next() < limit {
		s.schedule.fireFirst(now)
	}
}

// advance is the step toward an order.
func (s *Supervisor) advance(serial uint32, until time.Duration) time.Duration {
	if now := s.page.Now(); len(s.threads) > crowd && s.schedule.next() <= now && s.suspectSeemsAsleep() {
		s.schedule.fireFirst(now)
		return 0
	}
	if pause := s.untilNextLook(); pause > 0 {
		return pause
	}
	seen, atRest := s.observeRest()
	if !atRest {
		return s.accompanyWork(serial)
	}
	move := func(to time.Duration) bool { return s.move(to, serial, seen.inputs) }
	if s.page.readsLeft.Swap(freeReads) < 0 || s.busy.keepsPace() {
		// How far work has moved the clock varies a little from run to run.
		move(roundUp(s.page.Now()))
	}
	s.busy = busyStretch{allowed: freeWork}
	if !s.review(seen) {
		return 0
	}
	s.alertMonitors()
	flowing := s.keepPace()

	now, next := s.page.Now(), s.schedule.next()
	instantIsOver := flowing || instant(next) > instant(now)
	switch {
	case next <= now:
		s.schedule.fireFirst(now)
	case instantIsOver && (instant(now) >= until || s.page.hasNews(seen.outputs)):
		s.answer(serial, seen)
	case flowing:
		return min(max(until-now, shortestPause), longestPause)
	case instantIsOver && instant(next) > until:
		move(roundUp(until))
	case move(next):
		s.schedule.fireFirst(next)
	}
	return 0
}

// move sets the clock, unless the server has given input or another order since the caller looked.
func (s *Supervisor) move(to time.Duration, serial uint32, inputs uint64) bool {
	moved := s.page.move(to, serial, inputs)
	s.noteDate()
	return moved
}

func (s *Supervisor) answer(serial uint32, seen observation) {
	s.page.rest = Rest{
		At: instant(s.page.Now()), NextTimer: instant(s.schedule.next()), Inputs: seen.inputs, Outputs: seen.outputs,
	}
	s.page.listTimers(s.schedule)
	s.answered = serial
	s.owner.Rested(serial)
}
