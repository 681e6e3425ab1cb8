package scenario

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/junit"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/version"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
)

const reportVersion = 1

type jsonReport struct {
	Version   int        `json:"version"`
	Passed    int        `json:"passed"`
	Failed    int        `json:"failed"`
	Skipped   int        `json:"skipped"`
	Seconds   float64    `json:"seconds"`
	Scenarios []jsonCase `json:"scenarios"`
	Unused    []string   `json:"unused_snapshots"`
}

type jsonCase struct {
	Name     string            `json:"name"`
	File     string            `json:"file"`
	Size     *string           `json:"size"`
	Matrix   map[string]string `json:"matrix"`
	Tags     []string          `json:"tags"`
	Status   Verdict           `json:"status"`
	Runs     int               `json:"runs"`
	Failures int               `json:"failures"`
	Seconds  float64           `json:"seconds"`
	Updated  []string          `json:"updated"`
	Warnings []string          `json:"warnings"`
	Failure  *jsonFailure      `json:"failure"`
}

type jsonFailure struct {
	Step    int     `json:"step"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
	Column  int     `json:"column"`
	Call    string  `json:"call"`
	Message string  `json:"message"`
	Screen  *string `json:"screen"`
	Logs    *string `json:"logs"`
	Trace   *string `json:"trace"`
}

func inSeconds(elapsed time.Duration) float64 { return float64(elapsed.Milliseconds()) / 1000 }

// WriteJSON writes the report that docs/internals/scenarios.md describes.
func WriteJSON(out io.Writer, tallies []*Tally, unused []string, elapsed time.Duration) error {
	counts := CountVerdicts(tallies)
	report := jsonReport{
		Version: reportVersion, Passed: counts[Passed], Failed: counts[Failed], Skipped: counts[Skipped],
		Seconds: inSeconds(elapsed), Scenarios: []jsonCase{}, Unused: append([]string{}, unused...),
	}
	for _, t := range tallies {
		c := jsonCase{
			Name: t.Name, File: t.Path, Status: t.Verdict(), Runs: t.Runs, Failures: t.Failures, Seconds: inSeconds(t.Elapsed),
			Updated: append([]string{}, t.Updated...), Matrix: map[string]string{}, Tags: append([]string{}, t.Tags...), Warnings: []string{},
		}
		for _, chosen := range t.cell {
			c.Matrix[chosen.axis] = chosen.value
		}
		for _, warning := range t.Warnings {
			c.Warnings = append(c.Warnings, warning.Error())
		}
		if t.size != (size{}) {
			c.Size = new(t.size.String())
		}
		if f := t.Failure; f != nil {
			c.Failure = &jsonFailure{Step: f.Step, File: f.Path, Line: f.Line, Column: f.Column, Call: f.Call, Message: f.Message}
			if f.Screen != nil {
				c.Failure.Screen = new(f.Screen.Text())
			}
			if f.Logs != "" {
				c.Failure.Logs = &f.Logs
			}
			if f.Trace != "" {
				c.Failure.Trace = &f.Trace
			}
		}
		report.Scenarios = append(report.Scenarios, c)
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// troubleTitle names the failure that stands in a report for a run that could not be made or completed.
const troubleTitle = "the scenarios could not be run"

// JUnitReport has every case, after a failure for any trouble with the run itself.
func JUnitReport(tallies []*Tally, elapsed time.Duration, trouble error) ([]byte, error) {
	var cases []junit.Case
	if trouble != nil {
		text := plain.Text(trouble.Error())
		message, _, _ := strings.Cut(text, "\n")
		problem := &junit.Problem{Message: message, Text: text}
		cases = append(cases, junit.Case{Name: troubleTitle, ClassName: version.Name, Failure: problem})
	}
	for _, t := range tallies {
		c := junit.Case{Name: t.Title(), ClassName: t.Path, File: t.Path, Time: inSeconds(t.Elapsed)}
		switch t.Verdict() {
		case Failed:
			message, _, _ := strings.Cut(t.Failure.Message, "\n")
			if t.Planned > 1 {
				message = fmt.Sprintf("failed %d of %d runs: %s", t.Failures, t.Runs, message)
			}
			c.File, c.Line, c.Failure = t.Failure.Path, t.Failure.Line, &junit.Problem{Message: message, Text: t.Explanation()}
		case Skipped:
			c.Skipped = &junit.Problem{Message: "the run was interrupted, or stopped at a failure"}
		}
		cases = append(cases, c)
	}
	return junit.Report("scenarios", cases, inSeconds(elapsed))
}

func (f *Failure) heading() string {
	if f.Name != "" {
		return fmt.Sprintf("step %d (%s), %s", f.Step, f.Name, f.Call)
	}
	return fmt.Sprintf("step %d, %s", f.Step, f.Call)
}

// Warning words a warning as compilers do.
func (m *Mistake) Warning() string {
	return m.place() + ": warning: " + strings.ReplaceAll(m.Message, "\n", "\n    ") + m.includes()
}

// DescribeRuns says how a case that was repeated did, or is "".
func (t *Tally) DescribeRuns() string {
	switch {
	case t.Planned == 1:
		return ""
	case t.Failures == 0:
		return plain.Count(t.Runs, "run")
	case t.Failures < t.Runs:
		return fmt.Sprintf("flaky: failed %d of %d runs", t.Failures, t.Runs)
	}
	return fmt.Sprintf("failed all %d runs", t.Runs)
}

// HTMLReport is JUnitReport as one page, with the traces that the suite kept.
func HTMLReport(tallies []*Tally, elapsed time.Duration, trouble error) []byte {
	tests := make([]render.ReportedTest, len(tallies))
	for i, t := range tallies {
		tests[i] = render.ReportedTest{
			Title: t.Title(), File: t.Path, Tags: t.Tags, Runs: t.DescribeRuns(), Elapsed: t.Elapsed,
			Unfinished: t.Verdict() == Skipped, Trace: t.packedTrace,
		}
		for _, path := range t.Updated {
			tests[i].Notes = append(tests[i].Notes, "updated "+path)
		}
		for _, warning := range t.Warnings {
			tests[i].Notes = append(tests[i].Notes, warning.Warning())
		}
		if f := t.Failure; f != nil {
			tests[i].Failure = &render.ReportedFailure{
				Step: f.place() + ": " + f.heading() + f.includes(), Message: f.Message,
				Screen: f.Screen, Ending: f.Ending, Logs: f.Logs, Comparison: f.comparison,
			}
		}
	}
	if trouble != nil {
		failure := &render.ReportedFailure{Message: plain.Text(trouble.Error())}
		tests = append(tests, render.ReportedTest{Title: troubleTitle, Failure: failure})
	}
	return render.Report(tests, time.Now().Add(-elapsed), elapsed)
}

// Explanation starts with the place, in the form that editors and CI systems link.
func (t *Tally) Explanation() string {
	f := t.Failure
	text := fmt.Sprintf("%s: %s%s\n    %s\n", f.place(), f.heading(), f.includes(), strings.ReplaceAll(f.Message, "\n", "\n    "))
	return text + f.String()
}

// CountVerdicts counts the cases of each verdict.
func CountVerdicts(tallies []*Tally) map[Verdict]int {
	counts := map[Verdict]int{}
	for _, t := range tallies {
		counts[t.Verdict()]++
	}
	return counts
}
