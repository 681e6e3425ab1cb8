//go:build linux && (amd64 || arm64)

package clock

import "time"

// Some programs time a piece of work, and repeat that with more and more work until the clock shows enough. While work
// takes no time, they would soon be at it for minutes. Two rules end that early. Both go by gaps, which are the processor
// time that the tree spends between two readings.
const (
	// The reading after a gap this long takes a coarse step. That is enough for .NET, which does so at its start. Gaps
	// vary between runs, so this is only for gaps that grow, or after so many readings that their number varies anyway.
	visibleGap   = 4 * time.Millisecond
	manyReadings = 2000

	// Three gaps in a row are taken for such a measurement if each is this much longer than the one before, if there are
	// just two readings between them, and if the last has reached measuredGap. The clock then shows that gap, and keeps
	// pace until the next rest. Python's timeit wants to see 0.2 s.
	growth      = 1.7
	measuredGap = 200 * time.Millisecond
)

// gaps follows the gaps of one busy stretch, as far as looks from outside can.
type gaps struct {
	// readsLeft and spent are as at the last look.
	readsLeft int64
	spent     time.Duration
	// The two before the present one are 0 unless a pair of readings ended them.
	beforeLast, last, present time.Duration
}

func (g *gaps) look(readsLeft int64, spent time.Duration) {
	// The kernel adds up processor time only at its ticks, so a gap of a few milliseconds can show none.
	const tooShortToTell = time.Nanosecond
	switch reads := g.readsLeft - readsLeft; reads {
	case 0:
		g.present += max(spent-g.spent, tooShortToTell)
	case 2:
		g.beforeLast, g.last, g.present = g.last, g.present, 0
	default:
		g.beforeLast, g.last, g.present = 0, 0, 0
	}
	g.readsLeft, g.spent = readsLeft, spent
}

func (g *gaps) areMeasurement() bool { return g.areGrowing() && g.present >= measuredGap }

func (g *gaps) areGrowing() bool {
	grew := func(from, to time.Duration) bool {
		return from > 0 && to >= time.Millisecond && float64(to) >= growth*float64(from)
	}
	return grew(g.beforeLast, g.last) && grew(g.last, g.present)
}

// followGaps applies the first rule, and gives the time that the second wants shown, or 0.
func (s *Supervisor) followGaps() (measured time.Duration) {
	g := &s.busy.gaps
	g.look(s.page.readsLeft.Load(), s.busy.spent)
	isVisible := g.present >= visibleGap && (g.areGrowing() || g.readsLeft < freeReads-manyReadings)
	if next := s.page.now.Load() + 1; isVisible && next > s.page.coarseUntil.Load() {
		s.page.coarseUntil.Store(next)
	}
	if g.areMeasurement() {
		return g.present
	}
	return 0
}
