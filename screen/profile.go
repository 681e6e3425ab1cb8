package screen

import "maps"

// Profile names a kind of terminal: what it has, what it answers and what it puts in the environment.
type Profile string

// The profiles. The empty one is Xterm.
const (
	Xterm  Profile = "xterm"
	Modern Profile = "modern"
	Basic  Profile = "basic"
	Silent Profile = "silent"
)

// features is a set of things that only some terminals have. A terminal ignores the sequences of those that it lacks.
type features uint16

const (
	directColor    features = 1 << iota // RGB colours in SGR
	extendedKeys                        // kitty's keyboard protocol and modifyOtherKeys
	synchronizing                       // mode 2026
	hyperlinks                          // OSC 8
	basicAnswers                        // to DA1, and of the cursor's position
	otherAnswers                        // to every other query
	graphemeWidths                      // mode 2027 is on from the start
	pictures                            // kitty's graphics protocol and sixel

	xtermFeatures = directColor | extendedKeys | synchronizing | hyperlinks | basicAnswers | otherAnswers
)

type profile struct {
	features features
	// attributes is the answer to DA1.
	attributes string
	variables  map[string]string
}

const (
	// terminfoName is the same for every profile, since a program needs an entry that its machine has.
	terminfoName = "xterm-256color"
	// xtermAttributes names a VT420 with selective erase, national sets, the technical set, horizontal scrolling,
	// colour, rectangular editing and a clipboard. A 4 adds sixel.
	xtermAttributes  = "\x1b[?64;6;9;15;21;22;28;52c"
	modernAttributes = "\x1b[?64;4;6;9;15;21;22;28;52c"
	// basicAttributes names a VT220 with colour.
	basicAttributes = "\x1b[?62;22c"
)

var directColorVariables = map[string]string{"TERM": terminfoName, "COLORTERM": "truecolor"}

var profiles = map[Profile]profile{
	Xterm:  {xtermFeatures, xtermAttributes, directColorVariables},
	Modern: {xtermFeatures | graphemeWidths | pictures, modernAttributes, directColorVariables},
	Basic:  {basicAnswers, basicAttributes, map[string]string{"TERM": terminfoName}},
	Silent: {xtermFeatures &^ (basicAnswers | otherAnswers), "", directColorVariables},
}

func (p Profile) lookUp() (found profile, known bool) {
	if p == "" {
		p = Xterm
	}
	found, known = profiles[p]
	return found, known
}

// Variables returns what such a terminal sets in a program's environment.
func (p Profile) Variables() map[string]string {
	found, _ := p.lookUp()
	return maps.Clone(found.variables)
}

func (t *terminal) has(feature features) bool { return t.profile.features&feature != 0 }
