package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/plain"
	"github.com/mcp-tui-test/mcp-tui-test/internal/base/rawjson"
)

// ErrMalformed marks an answer that the protocol does not allow.
var ErrMalformed = errors.New("the server broke the protocol")

// A Refusal is a JSON-RPC error that the server answered with.
type Refusal struct {
	Code    int64           `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (r *Refusal) Error() string {
	text := fmt.Sprintf("the server answered with error %d: %s", r.Code, r.Message)
	if len(r.Data) > 0 && r.Pages() == nil {
		text += " " + plain.Clip(rawjson.Compact(r.Data), maxSummary)
	}
	return text
}

// Pages returns the pages that the server wants visited before it takes the request, if that is why it refused.
func (r *Refusal) Pages() []*Elicitation {
	data, _ := rawjson.AsObject(r.Data)
	pages := rawjson.Get[[]*Elicitation](data, "elicitations")
	isNoPage := func(page *Elicitation) bool { return page == nil || !page.IsURL() || page.URL == "" }
	if r.Code != mcp.CodeURLElicitationRequired || len(pages) == 0 || slices.ContainsFunc(pages, isNoPage) {
		return nil
	}
	return pages
}

// LacksCapability reports whether the server wants a capability that the client did not declare.
func (r *Refusal) LacksCapability() bool { return r.Code == mcp.CodeMissingRequiredClientCapabilities }

// IsUnknownMethod reports whether err is a server's refusal of a method that it does not have.
func IsUnknownMethod(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Code == jsonrpc.CodeMethodNotFound
}

// A ConnectionError is a handshake that failed or a connection that was lost, with the server's last words.
type ConnectionError struct {
	Reason        string
	Stderr, Stray []string
	// TimedOut is set if the server was only too slow.
	TimedOut bool
}

func (e *ConnectionError) Error() string {
	text := e.Reason
	if len(e.Stray) > 0 {
		text += "\nIts stdout held lines that are not JSON-RPC:\n  " + strings.Join(e.Stray, "\n  ")
	}
	if len(e.Stderr) > 0 {
		text += "\nIts stderr:\n  " + strings.Join(e.Stderr, "\n  ")
	}
	return text
}

func connectionError(journal *Journal, cause error) *ConnectionError {
	return &ConnectionError{
		Reason: cause.Error(), Stderr: journal.Lines(Stderr, 30), Stray: journal.Lines(Stray, 5), TimedOut: errors.Is(cause, errNoAnswer),
	}
}

// inProtocolTerms rewords a decoding error, which would name the SDK's structs.
func inProtocolTerms(err error) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return fmt.Errorf("the result's %s has the wrong type", mistyped.Field)
	}
	return err
}
