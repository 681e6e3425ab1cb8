package inspector_test

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/creack/pty"

	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// BenchmarkFirstScreen is the time from a launch until the connection screen reaches the terminal.
// It reads the terminal itself, since a launch through the server would add the wait for the program to settle.
func BenchmarkFirstScreen(b *testing.B) {
	binary, home := harness.Binary(b), harness.Folder(b)
	for b.Loop() {
		command := exec.Command(binary, "inspect")
		command.Dir, command.Env = home, append(harness.Environment(home), "TERM=xterm-256color")
		terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 200, Rows: 50})
		if err != nil {
			b.Fatal(err)
		}
		for drawn, chunk := []byte(nil), make([]byte, 4096); !bytes.Contains(drawn, []byte("Manual")); {
			n, err := terminal.Read(chunk)
			if err != nil {
				b.Fatalf("%v, after %q", err, drawn)
			}
			drawn = append(drawn, chunk[:n]...)
		}
		b.StopTimer()
		_ = command.Process.Kill()
		_ = terminal.Close()
		_ = command.Wait()
		b.StartTimer()
	}
}
