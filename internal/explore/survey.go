package explore

// searchLimit is how many known screens are looked through for one with inputs left to try.
const searchLimit = 200

func (g *guide) survey() {
	switch mark := g.landmarks.current; {
	case len(g.route) > 0:
		g.chosen, g.route = g.route[0], g.route[1:]
	case g.here == nil && g.random.IntN(3) == 0:
		g.chosen = action{kind: resizeTo, x: launchWidth, y: launchHeight}
	case g.here == nil || g.random.IntN(10) == 0:
		g.pick(nil)
	case mark != nil && !mark.explored:
		g.pick(&mark.trials)
	case g.random.IntN(3) == 0 && g.setOut():
	case !g.travel():
		g.pick(&g.here.trials)
	}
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

// pick draws a letter that is untried, or any if there is none. It favours those that have brought up new rows, and
// keys that the screen names.
func (g *guide) pick(at *trials) {
	if at != nil && at.tried == nil {
		at.tried = make([]bool, len(g.letters))
	}
	total, named := 0.0, g.outline.keysNamed()
	for i, letter := range g.letters {
		if !letter.possibleOn(g.snapshot) || at != nil && at.tried[i] {
			continue
		}
		h := g.histories[i]
		weight := letter.weight * (1 + 20*h.discoveries/(1+h.uses)) / (1 + 20*h.exits/(1+h.uses))
		if letter.kind == pressKey && named[letter.text] {
			weight *= 40
		}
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

// travel takes the first step towards the place where effort is cheapest, unless that is this one.
func (g *guide) travel() bool {
	// A little more effort here is cheaper than the way there.
	const reluctance = 8
	queue, seen := []road{{to: g.here}}, map[*visitedScreen]bool{g.here: true}
	best, least := road{}, 0
	for i := 0; i < len(queue) && i < searchLimit; i++ {
		from := queue[i]
		if cost := (1+from.to.effort)*from.to.effortFactor + min(i, 1)*reluctance; !from.to.explored && (best.to == nil || cost < least) {
			best, least = from, cost
		}
		for _, next := range from.to.roads {
			if seen[next.to] {
				continue
			}
			if seen[next.to] = true; i > 0 {
				next.action, next.letter = from.action, from.letter
			}
			queue = append(queue, next)
		}
	}
	if best.to == nil || best.to == g.here {
		return false
	}
	// A road that no longer leads there must not be taken for ever.
	best.to.effort++
	g.chosen, g.letter = best.action, best.letter
	return true
}
