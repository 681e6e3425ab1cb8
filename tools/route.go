package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/mock"
)

// routeIn is a route of the mock, as it is written.
type routeIn struct {
	Method   string            `json:"method,omitempty" unlisted:"doc" doc:"Default any."`
	Path     string            `json:"path,omitempty" doc:"Default any. A * stands for any text, and ?name=value asks for a parameter."`
	Contains string            `json:"contains,omitempty" doc:"Text that the request's body must hold."`
	Times    *int              `json:"times,omitempty" range:"1 1000000" doc:"How often it answers. Default always."`
	Status   *int              `json:"status,omitempty" range:"200 599" unlisted:"doc" doc:"Default 200."`
	Headers  map[string]string `json:"headers,omitempty"`
	Body     *string           `json:"body,omitempty" unlisted:"doc" doc:"Answer with this text."`
	JSON     json.RawMessage   `json:"json,omitempty" doc:"Or with any JSON value."`
	File     *string           `json:"file,omitempty" syntax:"path" doc:"Or with what this file holds now."`
	Events   []json.RawMessage `json:"events,omitzero" doc:"Or with server-sent events. Each is its text, or {data, event, id, delay}, whose data may be any JSON value."`
	Chunks   []string          `json:"chunks,omitzero" doc:"Or with these texts, one by one."`
	Delay    seconds           `json:"delay,omitempty" range:"0 86400" doc:"Before the answer, in the program's time."`
	Interval seconds           `json:"interval,omitempty" range:"0 86400" unlisted:"doc" doc:"Between events or chunks."`
	Drop     bool              `json:"drop,omitempty" doc:"Break the connection at the end."`
}

// eventIn is the long form of an event.
type eventIn struct {
	Data  json.RawMessage `json:"data" required:"true"`
	Event string          `json:"event"`
	ID    json.RawMessage `json:"id"`
	// Delay takes the place of the interval before it.
	Delay *seconds `json:"delay" range:"0 86400"`
}

// A method, or a header's name, is a token in the words of RFC 9110.
var httpToken = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// checkRoutes judges all but the files. name is the argument's, for messages.
func checkRoutes(routes []routeIn, name string) error {
	_, err := compileRoutes(routes, name, func(string) ([]byte, error) { return nil, nil })
	return err
}

func loadRoutes(routes []routeIn, name string) ([]mock.Route, error) {
	return compileRoutes(routes, name,
		func(path string) ([]byte, error) { return files.Read(path, mock.MaxAnswerBytes) })
}

type fileReader func(path string) ([]byte, error)

func compileRoutes(routes []routeIn, name string, read fileReader) (compiled []mock.Route, err error) {
	if len(routes) > mock.MaxRoutes {
		return nil, fault.InvalidArgument.Errorf("%s has %d routes, and the limit is %d",
			name, len(routes), mock.MaxRoutes)
	}
	size, parts := 0, 0
	for i, in := range routes {
		routeName := fmt.Sprintf("%s[%d]", name, i)
		if parts += len(in.Events) + len(in.Chunks); parts > mock.MaxParts {
			return nil, fault.InvalidArgument.Errorf("with %s the routes pass the limit of %d events and chunks",
				routeName, mock.MaxParts)
		}
		if err := cmp.Or(in.checkRequest(routeName), in.checkAnswer(routeName)); err != nil {
			return nil, err
		}
		route, err := in.compile(routeName, read)
		if err != nil {
			return nil, err
		}
		if size += route.Size(); size > mock.MaxAnswerBytes {
			return nil, fault.InvalidArgument.Errorf("with %s the answers pass the limit of %d MiB",
				routeName, mock.MaxAnswerBytes>>20)
		}
		compiled = append(compiled, route)
	}
	return compiled, nil
}

func (in *routeIn) checkRequest(name string) error {
	if in.Method != "" && !httpToken.MatchString(in.Method) {
		return fault.InvalidArgument.Errorf("%s.method is %q, but must be one word, such as POST",
			name, fault.Brief(in.Method))
	}
	return checkRoutePath(in.Path, name+".path")
}

func checkRoutePath(path, name string) error {
	if path != "" && path[0] != '/' && path[0] != '*' {
		return fault.InvalidArgument.Errorf("%s is %q, but must start with /, without the address",
			name, fault.Brief(path))
	}
	_, query, _ := strings.Cut(path, "?")
	if _, err := url.ParseQuery(query); err != nil {
		return fault.InvalidArgument.Errorf("%s has parameters that cannot be read: %w", name, err)
	}
	return nil
}

// bodies names the fields that give the answer's body.
func (in *routeIn) bodies() []string {
	given := map[string]bool{
		"body": in.Body != nil, "json": in.JSON != nil, "file": in.File != nil, "events": in.Events != nil,
		"chunks": in.Chunks != nil,
	}
	maps.DeleteFunc(given, func(_ string, isGiven bool) bool { return !isGiven })
	return slices.Sorted(maps.Keys(given))
}

func (in *routeIn) streams() bool { return in.Events != nil || in.Chunks != nil }

func (in *routeIn) status() int { return *cmp.Or(in.Status, new(http.StatusOK)) }

func (in *routeIn) checkAnswer(name string) error {
	bodies, bodiless := in.bodies(), in.status() == http.StatusNoContent || in.status() == http.StatusNotModified
	switch {
	case len(bodies) > 1:
		return fault.InvalidArgument.Errorf("%s has %s, but takes only one of them",
			name, strings.Join(bodies, " and "))
	case len(bodies) > 0 && bodiless:
		return fault.InvalidArgument.Errorf("%s.%s cannot be sent, since an answer with status %d has no body",
			name, bodies[0], in.status())
	case in.Interval > 0 && !in.streams():
		return fault.InvalidArgument.Errorf("%s.interval is only for events and chunks; give delay instead", name)
	case in.File != nil && checkPath(*in.File) != nil:
		return fault.InvalidArgument.Errorf("%s.file is %q; give the name of a file", name, fault.Brief(*in.File))
	}
	isControl := func(r rune) bool { return r != '\t' && unicode.IsControl(r) }
	for _, header := range slices.Sorted(maps.Keys(in.Headers)) {
		if !httpToken.MatchString(header) || strings.ContainsFunc(in.Headers[header], isControl) {
			return fault.InvalidArgument.Errorf("%s.headers has %q; a name must be one word, and a value one line",
				name, fault.Brief(header))
		}
	}
	return nil
}

func (in *routeIn) compile(name string, read fileReader) (route mock.Route, err error) {
	route = mock.Route{
		Method: in.Method, Path: in.Path, Contains: in.Contains, Times: *cmp.Or(in.Times, new(0)),
		Delay: in.Delay.duration(), Status: in.status(), Headers: http.Header{}, Streams: in.streams(), Drop: in.Drop,
	}
	if in.Drop && in.Status == nil && len(in.bodies()) == 0 && len(in.Headers) == 0 {
		route.Status = 0
	}
	contentType := "text/plain; charset=utf-8"
	switch {
	case in.Body != nil:
		// net/http tells text from HTML.
		route.Parts, contentType = []mock.Part{{Data: []byte(*in.Body)}}, ""
	case in.JSON != nil:
		route.Parts, contentType = []mock.Part{{Data: []byte(rawjson.Compact(in.JSON))}}, "application/json"
	case in.File != nil:
		data, err := read(*in.File)
		if err != nil {
			return route, fault.InvalidArgument.Errorf("%s.file cannot be served: %w", name, err)
		}
		route.Parts, contentType = []mock.Part{{Data: data}}, mime.TypeByExtension(filepath.Ext(*in.File))
	case in.Events != nil:
		route.Parts, err = in.eventParts(name)
		contentType = "text/event-stream"
	default:
		for i, chunk := range in.Chunks {
			route.Parts = append(route.Parts, mock.Part{Wait: in.waitBefore(i), Data: []byte(chunk)})
		}
	}
	if contentType != "" {
		route.Headers.Set("Content-Type", contentType)
	}
	for header, value := range in.Headers {
		route.Headers.Set(header, value)
	}
	return route, err
}

func (in *routeIn) waitBefore(part int) time.Duration {
	if part == 0 {
		return 0
	}
	return in.Interval.duration()
}

func (in *routeIn) eventParts(name string) ([]mock.Part, error) {
	parts := make([]mock.Part, len(in.Events))
	for i, written := range in.Events {
		event, eventName := eventIn{Data: written}, fmt.Sprintf("%s.events[%d]", name, i)
		if members, isObject := rawjson.AsObject(written); isObject && !members.Has("data") {
			return nil, fault.InvalidArgument.Errorf("%s is an object without data; to send JSON, write {data: {…}}",
				eventName)
		} else if isObject {
			if err := decodePart(&event, written, eventName); err != nil {
				return nil, err
			}
		}
		id := textOf(event.ID)
		if strings.ContainsAny(event.Event+id, "\r\n") {
			return nil, fault.InvalidArgument.Errorf("%s has a line break in its event or id", eventName)
		}
		data := mock.Event(event.Event, id, textOf(event.Data))
		parts[i] = mock.Part{Wait: event.Delay.or(in.waitBefore(i)), Data: data}
	}
	return parts, nil
}

// textOf gives a string as it reads, and any other value as JSON.
func textOf(value json.RawMessage) (text string) {
	if len(value) > 0 && (value[0] != '"' || json.Unmarshal(value, &text) != nil) {
		return rawjson.Compact(value)
	}
	return text
}
