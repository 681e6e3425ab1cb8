package scenariofile

import (
	"math"
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/sight"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// This file adds checks of the screens that a person or a caller saw.

// showsScreen says that whoever made a call saw the screen after it.
func showsScreen(call *record.Call) bool {
	result := calls.Decode[struct{ View, Screen *string }](call.Result)
	always := []string{record.Look, calls.ScreenshotTool, calls.RunCommandTool}
	return slices.Contains(always, call.Tool) || result.View != nil || result.Screen != nil
}

// isLook also takes the calls that show a part of the screen, by which a caller may have polled.
func isLook(call *record.Call) bool {
	if call.Tool == calls.AssertSnapshotTool {
		// What a snapshot leaves out is known to vary.
		snapshot := calls.Decode[calls.AssertSnapshot](call.Arguments)
		return !call.Failed && snapshot.Area == nil && len(snapshot.Mask)+len(snapshot.Hide) == 0
	}
	partial := []string{calls.GetLineTool, calls.GetScreenRegionTool, calls.FindTextTool}
	return showsScreen(call) || slices.Contains(partial, call.Tool) || call.Failed && isCheck(call)
}

// looksAmong gives the last look before each input, and the snapshots. The screens before those were on their way.
func looksAmong(ordered []*record.Call) (looks []*record.Call) {
	inputSince := true
	for _, call := range ordered {
		inputSince = inputSince || calls.RoleOf(call.Tool) == calls.Input
		if !isLook(call) {
			continue
		}
		if !inputSince && looks[len(looks)-1].Tool != calls.AssertSnapshotTool {
			looks = looks[:len(looks)-1]
		}
		looks, inputSince = append(looks, call), false
	}
	return looks
}

// findChecks fills in c.checks for the calls that came before anything went wrong.
func (c *converter) findChecks(sound []*record.Call) (err error) {
	looks := looksAmong(sound)
	// A scenario that checks nothing on the screen would pass whatever the program draws.
	if len(looks) == 0 && len(sound) > 0 && !c.KeepFailed && !slices.ContainsFunc(sound, checksScreen) {
		looks = sound[len(sound)-1:]
	}
	source := sight.Source{Recording: c.Recording, Secrets: c.Secrets, Looks: looks, Ended: len(c.Ending) > 0}
	c.checks, err = sight.Checks(source)
	if lost := len(looks) - len(c.checks); lost > 0 || c.DetailsDropped && !slices.ContainsFunc(looks, isByHand) {
		c.dropped = append(c.dropped, "the checks of the oldest screens: the recording had no room for those")
	}
	return err
}

// commandEnding is the want for a run_command: that it ends as it did.
func commandEnding(call *record.Call) rawjson.Object {
	switch result := calls.Decode[calls.RunCommandResult](call.Result); {
	case result.ExitCode != nil && *result.ExitCode != 0:
		return rawjson.Object{rawjson.NewMember("exit_code", result.ExitCode)}
	case result.State == "asking":
		return rawjson.Object{rawjson.NewMember("state", result.State)}
	case result.State == "running":
		// On another machine it may have got further in that time.
		return rawjson.Object{rawjson.NewMember("state", []string{"running", "asking", "done"})}
	}
	return nil
}

func isByHand(call *record.Call) bool { return call.ByHand }

func checksScreen(call *record.Call) bool {
	wait := calls.Decode[calls.WaitFor](call.Arguments)
	if call.Tool == calls.WaitForTool && wait.Text == nil && wait.Absent == nil && wait.Find == nil {
		return false
	}
	return !call.Failed && isCheck(call)
}

// addChecks says whether there were any.
func (c *converter) addChecks(call *record.Call) bool {
	for _, check := range c.checks[call] {
		// That call has waited for the prompt itself.
		if call.Tool == calls.RunCommandTool && check.ExpectText != nil {
			continue
		}
		var timeout *float64
		if needed := 2 * check.Took; needed > c.Timeout {
			timeout = new(min(math.Ceil(needed.Seconds()), calls.MaxSeconds))
		}
		switch {
		case check.ExpectText != nil:
			check.ExpectText.Timeout = timeout
			c.steps = append(c.steps, Step{Tool: calls.ExpectTextTool, Arguments: c.written(rawjson.Encode(check.ExpectText))})
		case check.WaitFor.Text == nil || check.WaitFor.Exit || !c.hasJustChecked(*check.WaitFor.Text):
			check.WaitFor.Timeout = timeout
			c.steps = append(c.steps, Step{Tool: calls.WaitForTool, Arguments: c.written(rawjson.Encode(check.WaitFor))})
		}
	}
	return len(c.checks[call]) > 0
}

// hasJustChecked says that the last step has waited for this very text.
func (c *converter) hasJustChecked(text string) bool {
	last := c.steps[len(c.steps)-1]
	isWait := last.Tool == calls.WaitForTool || last.Tool == calls.ExpectTextTool
	return last.Want == nil && (last.Arguments.Text("expect") == text ||
		isWait && (last.Arguments.Text("text") == text || last.Arguments.Text("pattern") == text))
}
