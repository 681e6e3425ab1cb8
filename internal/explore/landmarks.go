package explore

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// A word that more than this many others have followed is a label, and what follows it an echo or a value.
	maxFollowers = 8
	maxRoute     = 8
	maxLandmarks = 256
	maxMisses    = 6
)

// phrase is a word and the one before it in its row, if any.
type phrase struct{ before, word string }

// landmark is text that an input brought up for the first time. Where a program scrolls or echoes, no screen comes
// twice, but a landmark does, and the inputs that led to it are likely to lead there again.
type landmark struct {
	trials
	route []action
	// misses counts the times that the route was taken since it last led here.
	misses int
	// labels are the words that its new words followed.
	labels []string
}

type landmarks struct {
	byPhrase  map[phrase]*landmark
	followers map[string]int
	recent    []*landmark
	// shown counts the phrases of the last screen.
	shown map[phrase]int
	// current is the landmark that the last input brought up, if any.
	current *landmark
}

func newLandmarks() *landmarks {
	return &landmarks{byPhrase: map[phrase]*landmark{}, followers: map[string]int{}}
}

func (l *landmarks) isTelling(mark *landmark) bool {
	return slices.ContainsFunc(mark.labels, func(label string) bool { return l.followers[label] <= maxFollowers })
}

// observe notes a screen, and the input that led to it unless it is a program's first. It says whether any words are new.
func (l *landmarks) observe(rows outline, cause *action) bool {
	shown, found := make(map[phrase]int, len(l.shown)), &landmark{}
	var reached *landmark
	// A resize brings up no words, only pieces of those that were wrapped, which would pass for values.
	resized := cause != nil && cause.kind == resizeTo
	for _, row := range rows {
		var p phrase
		for _, word := range row.words {
			p = phrase{strings.TrimFunc(p.word, unicode.IsDigit), word}
			if shown[p]++; shown[p] <= l.shown[p] || resized {
				continue
			}
			if known := l.byPhrase[p]; known == nil {
				l.byPhrase[p], found.labels = found, append(found.labels, p.before)
				l.followers[p.before]++
			} else if len(known.route) > 0 && l.followers[p.before] <= maxFollowers && (reached == nil || len(known.route) > len(reached.route)) {
				reached = known
			}
		}
	}
	switch {
	case cause == nil:
		reached = nil
	case l.isTelling(found):
		found.route = l.routeThrough(*cause)
		reached, l.recent = found, append(l.recent[max(len(l.recent)+1-maxLandmarks, 0):], found)
	case reached != nil:
		if reached.misses > 2 {
			reached.route = l.routeThrough(*cause)
		}
		reached.misses = 0
	}
	l.shown, l.current = shown, reached
	return len(found.labels) > 0
}

// routeThrough is the way to the current landmark, and then one more input.
func (l *landmarks) routeThrough(last action) []action {
	if l.current == nil {
		return []action{last}
	}
	return append(slices.Clone(l.current.route[max(len(l.current.route)+1-maxRoute, 0):]), last)
}

// neediest is the landmark with inputs left to try that has had the least effort, or nil.
func (l *landmarks) neediest() (best *landmark) {
	for _, mark := range l.recent {
		if !mark.explored && mark.misses < maxMisses && (best == nil || mark.effort < best.effort) && l.isTelling(mark) {
			best = mark
		}
	}
	return best
}
