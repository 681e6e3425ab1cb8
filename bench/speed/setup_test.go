//go:build linux

// Package speed measures the server beside tmux, a bare terminal reader and a bare go-sdk server.
// Run it with -benchtime 1x: each benchmark repeats its own work, taking the two sides in turn.
package speed

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

type args = harness.Args

const counter = `bash -c 'stty raw -echo; n=0; while printf "\rn=%d." $n; read -rn1; do n=$((n+1)); done'`

func TestMain(m *testing.M) { harness.Main(m) }

// call returns a successful call's screen. It leaves out the harness's checks, which would be timed too.
func call(b *testing.B, s *harness.Server, tool string, arguments args) string {
	b.Helper()
	var result struct {
		StructuredContent struct {
			Success bool
			Screen  string
		}
	}
	reply := s.Send("tools/call", args{"name": tool, "arguments": arguments}).Reply()
	if err := json.Unmarshal(reply.Result, &result); err != nil || !result.StructuredContent.Success {
		b.Fatalf("%s: %.500s", tool, reply.Result)
	}
	return result.StructuredContent.Screen
}

// medians times each action in turn, runs times.
func medians(runs int, actions ...func(run int)) []time.Duration {
	times := make([][]time.Duration, len(actions))
	for run := 1; run <= runs; run++ {
		for i, action := range actions {
			begun := time.Now()
			action(run)
			times[i] = append(times[i], time.Since(begun))
		}
	}
	middle := make([]time.Duration, len(actions))
	for i := range times {
		slices.Sort(times[i])
		middle[i] = times[i][runs/2]
	}
	return middle
}

func compare(b *testing.B, goal float64, runs int, ours, theirs func(run int)) {
	times := medians(runs, ours, theirs)
	reportRatio(b, times[0], times[1], goal)
}

func reportRatio(b *testing.B, ours, theirs time.Duration, goal float64) {
	b.ReportMetric(milliseconds(ours), "ms")
	b.ReportMetric(milliseconds(theirs), "other-ms")
	// A benchmark that fails prints no metrics.
	if report(b, float64(ours)/float64(theirs), "ratio", goal); b.Failed() {
		b.Logf("%.1f ms against %.1f ms", milliseconds(ours), milliseconds(theirs))
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func report(b *testing.B, value float64, unit string, goal float64) {
	b.ReportMetric(0, "ns/op")
	if b.ReportMetric(value, unit); value > goal {
		b.Errorf("%s is %.2f; the goal is at most %v", unit, value, goal)
	}
}

// tmux is a server of its own, on a socket in a scratch folder.
type tmux struct {
	b   *testing.B
	dir string
}

func startTmux(b *testing.B, dir string) tmux {
	testenv.Program(b, "tmux")
	t := tmux{b, dir}
	t.run("new", "-d", "-s", "key", counter)
	b.Cleanup(func() { t.run("kill-server") })
	t.sees("key", "n=0.")
	return t
}

func (t tmux) run(words ...string) string {
	command := exec.Command("tmux", append([]string{"-S", filepath.Join(t.dir, "tmux"), "-f", os.DevNull}, words...)...)
	command.Dir = t.dir
	output, err := command.Output()
	if err != nil {
		t.b.Fatalf("tmux %v: %v", words, err)
	}
	return string(output)
}

func (t tmux) sees(session, text string) {
	for begun := time.Now(); !strings.Contains(t.run("capture-pane", "-p", "-t", session), text); {
		if time.Since(begun) > harness.Patience {
			t.b.Fatalf("tmux never showed %q", text)
		}
	}
}
