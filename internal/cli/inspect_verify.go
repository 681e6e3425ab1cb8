package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/junit"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
)

func (s *inspectSettings) verifyCommand() *cobra.Command {
	var path string
	var report outputs
	var checks []*inspector.Check
	cmd := s.leaf("verify", "Check a server without calling its tools", 0, 0, func(r *inspection, _ []string) error {
		made := inspector.Verify(r.session, r.step)
		if r.ctx.Err() != nil {
			return context.Cause(r.ctx)
		}
		checks = made
		return r.printChecks(checks)
	})
	cmd.Flags().StringVar(&path, "junit", "", "also write a JUnit report to this `file`")
	report.addFlag(cmd.Flags())
	verify := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := report.checkOutput(path, files.JUnitReport); err != nil {
			return err
		}
		start := time.Now()
		err := verify(cmd, args)
		if path == "" {
			return err
		}
		// The report of an earlier run must not stand for one that could not be made.
		if checks == nil {
			checks = []*inspector.Check{{Name: "handshake", Status: inspector.Fail, Details: []string{err.Error()}}}
		}
		return cmp.Or(report.writeChecks(path, checks, time.Since(start)), err)
	}
	return cmd
}

func (o *outputs) writeChecks(path string, checks []*inspector.Check, elapsed time.Duration) error {
	var cases []junit.Case
	for _, check := range checks {
		details := plain.Text(strings.Join(check.Details, "\n"))
		c := junit.Case{Name: check.Name, ClassName: "verify", Output: plain.Line(check.Summary)}
		switch check.Status {
		case inspector.Fail:
			first, _, _ := strings.Cut(details, "\n")
			c.Failure = &junit.Problem{Message: first, Text: details}
		case inspector.Warn:
			c.Output = inspector.Join("\n", c.Output, "warning: "+details)
		}
		cases = append(cases, c)
	}
	data, err := junit.Report("verify", cases, float64(elapsed.Milliseconds())/1000)
	if err != nil {
		return err
	}
	return o.writeOutput(path, files.JUnitReport, data)
}

func (r *inspection) printChecks(checks []*inspector.Check) error {
	counts := map[inspector.Status]int{}
	var lines []string
	for _, check := range checks {
		counts[check.Status]++
		lines = append(lines, strings.ToUpper(string(check.Status))+"  "+plain.Line(inspector.Join(": ", check.Name, check.Summary)))
		for _, detail := range check.Details {
			lines = append(lines, "        "+strings.ReplaceAll(detail, "\n", "\n          "))
		}
	}
	if r.json {
		raw, err := json.Marshal(struct {
			Passed bool               `json:"passed"`
			Checks []*inspector.Check `json:"checks"`
		}{counts[inspector.Fail] == 0, checks})
		if err != nil {
			return err
		}
		r.printJSON(raw)
	} else {
		r.print(fmt.Sprintf("%s\n\n%d passed, %d with warnings, %d failed", strings.Join(lines, "\n"),
			counts[inspector.Pass], counts[inspector.Warn], counts[inspector.Fail]))
	}
	if counts[inspector.Fail] > 0 {
		return exitFailed
	}
	return nil
}
