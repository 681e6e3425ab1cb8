package scenariofile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/internal/secret"
	"github.com/mcp-tui-test/mcp-tui-test/internal/sight"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Session is what a scenario is made from.
type Session struct {
	// Recording still has the secrets, which become references.
	*record.Recording
	Secrets *secret.Set
	// Dir is where the program was started, or "" for a scratch folder. Timeout is the default of its waits.
	Dir     string
	Timeout time.Duration
	// Ending is the result field that says how the program ended, if it has.
	Ending rawjson.Object
	// KeepFailed keeps the checks that failed, so that the scenario fails until the program is mended.
	KeepFailed bool
	// KeptToItself says that the program had no contact with the outside, so that a replay can use a virtual clock.
	KeptToItself bool
}

// Export is a scenario made from a session.
type Export struct {
	Content []byte
	// Dropped says what of the session is not in it, and why.
	Dropped []string
	// Variables must be set to run it.
	Variables []string
}

// converter is the state of FromSession.
type converter struct {
	Session
	folder string
	// checks has those of the screen after a call.
	checks             map[*record.Call][]sight.Check
	steps              []Step
	dropped, variables []string
	// previous is the last call that became a step, and seen the last of any kind.
	previous, seen *record.Call
	passwords      int
	// inPassword says that a password has begun and its Enter has not come yet.
	inPassword bool
}

// FromSession writes a session's calls as the content of the scenario file at path.
func FromSession(session Session, path string) (Export, error) {
	first := slices.IndexFunc(session.Calls, func(call record.Call) bool { return call.Tool == calls.LaunchTUITool })
	if first < 0 {
		return Export{}, errors.New("the session's launch is not in its recording, which keeps only the newest calls, " +
			"so it cannot be replayed; repeat the steps that matter in a new session")
	}
	c := converter{Session: session, folder: Folder(path), previous: &session.Calls[first], seen: &session.Calls[first]}
	c.addLaunch(c.previous)
	ordered := inCausalOrder(session.Calls, session.Events)
	sound := c.beforeFault(ordered)
	if err := c.findChecks(sound); err != nil {
		return Export{}, err
	}
	for i, call := range ordered {
		if c.convert(call, ordered[i+1:]) {
			c.previous = call
		}
		if c.addChecks(call) {
			c.previous = call
		}
		c.seen = call
	}
	if len(sound) == len(ordered) {
		c.addEnding()
	}
	return c.finish(path)
}

func (c *converter) finish(path string) (Export, error) {
	const maxListed = 20
	file := File{Name: NameFor(path), Steps: c.steps}
	if len(c.variables) > 0 {
		file.Comment = "Set these in the environment, since secrets are not written here: " + strings.Join(c.variables, ", ")
	}
	export := Export{Content: file.Bytes(), Dropped: c.dropped, Variables: c.variables}
	if len(export.Content) > MaxBytes {
		return Export{}, fmt.Errorf("the scenario would pass the limit of %d MiB; repeat the steps that matter in a new session", MaxBytes>>20)
	}
	if more := len(c.dropped) - maxListed; more > 0 {
		export.Dropped = append(c.dropped[:maxListed], fmt.Sprintf("and %d more", more))
	}
	return export, nil
}

// isCheck counts keys with an expect too.
func isCheck(call *record.Call) bool {
	return calls.RoleOf(call.Tool) == calls.Check || call.Tool == calls.SendKeysTool && calls.Decode[calls.SendKeys](call.Arguments).Expect != nil
}

func (c *converter) keepsFailure(call *record.Call) bool {
	return c.KeepFailed && call.Failed && isCheck(call) && calls.Decode[calls.Status](call.Result).ErrorCode != fault.InvalidArgument
}

// beforeFault gives the calls up to the input after which a check failed that is kept. What the program did from then
// on may be its fault, and must not be asserted.
func (c *converter) beforeFault(ordered []*record.Call) []*record.Call {
	end := slices.IndexFunc(ordered, c.keepsFailure)
	if end < 0 {
		return ordered
	}
	for end > 0 && calls.RoleOf(ordered[end].Tool) != calls.Input {
		end--
	}
	return ordered[:end]
}

// written gives arguments as a file has them.
func (c *converter) written(arguments json.RawMessage) rawjson.Object {
	arguments = WithRouteFiles(rawjson.ObjectOf(arguments), func(path string) string { return RelativeTo(c.folder, path) }).Raw()
	return rawjson.ObjectOf(c.Secrets.Refer(json.RawMessage(Literal(string(arguments))), c.referTo)).Without("capture", "view")
}

func (c *converter) referTo(variable string) string {
	if !slices.Contains(c.variables, variable) {
		c.variables = append(c.variables, variable)
	}
	return Reference("secret." + variable)
}

func (c *converter) drop(tool string, arguments rawjson.Object, why string) {
	const maxBytes = 120
	c.dropped = append(c.dropped, fmt.Sprintf("%s (%s)", plain.Clip(Step{Tool: tool, Arguments: arguments}.String(), maxBytes), why))
}

func (c *converter) addLaunch(call *record.Call) {
	arguments := c.written(call.Arguments).Without("cwd")
	// An isolated program starts in the folder only if it is told to.
	if dir := RelativeTo(c.folder, realPath(c.Dir)); c.Dir != "" && (dir != "." || calls.Decode[calls.LaunchTUI](call.Arguments).Isolate) {
		arguments = arguments.With(rawjson.NewMember("cwd", Literal(dir)))
	}
	if c.KeptToItself && !arguments.Has("clock") {
		arguments = arguments.With(rawjson.NewMember("clock", "auto"))
	}
	c.steps = append(c.steps, Step{Tool: call.Tool, Arguments: arguments})
}

// convert says whether the call is kept.
func (c *converter) convert(call *record.Call, later []*record.Call) bool {
	if why, isDropped := c.whyDropped(call, later); isDropped {
		if why != "" {
			c.drop(call.Tool, rawjson.ObjectOf(call.Arguments).Without("capture", "view"), why)
		}
		return c.keepTimeOf(call)
	}
	step := Step{Tool: call.Tool, Arguments: c.written(call.Arguments)}
	switch {
	case call.ByHand:
	case call.Tool == calls.AssertSnapshotTool:
		path := RelativeTo(c.folder, calls.Decode[calls.AssertSnapshot](call.Arguments).Path)
		step.Arguments = step.Arguments.Without("update").With(rawjson.NewMember("path", Literal(path)))
		// Its checks come first, since an update of the snapshot would not know what to wait for.
		c.addChecks(call)
		delete(c.checks, call)
		step.Arguments = c.withTimeFor(call, step.Arguments)
	case calls.RoleOf(call.Tool) == calls.Check:
		step.Arguments = c.withTimeFor(call, step.Arguments)
	case call.Tool == calls.RunCommandTool:
		step.Want = commandEnding(call)
	}
	if call.Tool == calls.SendKeysTool {
		c.addKeys(call, step)
	} else {
		c.steps = append(c.steps, step)
	}
	return true
}

// whyDropped gives no reason for a call that nobody would miss.
func (c *converter) whyDropped(call *record.Call, later []*record.Call) (why string, isDropped bool) {
	role := calls.RoleOf(call.Tool)
	switch {
	case role == calls.Read && !showsScreen(call) && call.Tool != calls.ExportSessionTool,
		call.Tool == calls.MockHTTPTool && !rawjson.ObjectOf(call.Arguments).Has("routes"):
		return "it only reads", true
	case role != calls.Input && role != calls.Check:
		return "", true
	case call.Failed && !sentKeys(call) && !c.keepsFailure(call):
		return "it failed", true
	case role == calls.Check && strings.Contains(string(c.Secrets.Refer(call.Arguments, strings.ToLower)), record.Hidden):
		return "it has part of a secret", true
	case call.Tool == calls.AssertContainsTool && calls.Decode[calls.AssertContains](call.Arguments).Text == "",
		call.Tool == calls.AssertAtPositionTool && calls.Decode[calls.AssertAtPosition](call.Arguments).Text == "":
		return "it checks nothing", true
	case call.Tool == calls.AssertSnapshotTool && slices.ContainsFunc(later, func(other *record.Call) bool { return rewrites(other, call) }):
		return "a later call rewrote its file", true
	}
	return "", false
}

// keepTimeOf adds a step for the time that a wait skipped before it failed, and says whether there was any.
func (c *converter) keepTimeOf(call *record.Call) bool {
	skipped := (call.At - c.seen.At).Round(time.Millisecond)
	if !call.Failed || calls.RoleOf(call.Tool) == calls.Input || skipped <= 0 || !c.isVirtual() {
		return false
	}
	advance := calls.AdvanceClock{Seconds: float64(skipped.Milliseconds()) / 1000}
	c.steps = append(c.steps, Step{Tool: advance.Tool(), Arguments: rawjson.ObjectOf(rawjson.Encode(advance))})
	return true
}

func (c *converter) isVirtual() bool {
	return slices.ContainsFunc(c.Calls, func(call record.Call) bool {
		return call.Tool == calls.LaunchTUITool && calls.Decode[calls.LaunchTUIResult](call.Result).Clock == "virtual"
	})
}

// sentKeys finds a call that failed but changed the program all the same, or whose result is no longer known.
func sentKeys(call *record.Call) bool {
	return call.Tool == calls.SendKeysTool && (call.Result == nil || calls.Decode[calls.SendKeysResult](call.Result).BytesSent > 0)
}

// rewrites says that a call wrote the file of an earlier snapshot.
func rewrites(call, earlier *record.Call) bool {
	if call.Tool != calls.AssertSnapshotTool || call.Failed {
		return false
	}
	snapshot := calls.Decode[calls.AssertSnapshot](call.Arguments)
	return snapshot.Path == calls.Decode[calls.AssertSnapshot](earlier.Arguments).Path && snapshot.Update &&
		(call.Result == nil || calls.Decode[calls.AssertSnapshotResult](call.Result).Updated)
}

func (c *converter) addEnding() {
	if len(c.Ending) == 0 {
		return
	}
	if last := c.steps[len(c.steps)-1]; last.Tool != calls.WaitForTool || !calls.Decode[calls.WaitFor](last.Arguments.Raw()).Exit {
		c.steps = append(c.steps, Step{Tool: calls.WaitForTool, Arguments: rawjson.ObjectOf(rawjson.Encode(calls.WaitFor{Exit: true}))})
	}
	c.steps[len(c.steps)-1].Want = c.Ending
}
