package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A catalog is the tab of one kind of item.
type catalog struct {
	app     *app
	session *client.Session
	kind    client.Kind

	items, shown []*client.Item
	served       string
	err          error
	cancel       context.CancelCauseFunc // set while the list is being fetched
	findings     map[*client.Item][]inspector.Finding
	subscribed   map[string]bool

	list        ui.List
	longestName int
	filter      ui.Editor
	filtering   bool
	detail      detailPane
}

func (c *catalog) load() {
	if c.cancel != nil {
		return
	}
	ctx, cancel := context.WithCancelCause(c.app.ctx)
	c.cancel = cancel
	c.app.background(func() update {
		defer cancel(nil)
		list, templates, err := c.session.ListWithTemplates(ctx, c.kind)
		return func() {
			c.app.wake()
			if c.cancel, c.err = nil, err; err != nil {
				return
			}
			c.items, c.served = slices.Concat(list.Items, templates.Items), list.Served
			for _, item := range c.items {
				c.longestName = max(c.longestName, nameWithMarkers(item).Width())
			}
			c.detail.forget()
			c.applyFilter()
			if len(list.Warnings) > 0 {
				c.app.complain("Warning: " + strings.Join(list.Warnings, "; "))
			}
			if c.kind == client.Tool {
				c.lint(list.Items)
			}
		}
	})
}

func (c *catalog) lint(tools []*client.Item) {
	c.app.background(func() update {
		findings := map[*client.Item][]inspector.Finding{}
		for _, tool := range tools {
			findings[tool] = inspector.Findings(tool)
		}
		return func() {
			if slices.Equal(tools, c.items) {
				c.findings = findings
				c.detail.forget()
			}
		}
	})
}

// applyFilter chooses the items to show, and keeps the cursor on its item if that is among them.
func (c *catalog) applyFilter() {
	selected, wanted := c.selected(), strings.ToLower(c.filter.Text())
	c.shown = slices.DeleteFunc(slices.Clone(c.items), func(item *client.Item) bool {
		return !strings.Contains(strings.ToLower(item.Key()+" "+item.Name+" "+item.Title), wanted)
	})
	c.list.Cursor = max(0, slices.IndexFunc(c.shown, func(item *client.Item) bool { return selected != nil && item.Key() == selected.Key() }))
}

func (c *catalog) selected() *client.Item {
	if len(c.shown) == 0 {
		return nil
	}
	return c.shown[c.list.Cursor]
}

func (c *catalog) view(width, height int) []ui.Line {
	var state ui.Line
	switch {
	case c.cancel != nil:
		state = ui.Text(ui.Caution, "loading… Esc cancels")
	case c.err != nil:
		state = ui.Text(ui.Bad, "not refreshed: "+plain.Summary(c.err.Error(), 200))
	default:
		state = ui.Text(ui.Dim, c.served)
	}
	place := c.list.Position(len(c.shown))
	if c.filtering || c.filter.Text() != "" {
		place = ui.Text(ui.Accent, "/").Join(c.filter.Row(20, c.filtering)).Add(ui.Plain, " ").Join(place)
	}
	rule := []ui.Line{ui.Rule(state, place, width)}
	switch {
	case len(c.shown) > 0:
		item := c.selected()
		c.detail.show(item.Key()+" "+item.Name, func() []ui.Line { return c.describe(item) })
		return append(rule, c.detail.with(width, height-1, len(c.items)+len(c.legend(width)), c.listView)...)
	case c.cancel != nil:
		return rule
	case c.err != nil:
		return append([]ui.Line{ui.Rule(nil, nil, width)}, ui.Excerpt(errorLines(c.err), width, height-1)...)
	case len(c.items) > 0:
		return append(rule, ui.Text(ui.Dim, "Nothing matches the filter."))
	}
	return append(rule, ui.Text(ui.Dim, fmt.Sprintf("The server has no %ss.", c.kind)))
}

func (c *catalog) listView(width, height int) []ui.Line {
	// A long name is shortened, so that it pushes no description aside.
	foot, column := c.legend(width), min(c.longestName, width*3/5)
	if height-len(foot) < 3 {
		foot = nil
	}
	return append(c.list.View(len(c.shown), width, height-len(foot), true, func(i int) ui.Line { return c.row(c.shown[i], column) }), foot...)
}

func (c *catalog) legend(width int) (foot []ui.Line) {
	if c.kind != client.Tool {
		return nil
	}
	for _, hint := range inspector.AllHints() {
		entry := ui.Text(hintStyle(hint), "  "+hint.Marker).Add(ui.Dim, " "+hint.Name)
		if last := len(foot) - 1; last >= 0 && foot[last].Width()+entry.Width() <= width {
			foot[last] = foot[last].Join(entry)
		} else {
			foot = append(foot, entry)
		}
	}
	return foot
}

func hintStyle(hint inspector.Hint) ui.Style {
	return [...]ui.Style{ui.Bad, ui.Good, ui.Accent, ui.Caution}[slices.Index(inspector.AllHints(), hint)]
}

func nameWithMarkers(item *client.Item) ui.Line {
	return ui.Text(ui.Bold, plain.Clip(item.Key(), 500)).Join(markers(item))
}

func markers(item *client.Item) (line ui.Line) {
	for i, hint := range inspector.Hints(item.Annotations) {
		if i == 0 {
			line = line.Add(ui.Plain, " ")
		}
		line = line.Add(hintStyle(hint), hint.Marker)
	}
	return line
}

func (c *catalog) row(item *client.Item, column int) ui.Line {
	marks := markers(item)
	row := ui.Shorten(ui.Bold, plain.Clip(item.Key(), 500), column-marks.Width()).Join(marks).Fit(column + 2)
	if findings := c.findings[item]; len(findings) > 0 && findings[0].Severity == schema.Invalid {
		row = row.Add(ui.Bad, "✗ schema ")
	}
	if c.subscribed[item.URI] {
		row = row.Add(ui.Good, "subscribed ")
	}
	return row.Add(ui.Dim, plain.Summary(cmp.Or(item.Description, item.Title), 200))
}

// maxDetailFields bounds the work of moving the cursor. The form has them all.
const maxDetailFields = 200

func (c *catalog) describe(item *client.Item) []ui.Line {
	about := inspector.Join(" · ", cmp.Or(item.Title, item.Annotations.Title), item.MIMEType)
	if item.Kind == client.Template {
		about = inspector.Join(" · ", about, "template")
	}
	lines := []ui.Line{ui.Text(ui.Heading, plain.Clip(item.Name, 500)).Add(ui.Dim, "  "+plain.Clip(about, 500))}
	if item.Key() != item.Name {
		lines = append(lines, ui.Text(ui.Accent, plain.Clip(item.Key(), 2000)))
	}
	lines = append(lines, ui.Lines(ui.Plain, inspector.Annotations(item.Annotations))...)
	if support := item.Execution.TaskSupport; support == "required" || support == "optional" {
		lines = append(lines, ui.Text(ui.Plain, "Task: "+support))
	}
	if findings := c.findings[item]; len(findings) > 0 && findings[0].Severity > schema.Risky {
		lines = append(lines, ui.Text(ui.Bad, plain.Count(len(findings), "schema problem")+": press e"))
	}
	lines = slices.Concat(lines, []ui.Line{nil}, ui.Lines(ui.Plain, plain.Clip(item.Description, 20_000)))
	fields := inspector.SchemaOf(item).Properties()
	for i, field := range fields[:min(len(fields), maxDetailFields)] {
		if i == 0 {
			lines = append(lines, nil, ui.Text(ui.Bold, "Arguments"))
		}
		line := ui.Text(ui.Accent, "  "+field.Name)
		if field.Required {
			line = line.Add(ui.Bad, "*")
		}
		lines = append(lines, line.Add(ui.Dim, " ["+plain.Clip(field.Label(""), 1000)+"]  ").Add(ui.Plain, plain.Summary(field.Description, 300)))
	}
	return lines
}

func findingStyle(finding inspector.Finding) ui.Style {
	if finding.Severity == schema.Risky {
		return ui.Caution
	}
	return ui.Bad
}

func (c *catalog) help() []ui.Key {
	own := keys("Enter", "open", "↑↓", "select", "/", "filter", "r", "refresh", "i", "JSON")
	if c.kind == client.Tool {
		return append(own, keys("e", "errors")...)
	} else if c.canSubscribe() {
		return append(own, keys("s", "subscribe")...)
	}
	return own
}

func (c *catalog) canSubscribe() bool {
	return c.session.Server.Subscriptions && c.selected() != nil && c.selected().Kind == client.Resource
}

func (c *catalog) key(key tea.KeyPressMsg) bool {
	switch name, item := key.String(), c.selected(); {
	case name == "esc" && (c.filtering || c.filter.Text() != ""):
		c.filtering = false
		c.filter.Set("")
		c.applyFilter()
	case name == "esc" && c.cancel != nil:
		c.cancel(errCancelled)
	case c.filtering && (name == "enter" || name == "tab"):
		c.filtering = false
	case c.filtering && c.filter.Key(key):
		c.applyFilter()
	case name == "/":
		c.filtering = true
	case name == "r":
		c.load()
	case item == nil:
		return false
	case name == "enter":
		c.app.push(newCallScreen(c.app, c.session, item))
	case name == "i":
		c.app.readJSON("Definition", item.Key(), item.Raw)
	case name == "e" && c.kind == client.Tool:
		c.showFindings(item)
	case name == "s" && c.canSubscribe():
		c.toggleSubscription(item.URI)
	case name == "s" && item.Kind == client.Resource:
		c.app.cannot("The server does not offer subscriptions.")
	case name == "s" && item.Kind == client.Template:
		c.app.cannot("A template cannot be subscribed to.")
	default:
		return c.detail.key(name) || c.list.Key(name, len(c.shown))
	}
	return true
}

func (c *catalog) showFindings(tool *client.Item) {
	c.app.background(func() update {
		var lines []ui.Line
		var text strings.Builder
		for _, finding := range inspector.Findings(tool) {
			verdict := [...]string{"risky", "hosts reject", "invalid"}[finding.Severity]
			lines = append(lines, ui.Text(findingStyle(finding), verdict+": ").Add(ui.Plain, finding.String()))
			fmt.Fprintf(&text, "%s: %v\n", verdict, finding)
		}
		return func() {
			if len(lines) == 0 {
				c.app.say("No schema errors in " + tool.Name)
			} else {
				c.app.push(newReader(c.app, "Schema errors", tool.Name, text.String(), lines))
			}
		}
	})
}

func (c *catalog) toggleSubscription(uri string) {
	on := !c.subscribed[uri]
	c.app.request(func(ctx context.Context) update {
		var err error
		var ended <-chan error
		if on {
			ended, err = c.session.Subscribe(ctx, uri)
		} else {
			err = c.session.Unsubscribe(ctx, uri)
		}
		return func() {
			if err != nil {
				c.app.complain(err.Error())
			} else if c.subscribed[uri] = on; on {
				c.awaitEnd(uri, ended)
			}
		}
	})
}

// awaitEnd takes the mark off a resource if the server ends its subscription.
func (c *catalog) awaitEnd(uri string, ended <-chan error) {
	c.app.background(func() update {
		select {
		case err := <-ended:
			return func() {
				delete(c.subscribed, uri)
				c.app.complain(plain.Clip(uri, 200) + ": " + err.Error())
			}
		case <-c.session.Done():
			return func() {}
		}
	})
}
