package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// A Kind is a sort of thing that a server offers.
type Kind string

// The kinds.
const (
	Tool     Kind = "tool"
	Resource Kind = "resource"
	Template Kind = "resource template"
	Prompt   Kind = "prompt"
	// TaskResult is asked for by a task's ID, and is a tool's result.
	TaskResult Kind = "task"
)

// Member is the name of the array in a list result.
func (k Kind) Member() string {
	if k == Template {
		return "resourceTemplates"
	}
	return string(k) + "s"
}

// Offers reports whether the server declared the capability for a kind.
func (s Server) Offers(kind Kind) bool {
	switch kind {
	case Tool:
		return s.Tools
	case Prompt:
		return s.Prompts
	}
	return s.Resources
}

// An Item is a tool, resource, template or prompt, with the fields that its kind has.
type Item struct {
	Kind         Kind            `json:"-"`
	Raw          json.RawMessage `json:"-"`
	Name         string          `json:"name"`
	Title        string          `json:"title"`
	Description  string          `json:"description"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
	Annotations  Annotations     `json:"annotations"`
	URI          string          `json:"uri"`
	URITemplate  string          `json:"uriTemplate"`
	MIMEType     string          `json:"mimeType"`
	Arguments    []Argument      `json:"arguments"`
	Execution    struct {
		// TaskSupport is "required" or "optional" for a tool that can run as a task.
		TaskSupport string `json:"taskSupport"`
	} `json:"execution"`
}

// Key is what a request names the item by.
func (i *Item) Key() string {
	if i.Kind == Resource || i.Kind == Template {
		return cmp.Or(i.URI, i.URITemplate)
	}
	return i.Name
}

// Annotations are the hints that a tool declares.
type Annotations struct {
	Title       string `json:"title"`
	Destructive bool   `json:"destructiveHint"`
	ReadOnly    bool   `json:"readOnlyHint"`
	Idempotent  bool   `json:"idempotentHint"`
	OpenWorld   bool   `json:"openWorldHint"`
}

// An Argument is one that a prompt takes.
type Argument struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
}

// WhyExcluded is the reason for each name in List.Excluded.
const WhyExcluded = "clients must ignore a tool whose x-mcp-header annotations are not valid"

// A List is all the pages of one kind.
type List struct {
	Items []*Item
	// Excluded names the tools that are listed, but are not among Items.
	Excluded []string
	// Warnings say what was left out, and why.
	Warnings []string
	Pages    int
	// Served says how: "fetched", or on protocol 2026-07-28 something like "cached · ttl 30s · private".
	Served string

	kind  Kind
	first rawjson.Object
}

// Find returns the item with a key, or nil.
func (l *List) Find(key string) *Item {
	if i := slices.IndexFunc(l.Items, func(item *Item) bool { return item.Key() == key }); i >= 0 {
		return l.Items[i]
	}
	return nil
}

// Result is the first page's result, with the items of all pages.
func (l *List) Result() rawjson.Object {
	items := make([]json.RawMessage, len(l.Items))
	for i, item := range l.Items {
		items[i] = item.Raw
	}
	result := l.first.Without("nextCursor")
	result.Set(l.kind.Member(), rawjson.Array(items))
	return result
}

const maxPages = 10_000

type pageKey struct {
	kind   Kind
	cursor string
}

// List follows a list's pages to their end. A kind that the server does not offer is empty, and is not asked for.
// Calls for the same kind must not overlap.
func (s *Session) List(ctx context.Context, kind Kind) (*List, error) {
	list := &List{kind: kind, Served: "not offered"}
	if !s.Server.Offers(kind) {
		return list, nil
	}
	fetched := false
	err := followPages(kind, func(cursor string) (string, error) {
		page, err := s.page(ctx, pageKey{kind, cursor})
		if err != nil {
			return "", err
		}
		fetched = fetched || !page.cached
		return page.result.Text("nextCursor"), list.add(page)
	})
	if err != nil {
		return nil, err
	}
	list.Served = s.served(fetched, list.first)
	s.Journal.note("%s: %s", plain.Count(len(list.Items), string(kind)), list.Served)
	return list, nil
}

// followPages calls fetch with each cursor, from none until it returns none.
func followPages(kind Kind, fetch func(cursor string) (next string, err error)) (err error) {
	for cursor, visited := "", map[string]bool{}; len(visited) == 0 || cursor != ""; {
		if visited[cursor] {
			return fmt.Errorf("%w: the %s list gives the cursor %q twice, so it never ends", ErrMalformed, kind, plain.Clip(cursor, 80))
		}
		if visited[cursor] = true; len(visited) > maxPages {
			return fmt.Errorf("%w: the %s list has not ended after %d pages", ErrMalformed, kind, maxPages)
		}
		if cursor, err = fetch(cursor); err != nil {
			return err
		}
	}
	return nil
}

// ListWithTemplates is List that, for resources, also gives the templates if the server can list them.
func (s *Session) ListWithTemplates(ctx context.Context, kind Kind) (list, templates *List, err error) {
	templates = &List{kind: Template}
	if list, err = s.List(ctx, kind); err != nil || kind != Resource {
		return list, templates, err
	}
	listed, err := s.List(ctx, Template)
	if _, refused := errors.AsType[*Refusal](err); refused {
		if !IsUnknownMethod(err) {
			list.Warnings = append(list.Warnings, "the resource templates are left out: "+err.Error())
		}
		return list, templates, nil
	}
	return list, listed, err
}

// Page asks for the one page at a cursor, to see how the server takes it.
func (s *Session) Page(ctx context.Context, kind Kind, cursor string) error {
	_, err := s.page(ctx, pageKey{kind, cursor})
	return err
}

type page struct {
	result rawjson.Object
	cached bool
	// usable names the tools that the SDK kept.
	usable map[string]bool
}

// page must not run twice at once for one kind: the SDK would have a result in its cache that s.pages still lacks.
func (s *Session) page(ctx context.Context, key pageKey) (page, error) {
	p := page{usable: map[string]bool{}}
	raw, err := s.request(ctx, func(ctx context.Context) (err error) {
		switch key.kind {
		case Tool:
			var result *mcp.ListToolsResult
			if result, err = s.sdk.ListTools(ctx, &mcp.ListToolsParams{Meta: s.meta(), Cursor: key.cursor}); err == nil {
				for _, tool := range result.Tools {
					p.usable[tool.Name] = true
				}
			}
		case Resource:
			_, err = s.sdk.ListResources(ctx, &mcp.ListResourcesParams{Meta: s.meta(), Cursor: key.cursor})
		case Template:
			_, err = s.sdk.ListResourceTemplates(ctx, &mcp.ListResourceTemplatesParams{Meta: s.meta(), Cursor: key.cursor})
		case Prompt:
			_, err = s.sdk.ListPrompts(ctx, &mcp.ListPromptsParams{Meta: s.meta(), Cursor: key.cursor})
		}
		return err
	})
	if err != nil {
		return p, err
	}
	raw, p.cached = s.remember(key, raw)
	p.result, _ = rawjson.AsObject(raw)
	return p, nil
}

// remember keeps a fresh result that the SDK may cache or, given nil, recalls the one that it served from its cache.
func (s *Session) remember(key pageKey, raw json.RawMessage) (_ json.RawMessage, cached bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if raw == nil {
		return s.pages[key], true
	}
	if s.Server.Stateless() {
		s.pages[key] = raw
	}
	return raw, false
}

func (l *List) add(p page) error {
	if l.Pages++; l.Pages == 1 {
		l.first = p.result
	}
	elements, ok := rawjson.AsArray(p.result.Get(l.kind.Member()))
	if !ok && rawjson.TypeOf(p.result.Get(l.kind.Member())) != "null" {
		return fmt.Errorf("%w: a list result has no %q array", ErrMalformed, l.kind.Member())
	}
	for _, raw := range elements {
		if rawjson.TypeOf(raw) != "object" {
			return fmt.Errorf("%w: the %s list has an entry that is not an object", ErrMalformed, l.kind)
		}
		item := &Item{Kind: l.kind, Raw: raw}
		// The SDK has checked the fields of this kind. An error is about a field that only another kind has.
		_ = json.Unmarshal(raw, item)
		if l.kind == Tool && !p.usable[item.Name] {
			l.Excluded = append(l.Excluded, item.Name)
			l.Warnings = append(l.Warnings, fmt.Sprintf("the tool %q is left out: %s", item.Name, WhyExcluded))
		} else {
			l.Items = append(l.Items, item)
		}
	}
	return nil
}

func (s *Session) served(fetched bool, result rawjson.Object) string {
	text := "cached"
	if fetched {
		text = "fetched"
	}
	if !s.Server.Stateless() {
		return text
	}
	var milliseconds int64
	if json.Unmarshal(result.Get("ttlMs"), &milliseconds) == nil {
		text += " · ttl " + (time.Duration(milliseconds) * time.Millisecond).String()
	}
	if scope := result.Text("cacheScope"); scope != "" {
		text += " · " + plain.Summary(scope, 20)
	}
	return text
}
