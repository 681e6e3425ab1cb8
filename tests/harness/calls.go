package harness

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
)

// Result is a decoded JSON object. Its getters give the zero value for a field of another type.
type Result map[string]any

// String returns a string field.
func (r Result) String(name string) string { text, _ := r[name].(string); return text }

// Int returns a number field.
func (r Result) Int(name string) int { number, _ := r[name].(float64); return int(number) }

// Bool returns a boolean field.
func (r Result) Bool(name string) bool { return r[name] == true }

// Object returns an object field.
func (r Result) Object(name string) Result { object, _ := r[name].(map[string]any); return object }

// Objects returns a field that is an array of objects.
func (r Result) Objects(name string) []Result {
	items, _ := r[name].([]any)
	objects := make([]Result, len(items))
	for i, item := range items {
		objects[i], _ = item.(map[string]any)
	}
	return objects
}

// Has fails the test unless the result has these values, compared as JSON.
func (s *Server) Has(result Result, want Args) Result {
	s.t.Helper()
	var wanted Result
	encoded, _ := json.Marshal(want)
	s.must(json.Unmarshal(encoded, &wanted))
	for name, value := range wanted {
		if got, present := result[name]; !present || !reflect.DeepEqual(got, value) {
			s.t.Fatalf("%s is %#v, want %#v, in %.2000v", name, got, value, result)
		}
	}
	return result
}

// Begin starts a tool call.
func (s *Server) Begin(tool string, args Args) (finish func() Result) {
	s.t.Helper()
	schemas := s.schemas()
	pending := s.Send("tools/call", Args{"name": tool, "arguments": args})
	return func() Result {
		s.t.Helper()
		result := s.resultOf(pending.Reply())
		if result.Bool("isError") {
			s.t.Fatalf("%s refused its arguments: %v", tool, result["content"])
		}
		s.checkResult(tool, result, schemas[tool])
		return result.Object("structuredContent")
	}
}

// Call returns a tool's structured result, whether or not it succeeded, having checked it against its schema.
func (s *Server) Call(tool string, args Args) Result {
	s.t.Helper()
	return s.Begin(tool, args)()
}

// OK is Call for a call that must succeed.
func (s *Server) OK(tool string, args Args) Result {
	s.t.Helper()
	result := s.Call(tool, args)
	if !result.Bool("success") {
		s.t.Fatalf("%s %.300v: %s\n%s%s", tool, args, result.String("error"), result.String("screen_excerpt"), result.String("screen"))
	}
	return result
}

// Fails is Call for a call that must fail with a code, and with a message that holds each of mentions.
func (s *Server) Fails(code, tool string, args Args, mentions ...string) Result {
	s.t.Helper()
	result := s.Has(s.Call(tool, args), Args{"success": false, "error_code": code})
	for _, mention := range mentions {
		if !strings.Contains(result.String("error"), mention) {
			s.t.Fatalf("%s: the error %q does not mention %q", tool, result.String("error"), mention)
		}
	}
	return result
}

// Launch runs a command as the session "s", in place of the one before, with patient waits.
func (s *Server) Launch(command string, more ...Args) Result {
	s.t.Helper()
	args := Args{"session_id": "s", "command": command, "timeout": Patience.Seconds() / 2}
	for _, extra := range more {
		maps.Copy(args, extra)
	}
	return s.OK("launch_tui", args)
}

// Script is Launch for a bash script.
func (s *Server) Script(script string, more ...Args) Result {
	s.t.Helper()
	return s.Launch("bash -c "+Quote(script), more...)
}

// Finished runs a script to its end, and returns the screen.
func (s *Server) Finished(script string, more ...Args) string {
	s.t.Helper()
	s.Script(script, more...)
	s.OK("wait_for", Args{"exit": true})
	return s.Screen()
}

// Sees waits for plain text in the only session.
func (s *Server) Sees(text string) {
	s.t.Helper()
	s.OK("expect_text", Args{"pattern": text, "literal": true})
}

// Press presses keys in the only session.
func (s *Server) Press(keys ...string) Result {
	s.t.Helper()
	return s.OK("send_keys", Args{"press": keys})
}

// Type types into the only session.
func (s *Server) Type(keys string) Result {
	s.t.Helper()
	return s.OK("send_keys", Args{"keys": keys})
}

// Screen captures the only session.
func (s *Server) Screen() string {
	s.t.Helper()
	return s.OK("capture_screen", nil).String("screen")
}

// Quote makes text one word for a shell.
func Quote(text string) string { return shell.Enclose(text) }

func (s *Server) listOutputSchemas() map[string]json.RawMessage {
	var listing struct {
		Tools []struct {
			Name         string
			OutputSchema json.RawMessage
		}
	}
	s.must(json.Unmarshal(s.Send("tools/list", Args{}).Reply().Result, &listing))
	schemas := map[string]json.RawMessage{}
	for _, tool := range listing.Tools {
		schemas[tool.Name] = tool.OutputSchema
	}
	return schemas
}

var resolvedSchemas sync.Map

// checkResult holds every result to what all tools promise.
func (s *Server) checkResult(tool string, result Result, schemaText json.RawMessage) {
	s.t.Helper()
	data, content := result.Object("structuredContent"), result.Objects("content")
	var fromText Result
	if len(content) != 1 || json.Unmarshal([]byte(content[0].String("text")), &fromText) != nil || !reflect.DeepEqual(fromText, data) {
		s.t.Fatalf("%s: the text block is not the structured result: %.500v", tool, result)
	}
	for _, name := range []string{"error", "error_code"} {
		if value, present := data[name]; present && (value == nil) != data.Bool("success") {
			s.t.Fatalf("%s: success and %s disagree: %v", tool, name, data)
		}
	}
	if schemaText == nil {
		return
	}
	cached, known := resolvedSchemas.Load(string(schemaText))
	if !known {
		var schema jsonschema.Schema
		s.must(json.Unmarshal(schemaText, &schema))
		resolved, err := schema.Resolve(nil)
		s.must(err)
		cached, _ = resolvedSchemas.LoadOrStore(string(schemaText), resolved)
	}
	resolved := cached.(*jsonschema.Resolved)
	if err := resolved.Validate(map[string]any(data)); err != nil {
		s.t.Fatalf("%s: the result breaks its schema: %v", tool, err)
	}
	if got, want := slices.Sorted(maps.Keys(data)), slices.Sorted(slices.Values(resolved.Schema().Required)); !slices.Equal(got, want) {
		s.t.Fatalf("%s: the result has %v, and its schema requires %v", tool, got, want)
	}
}
