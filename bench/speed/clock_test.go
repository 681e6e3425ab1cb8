//go:build linux && (amd64 || arm64)

package speed

import (
	"testing"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/tests/harness"
)

// onBothClocks launches a command as the sessions "virtual" and "real".
func onBothClocks(b *testing.B, command string) *harness.Server {
	s := harness.Start(b)
	for _, clock := range []string{"virtual", "real"} {
		call(b, s, "launch_tui", args{"session_id": clock, "clock": clock, "command": command})
	}
	return s
}

func BenchmarkVirtualBesideRealClock(b *testing.B) {
	for manner, goal := range map[string]float64{"plain": 0.15, "animated": 0.1} {
		command := harness.Build(b, "./tests/programs/teacounter") + " " + manner
		b.Run("KeyInTheMiddle/"+manner, func(b *testing.B) {
			s := onBothClocks(b, command)
			virtual, real := keyInTheMiddle(b, s, "virtual"), keyInTheMiddle(b, s, "real")
			reportRatio(b, virtual, real, goal)
		})
		b.Run("OneKey/"+manner, func(b *testing.B) {
			s := onBothClocks(b, command)
			compare(b, 1, 21, func(n int) { pressAndSee(b, s, "virtual", n) }, func(n int) { pressAndSee(b, s, "real", n) })
		})
	}
	b.Run("MillionLines", func(b *testing.B) {
		s := harness.Start(b)
		compare(b, 1.1, 9, func(int) { floodOn(b, s, "virtual", 1_000_000) }, func(int) { flood(b, s, 1_000_000) })
	})
}

func BenchmarkVirtualKeyInBubbleTeaBesideTmux(b *testing.B) {
	command := harness.Build(b, "./tests/programs/teacounter") + " plain"
	s := harness.Start(b)
	s.Launch(command, args{"clock": "virtual"})
	other := startTmux(b, s.Dir)
	other.run("new-session", "-d", "-s", "tea", command)
	other.sees("tea", "n=0.")
	compareKeysInARow(b, 0.5, other, func(n int) { pressAndSee(b, s, "s", n) })
}

func BenchmarkVirtualLaunchBesideRealClock(b *testing.B) {
	for _, program := range []struct {
		name, command string
		goal          float64
	}{
		{"vim", testenv.Program(b, "vim") + " -n -i NONE", 1.3},
		{"Python", testenv.Python(b, "os") + " -q", 1.25},
	} {
		b.Run(program.name, func(b *testing.B) {
			s := harness.Start(b)
			launch := func(clock string) func(int) {
				return func(int) {
					call(b, s, "launch_tui", args{"session_id": "s", "clock": clock, "command": program.command})
				}
			}
			closeIt := func(int) { call(b, s, "close_session", args{}) }
			times := medians(41, launch("virtual"), closeIt, launch("real"), closeIt)
			reportRatio(b, times[0], times[2], program.goal)
		})
	}
}

func BenchmarkAnHourOfATicker(b *testing.B) {
	s := harness.Start(b)
	s.Launch(testenv.Program(b, "node")+` -e 'let n = 0; setInterval(() => process.stdout.write("\r" + ++n), 1000)'`, args{"clock": "virtual"})
	report(b, medians(5, func(int) { call(b, s, "advance_clock", args{"seconds": 3600}) })[0].Seconds(), "s", 2)
	s.Sees("18000")
}
