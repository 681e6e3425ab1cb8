package session

import (
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

// KeptToItself says that the program has been seen into, and was never seen with a connection to a server.
func (s *Session) KeptToItself() bool { return s.process.KeptToItself() }

// WatchForContact looks at the program until it or the session ends. It is for a session that a person uses, in which
// no call does that.
func (s *Session) WatchForContact() {
	const interval = 100 * time.Millisecond
	for s.Activity(s.life).Kind != pty.Exited && sleep(s.life, interval) {
	}
}
