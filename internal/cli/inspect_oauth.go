package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/config"
)

// An oauthMode says when the person is asked to sign in.
type oauthMode string

const (
	oauthAuto   oauthMode = "auto"
	oauthAlways oauthMode = "always"
	oauthNever  oauthMode = "never"
)

func (s *inspectSettings) setOAuth(text string) error {
	if s.oauth = oauthMode(text); s.oauth != oauthAuto && s.oauth != oauthAlways && s.oauth != oauthNever {
		return errors.New("use auto, always or never")
	}
	return nil
}

// signInPrompt returns how the CLI shows a sign-in page, or nil where nobody would see it.
func (r *inspection) signInPrompt() func(context.Context, *client.SignIn) error {
	attended := term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
	if !attended && r.oauth != oauthAlways {
		return nil
	}
	// A read cannot be cancelled, so one reader serves every sign-in. It drops a line that nobody waits for.
	enter := make(chan struct{})
	listen := sync.OnceFunc(func() {
		go func() {
			for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
				select {
				case enter <- struct{}{}:
				default:
				}
			}
		}()
	})
	return func(ctx context.Context, page *client.SignIn) error {
		r.showAddress("the server wants you to sign in", page.URL)
		if len(page.Scopes) > 0 {
			r.remark("  scope: %s", strings.Join(page.Scopes, " "))
		}
		if attended {
			listen()
			r.remark("Press Enter to open it in your browser, or open it yourself. Ctrl+C gives up.")
		} else {
			r.remark("Waiting for you to open it.")
		}
		for {
			select {
			case <-enter:
				if err := inspector.OpenInBrowser(page.URL); err != nil {
					r.remark("not opened: %v", err)
				}
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
	}
}

func (s *inspectSettings) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: "Forget the OAuth tokens of the server at --url", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if s.Target.URL == "" {
				return errors.New("name the server with --url URL")
			}
			message := "no tokens are stored for this URL"
			err := config.Tokens{}.Change(cmd.Context(), s.Target.URL, func(stored client.Grant) client.Grant {
				if stored.AccessToken != "" {
					message = "the tokens are forgotten"
				}
				return client.Grant{}
			})
			if err == nil {
				cmd.PrintErrln(message)
			}
			return err
		},
	}
}
