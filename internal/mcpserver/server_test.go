package mcpserver

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

type screenPanics struct{ Local }

func (screenPanics) Screen(context.Context, string) (string, error) { panic("planted") }

func TestAPanicCostsOnlyItsRequest(t *testing.T) {
	sessions := session.NewManager(session.Config{})
	defer sessions.Shutdown()
	near, far := mcp.NewInMemoryTransports()
	if _, err := New(t.Context(), tools.Full(), screenPanics{Local{sessions}}).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if _, err := client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: screenURI("s")}); err == nil || !strings.Contains(err.Error(), "planted") {
		t.Errorf("got %v", err)
	}
	if _, err := client.ListResources(t.Context(), nil); err != nil {
		t.Error(err)
	}
}
