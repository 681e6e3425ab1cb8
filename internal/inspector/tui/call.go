package tui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/replay"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/form"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// callScreen uses one tool, resource or prompt: its form, and a panel for the result.
type callScreen struct {
	app         *app
	session     *client.Session
	item        *client.Item
	form        *form.Form
	about       []ui.Line
	suggestions *suggester

	panel   ui.Pager
	result  *result
	cancel  context.CancelCauseFunc // set while a call runs
	started time.Time
	task    *client.Task // that of the running call
}

func newCallScreen(a *app, session *client.Session, item *client.Item) *callScreen {
	s := &callScreen{app: a, session: session, item: item, about: ui.Lines(ui.Dim, plain.Clip(item.Description, 20_000))}
	verb := "Read"
	switch item.Kind {
	case client.Tool:
		verb = "Run"
	case client.Prompt:
		verb = "Get"
	case client.TaskResult:
		verb = "Follow"
	}
	arguments := inspector.SchemaOf(item)
	buttons := []form.Button{{Name: verb, Press: func() { s.start(inspector.Manner{}) }}}
	if inspector.CanBeTask(session.Server, item) {
		buttons = append(buttons, form.Button{Name: "Start task", Press: func() { s.start(inspector.Manner{Detach: true}) }})
	}
	s.form = form.New(arguments, form.NamesAndTypes,
		append(buttons, form.Button{Name: "CLI command", Press: s.showCommand}, form.Button{Name: "Back", Press: func() { a.remove(s) }})...)
	s.suggestions = &suggester{app: a, session: session, item: item, form: s.form}
	s.showResult()
	needsInput := slices.ContainsFunc(arguments.Properties(), func(field *schema.Field) bool { return field.Required })
	if item.Kind == client.Resource || item.Kind == client.TaskResult || (item.Kind == client.Prompt && !needsInput) {
		s.start(inspector.Manner{})
	}
	return s
}

// arguments returns what the form holds, or shows why that cannot be sent.
func (s *callScreen) arguments(anyway bool) (rawjson.Object, bool) {
	arguments, err := s.form.Value()
	if _, mismatch := errors.AsType[*schema.Mismatch](err); err != nil && (!mismatch || !anyway) {
		s.refuse(err)
		return nil, false
	}
	return arguments, true
}

func (s *callScreen) refuse(err error) {
	s.form.Refuse(err)
	_, mismatch := errors.AsType[*schema.Mismatch](err)
	if _, violation := errors.AsType[*schema.Violation](err); violation || mismatch {
		s.app.status = ui.Text(ui.Caution, "Not sent. Ctrl+O sends it anyway.")
	}
}

func (s *callScreen) start(manner inspector.Manner) {
	if s.cancel != nil {
		s.app.cannot("A call is already running. Esc cancels it.")
		return
	}
	arguments, ok := s.arguments(manner.Anyway)
	if !ok {
		return
	}
	manner.Watch = func(task *client.Task) { s.app.send(update(func() { s.task = task; s.refresh() })) }
	ctx, cancel := context.WithCancelCause(s.app.ctx)
	s.cancel, s.started, s.task = cancel, time.Now(), nil
	s.refresh()
	s.app.background(func() update {
		defer cancel(nil)
		report, err := inspector.Invoke(ctx, s.session, s.item, arguments, manner)
		var fresh *result
		if err == nil {
			fresh = newResult(report)
		}
		return func() {
			if s.cancel = nil; err != nil {
				s.refuse(err)
			} else {
				s.result = fresh
			}
			s.showResult()
		}
	})
}

func (s *callScreen) showResult() {
	if s.result != nil {
		s.panel.Set(s.result.lines)
	} else {
		s.panel.Set(ui.Lines(ui.Dim, "The result will appear here."))
	}
}

func (s *callScreen) refresh() {
	if s.cancel == nil {
		return
	}
	lines := ui.Lines(ui.Dim, "Waiting for the server. Esc cancels.")
	if s.item.Kind == client.TaskResult {
		lines = ui.Lines(ui.Dim, "Waiting for the task. Esc leaves it running.")
	}
	if s.task != nil {
		lines = append(lines, ui.Text(ui.Literal, "task "+plain.Clip(s.task.ID, 200)), ui.Text(taskStyle(s.task), s.task.State()))
	}
	isProgress := func(entry *client.Entry) bool { return entry.Topic() == client.Progress }
	if progress := latest(s.session.Journal, client.Notifications, s.started, isProgress); progress != nil {
		lines = append(lines, ui.Text(ui.Good, "Progress: "+progress.Text))
	}
	switch trouble := latest(s.session.Journal, client.Log, s.started, func(entry *client.Entry) bool { return entry.Trouble }); {
	case trouble == nil:
	case trouble.Source == client.Stray:
		lines = append(lines, ui.Text(ui.Caution, "Skipped a line on its stdout that is not JSON-RPC: "+trouble.Text))
	default:
		lines = append(lines, ui.Text(ui.Caution, trouble.Text))
	}
	s.panel.Set(lines)
}

func (s *callScreen) poll() { s.suggestions.update() }

func (s *callScreen) close() { s.abort() }

func (s *callScreen) abort() {
	if s.cancel != nil {
		s.cancel(errCancelled)
	}
}

func (s *callScreen) showCommand() {
	arguments, ok := s.arguments(true)
	if !ok {
		return
	}
	request, err := inspector.RequestFor(s.item, arguments)
	if err != nil {
		s.refuse(err)
		return
	}
	call := client.Call{Request: request, Roots: s.session.Roots()}
	// If the form still holds the last call, the command also gives the answers that it got.
	if s.result != nil && s.result.report.Name == request.Name && rawjson.Equal(s.result.report.Arguments.Raw(), arguments.Raw()) {
		call = s.result.report.Call
	}
	command, variables := replay.Command(s.session.Target, s.session.LogLevel(), call)
	lines := ui.Lines(ui.Plain, command)
	if len(variables) > 0 {
		lines = append(lines, nil, ui.Text(ui.Caution, "Credentials are left out. Export first: "+strings.Join(variables, ", ")))
	}
	s.app.push(newReader(s.app, "CLI command", s.item.Key(), command, lines))
	s.app.copy("command", command)
}

func (s *callScreen) pickField() {
	report := s.result.report
	s.app.background(func() update {
		values := inspector.Values(report.Kind, report.Result)
		return func() {
			if len(values) == 0 {
				s.app.complain("The result has no fields")
			} else if s.app.top() == s {
				s.app.push(&pickerScreen{app: s.app, values: values})
			}
		}
	})
}

func (s *callScreen) title() ui.Line {
	return ui.Text(ui.Dim, string(s.item.Kind)+" ").Join(nameWithMarkers(s.item))
}

func (s *callScreen) view(width, height int) []ui.Line {
	heading := ui.Text(ui.Bold, "Result")
	if s.cancel != nil {
		heading = ui.Text(ui.Caution, "Running…")
	} else if s.result != nil {
		heading = s.result.heading
	}
	if width+2 >= wideScreen {
		left := max(58, width*9/20)
		rows, panel := ui.Fill(s.formView(left, height, height), height), s.panel.Box(heading, width-left-2, height)
		for i := range rows {
			rows[i] = rows[i].Fit(left + 2).Join(panel[i])
		}
		return rows
	}
	// The form gives way to a result that needs the room, down to about half of the screen.
	reserved := max(3, min(s.panel.Rows(width)+2, height/2))
	rows := s.formView(width, height-reserved, max(2, height/6))
	return append(rows, s.panel.Box(heading, width, height-len(rows))...)
}

// formView is the form and, after its buttons, up to aboutRows of the description.
func (s *callScreen) formView(width, height, aboutRows int) []ui.Line {
	var rows []ui.Line
	if s.suggestions.offered() {
		// The row is kept while it is empty, so that nothing jumps at each key.
		rows = append(s.form.View(width, height-min(len(s.about), 1)-1), ui.Text(ui.Plain, "  ").Join(s.suggestions.row(width-2)))
	} else if rows = s.form.View(width, height-min(len(s.about), 1)); len(s.about) > 0 && height-len(rows) > 3 {
		rows = append(rows, nil)
	}
	return append(rows, ui.Indent(2, ui.Excerpt(s.about, width-2, min(aboutRows, height-len(rows))))...)
}

func (s *callScreen) help() []ui.Key {
	if s.cancel != nil && s.item.Kind == client.TaskResult {
		return keys("Esc", "stop following", "Ctrl+D", "debug", "Ctrl+Q", "quit")
	} else if s.cancel != nil {
		return keys("Esc", "cancel the call", "Ctrl+D", "debug", "Ctrl+Q", "quit")
	}
	help := append(s.form.Help(), keys("Esc", "back")...)
	onAButton := "c command"
	if s.result != nil {
		help, onAButton = append(help, keys("Ctrl+C", "copy", "PgUp/PgDn", "scroll")...), "c command, v copy a field"
	}
	if s.form.Typing() {
		return append(help, keys("Tab to a button:", onAButton, "Ctrl+O", "send anyway", "F1", "help", "Ctrl+D", "debug")...)
	}
	if s.result != nil {
		help = append(help, keys("v", "copy a field")...)
	}
	return append(help, keys("c", "CLI command", "Ctrl+D", "debug", "?", "help", "q", "quit")...)
}

func (s *callScreen) key(key tea.KeyPressMsg) bool {
	switch name := key.String(); {
	case s.cancel != nil && (name == "esc" || name == "ctrl+c"):
		s.abort()
	case name == "ctrl+n" && s.suggestions.offered():
		s.suggestions.take()
	case s.panel.Scroll(name), s.form.Key(key):
	case name == "ctrl+o":
		s.start(inspector.Manner{Anyway: true})
	case name == "ctrl+c" && s.result != nil:
		s.app.copy("result", s.result.text)
	case name == "c":
		s.showCommand()
	case name == "v" && s.result != nil:
		s.pickField()
	case name == "v":
		s.app.cannot("There is no result to copy from yet.")
	default:
		return false
	}
	return true
}

func (s *callScreen) paste(text string) { s.form.Paste(text) }

func (s *callScreen) hint() string { return s.form.Hint() }
