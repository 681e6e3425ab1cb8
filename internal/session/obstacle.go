package session

import (
	"fmt"
	"strings"

	"github.com/mcp-tui-test/mcp-tui-test/internal/base/fault"
	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// Condition is what may keep the program's answer from the screen.
func (s *Session) Condition() pty.Condition { return s.process.Condition() }

// Stopped says whether the program, or its foreground job, is suspended.
func (s *Session) Stopped() bool { return s.Condition().Stopped }

// Obstacle names what keeps the program from drawing or from understanding its keys, or is empty.
func (s *Session) Obstacle() (cause string, remedy fault.Remedy) {
	const maxNamed = 5
	s.mutex.Lock()
	sentSequence := s.sentSequence
	s.mutex.Unlock()
	byClock := s.clockObstacle()
	switch condition, ci, term := s.Condition(), s.env.signsOfCI(), s.env["TERM"]; {
	case condition.Stopped:
		return "the program is stopped", fault.Remedy{fault.Try("continue it with SIGCONT from %s", fault.Tool("send_signal"))}
	case condition.OutputStopped:
		return "Ctrl+S has stopped the output", fault.Remedy{fault.Try("press Ctrl+Q"), fault.Try("start the program after stty -ixon")}
	case len(ci) > 0 && s.Screen().IsBlank():
		named := strings.Join(ci[:min(len(ci), maxNamed)], ", ")
		if len(ci) > maxNamed {
			named += fmt.Sprintf(" and %d more", len(ci)-maxNamed)
		}
		return "the screen is blank, and some programs draw nothing where they see signs of CI, here " + named,
			fault.Remedy{fault.Try("launch it with CI=false in its environment"), fault.Try("with those in %s", fault.ArgumentOf("launch_tui", "unset_env"))}
	case byClock != "":
		return byClock, fault.Remedy{fault.Try("launch it on the real clock")}
	case sentSequence && !strings.HasPrefix(term, "xterm"):
		return fmt.Sprintf("TERM is %q, but keys are sent as xterm sends them, so the program may not know them", fault.Brief(term)),
			fault.Remedy{fault.Try("leave TERM as it is")}
	}
	return "", nil
}
