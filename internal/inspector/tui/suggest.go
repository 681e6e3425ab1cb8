package tui

import (
	"context"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/form"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A typedArgument is a field's name and text.
type typedArgument struct{ name, text string }

// A suggester shows the server's completions for the field under the cursor of a prompt or a template.
type suggester struct {
	app     *app
	session *client.Session
	item    *client.Item
	form    *form.Form

	// about is what the field held when the suggestions came, or after one of them was taken.
	about      typedArgument
	completion client.Completion
	err        error
	// taken counts from 1.
	taken  int
	asking bool
}

func (s *suggester) typed() typedArgument {
	name, text := s.form.Field()
	return typedArgument{name, text}
}

func (s *suggester) offered() bool {
	return s.session.Server.Completions && (s.item.Kind == client.Template || len(s.item.Arguments) > 0 && s.item.Kind == client.Prompt)
}

// update asks about what is typed now. One request is out at a time, so fast typing costs the server few.
func (s *suggester) update() {
	typed := s.typed()
	if s.asking || typed == s.about || !s.offered() {
		return
	}
	if typed.name == "" {
		s.about, s.completion, s.err = typed, client.Completion{}, nil
		return
	}
	others, _ := s.form.Value()
	s.asking = true
	s.app.request(func(ctx context.Context) update {
		completion, err := s.session.Complete(ctx, s.item, typed.name, typed.text, others.Without(typed.name))
		return func() {
			s.asking, s.about, s.taken, s.completion, s.err = false, typed, 0, client.Completion{}, err
			if err == nil {
				s.completion = *completion
			}
		}
	})
}

// values is empty while the suggestions are for something other than what is typed.
func (s *suggester) values() []string {
	if s.typed() != s.about {
		return nil
	}
	return s.completion.Values
}

// take puts the next suggestion into the field.
func (s *suggester) take() {
	switch values := s.values(); {
	case len(values) > 0:
		s.taken = s.taken%len(values) + 1
		s.form.Fill(values[s.taken-1])
		s.about = s.typed()
	case s.asking:
		s.app.cannot("The server's suggestions have not come yet.")
	default:
		s.app.cannot("The server suggests nothing here.")
	}
}

// row shows the suggestions from just before the one taken.
func (s *suggester) row(width int) ui.Line {
	values := s.values()
	if s.err != nil && s.typed() == s.about {
		return ui.Text(ui.Caution, "No suggestions: "+plain.Summary(s.err.Error(), 200)).Clip(width)
	} else if len(values) == 0 {
		return nil
	}
	row := ui.Text(ui.Accent, "Ctrl+N ")
	for i := max(0, s.taken-2); i < len(values) && row.Width() <= width; i++ {
		style := ui.Plain
		if i == s.taken-1 {
			style = ui.Selected
		}
		row = row.Add(ui.Plain, " ").Add(style, plain.Clip(values[i], width/2)).Add(ui.Plain, " ")
	}
	if s.completion.More {
		row = row.Add(ui.Dim, " and more")
	}
	return row.Clip(width)
}
