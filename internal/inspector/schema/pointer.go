package schema

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/rawjson"
)

// A document is a whole schema, with the objects that references have led through.
type document struct {
	raw     json.RawMessage
	mu      sync.Mutex
	objects map[string]rawjson.Object
}

func newDocument(raw json.RawMessage) *document {
	return &document{raw: raw, objects: map[string]rawjson.Object{}}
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
		if d.objects[route] == nil {
			d.objects[route], _ = rawjson.AsObject(raw)
		}
		if object := d.objects[route]; object != nil {
			raw = object.Get(step)
		} else {
			raw = child(raw, step)
		}
		if route += "/" + strconv.Quote(step); raw == nil {
			break
		}
	}
	return raw
}

// steps splits a JSON Pointer.
func steps(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~")
	}
	return parts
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
