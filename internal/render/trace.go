package render

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var (
	//go:embed trace.css
	traceStyle string
	//go:embed trace.js
	traceScript string
)

// Once the screens of a trace have this many bytes, older ones are left out.
const maxTraceScreenBytes = 32 << 20

// step is one call in a trace.
type step struct {
	*record.Call
	Session string
	elapsed time.Duration // since the first session started
	SVG     template.HTML // its screen, unless another step has the same
	SameAs  int           // the number of that step

	Number                       int // counted from 1
	Summary, Error               string
	ArgumentFields, ResultFields rawjson.Object
	Figures                      []figure // of its comparison
}

// Seconds is the step's time on the page.
func (s step) Seconds() float64 { return s.elapsed.Seconds() }

type tracePage struct {
	page
	Sessions []*record.Recording
	Steps    []step
	Failures int
}

// Trace writes a self-contained page with each call, its result and the screen after it. The calls of several
// recordings are merged in the order in which they were made; one without a session has steps that no program took part in. truncated says that it lacks a call, a result or a screen.
func Trace(title string, recs ...*record.Recording) (html []byte, truncated bool, err error) {
	if len(recs) == 0 {
		return nil, false, errors.New("no session was started, so there is nothing to trace")
	}
	content := tracePage{page: newPage(title, traceStyle, traceScript), Steps: mergeCalls(recs)}
	truncated = !drawScreens(content.Steps, content.defs, maxTraceScreenBytes) ||
		slices.ContainsFunc(recs, func(rec *record.Recording) bool { return rec.DetailsDropped })
	content.Sessions = slices.DeleteFunc(slices.Clone(recs), func(rec *record.Recording) bool { return rec.SessionID == "" })
	for i := range content.Steps {
		s := &content.Steps[i]
		s.describe(i+1, len(content.Sessions) > 1, content.defs)
		if s.Failed {
			content.Failures++
		}
	}
	return writePage("trace", content), truncated, nil
}

// describe fills in what the page says of a step, apart from its screen.
func (s *step) describe(number int, withSession bool, defs *definitions) {
	s.Number, s.ArgumentFields, s.ResultFields = number, fieldsOf(s.Arguments), fieldsOf(s.Result)
	if i := slices.IndexFunc(s.ResultFields, func(f rawjson.Member) bool { return f.Name == "error" }); i >= 0 {
		s.Error = fieldText(s.ResultFields[i])
		s.ResultFields = slices.Delete(s.ResultFields, i, i+1)
	}
	if s.Comparison != nil {
		s.Figures = defs.drawComparison(s.Comparison)
	}
	var summary []string
	if withSession && s.Session != "" {
		summary = append(summary, "["+s.Session+"]")
	}
	for _, f := range s.ArgumentFields {
		if f.Name != "session_id" {
			summary = append(summary, f.Name+"="+string(f.Value))
		}
	}
	s.Summary = fmt.Sprintf("%.120s", strings.Join(summary, " "))
}

func mergeCalls(recs []*record.Recording) []step {
	start := slices.MinFunc(recs, func(a, b *record.Recording) int { return a.Started.Compare(b.Started) }).Started
	var steps []step
	for _, rec := range recs {
		for i := range rec.Calls {
			steps = append(steps, step{Call: &rec.Calls[i], Session: rec.SessionID, elapsed: rec.Started.Sub(start) + rec.Calls[i].At})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.Serial, b.Serial), cmp.Compare(a.elapsed, b.elapsed)) })
	return steps
}

// drawScreens draws each distinct screen once: first those of failed steps, and among equals the newest first.
func drawScreens(steps []step, defs *definitions, budget int) (all bool) {
	all = true
	drawnBy := map[*screen.Snapshot]int{}
	for _, failed := range [...]bool{true, false} {
		for i := len(steps) - 1; i >= 0; i-- {
			s := &steps[i]
			if s.Failed != failed || s.Screen == nil {
				continue
			}
			if s.SameAs = drawnBy[s.Screen]; s.SameAs == 0 && budget > len(defs.images) {
				s.SVG = defs.draw(s.Screen, nil)
				drawnBy[s.Screen] = i + 1
				budget -= len(s.SVG)
			} else if s.SameAs == 0 {
				all = false
			}
		}
	}
	return all
}

// fieldsOf lists the members of a JSON object that are not null, in their order. Anything else is one nameless member.
func fieldsOf(raw json.RawMessage) rawjson.Object {
	object, isObject := rawjson.AsObject(raw)
	if !isObject {
		object = rawjson.Object{{Value: raw}}
	}
	return slices.DeleteFunc(object, func(f rawjson.Member) bool { return len(f.Value) == 0 || string(f.Value) == "null" })
}

// fieldText shows a string as it reads, unless that would hide something: then, like any other value, as JSON.
func fieldText(f rawjson.Member) string {
	var text string
	if json.Unmarshal(f.Value, &text) != nil || text == "" || strings.TrimRight(text, " \n") != text ||
		strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' }) {
		return string(f.Value)
	}
	return text
}
