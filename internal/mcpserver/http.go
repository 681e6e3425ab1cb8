package mcpserver

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	firstStatelessProtocol = "2026-07-28"
	// A client of an earlier protocol that goes away without ending its MCP session is forgotten after this long.
	abandonedAfter = 24 * time.Hour
)

// HTTPHandler serves Streamable HTTP for every protocol version. The caller must check Host and Origin, and limit
// the size of bodies.
func HTTPHandler(server *mcp.Server) http.Handler {
	get := func(*http.Request) *mcp.Server { return server }
	stateless := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: -1,
	})
	stateful := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{
		SessionTimeout: abandonedAfter, DisableLocalhostProtection: true, MaxRequestBodyBytes: -1,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Versions are dates, which compare as text.
		if r.Header.Get("Mcp-Protocol-Version") < firstStatelessProtocol &&
			(r.Method != http.MethodPost || r.Header.Get("Mcp-Session-Id") != "" || isInitialize(r)) {
			stateful.ServeHTTP(w, r)
		} else {
			stateless.ServeHTTP(w, r)
		}
	})
}

// isInitialize leaves the body, and any error in reading it, to be read again.
func isInitialize(r *http.Request) bool {
	var read bytes.Buffer
	var message struct {
		Method string `json:"method"`
	}
	err := json.NewDecoder(io.TeeReader(r.Body, &read)).Decode(&message)
	r.Body = io.NopCloser(io.MultiReader(&read, r.Body))
	return err == nil && message.Method == "initialize"
}
