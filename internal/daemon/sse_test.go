package daemon

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/session"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestSlowReaderSkipsToTheNewestScreen(t *testing.T) {
	sessions := session.NewManager(session.Config{})
	defer sessions.Shutdown()
	s, _, err := sessions.Launch(session.Spec{
		ID: "s", Command: "for i in 1 2 3 4; do read line; echo got $i; sleep 0.06; done", Dir: "/", BaseEnv: os.Environ(),
		Width: 20, Height: 10, Emulator: screen.Builtin, Timeout: time.Minute,
	})
	if err != nil {
		t.Fatal(err)
	}
	texts := followScreen(t.Context(), s).texts
	<-texts
	if err := s.Forward(t.Context(), []byte("\n\n\n\n")); err != nil {
		t.Fatal(err)
	}
	<-s.Ended()
	var got []string
	for text := range texts {
		got = append(got, text)
	}
	// The screen that was on offer at the very end may still be taken.
	if len(got) == 0 || len(got) > 2 || !strings.HasSuffix(got[len(got)-1], "got 4") {
		t.Errorf("after four changes the reader got %q", got)
	}
}
