package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
)

// libraryVocabularies has the words of our own libraries, by the name that each gives in the handshake.
var libraryVocabularies = map[string]fault.Vocabulary{
	"mcp-tui-test-python": {Screen: "the screen below"},
	"mcp-tui-test-js":     {Screen: "the screen below", CamelCase: true},
}

func withLibraryVocabulary(ctx context.Context, session *mcp.ServerSession) context.Context {
	if handshake := session.InitializeParams(); handshake != nil && handshake.ClientInfo != nil {
		if vocabulary, ours := libraryVocabularies[handshake.ClientInfo.Name]; ours {
			return fault.WithVocabulary(ctx, vocabulary)
		}
	}
	return ctx
}
