package tui

import (
	"slices"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/form"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// elicitationScreen shows a server's form, or the page that it wants visited. It never opens the page.
type elicitationScreen struct {
	question[client.ElicitationReply]
	schema *schema.Schema
}

func newElicitationScreen(q question[client.ElicitationReply], request *client.Elicitation) *elicitationScreen {
	s := &elicitationScreen{q, schema.New(request.Schema)}
	s.name, s.round = "Elicitation", request.Round
	plainly := func(name string, action client.Action) form.Button {
		return form.Button{Name: name, Press: func() { s.answer(&client.ElicitationReply{Action: action}) }}
	}
	buttons := []form.Button{{Name: "Accept", Press: s.submit}, plainly("Decline", client.Decline), plainly("Cancel", client.Cancel)}
	words := ui.Lines(ui.Plain, plain.Clip(request.Message, maxShownBytes))
	if request.IsURL() {
		s.name, s.schema, buttons[0] = "Elicitation: open a page", schema.OfStrings(nil), plainly("Accept", client.Accept)
		meaning := "Accept tells the server that you will."
		if request.Retries {
			meaning = "When you have been there, Accept sends the call again."
		}
		// The address comes first, where a long message cannot push it out of sight.
		words = slices.Concat(addressLines(request.URL), []ui.Line{nil}, words, []ui.Line{nil, ui.Text(ui.Dim, "The inspector never opens the page. "+meaning)})
		buttons = slices.Insert(buttons, 3, form.Button{Name: "Copy URL", Press: func() { s.app.copy("URL", request.URL) }})
	}
	s.words.Set(words)
	s.form = form.New(s.schema, form.TitlesAndTypes, buttons...)
	s.form.Load(s.schema.WithDefaults(nil))
	return s
}

// addressLines gives a page's host, the reasons to distrust it, and its URL.
func addressLines(address string) []ui.Line {
	host, warnings := inspector.Host(address)
	lines := []ui.Line{ui.Text(ui.Dim, "Host: ").Add(ui.Bold, host)}
	for _, warning := range warnings {
		lines = append(lines, ui.Text(ui.Bad, "Warning: "+warning))
	}
	return append(lines, ui.Text(ui.Dim, "URL:  ").Add(ui.Accent, plain.Clip(address, maxShownBytes)))
}

func (s *elicitationScreen) submit() {
	content, err := s.form.Value()
	if err != nil {
		s.form.Refuse(err)
		return
	}
	s.app.background(func() update {
		reply, err := inspector.Accept(s.app.ctx, s.schema, content)
		return func() {
			if err != nil {
				s.form.Refuse(err)
			} else {
				s.answer(reply)
			}
		}
	})
}

func (s *elicitationScreen) help() []ui.Key { return s.helpWith("cancel") }
