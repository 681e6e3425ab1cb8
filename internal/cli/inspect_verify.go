package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
)

func (r *inspection) verify([]string) error {
	checks := inspector.Verify(r.session, r.step)
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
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
