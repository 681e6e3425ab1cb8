package scenario

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/screenframe"
	"github.com/mcp-tui-test/mcp-tui-test/internal/statusline"
)

// console reports to a person: a line for each case and, on a terminal, a last line of progress.
type console struct {
	out                   *statusline.Writer
	done, total, failures int
}

func newConsole(out io.Writer, total int) *console {
	c := &console{out: statusline.New(out), total: total}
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

func (c *console) progress(t *tally) {
	if c.done++; t.runs < t.planned {
		c.out.Show(c.status())
		return
	}
	c.failures += min(t.failures, 1)
	c.out.Print(c.describe(t), c.status())
}

func (c *console) describe(t *tally) string {
	const green, red = 32, 31
	label, colour, runs := "ok  ", green, ""
	if t.failures > 0 {
		label, colour = "FAIL", red
	}
	if c.out.Colour() {
		label = fmt.Sprintf("\x1b[1;%dm%s\x1b[m", colour, label)
	}
	switch {
	case t.planned == 1:
	case t.failures == 0:
		runs = fmt.Sprintf("%d runs, ", t.runs)
	case t.failures < t.runs:
		runs = fmt.Sprintf("flaky: failed %d of %d runs, ", t.failures, t.runs)
	default:
		runs = fmt.Sprintf("failed all %d runs, ", t.runs)
	}
	text := fmt.Sprintf("%s %s (%s, %s%.2f s)\n", label, t.Title(), t.Path, runs, t.elapsed.Seconds())
	for _, path := range t.updated {
		text += "     updated " + path + "\n"
	}
	if t.failure != nil {
		text += t.explanation() + "\n"
	}
	return text
}

// explanation starts with the place, in the form that editors and CI systems link.
func (t *tally) explanation() string {
	f := t.failure
	text := fmt.Sprintf("%s:%d:%d: step %d, %s\n    %s\n", t.Path, f.Line, f.Column, f.Step, f.Call, strings.ReplaceAll(f.Message, "\n", "\n    "))
	if f.Screen != nil {
		text += screenframe.Draw(f.Screen) + strings.TrimRight(" "+f.Ending, " ") + "\n"
	}
	if t.traceErr != nil {
		text += fmt.Sprintf("    no trace: %v\n", t.traceErr)
	} else if t.trace != "" {
		text += "    trace: " + t.trace + "\n"
	}
	return text
}

func (c *console) finish(tallies []*tally, elapsed time.Duration) {
	var text string
	for _, t := range tallies {
		if t.failures > 0 && t.runs < t.planned {
			text += c.describe(t)
		}
	}
	counts := countVerdicts(tallies)
	text += fmt.Sprintf("%d passed, %d failed", counts[passed], counts[failed])
	if counts[skipped] > 0 {
		text += fmt.Sprintf(", %d not finished", counts[skipped])
	}
	c.out.Print(fmt.Sprintf("%s in %.2f s\n", text, elapsed.Seconds()), "")
}

func countVerdicts(tallies []*tally) map[verdict]int {
	counts := map[verdict]int{}
	for _, t := range tallies {
		counts[t.verdict()]++
	}
	return counts
}
