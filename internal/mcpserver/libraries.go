package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

// stepKey names what our Python and JavaScript libraries add to the _meta of each call.
const stepKey = "mcp-tui-test/step"

// libraryStep is what a library knows about a call. For the settings see tools.TestSettings.
type libraryStep struct {
	Source     string `json:"source"`
	CamelCase  bool   `json:"camel_case"`
	Name       string `json:"name"`
	ID         string `json:"id"`
	Attempt    string `json:"attempt"`
	Traces     string `json:"traces"`
	Update     bool   `json:"update"`
	UpdateWith string `json:"update_with"`
	// Ledger is the path of a file.
	Ledger    string   `json:"ledger"`
	SetByTest []string `json:"set_by_test"`
}

type libraryStepKey struct{}

func withLibraryStep(ctx context.Context, meta mcp.Meta) context.Context {
	var step libraryStep
	if given, ok := meta[stepKey]; !ok || json.Unmarshal(rawjson.Encode(given), &step) != nil {
		return ctx
	}
	return context.WithValue(ctx, libraryStepKey{}, step)
}

// Library is the Backend for one of our own libraries, whose calls are the steps of a test.
type Library struct {
	Local
	Test *tools.Test
}

// Call implements Backend.
func (l Library) Call(ctx context.Context, tool *tools.Tool, arguments json.RawMessage) (tools.Result, error) {
	step, _ := ctx.Value(libraryStepKey{}).(libraryStep)
	settings := tools.SettingsFromEnvironment()
	settings.Name, settings.ID, settings.Attempt, settings.Traces = step.Name, step.ID, step.Attempt, step.Traces
	settings.Update, settings.UpdateWith = step.Update, cmp.Or(step.UpdateWith, settings.UpdateWith)
	if step.Ledger != "" {
		settings.Ledger = &snapfile.Ledger{File: step.Ledger}
	}
	l.Test.Configure(settings)
	ctx = fault.WithVocabulary(ctx, fault.Vocabulary{Screen: "the screen below", CamelCase: step.CamelCase})
	result, err := l.Test.Call(ctx, tool, tools.Step{
		Request: tools.Request{Arguments: arguments}, Source: step.Source, SetByTest: step.SetByTest,
	})
	return result.WithFailure(), err
}
