//go:build linux && amd64

package speed

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// streamReader counts the events of one answer for each line that is typed.
const streamReader = `
require("readline").createInterface({ input: process.stdin }).on("line", async (run) => {
  let events = 0;
  for await (const part of (await fetch(process.env.MOCK_URL)).body) {
    events += Buffer.from(part).toString().split("data:").length - 1;
    process.stdout.write("\r" + events);
  }
  console.log(" events in run " + run + ".");
});`

// launchStream starts a Node client whose mock sends ten events a second. It gives a run of that, and the mock's
// process.
func launchStream(b *testing.B, events int) (run func(int), mock int) {
	s := harness.Start(b)
	route := args{"events": slices.Repeat([]string{"a word"}, events), "interval": 0.1}
	s.Launch(testenv.Program(b, "node")+" -e "+harness.Quote(streamReader),
		args{"clock": "virtual", "mock": args{"routes": route}})
	for _, child := range harness.Children(harness.Children(s.Process.Pid)[0]) {
		if command, _ := os.ReadFile("/proc/" + strconv.Itoa(child) + "/cmdline"); bytes.HasPrefix(command,
			[]byte("tui-mock")) {
			mock = child
		}
	}
	return func(run int) {
		call(b, s, "send_keys", args{"keys": fmt.Sprintln(run),
			"expect": fmt.Sprintf(`\b%d events in run %d\.`, events, run), "timeout": 600})
	}, mock
}

func BenchmarkAMinuteOfAStream(b *testing.B) {
	stream, _ := launchStream(b, 600)
	report(b, medians(5, stream)[0].Seconds(), "s", 2)
}

func BenchmarkTenTimesTheEvents(b *testing.B) {
	long, longMock := launchStream(b, 6000)
	short, shortMock := launchStream(b, 600)
	times := medians(3, long, short)
	report(b, float64(times[0])/float64(times[1])/10, "time-growth", proportional)
	peak := func(pid int) float64 { return float64(harness.ProcNumber(pid, "status", "VmHWM")) }
	report(b, peak(longMock)/peak(shortMock), "memory-ratio", 1.25)
}

func BenchmarkLaunchWithAMock(b *testing.B) {
	for _, clock := range []string{"real", "virtual"} {
		b.Run(clock, func(b *testing.B) {
			s := harness.Start(b)
			launch := func(mock any) func(int) {
				return func(int) { call(b, s, "launch_tui", args{"command": "cat", "clock": clock, "mock": mock}) }
			}
			end := func(int) { call(b, s, "close_session", nil) }
			times := medians(41, launch(args{"routes": args{"body": "ok"}}), end, launch(nil), end)
			b.ReportMetric(milliseconds(times[2]), "other-ms")
			report(b, milliseconds(times[0]-times[2]), "added-ms", 20)
		})
	}
}
