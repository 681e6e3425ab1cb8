package render

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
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
	content := reportPage{Started: started, Elapsed: elapsed}
	for i := range tests {
		content.Counts[tests[i].verdict()].Count++
	}
	for i, verdict := range verdicts {
		content.Counts[i].Verdict = verdict
	}
	title := fmt.Sprintf("%d failed, %d passed", content.Counts[0].Count, content.Counts[2].Count)
	content.page = newPage(title, reportStyle, reportScript, traceScript)
	for i := range tests {
		content.Tests = append(content.Tests, showTest(i, &tests[i], content.defs))
	}
	return writePage("report", content)
}

type reportPage struct {
	page
	Started time.Time
	Elapsed time.Duration
	Counts  [len(verdicts)]struct {
		Verdict string
		Count   int
	}
	Tests []shownTest
}

type shownTest struct {
	*ReportedTest
	Number  int
	Verdict string
	Open    bool
	// These are of a failure. It has a comparison with its diff, or a screen, or neither.
	Message, Diff     string
	Compared, Screens []figure
}

func showTest(index int, t *ReportedTest, defs *definitions) shownTest {
	f := t.Failure
	shown := shownTest{ReportedTest: t, Number: index + 1, Verdict: verdicts[t.verdict()], Open: f == nil || index < maxOpenFailures}
	if f == nil {
		return shown
	}
	switch shown.Message = f.Message; {
	case index >= maxDrawnFailures:
	case f.Comparison != nil:
		shown.Message, shown.Diff, _ = strings.Cut(f.Message, "\n")
		shown.Compared = defs.drawComparison(f.Comparison)
	case f.Screen != nil:
		shown.Screens = []figure{{strings.TrimSuffix("The screen; "+f.Ending, "; "), defs.draw(f.Screen, nil)}}
	}
	return shown
}

// TraceAttribute is written whole, since escaping would lengthen each + of the base64.
func (t shownTest) TraceAttribute() template.HTMLAttr {
	return template.HTMLAttr(`data-trace="` + base64.StdEncoding.EncodeToString(t.Trace) + `"`)
}
