package tuitest_test

import (
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tuitest"
)

func TestTheKindOfTerminalAndItsDelayReachTheProgram(t *testing.T) {
	t.Parallel()
	testenv.VirtualClock(t)
	term := tuitest.Launch(t, `bash -c 'printf "\033[c"; read -rsdc answer; echo "${answer#*\?} after $SECONDS s"; read'`,
		tuitest.TerminalKind("basic"), tuitest.ReplyDelay(5*time.Second), tuitest.VirtualClock(time.Unix(1e9, 0)))
	term.Expect("62;22 after 5 s")
}
