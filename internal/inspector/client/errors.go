package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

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
	if len(r.Data) > 0 {
		text += " " + plain.Clip(rawjson.Compact(r.Data), maxSummary)
	}
	return text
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

func connectionError(journal *Journal, reason string) *ConnectionError {
	return &ConnectionError{Reason: reason, Stderr: journal.Lines(Stderr, 30), Stray: journal.Lines(Stray, 5)}
}

// inProtocolTerms rewords a decoding error, which would name the SDK's structs.
func inProtocolTerms(err error) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return fmt.Errorf("the result's %s has the wrong type", mistyped.Field)
	}
	return err
}

var errNoAnswer = errors.New("no answer")

// Explain adds the server's output to a timeout: an answer is often lost in a stray line. Other errors stay as they are.
func (s *Session) Explain(err error) error {
	if errors.Is(err, errNoAnswer) {
		return connectionError(s.Journal, err.Error())
	}
	return err
}

// WithTimeout returns a context whose cause says that the server was too slow. A limit of 0 is none.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w within %v (--timeout)", errNoAnswer, limit))
}
