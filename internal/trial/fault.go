package trial

import (
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Kind is a way in which a program breaks.
type Kind uint8

// The kinds.
const (
	NoFault Kind = iota
	// Crash is a death by a signal, and BadExit an exit code, that would fail a test.
	Crash
	BadExit
	Hang
	// Leftover is a terminal that is not restored after a normal exit.
	Leftover
	// Traced is a stack trace from a program that goes on, or exits as if all were well.
	Traced
)

// Fault is something that a program should not do. Two that are equal count as the same bug.
type Fault struct {
	Kind Kind
	// Description follows "the program".
	Description string
	// marker is text of the stack trace, if there is one.
	marker string
	// code is the exit code of a BadExit.
	code int
}

// cancelCodes are how prompts and pickers say no, or that they were left: 1 in most, 130 in fzf and gum, 255 in dialog
// and whiptail.
var cancelCodes = []int{1, 130, 255}

// DescribeUnrestored follows "left the terminal". It takes the names that get_status gives.
func DescribeUnrestored(names []string) string {
	words := map[string]string{
		"raw_mode": "in raw mode", "no_echo": "without echo", "hidden_cursor": "with the cursor hidden",
		"alt_screen": "on the alternate screen", "mouse": "reporting the mouse", "bracketed_paste": "in bracketed paste mode",
		"kitty_keyboard": "in the kitty keyboard protocol", "modify_other_keys": "with modifyOtherKeys on",
	}
	var left []string
	for _, name := range names {
		// Raw mode has no echo either.
		if name != "no_echo" || names[0] != "raw_mode" {
			left = append(left, words[name])
		}
	}
	if last := len(left) - 1; last > 0 {
		return strings.Join(left[:last], ", ") + " and " + left[last]
	}
	return left[0]
}

// AppendCheck adds to a scenario's steps what fails because of the fault, and holds once it is gone. The mended
// program may exit with 0, with one of allowed, or as one that was cancelled.
func (f Fault) AppendCheck(steps []scenariofile.Step, allowed []int) []scenariofile.Step {
	codes := []*int{nil}
	for _, code := range slices.Compact(slices.Sorted(slices.Values(slices.Concat([]int{0}, cancelCodes, allowed)))) {
		if f.Kind != BadExit || code != f.code {
			codes = append(codes, &code)
		}
	}
	status := Step(calls.GetStatus{}, rawjson.NewMember[*string]("signal", nil), rawjson.NewMember("exit_code", codes))
	status.Comment = "The program must still run, or have ended normally."
	switch f.Kind {
	case Hang:
		steps[len(steps)-1].Want = rawjson.Object{WantSettled()}
	case Traced:
		steps = append(steps,
			Step(calls.AssertContains{Text: f.marker, UseBuffer: new(false), Absent: true, Timeout: AtOnce()}))
	case Leftover:
		steps = append(steps, Step(calls.WaitFor{Exit: true}))
		status.Comment, status.Want = "", append(status.Want, rawjson.NewMember("unrestored", []string{}))
	default:
	}
	return append(steps, status)
}
