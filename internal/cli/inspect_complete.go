package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

func (s *inspectSettings) completing(kind client.Kind, operand string) *cobra.Command {
	return s.leaf("complete "+operand+" ARGUMENT[=START] [other=value]...", "Show the values that the server suggests for an argument", 2, unlimited,
		func(r *inspection, args []string) error { return r.complete(kind, args[0], args[1], args[2:]) })
}

func (r *inspection) complete(kind client.Kind, name, wanted string, assignments []string) error {
	item, err := r.findToUse(kind, name)
	if err != nil {
		return err
	}
	argument, typed, _ := strings.Cut(wanted, "=")
	var declared []string
	for _, field := range inspector.SchemaOf(item).Properties() {
		declared = append(declared, field.Name)
	}
	if !slices.Contains(declared, argument) && !r.Anyway {
		return fmt.Errorf("the %s has no argument %q%s It has %s", kind, fault.Brief(argument),
			cmp.Or(fault.DidYouMean(argument, declared), "."), cmp.Or(strings.Join(declared, ", "), "none"))
	}
	var others rawjson.Object
	for _, assignment := range assignments {
		other, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return fmt.Errorf("write %q as name=value; only the first argument is completed", fault.Brief(assignment))
		}
		others.Set(other, rawjson.Encode(value))
	}
	ctx, cancel := r.step()
	defer cancel()
	completion, err := r.session.Complete(ctx, item, argument, typed, others)
	if err != nil {
		return err
	} else if r.json {
		r.printJSON(completion.Raw)
		return nil
	}
	for _, value := range completion.Values {
		r.print(plain.Line(value) + "\n")
	}
	if completion.More {
		r.remark("the server has more; give a longer start")
	} else if len(completion.Values) == 0 {
		r.remark("the server suggests nothing")
	}
	return nil
}
