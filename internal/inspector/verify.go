package inspector

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/yosida95/uritemplate/v3"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/client"
	"github.com/mcp-tui-test/mcp-tui-test/internal/inspector/schema"
)

// A Status is how a check ended. Only Fail fails the run.
type Status string

// The statuses.
const (
	Pass Status = "pass"
	Warn Status = "warn"
	Fail Status = "fail"
)

// codeResourceNotFound was the error for an unknown resource before protocol 2026-07-28.
const codeResourceNotFound = -32002

// A Check is one thing looked at, with a line for each fault.
type Check struct {
	Name    string   `json:"name"`
	Status  Status   `json:"status"`
	Summary string   `json:"summary"`
	Details []string `json:"details"`
}

func (c *Check) add(status Status, format string, args ...any) {
	if c.Status != Fail {
		c.Status = status
	}
	c.Details = append(c.Details, fmt.Sprintf(format, args...))
}

type verifier struct {
	session *client.Session
	// step gives each request a time limit of its own, so that one that hangs fails only its check.
	step   func() (context.Context, context.CancelFunc)
	checks []*Check
	// unknown is a name that no server has.
	unknown string
	// lost is set once a check has failed for the end of the connection. The rest would only repeat that.
	lost bool
}

// Verify makes every check that the server's capabilities call for. step gives the context for each.
func Verify(session *client.Session, step func() (context.Context, context.CancelFunc)) []*Check {
	v := &verifier{session: session, step: step, unknown: "no-such-name-" + strings.ToLower(rand.Text()[:12])}
	server := session.Server
	v.begin("handshake").Summary = fmt.Sprintf("%s %s, protocol %s", server.Name, server.Version, server.Protocol)
	for _, kind := range []client.Kind{client.Tool, client.Resource, client.Template, client.Prompt} {
		if !server.Offers(kind) || v.lost {
			continue
		}
		list := v.checkList(kind)
		if list != nil && kind == client.Tool {
			v.checkSchemas(list)
		}
		if kind != client.Template && !v.lost {
			v.checkUnknownName(kind)
		}
	}
	if v.lost {
		v.begin("remaining requests").add(Warn, "not made, since the connection was lost")
	} else {
		ctx, cancel := step()
		defer cancel()
		v.expectRefusal(v.begin("unknown method"), session.Probe(ctx), Fail, jsonrpc.CodeMethodNotFound)
	}
	if session.Target.Transport == client.Stdio {
		check := v.begin("stdout")
		for _, line := range session.Journal.Lines(client.Stray, 5) {
			check.add(Fail, "a line is not a JSON-RPC message: %s", plain.Clip(line, 200))
		}
	}
	return v.checks
}

func (v *verifier) begin(name string) *Check {
	check := &Check{Name: name, Status: Pass, Details: []string{}}
	v.checks = append(v.checks, check)
	return check
}

func (v *verifier) fail(check *Check, err error) {
	check.add(Fail, "%v", err)
	v.lost = errors.Is(err, v.session.Err())
}

func (v *verifier) checkList(kind client.Kind) *client.List {
	ctx, cancel := v.step()
	defer cancel()
	check := v.begin(string(kind) + " list")
	list, err := v.session.List(ctx, kind)
	if kind == client.Template && client.IsUnknownMethod(err) {
		check.add(Warn, "the server has resources, but not resources/templates/list")
		return nil
	} else if err != nil {
		v.fail(check, err)
		return nil
	}
	check.Summary = plain.Count(len(list.Items), string(kind)) + " in " + plain.Count(list.Pages, "page")
	for _, name := range list.Excluded {
		check.add(Fail, "%q: %s", name, client.WhyExcluded)
	}
	seen := map[string]bool{}
	for _, item := range list.Items {
		if seen[item.Key()] {
			check.add(Fail, "%q is listed twice", item.Key())
		}
		seen[item.Key()] = true
		checkItem(check, item)
	}
	// A server that never hands a cursor out has no reason to read one.
	if list.Pages > 1 {
		v.expectRefusal(v.begin("unknown "+string(kind)+" cursor"), v.session.Page(ctx, kind, v.unknown), Warn, jsonrpc.CodeInvalidParams)
	}
	return list
}

func checkItem(check *Check, item *client.Item) {
	unusual := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.", r)
	}
	switch {
	case item.Name == "" || item.Key() == "":
		check.add(Fail, "an entry has no name or no URI: %s", plain.Clip(rawjson.Compact(item.Raw), 200))
	case item.Kind == client.Tool && (len(item.Name) > 128 || strings.ContainsFunc(item.Name, unusual)):
		check.add(Warn, "the name %q should be at most 128 letters, digits, _, - and .", item.Name)
	case item.Kind == client.Resource:
		if parsed, err := url.Parse(item.URI); err == nil && parsed.Scheme == "" {
			check.add(Fail, "the URI %q has no scheme", item.URI)
		}
	case item.Kind == client.Template:
		if _, err := uritemplate.New(item.URITemplate); err != nil {
			check.add(Fail, "the URI template %q is not valid: %v", item.URITemplate, err)
		}
	}
}

func (v *verifier) checkSchemas(tools *client.List) {
	valid, portable := v.begin("valid schemas"), v.begin("schemas that hosts accept")
	for _, tool := range tools.Items {
		for _, finding := range Findings(tool) {
			switch finding.Severity {
			case schema.Invalid:
				valid.add(Fail, "%s: %v", tool.Name, finding)
			case schema.Rejected:
				portable.add(Fail, "%s: %v", tool.Name, finding)
			case schema.Risky:
				portable.add(Warn, "%s: %v", tool.Name, finding)
			}
		}
	}
}

func (v *verifier) checkUnknownName(kind client.Kind) {
	ctx, cancel := v.step()
	defer cancel()
	check := v.begin("unknown " + string(kind))
	request, codes := client.Request{Kind: kind, Name: v.unknown}, []int64{jsonrpc.CodeInvalidParams}
	if kind == client.Resource {
		request.Name = "inspector://" + v.unknown
		if !v.session.Server.Stateless() {
			codes = append(codes, codeResourceNotFound)
		}
	}
	outcome := v.session.Do(ctx, request)
	if result, _ := rawjson.AsObject(outcome.Result); string(result.Get("isError")) == "true" {
		check.add(Warn, "the answer is a result with isError; the protocol asks for error %d", codes[0])
		return
	}
	v.expectRefusal(check, outcome.Err, Fail, codes...)
}

// expectRefusal wants an error with one of the codes. A success has the status accepted.
func (v *verifier) expectRefusal(check *Check, err error, accepted Status, codes ...int64) {
	switch refusal, refused := errors.AsType[*client.Refusal](err); {
	case err == nil:
		check.add(accepted, "the request succeeded; the protocol asks for error %d", codes[0])
	case !refused:
		v.fail(check, err)
	case !slices.Contains(codes, refusal.Code):
		check.add(Warn, "the error is %d; the protocol asks for %d", refusal.Code, codes[0])
	default:
		check.Summary = fmt.Sprintf("error %d", refusal.Code)
	}
}
