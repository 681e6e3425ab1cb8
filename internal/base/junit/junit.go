// Package junit writes the XML report that CI systems read.
package junit

import (
	"encoding/xml"
	"fmt"
)

// A Case is one test. It passed unless it has a Failure or was Skipped.
type Case struct {
	Name      string   `xml:"name,attr"`
	ClassName string   `xml:"classname,attr"`
	File      string   `xml:"file,attr,omitempty"`
	Line      int      `xml:"line,attr,omitempty"`
	Time      float64  `xml:"time,attr"`
	Failure   *Problem `xml:"failure"`
	Skipped   *Problem `xml:"skipped"`
	Output    string   `xml:"system-out,omitempty"`
}

// A Problem is a summary on one line, and the whole explanation.
type Problem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type counts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     float64 `xml:"time,attr"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts
	Cases []Case `xml:"testcase"`
}

type report struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suite suite `xml:"testsuite"`
}

// Report gives the document for one suite.
func Report(name string, cases []Case, seconds float64) ([]byte, error) {
	total := counts{Tests: len(cases), Time: seconds}
	for _, c := range cases {
		if c.Failure != nil {
			total.Failures++
		} else if c.Skipped != nil {
			total.Skipped++
		}
	}
	data, err := xml.MarshalIndent(report{counts: total, Suite: suite{name, total, cases}}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}
