package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/form"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/tui/ui"
)

// signInScreen shows an OAuth page. Its only answer is to give up: it goes away when the browser has returned.
type signInScreen struct{ question[struct{}] }

func (a *app) signIn(ctx context.Context, l *link, page *client.SignIn) error {
	if _, err := ask(ctx, a, l, func(q question[struct{}]) screen { return newSignInScreen(q, page) }); err != nil {
		return err
	}
	return errCancelled
}

func newSignInScreen(q question[struct{}], page *client.SignIn) *signInScreen {
	s := &signInScreen{q}
	s.name = "Sign in"
	words := ui.Lines(ui.Plain, "Sign in on this page to let the inspector use the server.")
	words = slices.Concat(words, []ui.Line{nil}, addressLines(page.URL))
	if len(page.Scopes) > 0 {
		words = append(words, ui.Text(ui.Dim, "Scope: ").Add(ui.Plain, strings.Join(page.Scopes, " ")))
	}
	s.words.Set(words)
	s.form = form.New(schema.OfStrings(nil), form.TitlesAndTypes,
		form.Button{Name: "Open in browser", Press: func() { s.open(page.URL) }},
		form.Button{Name: "Copy URL", Press: func() { s.app.copy("URL", page.URL) }},
		form.Button{Name: "Cancel", Press: s.close})
	return s
}

func (s *signInScreen) open(address string) {
	s.app.status = ui.Text(ui.Dim, "Waiting for the browser…")
	s.app.background(func() update {
		err := inspector.OpenInBrowser(address)
		return func() {
			if err != nil {
				s.app.complain("Not opened: " + err.Error())
			}
		}
	})
}

func (s *signInScreen) close() { s.question.close(); s.app.status = nil }

func (s *signInScreen) help() []ui.Key {
	return append(s.form.Help(), keys("Esc", "cancel", "PgUp/PgDn", "scroll")...)
}
