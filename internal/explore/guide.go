package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const (
	// maxPlaces bounds memory: past it, the guide forgets the screens and keeps what it has learnt of the inputs.
	maxPlaces = 50_000
	// stint is for how many inputs a tactic is kept.
	stint = 50
	// After staleAfter inputs without a new row, the screens are likely to have told all that they can.
	staleAfter = 3000
)

// tactic is a way to choose inputs. Each is blind to some kind of bug, so they take turns.
type tactic uint8

const (
	// surveying tries every letter at every place and landmark, and goes back to those along the inputs that led there.
	surveying tactic = iota
	// roaming combines the few letters that have led to new places, which the survey sends mostly one at a time.
	roaming
	// spelling presses triples, whatever the screen shows.
	spelling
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

// visitedScreen is a distinct screen, which the guide thinks of as a place on a map.
type visitedScreen struct {
	trials
	roads []road
	// effortFactor multiplies effort. It rises with each place that has no new words, since there is no end to those.
	effortFactor int
}

// road is an input that led to another place when it was last sent.
type road struct {
	action
	// letter is the input's index, or -1.
	letter int
	to     *visitedScreen
}

// history is what is known of a letter.
type history struct {
	uses, discoveries, exits float64
	// opens says that it has led to a new place, and resting that the present round of roaming leaves it out.
	opens, resting bool
}

// guide chooses inputs.
type guide struct {
	random    *rand.Rand
	letters   []letter
	histories []history
	places    map[uint64]*visitedScreen
	rows      map[uint64]bool
	outliner  outliner
	landmarks *landmarks
	triples   *triples
	tactic    tactic
	// steps counts the inputs, and lastNews is the one that last brought up a new row.
	steps, lastNews int
	// route is what is left of the way to a landmark.
	route []action
	// screens counts the places that were ever found, and variations those of them that had no new words.
	screens, variations int

	snapshot *screen.Snapshot
	outline  outline
	// here is nil at another size than the launch's, where every known screen would look new.
	here *visitedScreen
	// chosen is the last input, and letter its index, or -1.
	chosen action
	letter int
}

func newGuide(seed uint64, letters []letter) *guide {
	return &guide{random: rand.New(rand.NewPCG(seed, 0)), letters: letters, histories: make([]history, len(letters)), triples: newTriples(letters)}
}

// begin is told of a program's first screen.
func (g *guide) begin(snapshot *screen.Snapshot) {
	if g.places == nil || len(g.places) > maxPlaces || len(g.rows)+len(g.outliner.words)+len(g.landmarks.byPhrase) > 10*maxPlaces {
		g.places, g.rows, g.landmarks = map[uint64]*visitedScreen{}, map[uint64]bool{}, newLandmarks()
		g.outliner.words = map[slot]map[string]bool{}
	}
	g.route = nil
	g.arrive(snapshot, nil)
}

func (g *guide) choose() action {
	if g.steps++; g.steps%stint == 0 {
		g.changeTactic()
	}
	g.letter = -1
	switch g.tactic {
	case surveying:
		g.survey()
	case roaming:
		g.roam()
	case spelling:
		g.spell()
	}
	return g.chosen
}

func (g *guide) changeTactic() {
	shares := []tactic{surveying, surveying, surveying, surveying, surveying, roaming, roaming, spelling}
	if g.steps-g.lastNews > staleAfter {
		shares = []tactic{surveying, roaming, spelling, spelling, spelling, spelling}
	}
	g.tactic, g.route = shares[g.random.IntN(len(shares))], nil
	// Without the letters that undo it, a change can go far: to a list's end, or until the list is empty.
	for i := range g.histories {
		g.histories[i].resting = g.random.IntN(2) == 0
	}
}

func (g *guide) roam() {
	if g.here != nil && len(g.here.roads) > 0 && g.random.IntN(2) == 0 {
		if r := g.here.roads[g.random.IntN(len(g.here.roads))]; r.letter < 0 || !g.histories[r.letter].resting {
			g.chosen, g.letter = r.action, r.letter
			return
		}
	}
	// Nothing here undoes a resize, so the rest of the stint is at that size.
	resize, candidates := g.random.IntN(2*stint) == 0, 0
	for i, h := range g.histories {
		if resize && g.letters[i].kind == resizeTo || !resize && h.opens && !h.resting && g.letters[i].possibleOn(g.snapshot) {
			if candidates++; g.random.IntN(candidates) == 0 {
				g.letter = i
			}
		}
	}
	if g.letter < 0 {
		g.spell()
		return
	}
	g.chosen = g.letters[g.letter].aimedAt(g.snapshot, g.random)
}

func (g *guide) spell() {
	g.letter = g.triples.next(g.random)
	// A launch costs as much as many inputs, so a key that mostly ends the program is passed over.
	if h := g.histories[g.letter]; 2*h.exits > 1+h.uses {
		g.letter = g.triples.next(g.random)
	}
	g.chosen = g.letters[g.letter].action
}

// observe is told the screen after the chosen input, or nil if the program ended.
func (g *guide) observe(snapshot *screen.Snapshot) {
	from, screens, newRows := g.here, g.screens, false
	if g.here = nil; snapshot != nil {
		newRows = g.arrive(snapshot, &g.chosen)
	}
	if g.here == nil {
		g.landmarks.current = nil
	}
	if g.letter >= 0 {
		h := &g.histories[g.letter]
		h.opens = h.opens || from != nil && g.screens > screens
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
		from.roads = append(from.roads, road{g.chosen, g.letter, g.here})
	}
}

// arrive finds a screen's place, and says whether it has a row that no screen had.
func (g *guide) arrive(snapshot *screen.Snapshot, cause *action) (newRows bool) {
	if g.snapshot, g.here = snapshot, nil; snapshot.Width != launchWidth || snapshot.Height != launchHeight {
		return false
	}
	const prime = 1099511628211
	identity := uint64(snapshot.Cursor.Row)
	g.outline = g.outliner.outline(snapshot)
	for _, row := range g.outline {
		identity, newRows = identity*prime+row.look, newRows || !g.rows[row.look]
		g.rows[row.look] = true
	}
	newWords := g.landmarks.observe(g.outline, cause)
	if newRows {
		g.lastNews = g.steps
	}
	if g.places[identity] == nil {
		effortFactor := 1
		if !newWords {
			g.variations++
			effortFactor += g.variations
		}
		g.places[identity] = &visitedScreen{effortFactor: effortFactor}
		g.screens++
	}
	g.here = g.places[identity]
	return newRows
}
