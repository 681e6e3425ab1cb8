package tools

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

func TestAPanicCostsOnlyItsCall(t *testing.T) {
	sessions, closeAll := NewSessions()
	defer closeAll()
	if result, err := Full().Tool("launch_tui").Call(t.Context(), sessions, Request{Arguments: []byte(`{"command":"cat"}`)}); err != nil || !result.Held {
		t.Fatalf("got %s, %v", result.JSON, err)
	}
	broken := adopt(&Toolset{Tools: []*Tool{define(definition[sendKeysIn, sendKeysOut]{
		run: func(*call, *sendKeysIn, *sendKeysOut) error { panic("planted") },
	})}}).Tools[0]
	result, err := broken.Call(t.Context(), sessions, Request{Arguments: []byte(`{"keys":"hunter2","raw":true}`)})
	if err != nil || result.ErrorCode != "internal" || !strings.HasSuffix(result.Error, ": planted") {
		t.Errorf("got %s, %v", result.JSON, err)
	}
	s, err := sessions.Peek("")
	if err != nil {
		t.Fatal(err)
	}
	if calls := s.Recording().Calls; len(calls) != 2 || string(calls[1].Arguments) != `{"raw":true}` {
		t.Errorf("the call must be recorded without what it was to type: %+v", calls)
	}
}

func TestARemedyNamesOnlyWhatTheCallerHas(t *testing.T) {
	sessions, closeAll := NewSessions()
	defer closeAll()
	call := func(ctx context.Context, set *Toolset, tool, arguments string) string {
		result, _ := set.Tool(tool).Call(ctx, sessions, Request{Arguments: []byte(arguments)})
		return result.Error
	}
	call(t.Context(), classic(), "launch_tui", `{"command":"echo Hello; exec cat","session_id":"s"}`)
	call(t.Context(), classic(), "launch_tui", `{"command":"cat","session_id":"blank","env":{"CI":"true"}}`)
	flags := fault.WithVocabulary(t.Context(), fault.Vocabulary{Arguments: map[string]string{"ignore_case": "--ignore-case"}})
	for _, c := range []struct {
		ctx                     context.Context
		set                     *Toolset
		tool, arguments, ending string
	}{
		{t.Context(), Full(), "expect_text", `{"session_id":"s","pattern":"hello","timeout":0}`, "; correct it, or set ignore_case, or start a regex with (?i)"},
		{flags, Full(), "expect_text", `{"session_id":"s","pattern":"hello","timeout":0}`, "; correct it, or set --ignore-case, or start a regex with (?i)"},
		{t.Context(), Full(), "wait_for", `{"session_id":"s","text":"hello","timeout":0}`, "; correct it, or start a regex with (?i)"},
		{t.Context(), Full(), "expect_text", `{"session_id":"s","pattern":"bye","timeout":0}`, "; compare it with the screen in this result"},
		{t.Context(), classic(), "expect_text", `{"session_id":"s","pattern":"bye","timeout":0}`, "; compare it with what capture_screen shows"},
		{t.Context(), Full(), "expect_text", `{"session_id":"blank","pattern":"x","timeout":0}`, "environment, or with those in the unset_env of launch_tui"},
		{t.Context(), agent(), "expect_text", `{"session_id":"blank","pattern":"x","timeout":0}`, "; launch it with CI=false in its environment"},
		{t.Context(), Full(), "wait_for", `{}`, "; give text, absent, find, title, stable, activity, exit or state"},
		{t.Context(), agent(), "wait_for", `{}`, "; give text, absent, find, stable, activity or exit"},
		{flags, Full(), "wait_for", `{}`, "nothing to wait for"},
		{t.Context(), agent(), "send_mouse", `{}`, "; give row and col, or find"},
		{t.Context(), agent(), "export_session", `{"path":"a.txt"}`, ".cast or .yaml"},
	} {
		if got := call(c.ctx, c.set, c.tool, c.arguments); !strings.HasSuffix(got, c.ending) {
			t.Errorf("%s %s: got %q, want it to end in %q", c.set.Name, c.tool, got, c.ending)
		}
	}
}

func TestOnlyThePasswordIsHidden(t *testing.T) {
	for _, c := range []struct {
		arguments string
		secret    []bool
		want      string
	}{
		{`{"keys":"a\\\\n\\n\\npw\\nls"}`, []bool{false, false, false, true, true, false}, `{"keys":"a\\\\n\n\n‹hidden›\nls"}`},
		{`{"keys":"pw\r","raw":true}`, []bool{true}, `{"keys":"‹hidden›\r"}`},
		{`{"press":["p","w","enter","q"]}`, []bool{true, true, true, false}, `{"press":["‹hidden›","enter","q"]}`},
		{`{"sequence":["su","Enter","p","Space","w","Enter","C-d"]}`, []bool{false, false, true, true, true, true, false}, `{"sequence":["su","Enter","‹hidden›","Enter","Ctrl+d"]}`},
	} {
		call, _ := sendKeys().decode(Request{Arguments: json.RawMessage(c.arguments)})
		in := call.arguments.Addr().Interface().(*sendKeysIn)
		if err := in.check(); err != nil || len(in.strokes()) != len(c.secret) {
			t.Fatalf("%s: %v, %d strokes", c.arguments, err, len(in.strokes()))
		}
		if got := string(in.typed(c.secret).Raw()); got != c.want {
			t.Errorf("%s: got %q, want %q", c.arguments, got, c.want)
		}
	}
}

func FuzzArgumentsAreTakenOrRefusedByName(f *testing.F) {
	f.Add(`{"keys":"a\\x1","press":"[\"up*3\"]","timeout":"1e3","expect":"("}`)
	f.Add(`{"style":"{\"fg\":\"#12\"}","pattern":null}`)
	f.Add(`"{\"command\":\"x\",\"env\":{\"a\":1},\"dimensions\":\"3x\"}"`)
	f.Fuzz(func(t *testing.T, arguments string) {
		for _, tool := range Full().Tools {
			err := tool.Check(json.RawMessage(arguments))
			if _, misfit := errors.AsType[*ArgumentError](err); err != nil && !misfit && fault.CodeOf(err) != fault.InvalidArgument {
				t.Errorf("%s: %v", tool.Name, err)
			}
		}
	})
}
