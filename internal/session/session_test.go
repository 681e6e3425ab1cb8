package session

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/internal/match"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func launch(t *testing.T, m *Manager, id string) *Session {
	t.Helper()
	return launchCommand(t, m, id, "cat")
}

func launchCommand(t *testing.T, m *Manager, id, command string) *Session {
	t.Helper()
	t.Cleanup(m.Shutdown)
	s, release, err := m.Launch(Spec{ID: id, Command: command, Dir: "/", BaseEnv: os.Environ(), Width: 20, Height: 5, Emulator: screen.Builtin})
	if err != nil {
		t.Fatal(err)
	}
	release()
	return s
}

type panicking struct{ screen.Emulator }

func (panicking) Feed([]byte) { panic("planted") }

func TestAPanicInAnEmulatorCostsOnlyItsSession(t *testing.T) {
	m := NewManager(Config{})
	broken, other := launch(t, m, "broken"), launch(t, m, "other")
	broken.mutex.Lock()
	broken.emulator = panicking{broken.emulator}
	broken.mutex.Unlock()
	_ = broken.Forward(t.Context(), []byte("x"))
	<-broken.Removed()
	if _, _, err := m.Acquire("broken"); fault.CodeOf(err) != fault.NoSession || !strings.Contains(err.Error(), "planted") {
		t.Errorf("got %v", err)
	}
	if err := other.Forward(t.Context(), []byte("x")); err != nil {
		t.Error(err)
	}
}

func TestASearchThatIsNotRunForLongMissesNothing(t *testing.T) {
	for _, mode := range []Mode{Buffer, Stream} {
		s := launch(t, NewManager(Config{}), "s")
		p, _ := match.Compile("pattern", "^line 7$", match.Options{})
		search := s.NewSearch(Query{Pattern: p, Mode: mode})
		for n := range 120_000 {
			s.feed(fmt.Appendf(nil, "line %d\r\n", n))
		}
		if seen, _ := s.observe(search); seen.Match == nil || seen.Dropped {
			t.Errorf("%s: match %v, dropped %v", mode, seen.Match, seen.Dropped)
		}
		if late := s.Look(search.Query); late.Match != nil || !late.Dropped {
			t.Errorf("%s, begun afterwards: match %v, dropped %v", mode, late.Match, late.Dropped)
		}
	}
}

func TestAMatchIsFoundHoweverItsTextArrives(t *testing.T) {
	const output = "start\r\nan 18-letter line NEEDLE that wraps\r\nend\r\n\r\n\r\n\r\n\r\n\r\n"
	for _, mode := range []Mode{Buffer, Stream} {
		for source, want := range map[string]bool{"^an.*NEEDLE.*wraps$": true, `start\n.*\nend\n{6}`: true, "^EDLE": false} {
			s := launch(t, NewManager(Config{}), "s")
			p, _ := match.Compile("pattern", source, match.Options{})
			search := s.NewSearch(Query{Pattern: p, Mode: mode})
			var seen Observation
			for _, c := range []byte(output) {
				s.feed([]byte{c})
				seen, _ = s.observe(search)
			}
			if (seen.Match != nil) != want {
				t.Errorf("%s in the %s: got %v", source, mode, seen.Match)
			}
		}
	}
}

func TestEveryReadShowsAFrameThatTheProgramEndedInside(t *testing.T) {
	for name, read := range map[string]func(*Session) string{
		"Screen":     func(s *Session) string { return s.Screen().Text() },
		"Watch":      func(s *Session) string { snapshot, _ := s.Watch(); return snapshot.Text() },
		"Scrollback": func(s *Session) string { _, snapshot, _ := s.Scrollback(1); return snapshot.Text() },
		"StreamText": func(s *Session) string { text, _ := s.StreamText(100); return string(text) },
		"RawOutput":  func(s *Session) string { output, _ := s.RawOutput(100); return string(output) },
	} {
		s := launchCommand(t, NewManager(Config{}), name, `printf '\033[?2026hlast words'`)
		<-s.Ended()
		if got := read(s); !strings.Contains(got, "last words") {
			t.Errorf("%s gave %q", name, got)
		}
	}
}
