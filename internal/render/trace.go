package render

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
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
	session string
	elapsed time.Duration // since the first session started
	svg     []byte        // its screen, unless another step has the same
	sameAs  int           // the number of that step, counted from 1
}

// Trace writes a self-contained page with each call, its result and the screen after it. The calls of several
// recordings are merged in the order in which they were made; one without a session has steps that no program took part in. truncated says that it lacks a call, a result or a screen.
func Trace(title string, recs ...*record.Recording) (html []byte, truncated bool, err error) {
	if len(recs) == 0 {
		return nil, false, errors.New("no session was started, so there is nothing to trace")
	}
	steps, defs := mergeCalls(recs), newDefinitions()
	truncated = !drawScreens(steps, defs, maxTraceScreenBytes) ||
		slices.ContainsFunc(recs, func(rec *record.Recording) bool { return rec.DetailsDropped })

	p := page{defs: defs}
	p.begin(title, traceStyle, "script-src "+scriptSource(traceScript))
	p.writeHeader(title, recs, steps)
	sessions := len(slices.DeleteFunc(slices.Clone(recs), func(rec *record.Recording) bool { return rec.SessionID == "" }))
	p.markup("<nav aria-label=\"Steps\"><ol>\n")
	for i := range steps {
		p.writeListItem(i+1, &steps[i], sessions > 1)
	}
	p.markup("</ol></nav>\n<main>\n")
	for i := range steps {
		p.writeStep(i+1, &steps[i])
	}
	if len(steps) == 0 {
		p.markup("<p class=\"note\">No calls were recorded.</p>\n")
	}
	p.markup("</main>\n")
	p.end(traceScript)
	return p.html, truncated, nil
}

func mergeCalls(recs []*record.Recording) []step {
	start := slices.MinFunc(recs, func(a, b *record.Recording) int { return a.Started.Compare(b.Started) }).Started
	var steps []step
	for _, rec := range recs {
		for i := range rec.Calls {
			steps = append(steps, step{Call: &rec.Calls[i], session: rec.SessionID, elapsed: rec.Started.Sub(start) + rec.Calls[i].At})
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
			if s.sameAs = drawnBy[s.Screen]; s.sameAs == 0 && budget > len(defs.images) {
				s.svg = append(appendSVGContent(nil, s.Screen, defs), "</svg>"...)
				drawnBy[s.Screen] = i + 1
				budget -= len(s.svg)
			} else if s.sameAs == 0 {
				all = false
			}
		}
	}
	return all
}

func (p *page) writeHeader(title string, recs []*record.Recording, steps []step) {
	failures := 0
	for _, s := range steps {
		if s.Failed {
			failures++
		}
	}
	p.printf("<header>\n<h1>%s</h1>\n<p>Steps: %d", title, len(steps))
	if failures > 0 {
		p.printf(` <span class="badge">%d failed</span>`, failures)
	}
	p.markup("</p>\n<p class=\"keys\"><kbd>↑</kbd> <kbd>↓</kbd> step &nbsp; <kbd>Home</kbd> <kbd>End</kbd> first, last &nbsp; " +
		"<kbd>f</kbd> next failure</p>\n<ul>\n")
	for _, rec := range recs {
		if rec.SessionID == "" {
			continue
		}
		p.printf("<li>%s: <code>%s</code>, started %s", rec.SessionID, rec.Command, rec.Started.UTC().Format("2006-01-02 15:04:05 UTC"))
		if rec.CallsDropped {
			p.markup(". Its oldest calls were dropped for room.")
		}
		p.markup("</li>\n")
	}
	p.markup("</ul>\n</header>\n")
}

func (s *step) class() string {
	if s.Failed {
		return "step failed"
	}
	return "step"
}

func (p *page) writeBadge(s *step) {
	if s.Failed {
		p.markup(` <span class="badge">failed</span>`)
	}
}

func (p *page) writeListItem(number int, s *step, withSession bool) {
	var summary []string
	if withSession && s.session != "" {
		summary = append(summary, "["+s.session+"]")
	}
	for _, f := range fieldsOf(s.Arguments) {
		if f.Name != "session_id" {
			summary = append(summary, f.Name+"="+string(f.Value))
		}
	}
	p.printf(`<li><a class="%s" href="#step-%d"><span class="number">%[2]d</span> <span class="tool">%s`, s.class(), number, s.Tool)
	p.writeBadge(s)
	p.printf("</span> <time>%.3fs</time> <code>%s</code></a></li>\n", s.elapsed.Seconds(), fmt.Sprintf("%.120s", strings.Join(summary, " ")))
}

func (p *page) writeStep(number int, s *step) {
	p.printf(`<section id="step-%d" class="%s"><h2>%[1]d. %[3]s`, number, s.class(), s.Tool)
	p.writeBadge(s)
	p.printf(" <small>%s at %.3f s</small></h2>\n", strings.TrimPrefix(s.session+",", ","), s.elapsed.Seconds())
	if s.Source != "" {
		p.printf("<p class=\"note\"><code>%s</code></p>\n", s.Source)
	}
	if s.Reason != "" {
		p.printf("<p class=\"note\">Settling %s.</p>\n", s.Reason)
	}
	result := fieldsOf(s.Result)
	if i := slices.IndexFunc(result, func(f rawjson.Member) bool { return f.Name == "error" }); i >= 0 {
		p.printf("<p class=\"error\">%s</p>\n", fieldText(result[i]))
		result = slices.Delete(result, i, i+1)
	}
	if s.Comparison != nil {
		p.writeComparison(s.Comparison)
	}
	switch {
	case s.session == "":
	case s.svg != nil:
		p.markup("<figure>")
		p.html = append(p.html, s.svg...)
		p.markup("</figure>\n")
	case s.sameAs != 0:
		p.printf("<figure data-same-as=\"step-%d\"><a href=\"#step-%[1]d\">The same screen as step %[1]d</a></figure>\n", s.sameAs)
	default:
		p.markup("<p class=\"note\">The screen was not kept.</p>\n")
	}
	for _, log := range s.Logs {
		p.writeLog(log)
	}
	p.markup("<div class=\"fields\">\n")
	p.writeFields("Arguments", fieldsOf(s.Arguments), "None.")
	p.writeFields("Result", result, "The result was not kept.")
	p.markup("</div></section>\n")
}

func (p *page) writeLog(log record.Log) {
	p.printf("<div class=\"log\"><p class=\"note\">%s</p><pre>%s</pre></div>\n", log.Heading(), strings.Join(log.Lines, "\n"))
}

func (p *page) writeFields(heading string, fields rawjson.Object, ifNone string) {
	p.printf("<div><h3>%s</h3>", heading)
	if len(fields) == 0 {
		p.printf("<p class=\"note\">%s</p></div>\n", ifNone)
		return
	}
	p.markup("<dl>")
	for _, f := range fields {
		p.printf("<dt>%s</dt><dd>%s</dd>", f.Name, fieldText(f))
	}
	p.markup("</dl></div>\n")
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
