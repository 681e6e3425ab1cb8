package cli

import (
	"cmp"
	"errors"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
)

var errUnfinished = errors.New("the run has not finished, or was killed before it could write its report")

// testReports are the files that test writes for --junit and --html.
type testReports struct {
	outputs
	junit, html string
}

func (r *testReports) checkReports() error {
	return cmp.Or(r.checkOutput(r.junit, files.JUnitReport), r.checkOutput(r.html, files.TestReport))
}

// writeReports takes as trouble what kept the run from being complete, or nil.
func (r *testReports) writeReports(tallies []*scenario.Tally, elapsed time.Duration, trouble error) (err error) {
	if r.html != "" {
		err = r.writeOutput(r.html, files.TestReport, scenario.HTMLReport(tallies, elapsed, trouble))
	}
	if r.junit == "" {
		return err
	}
	report, junitErr := scenario.JUnitReport(tallies, elapsed, trouble)
	if junitErr == nil {
		junitErr = r.writeOutput(r.junit, files.JUnitReport, report)
	}
	return errors.Join(err, junitErr)
}
