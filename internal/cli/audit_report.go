package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/audit"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/files"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/shell"
	"github.com/mcp-tui-test/mcp-tui-test/internal/render"
)

type auditReport struct {
	Version    int            `json:"version"`
	Findings   []auditFinding `json:"findings"`
	Unfinished []auditFinding `json:"unfinished"`
}

type auditFinding struct {
	Check    audit.Check `json:"check"`
	Message  string      `json:"message"`
	Fix      string      `json:"fix,omitempty"`
	Scenario string      `json:"scenario,omitempty"`
}

// conclude prints the findings even if a file for them cannot be written.
func (f *auditFlags) conclude(command *cobra.Command, subject string, report audit.Report) error {
	printed := auditReport{Version: 1, Findings: []auditFinding{}, Unfinished: []auditFinding{}}
	var entries []render.AuditEntry
	var problems []error
	counts := map[audit.Check]int{}
	for _, flaw := range report.Flaws {
		finding := auditFinding{Check: flaw.Check, Message: flaw.Message, Fix: flaw.Fix}
		if counts[flaw.Check]++; f.out != "" {
			finding.Scenario = filepath.Join(f.out, fmt.Sprintf("%s-%d.yaml", flaw.Check, counts[flaw.Check]))
			problems = append(problems, f.writeOutput(finding.Scenario, files.Scenario, flaw.Scenario.Bytes()))
		}
		printed.Findings = append(printed.Findings, finding)
		entries = append(entries, render.AuditEntry{Check: string(flaw.Check), Message: flaw.Message, Fix: flaw.Fix, Pictures: flaw.Pictures})
	}
	for _, gap := range report.Gaps {
		printed.Unfinished = append(printed.Unfinished, auditFinding{Check: gap.Check, Message: "The check could not be finished: " + gap.Reason})
		entries = append(entries, render.AuditEntry{Check: string(gap.Check), Message: printed.Unfinished[len(printed.Unfinished)-1].Message})
	}
	ran := slices.DeleteFunc(audit.Checks(), func(check audit.Check) bool { return slices.Contains(f.Skip, check) })
	summary := plain.Count(len(report.Flaws), "finding") + " in " + plain.Count(len(ran), "check")
	if len(report.Gaps) > 0 {
		summary += fmt.Sprintf(", %d unfinished", len(report.Gaps))
	}
	if f.html != "" {
		problems = append(problems, f.writeOutput(f.html, files.AuditReport, render.Audit(subject, summary, entries)))
	}
	out := newStatusLine(command.OutOrStdout())
	if f.json {
		out.Print(plain.JSON(string(rawjson.Encode(printed)))+"\n", "")
	} else {
		printed.describe(out, summary)
	}
	switch err := errors.Join(append(problems, out.err)...); {
	case err != nil:
		complain(command, err.Error())
		return exitTrouble
	case len(report.Flaws) > 0:
		return exitFailed
	case len(report.Gaps) > 0:
		return exitTrouble
	}
	return nil
}

func (r auditReport) describe(out *statusLine, summary string) {
	const red = 31
	for _, finding := range slices.Concat(r.Findings, r.Unfinished) {
		lines := slices.DeleteFunc([]string{finding.Message, finding.Fix}, func(line string) bool { return line == "" })
		if finding.Scenario != "" {
			lines = append(lines, "Replay it with: mcp-tui-test test "+shell.Quote(finding.Scenario))
		}
		out.PrintLabelled(string(finding.Check)+":", red, strings.Join(lines, "\n    ")+"\n", "")
	}
	out.Print(summary+"\n", "")
}
