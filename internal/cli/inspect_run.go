package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/host"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
)

// An inspection is one command's connection and output. All that it prints goes through plain.
type inspection struct {
	*inspectSettings
	ctx            context.Context
	session        *client.Session
	stdout, stderr io.Writer
	mu             sync.Mutex // guards stderr, which notifications write to from other goroutines
	writeErr       error
	printed        bool
	// jsonLines prints each JSON value on one line, for a command that prints many.
	jsonLines bool
	// updates has the URI of a change to the watched resource. Changes that come during a read count as one.
	updates chan string
	watched atomic.Pointer[string]
	// shownPages holds the URLs of the pages that were put to a stub.
	shownPages sync.Map
}

// connected makes a command's body of an action that needs a session.
func (s *inspectSettings) connected(action func(r *inspection, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, stop := host.UntilSignal(cmd.Context())
		defer stop()
		// A reader that leaves, as head does, must not end the process before it has stopped the server.
		host.SurviveBrokenPipe()
		r := &inspection{inspectSettings: s, ctx: ctx, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
		if err := r.connect(); err != nil {
			return r.conclude(err)
		}
		defer r.session.Close()
		return r.conclude(r.session.Explain(action(r, args)))
	}
}

func (r *inspection) connect() (err error) {
	if r.Target.Address() == "" {
		return errors.New("name the server with --cmd 'COMMAND LINE' or --url URL")
	}
	options := r.Options()
	options.Journal = client.NewJournal(r.notify)
	options.SignIn, r.updates = r.signInPrompt(), make(chan string, 1)
	options.ResourceUpdated = r.noteUpdate
	if r.watch {
		// The journal reports the changes; this only subscribes to them.
		options.ListChanged = func(client.Kind) {}
	}
	if elicit := options.Elicit; elicit != nil {
		options.Elicit = func(ctx context.Context, request *client.Elicitation) (*client.ElicitationReply, error) {
			reply, err := elicit(ctx, request)
			if err == nil && request.IsURL() {
				r.showPage(request)
				r.remark("  reply: %s (the page was not opened)", reply.Action)
			}
			return reply, err
		}
	}
	ctx, cancel := r.step()
	defer cancel()
	if r.session, err = client.Connect(ctx, r.Target, options); err != nil {
		return err
	}
	if asked, got := r.Target.Protocol, r.session.Server.Protocol; asked != "" && asked != got {
		r.remark("warning: asked for protocol %s, and the server chose %s", asked, got)
	}
	return nil
}

func (r *inspection) step() (context.Context, context.CancelFunc) {
	return client.WithTimeout(r.ctx, r.Timeout)
}

// conclude gives status 1 to what the server got wrong or refused. Other errors are main's to print, with status 2.
func (r *inspection) conclude(err error) error {
	refusal, refused := errors.AsType[*client.Refusal](err)
	ended, taskFailed := errors.AsType[*client.TaskError](err)
	lost, disconnected := errors.AsType[*client.ConnectionError](err)
	_, said := errors.AsType[exitStatus](err)
	switch {
	case errors.Is(r.writeErr, syscall.EPIPE):
		return exitTrouble
	case r.writeErr != nil:
		return r.writeErr
	case err == nil || said:
		return err
	case refused || taskFailed || errors.Is(err, client.ErrMalformed):
		switch {
		case !r.json:
		case refused:
			raw, _ := json.Marshal(refusal)
			r.printJSON(rawjson.Object{{Name: "error", Value: raw}}.Raw())
		case r.printed:
		case taskFailed:
			r.printJSON(ended.Task.Raw)
		default:
			r.print(asJSON(fault.IOError.Errorf("%w", err)))
		}
		r.remark("%v", err)
		if refused {
			r.explainRefusal(refusal)
		}
		return exitFailed
	case r.ctx.Err() != nil || (disconnected && lost.TimedOut):
		return fault.Timeout.Errorf("%s", plain.Text(err.Error()))
	case disconnected:
		return fault.IOError.Errorf("%s", plain.Text(err.Error()))
	}
	return errors.New(plain.Text(err.Error()))
}

func (r *inspection) explainRefusal(refusal *client.Refusal) {
	if refusal.LacksCapability() {
		r.remark(stubAdvice)
	}
	pages := refusal.Pages()
	for _, page := range pages {
		if _, shown := r.shownPages.Load(page.URL); !shown {
			r.showPage(page)
		}
	}
	if len(pages) > 0 {
		r.remark("when you have been there, run the command again")
	}
}

const stubAdvice = "sampling is answered by --sampling-stub, and elicitation by --elicit-stub"

func (r *inspection) notify(entry *client.Entry) {
	switch {
	case entry.Source == client.Stray && r.watch:
		r.remark("server stdout: %s", entry.Text)
	case entry.IsWarning():
		r.remark("warning: %s", entry.Text)
	case !entry.IsNotification():
	case entry.Topic() == client.Logging && (r.watch || (r.logLevel != "" && !r.json)):
		r.remark("server log %s", entry.Text)
	case r.watch:
		r.remark("notification %s: %s", entry.Topic(), entry.Text)
	}
}

func (r *inspection) showPage(request *client.Elicitation) {
	r.shownPages.Store(request.URL, true)
	r.showAddress("the server asks you to open a page: "+request.Message, request.URL)
}

func (r *inspection) showAddress(heading, address string) {
	host, warnings := inspector.Host(address)
	r.remark("%s", heading)
	r.remark("  URL:   %s", address)
	r.remark("  host:  %s", host)
	for _, warning := range warnings {
		r.remark("  warning: %s", warning)
	}
}

// remark prints one line to stderr.
func (r *inspection) remark(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintln(r.stderr, plain.Line(fmt.Sprintf(format, args...)))
}

// print writes text to stdout, and ends its last line.
func (r *inspection) print(text string) {
	if text != "" && text[len(text)-1] != '\n' {
		text += "\n"
	}
	r.printed = r.printed || text != ""
	if _, err := io.WriteString(r.stdout, plain.Text(text)); err != nil {
		r.writeErr = err
	}
}

func (r *inspection) printJSON(raw json.RawMessage) {
	if r.jsonLines {
		r.print(plain.JSON(rawjson.Compact(raw)))
	} else {
		r.print(plain.JSON(rawjson.Indent(raw)))
	}
}
