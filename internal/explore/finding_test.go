package explore

import (
	"syscall"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/pty"
)

func TestOnlyTheSignalsOfACrashAreAFault(t *testing.T) {
	for signal, want := range map[syscall.Signal]bool{
		syscall.SIGSEGV: true, syscall.SIGBUS: true, syscall.SIGILL: true, syscall.SIGFPE: true, syscall.SIGABRT: true, syscall.SIGTRAP: true, syscall.SIGSYS: true,
		syscall.SIGINT: false, syscall.SIGTERM: false, syscall.SIGHUP: false,
	} {
		if got := faultAtExit(pty.Exit{Signal: signal}, nil, nil); (got.kind == crash) != want || !want && got != (fault{}) {
			t.Errorf("%v gives %+v", signal, got)
		}
	}
}
