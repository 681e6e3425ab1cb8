// These benchmarks time the test and explore commands of the real binary:
//
//	go test ./bench/runner -bench . -benchtime 5x
package runner

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// measure runs the binary once per iteration, and returns the mean time. The CPU time includes the programs that it
// ran, and says more than the clock on a busy machine.
func measure(b *testing.B, mention string, args ...string) time.Duration {
	binary, dir := harness.Binary(b), b.TempDir()
	var cpu time.Duration
	for b.Loop() {
		command := exec.Command(binary, args...)
		command.Dir, command.Env = dir, harness.Environment(dir)
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), mention) {
			b.Fatalf("%v\n%s", err, output)
		}
		cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
	return b.Elapsed() / time.Duration(b.N)
}

// The goal is at most 3 s on two cores.
func BenchmarkHundredScenariosOfTenSteps(b *testing.B) {
	dir := b.TempDir()
	for i := range 100 {
		text := "version: 2\nsteps:\n  - launch_tui: {command: \"sh -c 'while read n; do echo hello $n; done'\"}\n"
		for j := range 4 {
			text += fmt.Sprintf("  - send_keys: {keys: \"%d.%d\\n\"}\n  - assert_contains: {text: hello %[1]d.%[2]d}\n", i, j)
		}
		if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)+".yaml"), []byte(text+"  - close_session\n"), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(measure(b, "100 passed", "test", "--jobs", "2", dir).Seconds(), "s/op")
}

func BenchmarkHundredTestsOnEachClock(b *testing.B) {
	testenv.VirtualClock(b)
	const goal = 1.0 / 3
	binary, dir := harness.Binary(b), b.TempDir()
	text := fmt.Sprintf("version: 2\nlaunch: {command: %s plain, clock: '${{ env.CLOCK }}'}\ntests:\n", harness.Build(b, "./tests/programs/teacounter"))
	for i := range 100 {
		text += fmt.Sprintf("- name: test %d\n  steps:\n  - launch_tui\n  - assert_contains: {text: n=0.}\n", i)
		for n := range 4 {
			text += fmt.Sprintf("  - send_keys: {press: [down]}\n  - assert_contains: {text: n=%d.}\n", n+1)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "suite.yaml"), []byte(text), 0o666); err != nil {
		b.Fatal(err)
	}
	seconds := map[string]float64{}
	for b.Loop() {
		for _, clock := range []string{"real", "auto"} {
			command, begun := exec.Command(binary, "test", "--jobs", "2", "suite.yaml"), time.Now()
			command.Dir, command.Env = dir, append(harness.Environment(dir), "CLOCK="+clock)
			if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "100 passed") {
				b.Fatalf("%v\n%s", err, output)
			}
			seconds[clock] += time.Since(begun).Seconds()
		}
	}
	b.ReportMetric(seconds["real"]/float64(b.N), "real-s/op")
	b.ReportMetric(seconds["auto"]/float64(b.N), "auto-s/op")
	ratio := seconds["auto"] / seconds["real"]
	if b.ReportMetric(ratio, "auto/real"); ratio > goal {
		b.Errorf("the goal is at most %.2f of the time on the real clock", goal)
	}
}

func BenchmarkExplore(b *testing.B) {
	const steps = 2000
	for _, program := range []struct {
		name, command string
		goal          float64
	}{
		{"sh", "sh -c 'while read n; do echo hello $n; done'", 500},
		{"cat_raw", "stty raw -echo; exec cat -v", 500},
		{"go_menus", harness.Build(b, "./tests/scenario/testdata/planted"), 500},
		{"bubble_tea", harness.Build(b, "./tests/programs/teacounter") + " plain", 150},
	} {
		b.Run(program.name, func(b *testing.B) {
			mean := measure(b, "nothing found", "explore", "--seed", "1", "--steps", strconv.Itoa(steps), "--", program.command)
			pace := steps / mean.Seconds()
			if b.ReportMetric(pace, "steps/s"); pace < program.goal {
				b.Errorf("%.0f steps a second; the goal is at least %v", pace, program.goal)
			}
		})
	}
}

func BenchmarkAudit(b *testing.B) {
	const goal = 5 * time.Second
	program := harness.Build(b, "./tests/programs/teacounter")
	took := measure(b, "0 findings", "audit", "--press", "a,b,c", "--", program, "plain")
	if b.ReportMetric(took.Seconds(), "s/op"); took > goal {
		b.Errorf("the goal is at most %v", goal)
	}
}
