package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/scenario"
	"github.com/mcp-tui-test/mcp-tui-test/internal/snapfile"
)

// console reports to a person: a line for each case and, on a terminal, a last line of progress.
type console struct {
	out                   *statusLine
	done, total, failures int
}

func newConsole(out io.Writer, total int) *console {
	c := &console{out: newStatusLine(out), total: total}
	c.out.Print("", c.status())
	return c
}

func (c *console) status() string {
	const barCells = 20
	filled := barCells * c.done / max(c.total, 1)
	status := fmt.Sprintf("%s%s %d/%d", strings.Repeat("█", filled), strings.Repeat("░", barCells-filled), c.done, c.total)
	if c.failures > 0 {
		status += fmt.Sprintf(", %d failed", c.failures)
	}
	return status
}

func (c *console) progress(t *scenario.Tally) {
	if c.done++; t.Runs < t.Planned {
		c.out.Show(c.status())
		return
	}
	c.failures += min(t.Failures, 1)
	c.describe(t, c.status())
}

func (c *console) describe(t *scenario.Tally, status string) {
	const green, red = 32, 31
	label, colour, runs := "ok  ", green, t.DescribeRuns()
	if t.Failures > 0 {
		label, colour = "FAIL", red
	}
	if runs != "" {
		runs += ", "
	}
	text := fmt.Sprintf("%s (%s, %s%.2f s)\n", t.Title(), plain.Line(t.Path), runs, t.Elapsed.Seconds())
	for _, path := range t.Updated {
		text += "     updated " + path + "\n"
	}
	for _, warning := range t.Warnings {
		text += warning.Warning() + "\n"
	}
	if t.Failure != nil {
		text += t.Explanation() + "\n"
	}
	c.out.PrintLabelled(label, colour, text, status)
}

func (c *console) finish(tallies []*scenario.Tally, unused []string, elapsed time.Duration) {
	for _, t := range tallies {
		if t.Failures > 0 && t.Runs < t.Planned {
			c.describe(t, "")
		}
	}
	counts := scenario.CountVerdicts(tallies)
	text := snapfile.Summary{Unused: unused}.String() + fmt.Sprintf("%d passed, %d failed", counts[scenario.Passed], counts[scenario.Failed])
	if counts[scenario.Skipped] > 0 {
		text += fmt.Sprintf(", %d not finished", counts[scenario.Skipped])
	}
	c.out.Print(fmt.Sprintf("%s in %.2f s\n", text, elapsed.Seconds()), "")
}
