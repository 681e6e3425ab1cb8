package render

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/record"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

var (
	//go:embed report.css
	reportStyle string
	//go:embed report.js
	reportScript string
)

// When a whole suite breaks, the page must still open: later failures start folded, and have pictures only in their traces.
const (
	maxOpenFailures  = 10
	maxDrawnFailures = 100
)

// ReportedTest is a line of a report.
type ReportedTest struct {
	// Runs says how it did when it was repeated.
	Title, File, Runs string
	Tags, Notes       []string
	Elapsed           time.Duration
	Failure           *ReportedFailure
	Unfinished        bool
	// Trace is from PackTrace, or nil.
	Trace []byte
}

// ReportedFailure is why a test failed. Screen and Comparison may be nil.
type ReportedFailure struct {
	Step, Message, Ending, Logs string
	Screen                      *screen.Snapshot
	Comparison                  *record.Comparison
}

// verdicts are in the order in which a report lists them.
var verdicts = [...]string{"failed", "unfinished", "passed"}

func (t *ReportedTest) verdict() int {
	switch {
	case t.Failure != nil:
		return 0
	case t.Unfinished:
		return 1
	}
	return 2
}

// PackTrace compresses a trace for a report, which unpacks it only when it is opened.
func PackTrace(html []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	// Neither can fail on a buffer.
	_, _ = writer.Write(html)
	_ = writer.Close()
	return packed.Bytes()
}

// Report writes a self-contained page for a run: every test, failures first.
func Report(tests []ReportedTest, started time.Time, elapsed time.Duration) []byte {
	tests = slices.Clone(tests)
	slices.SortStableFunc(tests, func(a, b ReportedTest) int { return cmp.Compare(a.verdict(), b.verdict()) })
	var counts [len(verdicts)]int
	for i := range tests {
		counts[tests[i].verdict()]++
	}
	p := page{defs: newDefinitions()}
	// A trace in a frame is under this page's policy as well as its own.
	p.begin(fmt.Sprintf("%d failed, %d passed", counts[0], counts[2]), reportStyle, "script-src "+scriptSource(reportScript)+" "+scriptSource(traceScript))
	p.markup("<header>\n<h1>Terminal tests</h1>\n<p>")
	for i, count := range counts {
		if count > 0 {
			p.printf(`<span class="badge %s">%d %[1]s</span> `, verdicts[i], count)
		}
	}
	p.printf("</p>\n<p class=\"quiet\">%s, %.2f s</p>\n", started.UTC().Format("2006-01-02 15:04:05 UTC"), elapsed.Seconds())
	p.markup("<input type=\"search\" placeholder=\"Filter by name, file or tag\" aria-label=\"Filter\" hidden>\n</header>\n<main>\n")
	for i := range tests {
		p.writeTest(i, &tests[i])
	}
	p.markup("</main>\n<dialog aria-label=\"Trace\"><form method=\"dialog\"><button>Back to the report</button></form></dialog>\n")
	p.end(reportScript)
	return p.html
}

func (p *page) writeTest(index int, t *ReportedTest) {
	p.printf(`<article class="%s" id="test-%d">`, verdicts[t.verdict()], index+1)
	heading := func() {
		p.printf(`<span class="badge %s">%[1]s</span> <span class="title">%s</span> <span class="quiet">%s</span>`,
			verdicts[t.verdict()], t.Title, strings.TrimSuffix(t.File+", "+t.Runs, ", "))
		for _, tag := range t.Tags {
			p.printf(` <span class="tag">%s</span>`, tag)
		}
		p.printf(" <time>%.2f s</time>", t.Elapsed.Seconds())
	}
	if t.Failure == nil && len(t.Notes) == 0 {
		p.markup(`<div class="heading">`)
		heading()
		p.markup("</div>")
	} else {
		p.markup("<details")
		if t.Failure == nil || index < maxOpenFailures {
			p.markup(" open")
		}
		p.markup(`><summary class="heading">`)
		heading()
		p.markup("</summary>\n")
		if t.Failure != nil {
			p.writeFailure(t.Failure, index < maxDrawnFailures)
		}
		for _, note := range t.Notes {
			p.printf("<pre class=\"note\">%s</pre>\n", note)
		}
		p.markup("</details>")
	}
	if t.Trace != nil {
		p.printf(`<button hidden aria-label="Trace of %s" data-trace="`, t.Title)
		p.html = base64.StdEncoding.AppendEncode(p.html, t.Trace)
		p.markup(`">Trace</button>`)
	}
	p.markup("</article>\n")
}

func (p *page) writeFailure(f *ReportedFailure, drawn bool) {
	p.printf("<pre>%s</pre>\n", f.Step)
	switch message, diff, _ := strings.Cut(f.Message, "\n"); {
	case drawn && f.Comparison != nil:
		p.printf("<p class=\"error\">%s</p>\n", message)
		p.writeComparison(f.Comparison)
		p.printf("<details><summary>The difference as text</summary><pre>%s</pre></details>\n", diff)
	case drawn && f.Screen != nil:
		p.printf("<p class=\"error\">%s</p>\n", f.Message)
		p.writeScreen(strings.TrimSuffix("The screen; "+f.Ending, "; "), f.Screen, nil)
	default:
		p.printf("<p class=\"error\">%s</p>\n", f.Message)
	}
	if f.Logs != "" {
		p.printf("<pre>%s</pre>\n", f.Logs)
	}
}
