package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/exit"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/present"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/verify"
)

func (r *run) verify([]string) error {
	checks := verify.Run(r.session, r.step)
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	counts := map[verify.Status]int{}
	var lines []string
	for _, check := range checks {
		counts[check.Status]++
		lines = append(lines, strings.ToUpper(string(check.Status))+"  "+plain.Line(present.Join(": ", check.Name, check.Summary)))
		for _, detail := range check.Details {
			lines = append(lines, "        "+strings.ReplaceAll(detail, "\n", "\n          "))
		}
	}
	if r.json {
		raw, err := json.Marshal(struct {
			Passed bool            `json:"passed"`
			Checks []*verify.Check `json:"checks"`
		}{counts[verify.Fail] == 0, checks})
		if err != nil {
			return err
		}
		r.printJSON(raw)
	} else {
		r.print(fmt.Sprintf("%s\n\n%d passed, %d with warnings, %d failed", strings.Join(lines, "\n"),
			counts[verify.Pass], counts[verify.Warn], counts[verify.Fail]))
	}
	if counts[verify.Fail] > 0 {
		return exit.Failed
	}
	return nil
}
