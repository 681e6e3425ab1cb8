package scenario

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"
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
	Status   verdict      `json:"status"`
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

func writeJSON(out io.Writer, tallies []*tally, elapsed time.Duration) error {
	counts := countVerdicts(tallies)
	report := jsonReport{
		Version: reportVersion, Passed: counts[passed], Failed: counts[failed], Skipped: counts[skipped],
		Seconds: inSeconds(elapsed), Scenarios: []jsonCase{},
	}
	for _, t := range tallies {
		c := jsonCase{
			Name: t.Name, File: t.Path, Status: t.verdict(), Runs: t.runs, Failures: t.failures, Seconds: inSeconds(t.elapsed),
			Updated: append([]string{}, t.updated...),
		}
		if t.size != (size{}) {
			c.Size = new(t.size.String())
		}
		if f := t.failure; f != nil {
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

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     float64 `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr,omitempty"`
	Time      float64       `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Skipped   *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(path string, tallies []*tally, elapsed time.Duration) error {
	verdicts := countVerdicts(tallies)
	counts := junitCounts{Tests: len(tallies), Failures: verdicts[failed], Skipped: verdicts[skipped], Time: inSeconds(elapsed)}
	report := junitReport{junitCounts: counts, Suite: junitSuite{Name: "scenarios", junitCounts: counts}}
	for _, t := range tallies {
		c := junitCase{Name: t.Title(), ClassName: t.Path, File: t.Path, Time: inSeconds(t.elapsed)}
		switch t.verdict() {
		case failed:
			message, _, _ := strings.Cut(t.failure.Message, "\n")
			if t.planned > 1 {
				message = fmt.Sprintf("failed %d of %d runs: %s", t.failures, t.runs, message)
			}
			c.Line, c.Failure = t.failure.Line, &junitProblem{Message: message, Text: t.explanation()}
		case skipped:
			c.Skipped = &junitProblem{Message: "the run was interrupted"}
		}
		report.Suite.Cases = append(report.Suite.Cases, c)
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(path, fmt.Appendf(nil, "%s%s\n", xml.Header, data))
}
