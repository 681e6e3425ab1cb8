//go:build linux

package speed

import (
	"fmt"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// The key is that of the benchmark beside tmux.
func BenchmarkACommandBesideAKey(b *testing.B) {
	testenv.Program(b, "bash")
	s := harness.Start(b)
	call(b, s, "launch_tui", args{"command": "bash --norc", "session_id": "command"})
	call(b, s, "launch_tui", args{"command": counter, "session_id": "key"})
	command := func(int) { call(b, s, "run_command", args{"session_id": "command", "command": "true"}) }
	command(0)
	compare(b, 3, 301, command, func(int) { call(b, s, "send_keys", args{"session_id": "key", "keys": "x", "capture": true}) })
}

func BenchmarkSearchingOutput(b *testing.B) {
	const few, many = 2_500, 10_000
	s := harness.Start(b)
	for _, lines := range []int{few, many} {
		id := fmt.Sprint(lines)
		script := fmt.Sprintf("seq -f 'compiling src/module_%%g.c with the usual flags, in 0.25 s' %d; echo 'a.c:7: Error 2'", lines)
		call(b, s, "launch_tui", args{"command": script, "session_id": id})
		call(b, s, "wait_for", args{"exit": true, "session_id": id})
	}
	for name, pattern := range map[string]string{"word": "Error", "regex": `(?i)\b(error|warning)\b \d+`} {
		b.Run(name, func(b *testing.B) {
			search := func(lines int) func(int) {
				return func(int) {
					call(b, s, "read_output", args{"session_id": fmt.Sprint(lines), "pattern": pattern, "context": 2})
				}
			}
			times := medians(51, search(many), search(few))
			report(b, milliseconds(times[0]), "ms", 10)
			report(b, float64(times[0])/float64(times[1])/(many/few), "growth-per-line", 1.25)
		})
	}
}
