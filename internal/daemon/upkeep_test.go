package daemon

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/mcpserver"
	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/tools"
)

func TestRequestEitherKeepsTheDaemonOrDoesNotRun(t *testing.T) {
	d := &daemon{sessions: session.NewManager(session.Config{}), used: session.NewWakeup()}
	defer d.sessions.Shutdown()
	served := 0
	d.door.admit(func() {
		d.door.shutIf(func() bool { t.Error("the daemon left during a request"); return true })
		served++
	})
	d.door.shutIf(func() bool { return false })
	d.door.admit(func() { served++ })
	d.door.shutIf(func() bool { return true })
	late := httptest.NewRecorder()
	launching(func(*daemon, http.ResponseWriter, *http.Request) { t.Error("a request ran after the daemon had left") })(d, late, nil)
	if served != 2 || late.Code != http.StatusServiceUnavailable {
		t.Errorf("%d requests were served, and the late one got %d", served, late.Code)
	}
	result, err := mcpBackend{mcpserver.Local{Sessions: d.sessions}, d}.Call(t.Context(), tools.Full().Tool("launch_tui"), []byte(`{"command":"cat"}`))
	if err != nil || result.Error != leaving || len(d.used) != 1 {
		t.Errorf("a late launch over MCP gave %s, %v", result.JSON, err)
	}
}
