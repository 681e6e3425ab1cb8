package explore

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/input"
	"github.com/mcp-tui-test/mcp-tui-test/internal/trial"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

const launchWidth, launchHeight = trial.Width, trial.Height

// lateReaction is the longest that a program is taken to think about a key, as it does about Escape.
const lateReaction = 2 * time.Second

type actionKind uint8

const (
	pressKey actionKind = iota
	typeText
	useMouse
	resizeTo
	// waitForReaction is never chosen. It stands for the time in which a program ended after its last input.
	waitForReaction
)

// action is one input. text is a key's name, text to type or a mouse action; x and y are a cell or a size.
type action struct {
	kind actionKind
	text string
	x, y int
}

// call sends the input.
func (a action) call() trial.Call {
	switch a.kind {
	case pressKey:
		return trial.Press(a.text)
	case typeText:
		return calls.SendKeys{Keys: new(input.EscapeText(a.text))}
	case useMouse:
		return calls.SendMouse{Action: a.text, Row: &a.y, Col: &a.x}
	case resizeTo:
		return calls.Resize{Width: a.x, Height: a.y}
	default:
		return trial.Wait(lateReaction)
	}
}

// possibleOn says whether the program can take the input now.
func (a action) possibleOn(snapshot *screen.Snapshot) bool {
	return a.kind != useMouse || snapshot.Modes.Mouse != screen.MouseOff
}

// aimedAt gives a mouse action its cell: mostly one with text, since that is where buttons are.
func (a action) aimedAt(snapshot *screen.Snapshot, random *rand.Rand) action {
	if a.kind != useMouse {
		return a
	}
	a.x, a.y = random.IntN(snapshot.Width), random.IntN(snapshot.Height)
	if random.IntN(4) == 0 {
		return a
	}
	candidates := 0
	for row, line := range snapshot.Rows {
		for cell := range line.Cells() {
			if strings.TrimSpace(cell.Text) == "" {
				continue
			}
			if candidates++; random.IntN(candidates) == 0 {
				a.x, a.y = cell.Col, row
			}
		}
	}
	return a
}

// letter is an input of the alphabet, with how often it is picked before anything is known of it.
type letter struct {
	action
	weight float64
}

// Alphabet says which inputs are sent.
type Alphabet struct {
	// Keys replaces the default keys, and turns off the default texts. Texts replaces those.
	Keys, Texts       []string
	NoMouse, NoResize bool
}

// Control keys that the terminal itself acts on (c, o, q, s, v, y, z and \) would stop or end any program.
const (
	commonKeys = "enter esc tab space backspace up down left right"
	otherKeys  = "delete insert home end pgup pgdown shift+tab f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 " +
		"ctrl+a ctrl+b ctrl+d ctrl+e ctrl+f ctrl+g ctrl+k ctrl+l ctrl+n ctrl+p ctrl+r ctrl+t ctrl+u ctrl+w ctrl+x"
)

// nudge is a key of the alphabet, which may be sent at any time.
func (a Alphabet) nudge() string {
	if len(a.Keys) > 0 {
		return a.Keys[0]
	}
	return "down"
}

// Check says what is wrong with the alphabet, or is nil.
func (a Alphabet) Check() error {
	_, err := a.letters()
	return err
}

func (a Alphabet) letters() ([]letter, error) {
	var letters []letter
	add := func(kind actionKind, weight float64, texts ...string) {
		for _, text := range texts {
			letters = append(letters, letter{action{kind: kind, text: text}, weight})
		}
	}
	if _, err := input.ParseKeys(a.Keys); err != nil {
		return nil, fmt.Errorf("--keys: %w", err)
	}
	add(pressKey, 4, a.Keys...)
	add(typeText, 2, a.Texts...)
	if len(a.Keys) == 0 {
		add(pressKey, 4, strings.Fields(commonKeys)...)
		add(pressKey, 1, strings.Fields(otherKeys)...)
		for char := '!'; char <= '~'; char++ {
			add(pressKey, 1, string(char))
		}
	}
	if len(a.Keys)+len(a.Texts) == 0 {
		add(typeText, 1, "-1", "99999999999999999999", "%s%n", "é世界🙂", "e\u0301", strings.Repeat("0", 300))
	}
	if !a.NoMouse {
		// Each copy is tried once on every screen, at another cell.
		add(useMouse, 2, append(slices.Repeat([]string{"click"}, 12), "scroll_up", "scroll_down")...)
	}
	if !a.NoResize {
		for _, size := range [...][2]int{{1, 1}, {4, 2}, {10, 4}, {1, launchHeight}, {launchWidth, 1}, {30, 8}, {200, 60}} {
			letters = append(letters, letter{action{kind: resizeTo, x: size[0], y: size[1]}, 1})
		}
	}
	return letters, nil
}
