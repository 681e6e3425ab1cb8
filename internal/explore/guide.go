package explore

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// maxPlaces bounds memory: past it, the guide forgets the screens and keeps what it has learnt of the inputs.
	maxPlaces = 50_000
	// searchLimit is how many known screens are looked through for one with inputs left to try.
	searchLimit = 200
)

// trials is what has been done at a place or a landmark.
type trials struct {
	// tried follows the letters, from the first time that one is tried.
	tried []bool
	// effort counts the inputs spent on it, and on getting to it.
	effort int
	// explored says that every letter has been tried.
	explored bool
}

// place is a distinct screen.
type place struct {
	trials
	roads []road
}

// road is an input that led to another place when it was last sent.
type road struct {
	action
	to *place
}

// history is what is known of a letter.
type history struct{ uses, discoveries, exits float64 }

// guide chooses inputs. It tries every letter at every place and landmark, newer ones first, and goes back to those
// along the inputs that led to them. Letters that have brought up new rows go first.
type guide struct {
	random    *rand.Rand
	letters   []letter
	histories []history
	places    map[uint64]*place
	rows      map[uint64]bool
	landmarks *landmarks
	// route is what is left of the way to a landmark.
	route []action
	// screens counts the places that were ever found.
	screens int

	snapshot *screen.Snapshot
	// here is nil at another size than the launch's, where every known screen would look new.
	here *place
	// chosen is the last input, and letter its index, or -1.
	chosen action
	letter int
	buffer []byte
}

func newGuide(seed uint64, letters []letter) *guide {
	return &guide{random: rand.New(rand.NewPCG(seed, 0)), letters: letters, histories: make([]history, len(letters))}
}

// begin is told of a program's first screen.
func (g *guide) begin(snapshot *screen.Snapshot) {
	if g.places == nil || len(g.places) > maxPlaces || len(g.rows)+len(g.landmarks.byPhrase) > 10*maxPlaces {
		g.places, g.rows, g.landmarks = map[uint64]*place{}, map[uint64]bool{}, newLandmarks()
	}
	g.route = nil
	g.landmarks.observe(snapshot, nil)
	g.arrive(snapshot)
}

func (g *guide) choose() action {
	g.letter = -1
	switch mark := g.landmarks.current; {
	case len(g.route) > 0:
		g.chosen, g.route = g.route[0], g.route[1:]
	case g.here == nil && g.random.IntN(3) == 0:
		g.chosen = action{kind: resizeTo, x: launchWidth, y: launchHeight}
	case g.here == nil || g.random.IntN(10) == 0:
		// State that no screen shows is reached only by chance.
		g.pick(nil)
	case mark != nil && !mark.explored:
		g.pick(&mark.trials)
	case g.random.IntN(3) == 0 && g.setOut():
	case !g.travel():
		g.pick(&g.here.trials)
	}
	return g.chosen
}

// setOut starts on the route to a landmark, if one is worth it.
func (g *guide) setOut() bool {
	mark := g.landmarks.neediest()
	if mark == nil {
		return false
	}
	// A route that leads nowhere must not be taken for ever.
	mark.effort += 1 + mark.misses*mark.misses
	mark.misses++
	g.chosen, g.route = mark.route[0], mark.route[1:]
	return true
}

// pick draws a letter that is untried, or any if there is none.
func (g *guide) pick(at *trials) {
	if at != nil && at.tried == nil {
		at.tried = make([]bool, len(g.letters))
	}
	total := 0.0
	for i, letter := range g.letters {
		if !letter.possibleOn(g.snapshot) || at != nil && at.tried[i] {
			continue
		}
		h := g.histories[i]
		weight := letter.weight * (1 + 20*h.discoveries/(1+h.uses)) / (1 + 20*h.exits/(1+h.uses))
		if total += weight; g.random.Float64()*total < weight {
			g.letter = i
		}
	}
	if g.letter < 0 {
		at.explored = true
		g.pick(nil)
		return
	}
	if at != nil {
		at.tried[g.letter] = true
		at.effort++
	}
	g.chosen = g.letters[g.letter].aimedAt(g.snapshot, g.random)
}

// travel takes the first step towards the place that has had the least effort, unless that is this one.
func (g *guide) travel() bool {
	// A little more effort here is cheaper than the way there.
	const reluctance = 8
	queue, seen := []road{{to: g.here}}, map[*place]bool{g.here: true}
	best, least := road{}, 0
	for i := 0; i < len(queue) && i < searchLimit; i++ {
		from := queue[i]
		if cost := from.to.effort + min(i, 1)*reluctance; !from.to.explored && (best.to == nil || cost < least) {
			best, least = from, cost
		}
		for _, next := range from.to.roads {
			if seen[next.to] {
				continue
			}
			if seen[next.to] = true; i > 0 {
				next.action = from.action
			}
			queue = append(queue, next)
		}
	}
	if best.to == nil || best.to == g.here {
		return false
	}
	// A road that no longer leads there must not be taken for ever.
	best.to.effort++
	g.chosen = best.action
	return true
}

// observe is told the screen after the chosen input, or nil if the program ended.
func (g *guide) observe(snapshot *screen.Snapshot) {
	from, newRows := g.here, false
	if g.here = nil; snapshot != nil {
		newRows = g.arrive(snapshot)
	}
	if g.here != nil {
		g.landmarks.observe(snapshot, &g.chosen)
	} else {
		g.landmarks.current = nil
	}
	if g.letter >= 0 {
		h := &g.histories[g.letter]
		if h.uses++; newRows {
			h.discoveries++
		} else if snapshot == nil {
			h.exits++
		}
	}
	if from == nil {
		return
	}
	from.roads = slices.DeleteFunc(from.roads, func(r road) bool { return r.action == g.chosen || r.to == g.here })
	if g.here != nil && g.here != from {
		from.roads = append(from.roads, road{g.chosen, g.here})
	}
}

// arrive finds a screen's place, and says whether it has a row that no screen had.
func (g *guide) arrive(snapshot *screen.Snapshot) (newRows bool) {
	if g.snapshot, g.here = snapshot, nil; snapshot.Width != launchWidth || snapshot.Height != launchHeight {
		return false
	}
	const prime = 1099511628211
	identity := uint64(snapshot.Cursor.Row)
	for _, line := range snapshot.Rows {
		g.buffer = withoutNumbers(render.AppendANSI(g.buffer[:0], line))
		hash := fnv.New64a()
		hash.Write(g.buffer)
		row := hash.Sum64()
		identity, newRows = identity*prime+row, newRows || !g.rows[row]
		g.rows[row] = true
	}
	if g.places[identity] == nil {
		g.places[identity] = &place{}
		g.screens++
	}
	g.here = g.places[identity]
	return newRows
}

// withoutNumbers drops numbers of several digits, so that a clock or a counter does not make every screen new.
// Those in escape sequences are colours, and stay.
func withoutNumbers(row []byte) []byte {
	isDigit := func(i int) bool { return i < len(row) && '0' <= row[i] && row[i] <= '9' }
	kept, inEscape, inNumber := row[:0], false, false
	for i, c := range row {
		inEscape = c == 0x1b || inEscape && c != 'm'
		if inNumber = !inEscape && isDigit(i) && (inNumber || isDigit(i+1)); !inNumber {
			kept = append(kept, c)
		}
	}
	return kept
}
