package scenario

import (
	"fmt"
	"net"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
)

func TestAnExportTakesTheVirtualClockUnlessTheProgramReachedOutside(t *testing.T) {
	testenv.VirtualClock(t)
	s, p := exporting(t)
	exportOf := func(script string, launch args) string {
		s.Script(script, launch)
		s.Sees("up")
		s.Press("enter")
		s.OK("export_session", args{"path": "out/session.yaml", "overwrite": true})
		return s.Read("out/session.yaml")
	}
	p.has(exportOf("echo up; cat", args{}), "clock: auto")
	p.run(0, "test", "out")
	p.lacks(exportOf("echo up; cat", args{"clock": "real"}), "clock: auto")

	outside, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer outside.Close()
	port := outside.Addr().(*net.TCPAddr).Port
	p.lacks(exportOf(fmt.Sprintf("exec 3<>/dev/tcp/127.0.0.1/%d; echo up; read <&3", port), args{}), "clock")
}
