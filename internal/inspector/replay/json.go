package replay

import (
	"encoding/json"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/credential"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

// hideInJSON hides strings that stand under a secret name or repeat a known credential.
func (s *secrets) hideInJSON(raw json.RawMessage) json.RawMessage {
	if rawjson.TooDeep(raw) {
		return rawjson.Encode("[nested too deeply to search for credentials]")
	}
	return s.hideUnder("", raw, false)
}

func isJSON(text string) bool {
	kind := rawjson.TypeOf([]byte(text))
	return (kind == "object" || kind == "array") && json.Valid([]byte(text))
}

// learnDeclared notes the values that their schema calls secret, whatever their names.
func (s *secrets) learnDeclared(field *schema.Field, value json.RawMessage) {
	if text, ok := rawjson.AsString(value); ok && field.IsSecret() {
		s.learn(field.Name, text)
	}
	members, _ := rawjson.AsObject(value)
	for _, member := range members {
		s.learnDeclared(field.Property(member.Name), member.Value)
	}
	elements, _ := rawjson.AsArray(value)
	for _, element := range elements {
		s.learnDeclared(field.Item(), element)
	}
}

func (s *secrets) hideUnder(name string, raw json.RawMessage, inSchema bool) json.RawMessage {
	switch rawjson.TypeOf(raw) {
	case "string":
		text, _ := rawjson.AsString(raw)
		if credential.IsArgument(name) {
			return rawjson.Encode(s.hide(name, text))
		}
		// Tools repeat their structured result as text.
		if inner := json.RawMessage(text); isJSON(text) && !rawjson.TooDeep(inner) {
			if hidden := string(s.hideUnder("", inner, false)); strings.Contains(hidden, s.nonce) {
				text = hidden
			}
		}
		return rawjson.Encode(s.hideInText(text))
	case "object":
		inSchema = inSchema || name == "inputSchema" || name == "outputSchema" || name == "requestedSchema"
		members, _ := rawjson.AsObject(raw)
		for i, member := range members {
			// The parts of a credential are secret whatever they are called. Of its schema, only the default is.
			if credential.IsArgument(name) && member.Name != "type" && (!inSchema || member.Name == "default") && !credential.IsArgument(member.Name) {
				member.Name += " " + name
			}
			members[i] = rawjson.Member{Name: s.hideEchoes(members[i].Name), Value: s.hideUnder(member.Name, member.Value, inSchema)}
		}
		return members.Raw()
	case "array":
		elements, _ := rawjson.AsArray(raw)
		for i, element := range elements {
			elements[i] = s.hideUnder(name, element, inSchema)
		}
		return rawjson.Array(elements)
	}
	return raw
}
