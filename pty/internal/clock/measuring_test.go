//go:build linux && (amd64 || arm64)

package clock

import (
	"testing"
	"time"
)

func TestOnlyGrowingGapsBetweenPairsOfReadingsAreAMeasurement(t *testing.T) {
	for name, c := range map[string]struct {
		milliseconds []time.Duration
		reads        int64
		want         bool
	}{
		"timeit":                {[]time.Duration{7, 70, 200}, 2, true},
		"between two ticks":     {[]time.Duration{0, 20, 200}, 2, true},
		"doubling":              {[]time.Duration{32, 64, 128, 256}, 2, true},
		"not long enough yet":   {[]time.Duration{7, 70, 199}, 2, false},
		"only two":              {[]time.Duration{70, 700}, 2, false},
		"even steps":            {[]time.Duration{300, 300, 300}, 2, false},
		"a log between imports": {[]time.Duration{7, 70, 700}, 1, false},
	} {
		var g gaps
		readsLeft, spent := int64(freeReads), time.Duration(0)
		for _, gap := range c.milliseconds {
			readsLeft -= c.reads
			g.look(readsLeft, spent)
			spent += gap * time.Millisecond
			g.look(readsLeft, spent)
		}
		if g.areMeasurement() != c.want {
			t.Errorf("%s: want %v for %+v", name, c.want, g)
		}
	}
}
