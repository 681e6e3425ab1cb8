package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/form"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// A question is what the screens of a server's requests share: its words in a box, and a form for the answer.
type question[R any] struct {
	app     *app
	answers chan<- *R
	name    string
	round   int
	words   ui.Pager
	form    *form.Form
}

// answer gives the reply, unless one was given. The asker then removes the screen.
func (q *question[R]) answer(reply *R) {
	if q.answers != nil {
		q.answers <- reply
		q.answers = nil
	}
}

func (q *question[R]) close() { q.answer(nil) }

func (q *question[R]) title() ui.Line {
	title := ui.Text(ui.Bold, q.name)
	if q.round > 0 {
		title = title.Add(ui.Dim, fmt.Sprintf(" · input round %d", q.round))
	}
	return title
}

func (q *question[R]) view(width, height int) []ui.Line {
	wanted := q.words.Rows(width) + 2
	fields := q.form.View(min(width, wideScreen), height-min(wanted, height/2))
	return slices.Concat(q.words.Box(ui.Text(ui.Caution, "The server asks"), width, min(wanted, height-len(fields))), fields)
}

func (q *question[R]) key(key tea.KeyPressMsg) bool {
	if key.String() != "ctrl+c" {
		return q.words.Scroll(key.String()) || q.form.Key(key)
	}
	// The call takes its questions with it. An answer would let the server go on to its next.
	for _, s := range q.app.screens {
		if call, ok := s.(*callScreen); ok && call.cancel != nil {
			call.abort()
			return true
		}
	}
	q.close()
	return true
}

// helpWith gives the keys, where leaving is what Esc tells the server.
func (q *question[R]) helpWith(leaving string) []ui.Key {
	return append(q.form.Help(), keys("Esc", leaving, "Ctrl+C", "cancel the call", "PgUp/PgDn", "scroll")...)
}

func (q *question[R]) paste(text string) { q.form.Paste(text) }

func (q *question[R]) hint() string { return q.form.Hint() }
