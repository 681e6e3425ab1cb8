package trial

import (
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario/scenariofile"
	"github.com/mcp-tui-test/mcp-tui-test/tools/calls"
)

// Call is the arguments of any tool, as a type of package calls.
type Call interface{ Tool() string }

// Step gives a call as a scenario's step, with the result fields that it wants. References in its text stay references.
func Step(call Call, want ...rawjson.Member) scenariofile.Step {
	return scenariofile.Step{Tool: call.Tool(), Arguments: rawjson.ObjectOf(rawjson.Encode(call)), Want: want}
}

// LiteralStep is Step for a call whose text is a user's or a program's, and so has no references.
func LiteralStep(call Call, want ...rawjson.Member) scenariofile.Step {
	step := Step(call, want...)
	step.Arguments = rawjson.ObjectOf([]byte(scenariofile.Literal(string(step.Arguments.Raw()))))
	return step
}

// Press is the call for some keys.
func Press(keys ...string) calls.SendKeys { return calls.SendKeys{Press: keys} }

// TypeNothing is the call that only waits for the program to settle, and counts as input.
func TypeNothing() calls.SendKeys { return calls.SendKeys{Keys: new("")} }

// Wait is the call that lets the program's time pass.
func Wait(length time.Duration) calls.AdvanceClock {
	return calls.AdvanceClock{Seconds: length.Seconds()}
}

// AtOnce is the timeout that keeps a check from trying again until the fault has passed by.
func AtOnce() *float64 { return new(0.0) }

// WantSettled is what a step wants of a program that must not stay busy.
func WantSettled() rawjson.Member { return rawjson.NewMember("settled", true) }
