package scenario

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/junit"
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
}

type jsonCase struct {
	Name     string       `json:"name"`
	File     string       `json:"file"`
	Size     *string      `json:"size"`
	Status   Verdict      `json:"status"`
	Runs     int          `json:"runs"`
	Failures int          `json:"failures"`
	Seconds  float64      `json:"seconds"`
	Updated  []string     `json:"updated"`
	Failure  *jsonFailure `json:"failure"`
}

type jsonFailure struct {
	Step    int     `json:"step"`
	Line    int     `json:"line"`
	Column  int     `json:"column"`
	Call    string  `json:"call"`
	Message string  `json:"message"`
	Screen  *string `json:"screen"`
	Trace   *string `json:"trace"`
}

func inSeconds(elapsed time.Duration) float64 { return float64(elapsed.Milliseconds()) / 1000 }

// WriteJSON writes the report that docs/scenarios.md describes.
func WriteJSON(out io.Writer, tallies []*Tally, elapsed time.Duration) error {
	counts := CountVerdicts(tallies)
	report := jsonReport{
		Version: reportVersion, Passed: counts[Passed], Failed: counts[Failed], Skipped: counts[Skipped],
		Seconds: inSeconds(elapsed), Scenarios: []jsonCase{},
	}
	for _, t := range tallies {
		c := jsonCase{
			Name: t.Name, File: t.Path, Status: t.Verdict(), Runs: t.Runs, Failures: t.Failures, Seconds: inSeconds(t.Elapsed),
			Updated: append([]string{}, t.Updated...),
		}
		if t.size != (size{}) {
			c.Size = new(t.size.String())
		}
		if f := t.Failure; f != nil {
			c.Failure = &jsonFailure{Step: f.Step, Line: f.Line, Column: f.Column, Call: f.Call, Message: f.Message}
			if f.Screen != nil {
				c.Failure.Screen = new(f.Screen.Text())
			}
			if t.trace != "" {
				c.Failure.Trace = &t.trace
			}
		}
		report.Scenarios = append(report.Scenarios, c)
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// WriteJUnit writes a JUnit report to a file.
func WriteJUnit(path string, tallies []*Tally, elapsed time.Duration) error {
	var cases []junit.Case
	for _, t := range tallies {
		c := junit.Case{Name: t.Title(), ClassName: t.Path, File: t.Path, Time: inSeconds(t.Elapsed)}
		switch t.Verdict() {
		case Failed:
			message, _, _ := strings.Cut(t.Failure.Message, "\n")
			if t.Planned > 1 {
				message = fmt.Sprintf("failed %d of %d runs: %s", t.Failures, t.Runs, message)
			}
			c.Line, c.Failure = t.Failure.Line, &junit.Problem{Message: message, Text: t.Explanation()}
		case Skipped:
			c.Skipped = &junit.Problem{Message: "the run was interrupted"}
		}
		cases = append(cases, c)
	}
	data, err := junit.Report("scenarios", cases, inSeconds(elapsed))
	if err != nil {
		return err
	}
	return writeFile(path, data)
}

// Explanation starts with the place, in the form that editors and CI systems link.
func (t *Tally) Explanation() string {
	f := t.Failure
	text := fmt.Sprintf("%s:%d:%d: step %d, %s\n    %s\n", t.Path, f.Line, f.Column, f.Step, f.Call, strings.ReplaceAll(f.Message, "\n", "\n    "))
	if f.Screen != nil {
		text += render.Framed(f.Screen) + strings.TrimRight(" "+f.Ending, " ") + "\n"
	}
	if t.traceErr != nil {
		text += fmt.Sprintf("    no trace: %v\n", t.traceErr)
	} else if t.trace != "" {
		text += "    trace: " + t.trace + "\n"
	}
	return text
}

// CountVerdicts counts the cases of each verdict.
func CountVerdicts(tallies []*Tally) map[Verdict]int {
	counts := map[Verdict]int{}
	for _, t := range tallies {
		counts[t.Verdict()]++
	}
	return counts
}
