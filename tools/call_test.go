package tools

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/fault"
)

func TestAPanicCostsOnlyItsCall(t *testing.T) {
	tool := define(definition[struct{}, listOut]{
		Tool: Tool{target: noSession},
		run:  func(*call, *struct{}, *listOut) error { panic("planted") },
	})
	result, err := tool.Call(t.Context(), nil, Request{})
	if err != nil || result.ErrorCode != "internal" || !strings.Contains(string(result.JSON), `"sessions":[],"reaped":{}`) {
		t.Errorf("got %s, %v", result.JSON, err)
	}
}

func TestOnlyThePasswordIsHidden(t *testing.T) {
	for _, c := range []struct {
		arguments string
		secret    []bool
		want      string
	}{
		{`{"keys":"a\\\\n\\n\\npw\\nls"}`, []bool{false, false, false, true, true, false}, `a\\n` + "\n\n‹hidden›\nls []"},
		{`{"keys":"pw\r","raw":true}`, []bool{true}, "‹hidden›\r []"},
		{`{"press":["p","w","enter","q"]}`, []bool{true, true, true, false}, " [‹hidden› enter q]"},
	} {
		call, _ := sendKeys().decode(Request{Arguments: json.RawMessage(c.arguments)})
		in := call.arguments.Addr().Interface().(*sendKeysIn)
		if err := in.check(); err != nil || len(in.strokes()) != len(c.secret) {
			t.Fatalf("%s: %v, %d strokes", c.arguments, err, len(in.strokes()))
		}
		in.hideSecrets(c.secret)
		if got := *in.Keys + " [" + strings.Join(in.Press, " ") + "]"; got != c.want {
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
