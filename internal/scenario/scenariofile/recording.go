package scenariofile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
)

// Session is what a scenario is made from.
type Session struct {
	*record.Recording
	// Dir is where the program was started, and Timeout the default of its waits.
	Dir     string
	Timeout time.Duration
	// Ending is the result field that says how the program ended, if it has.
	Ending rawjson.Object
}

// role is what a tool's calls mean to a replay.
type role uint8

const (
	reading role = iota
	acting
	waiting
	asserting
)

func roleOf(tool string) role {
	switch tool {
	case "send_keys", "send_ctrl", "send_mouse", "send_signal", "resize", "advance_clock":
		return acting
	case "expect_text", "wait_for":
		return waiting
	case "assert_contains", "assert_at_position", "assert_snapshot":
		return asserting
	}
	return reading
}

// converter is the state of FromSession.
type converter struct {
	Session
	folder string
	steps  []Step
	// previous is the last call that became a step, and seen the last of any kind.
	previous, seen *record.Call
	passwords      []string
	// inPassword says that a password has begun and its Enter has not come yet.
	inPassword bool
}

// FromSession writes a session's calls as the content of the scenario file at path.
func FromSession(session Session, path string) ([]byte, error) {
	first := slices.IndexFunc(session.Calls, func(call record.Call) bool { return call.Tool == "launch_tui" })
	if first < 0 {
		return nil, errors.New("the session's launch is not in its recording, which keeps only the newest calls, so it cannot be replayed; " +
			"repeat the steps that matter in a new session")
	}
	c := converter{Session: session, folder: Folder(path), previous: &session.Calls[first], seen: &session.Calls[first]}
	c.addLaunch(c.previous)
	calls := inCausalOrder(session.Calls, session.Events)
	for i, call := range calls {
		if c.convert(call, calls[i+1:]) {
			c.previous = call
		}
		c.seen = call
	}
	c.addEnding()

	file := File{Name: NameFor(path), Steps: c.steps}
	if len(c.passwords) > 0 {
		file.Comment = "Set in the environment what was typed at each password prompt: " + strings.Join(c.passwords, ", ")
	}
	data := file.Bytes()
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the scenario would pass the limit of %d MiB; repeat the steps that matter in a new session", MaxBytes>>20)
	}
	return data, nil
}

func argumentsOf(call *record.Call) rawjson.Object {
	return rawjson.ObjectOf(json.RawMessage(Literal(string(call.Arguments)))).Without("capture", "view")
}

func (c *converter) addLaunch(call *record.Call) {
	arguments := argumentsOf(call).Without("cwd")
	if dir := RelativeTo(c.folder, realPath(c.Dir)); dir != "." {
		arguments = arguments.With(rawjson.NewMember("cwd", Literal(dir)))
	}
	c.steps = append(c.steps, Step{Tool: call.Tool, Arguments: arguments})
}

// convert says whether the call is kept.
func (c *converter) convert(call *record.Call, later []*record.Call) bool {
	arguments, matters := withoutHollow(call.Tool, argumentsOf(call))
	step := Step{Tool: call.Tool, Arguments: arguments}
	if SeeksOnlyAbsence(call.Tool, arguments) && !AcceptsBlank(arguments) && c.staysBlank(call) {
		step = Step{Tool: "wait_for", Arguments: rawjson.Object{rawjson.NewMember("absent", AnyText)}}
	}
	switch role := roleOf(call.Tool); {
	case call.Failed && role != acting && c.isVirtual() && call.At-c.seen.At >= time.Millisecond:
		// Nothing but the time that it skipped is left of a wait that failed.
		step = Step{Tool: "advance_clock", Arguments: rawjson.Object{rawjson.NewMember("seconds", float64((call.At-c.seen.At).Round(time.Millisecond).Milliseconds())/1000)}}
	case role == reading, !matters, call.Failed && !sentKeys(call):
		return false
	case call.ByHand:
	case role == waiting, role == asserting && call.Tool != "assert_snapshot":
		step.Arguments = c.withTimeFor(call, step.Arguments)
	case call.Tool == "assert_snapshot":
		path := rawjson.Get[string](rawjson.ObjectOf(call.Arguments), "path")
		if slices.ContainsFunc(later, func(other *record.Call) bool { return rewrites(other, path) }) {
			return false
		}
		step.Arguments = step.Arguments.Without("update").With(rawjson.NewMember("path", Literal(RelativeTo(c.folder, path))))
		// An update of the snapshot would not know what to wait for.
		c.awaitLook(call, call.Screen)
		step.Arguments = c.withTimeFor(call, step.Arguments)
	default:
		c.awaitLook(c.seen, c.seen.Screen)
	}
	if call.Tool == "send_keys" {
		c.addKeys(call, step)
	} else {
		c.steps = append(c.steps, step)
	}
	return true
}

func (c *converter) isVirtual() bool {
	return slices.ContainsFunc(c.Calls, func(call record.Call) bool {
		return call.Tool == "launch_tui" && rawjson.ObjectOf(call.Result).Text("clock") == "virtual"
	})
}

// sentKeys finds a call that failed but changed the program all the same, or whose result is no longer known.
func sentKeys(call *record.Call) bool {
	return call.Tool == "send_keys" && (call.Result == nil || rawjson.Get[int](rawjson.ObjectOf(call.Result), "bytes_sent") > 0)
}

func rewrites(call *record.Call, snapshotPath string) bool {
	if call.Tool != "assert_snapshot" || call.Failed {
		return false
	}
	arguments := rawjson.ObjectOf(call.Arguments)
	return rawjson.Get[string](arguments, "path") == snapshotPath && rawjson.Get[bool](arguments, "update") &&
		(call.Result == nil || rawjson.Get[bool](rawjson.ObjectOf(call.Result), "updated"))
}

// addKeys turns what is hidden into references. A reference cannot stand among key names, so one there starts a new step.
func (c *converter) addKeys(call *record.Call, step Step) {
	if call.Failed {
		// Without its wait the call succeeds, unless the keys themselves were cut short.
		code := rawjson.Get[string](rawjson.ObjectOf(call.Result), "error_code")
		if call.Result == nil {
			step.Want = rawjson.Object{rawjson.NewMember("success", []bool{true, false})}
		} else if code != "timeout" || !step.Arguments.Has("expect") {
			step.Want = rawjson.Object{rawjson.NewMember("error_code", []*string{nil, &code})}
		}
		step.Arguments = step.Arguments.Without("expect", "timeout")
	}
	if words := rawjson.Get[[]string](step.Arguments, "sequence"); len(words) > 0 {
		for i, word := range words {
			words[i] = c.nameHidden(word)
		}
		step.Arguments = step.Arguments.With(rawjson.NewMember("sequence", words))
		c.steps = append(c.steps, step)
		return
	}
	keys, press := c.nameHidden(rawjson.Get[string](step.Arguments, "keys")), []string(nil)
	add := func(others rawjson.Object) {
		var typing rawjson.Object
		if keys != "" || len(press) == 0 {
			typing = append(typing, rawjson.NewMember("keys", keys))
		}
		if len(press) > 0 {
			typing = append(typing, rawjson.NewMember("press", press))
		}
		c.steps = append(c.steps, Step{Tool: step.Tool, Arguments: append(typing, others...), Want: step.Want})
	}
	others := step.Arguments.Without("keys", "press")
	for _, key := range rawjson.Get[[]string](step.Arguments, "press") {
		if key != record.Hidden {
			press, c.inPassword = append(press, key), false
			continue
		}
		if len(press) > 0 {
			add(others.Without("expect", "delay"))
			keys, press = "", nil
		}
		keys += c.nameHidden(key)
	}
	if keys != "" || len(press) > 0 || len(others) > 0 {
		add(others)
	}
}

// nameHidden gives one variable to a password, also if it was typed in several calls.
func (c *converter) nameHidden(keys string) string {
	var named strings.Builder
	for i, text := range strings.Split(keys, record.Hidden) {
		if i > 0 && !c.inPassword {
			name := "TUI_PASSWORD"
			if len(c.passwords) > 0 {
				name += "_" + strconv.Itoa(len(c.passwords)+1)
			}
			c.passwords = append(c.passwords, name)
			named.WriteString(Reference("secret." + name))
		}
		c.inPassword = (c.inPassword || i > 0) && text == ""
		named.WriteString(text)
	}
	return named.String()
}

func (c *converter) addEnding() {
	if len(c.Ending) == 0 {
		return
	}
	// That text goes when a program ends is no news.
	if last := len(c.steps) - 1; c.previous.ByHand && c.steps[last].Arguments.Has("absent") {
		c.steps = c.steps[:last]
	}
	if last := c.steps[len(c.steps)-1]; !rawjson.Get[bool](last.Arguments, "exit") {
		c.steps = append(c.steps, Step{Tool: "wait_for", Arguments: rawjson.Object{rawjson.NewMember("exit", true)}})
	}
	c.steps[len(c.steps)-1].Want = c.Ending
}
