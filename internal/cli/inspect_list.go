package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

// table lines up rows of cells.
func table(indent string, rows [][]string) string {
	var out strings.Builder
	writer := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = plain.Line(cell)
		}
		fmt.Fprintln(writer, indent+strings.Join(row, "\t"))
	}
	_ = writer.Flush()
	var lines []string
	for line := range strings.Lines(out.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return strings.Join(lines, "\n")
}

func (r *inspection) list(kind client.Kind) error {
	ctx, cancel := r.step()
	defer cancel()
	list, templates, err := r.session.ListWithTemplates(ctx, kind)
	if err != nil {
		return err
	}
	for _, warning := range list.Warnings {
		r.remark("warning: %s", warning)
	}
	if r.json {
		result := list.Result()
		if len(templates.Items) > 0 {
			result.Set(client.Template.Member(), templates.Result().Get(client.Template.Member()))
		}
		r.printJSON(result.Raw())
		return nil
	}
	var rows [][]string
	for _, item := range slices.Concat(list.Items, templates.Items) {
		about := plain.Summary(cmp.Or(item.Description, item.Title), 100)
		switch item.Kind {
		case client.Tool:
			rows = append(rows, []string{item.Name, inspector.Markers(item.Annotations), about})
		case client.Prompt:
			rows = append(rows, []string{item.Name, argumentNames(item), about})
		default:
			rows = append(rows, []string{item.Key(), item.MIMEType, cmp.Or(about, item.Name)})
		}
	}
	if len(rows) == 0 {
		r.remark("the server has no %ss", kind)
	}
	r.print(table("", rows))
	return nil
}

func argumentNames(prompt *client.Item) string {
	var names []string
	for _, argument := range prompt.Arguments {
		if argument.Required {
			names = append(names, argument.Name)
		} else {
			names = append(names, "["+argument.Name+"]")
		}
	}
	return strings.Join(names, " ")
}

// An unlistedError is a name that the server does not list.
type unlistedError struct {
	kind   client.Kind
	name   string
	listed []string
}

func (e *unlistedError) Error() string {
	if len(e.listed) == 0 {
		return fmt.Sprintf("the server has no %ss", e.kind)
	}
	return fmt.Sprintf("the server lists no %s %q%s", e.kind, e.name, fault.DidYouMean(e.name, e.listed))
}

func (r *inspection) find(kind client.Kind, name string) (*client.Item, error) {
	ctx, cancel := r.step()
	defer cancel()
	list, err := r.session.List(ctx, kind)
	if err != nil {
		return nil, err
	}
	if item := list.Find(name); item != nil {
		return item, nil
	}
	if slices.Contains(list.Excluded, name) {
		return nil, fmt.Errorf("the tool %q cannot be used: %s", name, client.WhyExcluded)
	}
	var names []string
	for _, item := range list.Items {
		names = append(names, item.Key())
	}
	return nil, &unlistedError{kind, name, names}
}

func (r *inspection) describe(args []string) error {
	tool, err := r.find(client.Tool, args[0])
	if err != nil {
		return err
	}
	if r.json {
		r.printJSON(tool.Raw)
		return nil
	}
	var findings []string
	for _, finding := range inspector.Findings(tool) {
		findings = append(findings, "  "+plain.Line(finding.String()))
	}
	titled := func(title, body string) string {
		if body == "" {
			return ""
		}
		return title + "\n" + body
	}
	input := schema.New(tool.InputSchema)
	arguments := table("  ", fieldRows(nil, "", input.Field, 0))
	if obstacle := input.Obstacle(); obstacle != "" {
		arguments = inspector.Join("\n", arguments, "  Not shown in full, since "+obstacle+". See --json.")
	}
	r.print(inspector.Join("\n\n",
		inspector.Join("\n", inspector.Join(" - ", tool.Name, cmp.Or(tool.Title, tool.Annotations.Title)), inspector.Annotations(tool.Annotations)),
		tool.Description,
		titled("Arguments (* required):", arguments),
		titled("Output:", table("  ", fieldRows(nil, "", schema.New(tool.OutputSchema).Field, 0))),
		titled("Schema problems:", strings.Join(findings, "\n"))))
	return nil
}

// A schema may contain itself, so its description stops at these.
const (
	maxDescribedDepth  = 3
	maxDescribedFields = 1000
)

func fieldRows(rows [][]string, path string, parent *schema.Field, depth int) [][]string {
	for _, field := range parent.Properties() {
		name, mark := schema.Join(path, field.Name), ""
		if field.Required {
			mark = "*"
		}
		rows = append(rows, []string{name + mark, "[" + field.Label("") + "]  " + plain.Summary(field.Description, 1000)})
		if depth < maxDescribedDepth && len(rows) < maxDescribedFields {
			rows = fieldRows(fieldRows(rows, name, field, depth+1), name+"[]", field.Item(), depth+1)
		}
	}
	return rows
}
