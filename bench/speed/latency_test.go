//go:build linux

package speed

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func pressAndSee(b *testing.B, s *harness.Server, id string, n int) {
	if screen := call(b, s, "send_keys", args{"session_id": id, "keys": "x", "capture": true}); !strings.Contains(screen, fmt.Sprintf("n=%d.", n)) {
		b.Fatalf("a stale screen after key %d: %q", n, screen)
	}
}

func BenchmarkKeyBesideTmux(b *testing.B) {
	s := harness.Start(b)
	s.Launch(counter)
	other := startTmux(b, s.Dir)
	compare(b, 0.2, 301, func(n int) { pressAndSee(b, s, "s", n) }, func(n int) {
		other.run("send-keys", "-t", "key", "x")
		other.sees("key", fmt.Sprintf("n=%d.", n))
	})
}

// keyInTheMiddle is what each further key adds to a call.
func keyInTheMiddle(b *testing.B, s *harness.Server, id string) time.Duration {
	const further = 10
	press := func(count int) func(int) {
		return func(int) { call(b, s, "send_keys", args{"session_id": id, "press": fmt.Sprintf("x*%d", count)}) }
	}
	times := medians(5, press(1), press(1+further))
	return (times[1] - times[0]) / further
}

func BenchmarkKeyIn(b *testing.B) {
	for _, program := range []struct{ name, command string }{
		{"Node", testenv.Program(b, "node") + " " + filepath.Join(testenv.Root(), "tests/core/testdata/counter.mjs") + " 0"},
		{"BubbleTea", harness.Build(b, "./tests/programs/teacounter") + " plain"},
		{"Animation", harness.Build(b, "./tests/programs/teacounter") + " animated"},
	} {
		b.Run(program.name, func(b *testing.B) {
			s := harness.Start(b)
			s.Launch(program.command)
			s.Sees("n=0.")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(medians(21, func(n int) { pressAndSee(b, s, "s", n) })[0]), "capture-ms")
			press := func(int) { call(b, s, "send_keys", args{"keys": "x"}) }
			b.ReportMetric(milliseconds(medians(41, press)[0]), "ms")
			b.ReportMetric(milliseconds(keyInTheMiddle(b, s, "s")), "middle-ms")
		})
	}
}

func BenchmarkTypingIntoVim(b *testing.B) {
	testenv.Program(b, "vim")
	s := harness.Start(b)
	s.Launch("vim -n -i NONE -c startinsert")
	line := strings.Repeat("abcdefghi ", 10)
	times := medians(21, func(int) { call(b, s, "send_keys", args{"keys": line}) }, func(int) { call(b, s, "send_keys", args{"press": "enter"}) })
	report(b, milliseconds(times[0]), "ms", 50)
}

func BenchmarkVimEditBesideTmux(b *testing.B) {
	testenv.Program(b, "vim")
	const editor = "vim -u NONE -N -n -i NONE -c startinsert note"
	words := []string{"alpha", "beta", "gamma", "delta"}
	s := harness.Start(b)
	s.Write("note", "first\n")
	other := startTmux(b, s.Dir)
	compare(b, 0.6, 21, func(int) {
		call(b, s, "launch_tui", args{"command": editor})
		call(b, s, "expect_text", args{"pattern": "first"})
		for _, word := range words {
			call(b, s, "send_keys", args{"keys": word + "\r", "raw": true, "expect": word})
		}
		call(b, s, "close_session", nil)
	}, func(int) {
		other.run("new", "-d", "-s", "edit", editor)
		other.sees("edit", "first")
		for _, word := range words {
			other.run("send-keys", "-t", "edit", word, "Enter")
			other.sees("edit", word)
		}
		other.run("kill-session", "-t", "edit")
	})
}

func floodCommand(lines int) string { return fmt.Sprintf("seq %d; echo END-MARKER", lines) }

// flood has the wait pending from the first line.
func flood(b *testing.B, s *harness.Server, lines int) { floodOn(b, s, "real", lines) }

func floodOn(b *testing.B, s *harness.Server, clock string, lines int) {
	call(b, s, "launch_tui", args{"session_id": "s", "clock": clock, "command": "read x; " + floodCommand(lines)})
	call(b, s, "send_keys", args{"press": "enter", "expect": "^END-MARK.R$", "timeout": 120})
}

func BenchmarkFloodBesideBareReader(b *testing.B) {
	s := harness.Start(b)
	compare(b, 1.25, 9, func(int) { flood(b, s, 1_000_000) }, func(int) {
		command := exec.Command("sh", "-c", floodCommand(1_000_000))
		terminal, err := pty.Start(command)
		if err != nil {
			b.Fatal(err)
		}
		// The copy ends with EIO.
		_, _ = io.Copy(io.Discard, terminal)
		_, _ = terminal.Close(), command.Wait()
	})
}

func BenchmarkStartBesideBareServer(b *testing.B) {
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}` + "\n"
	var stop func()
	handshake := func(binary string) func(int) {
		return func(int) {
			server := exec.Command(binary)
			in, _ := server.StdinPipe()
			out, _ := server.StdoutPipe()
			if err := server.Start(); err != nil {
				b.Fatal(err)
			}
			_, _ = io.WriteString(in, initialize)
			if reply, _ := bufio.NewReader(out).ReadString('\n'); !strings.Contains(reply, "serverInfo") {
				b.Fatalf("the reply is %q", reply)
			}
			stop = func() { _, _ = in.Close(), server.Wait() }
		}
	}
	stopLast := func(int) { stop() }
	times := medians(101, handshake(harness.Binary(b)), stopLast, handshake(harness.Build(b, "./bench/speed/bare")), stopLast)
	reportRatio(b, times[0], times[2], 3)
}
