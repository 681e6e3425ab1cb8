//go:build linux && (amd64 || arm64)

package clock

import "time"

// Every reading of the time moves the clock a little, so that no two are equal. The steps stay within the millisecond,
// and timers fire by whole ones, so a run is the same however often its threads happened to read.
//
//	A reading                                              Moves the clock by
//	of the date, which programs often cut to microseconds  coarseStep
//	of another clock, among the first after input or exec  coarseStep
//	of another clock, after long work (measuring.go)       coarseStep
//	of another clock, otherwise                            fineStep
//	past freeReads, while there is an order                coarseStep, so that a loop that spins on the clock ends
//	past freeReads otherwise, or at real speed             fineStep
//	by Go's scheduler, which no program sees               nothing
//
// Page.read and the routine readTime in the vDSO both follow this table.
const (
	// .NET repeats a measurement with twice the work until it shows more than a microsecond.
	coarseStep = 1024
	fineStep   = 1
	// early is how much of a millisecond has coarse steps on every clock. That lets a small program time its work in
	// microseconds. In a larger one, which thread gets those steps is chance, and would decide between timers that tie.
	early = 8 * time.Microsecond
	// freeReads counts from the last rest. Ordinary work stays below it.
	freeReads = 100_000
)

// A read that stops the thread takes about as long as this many in the vDSO.
const systemCallWeight = 200

func (p *Page) beginCoarseSteps() { p.coarseUntil.Store(int64(p.Elapsed() + early)) }

// stepToOwnPhase comes before input. Two timers that tie but for the readings before each was set would fire in an order
// that depends on the number of those. So the input of each millisecond starts from a phase of its own, far enough from
// that of the launch and of recent input that chance does not bridge it.
func (p *Page) stepToOwnPhase() {
	// A prime, since inputs come at round times. The last phase is well within slack.
	const phases = 23
	start := p.Elapsed()
	if start > 0 && p.flowing.Load() == 0 {
		start += (1 + start/grain%phases) * early
		p.raise(start)
	}
	p.coarseUntil.Store(int64(start + early))
}

// read is for a reading that takes as long as several in the vDSO.
func (p *Page) read(clock int32, weight int64) time.Duration {
	now, step := p.Now(), int64(fineStep)
	switch {
	case p.flowing.Load() != 0:
	case p.readsLeft.Add(-weight) < 0:
		if p.until.Load() >= 0 {
			step = weight * coarseStep
		}
	case clock == clockRealtime || int64(now) < p.coarseUntil.Load():
		step = coarseStep
	}
	return p.origin(clock) + time.Duration(p.now.Add(step))
}

func (s *Supervisor) readClock(clock int32) time.Duration {
	return s.page.read(clock, systemCallWeight)
}

func (s *Supervisor) clockGettime(t *thread) {
	t.answerIfWritten(t.writeTime(t.arg(1), inTimespec, s.readClock(t.intArg(0))))
}

func (s *Supervisor) gettimeofday(t *thread) {
	now, zone := t.arg(0), t.arg(1)
	t.answerIfWritten((now == 0 || t.writeTime(now, inTimeval, s.readClock(clockRealtime))) &&
		(zone == 0 || t.write(zone, make([]byte, 8))))
}

// times keeps the processor times that the kernel fills in.
func (s *Supervisor) times(t *thread) {
	const tick = time.Second / 100
	t.follow(func() {
		if t.result() >= 0 {
			t.setResult(int64(s.readClock(clockMonotonic) / tick))
		}
	})
}
