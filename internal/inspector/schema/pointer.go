package schema

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A document is a whole schema, with the objects and arrays that references have led through.
type document struct {
	raw    json.RawMessage
	mu     sync.Mutex
	opened map[string]map[string]json.RawMessage // by route, and then by step
}

func newDocument(raw json.RawMessage) *document {
	return &document{raw: raw, opened: map[string]map[string]json.RawMessage{}}
}

// resolve follows a reference within the schema. Nothing is ever fetched.
func (d *document) resolve(ref string) json.RawMessage {
	fragment, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil || (pointer != "" && pointer[0] != '/') {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	raw, route := d.raw, ""
	for _, step := range steps(pointer) {
		if d.opened[route] == nil {
			d.opened[route] = children(raw)
		}
		raw = d.opened[route][step]
		if route += "/" + strconv.Quote(step); raw == nil {
			break
		}
	}
	return raw
}

func children(raw json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	members, _ := rawjson.AsObject(raw)
	for _, member := range members {
		all[member.Name] = member.Value
	}
	elements, _ := rawjson.AsArray(raw)
	for i, element := range elements {
		all[strconv.Itoa(i)] = element
	}
	return all
}

// steps splits a JSON Pointer.
func steps(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~")
	}
	return parts
}

// escaped writes a name as a step of a JSON Pointer.
func escaped(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}

func child(raw json.RawMessage, step string) json.RawMessage {
	if object, ok := rawjson.AsObject(raw); ok {
		return object.Get(step)
	}
	elements, _ := rawjson.AsArray(raw)
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(elements) {
		return elements[i]
	}
	return nil
}
