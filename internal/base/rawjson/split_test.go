package rawjson

import (
	"encoding/json"
	"reflect"
	"testing"
)

func FuzzSplittingAgreesWithTheDecoder(f *testing.F) {
	for _, seed := range []string{``, `"`, `""`, ` "a" `, `"a\"`, `"é\n"`, "\"\xff\"", `{}`, `[ ]`, `null`, `[1,]`, `{"a":1} x`,
		` { "a:," : [1, {"b":"]\\"}] , "\u0063":"\"}", "a:,":null } `, `[[],{},"",-1e3, [[2]] ]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		var wantObject, gotObject map[string]json.RawMessage
		var wantArray []json.RawMessage
		var wantString *string
		if json.Unmarshal(raw, &wantString) != nil {
			wantString = nil
		}
		_, _ = json.Unmarshal(raw, &wantObject), json.Unmarshal(raw, &wantArray)
		if members, ok := AsObject(raw); ok {
			gotObject = map[string]json.RawMessage{}
			for _, member := range members {
				gotObject[member.Name] = member.Value
			}
		}
		gotArray, _ := AsArray(raw)
		if !reflect.DeepEqual(gotObject, wantObject) || !reflect.DeepEqual(gotArray, wantArray) {
			t.Errorf("%q splits into %q and %q", raw, gotObject, gotArray)
		}
		if got, ok := AsString(raw); ok != (wantString != nil) || (ok && got != *wantString) {
			t.Errorf("%q reads as %q, %v", raw, got, ok)
		}
	})
}
