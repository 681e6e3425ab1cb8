//go:build linux && (amd64 || arm64)

package pty

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-tui-test/mcp-tui-test/internal/dev/testenv"
	"github.com/mcp-tui-test/mcp-tui-test/screen"
)

const day = 24 * time.Hour

var morning = time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)

// clocked is a program on the virtual clock.
type clocked struct {
	*Process
	t      testing.TB
	output *transcript
}

func virtualConfig(output func([]byte) []byte, args ...string) Config {
	return Config{
		Path: args[0], Args: args, Env: append(os.Environ(), "TZ=UTC", "TERM=xterm-256color"),
		Width: 80, Height: 24, Output: output, VirtualTime: morning,
	}
}

func startConfig(t testing.TB, config Config, output *transcript) clocked {
	t.Helper()
	p, err := Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return clocked{p, t, output}
}

func startClocked(t testing.TB, args ...string) clocked {
	t.Helper()
	var output transcript
	return startConfig(t, virtualConfig(output.add, args...), &output)
}

func startProbe(t testing.TB, args ...string) clocked {
	t.Helper()
	return startClocked(t, append([]string{probe(t)}, args...)...)
}

func startShell(t testing.TB, script string) clocked {
	t.Helper()
	return startClocked(t, "/bin/sh", "-c", script)
}

func (c clocked) text() string { return strings.ReplaceAll(c.output.String(), "\r", "") }

func (c clocked) shows(text string) func() bool {
	return func() bool { return strings.Contains(c.text(), text) }
}

func (c clocked) advanceUntil(length time.Duration, stop func() bool) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	if !c.Advance(ctx, length, stop) {
		c.t.Fatalf("not settled at %v, after %q", c.Elapsed(), c.text())
	}
}

func (c clocked) advance(length time.Duration) {
	c.t.Helper()
	c.advanceUntil(length, nil)
}

func (c clocked) send(keys string) {
	c.t.Helper()
	if _, err := c.Write(c.t.Context(), []byte(keys)); err != nil {
		c.t.Fatal(err)
	}
}

func (c clocked) want(text string) {
	c.t.Helper()
	if c.text() != text {
		c.t.Fatalf("at %v the output is\n%s\nwant\n%s", c.Elapsed(), c.text(), text)
	}
}

func (c clocked) wantEnding(text string) {
	c.t.Helper()
	if !strings.HasSuffix(c.text(), text) {
		c.t.Fatalf("at %v the output is %q, want it to end in %q", c.Elapsed(), c.text(), text)
	}
}

func (c clocked) wantElapsed(want time.Duration) {
	c.t.Helper()
	if c.Elapsed() != want {
		c.t.Fatalf("%v have elapsed, want %v", c.Elapsed(), want)
	}
}

// wantNoSkipping allows for the steps of a program's start.
func (c clocked) wantNoSkipping() {
	c.t.Helper()
	if elapsed, realTime := c.Elapsed(), time.Since(c.started); elapsed > realTime+time.Second {
		c.t.Fatalf("%v have elapsed in %v", elapsed, realTime)
	}
}

func (c clocked) wantExit(want Exit) {
	c.t.Helper()
	if exit, exited := c.Exit(); !exited || exit != want {
		c.t.Fatalf("the exit is %+v, %v, want %+v", exit, exited, want)
	}
}

// inBackground advances until the returned function is called, which gives the result.
func (c clocked) inBackground(length time.Duration, stop func() bool) (cancel func() (settled bool)) {
	ctx, end := context.WithCancel(c.t.Context())
	result := make(chan bool, 1)
	go func() { result <- c.Advance(ctx, length, stop) }()
	return func() bool { end(); return <-result }
}

// neverStale presses keys, each of which must be answered within half a second of the program's time.
func (c clocked) neverStale(keys int) {
	c.t.Helper()
	c.advance(time.Second / 2)
	for count := 1; count <= keys; count++ {
		c.send("a")
		c.advance(time.Second / 2)
		c.wantEnding(fmt.Sprintf("n=%d.", count))
	}
}

// realTimePasses waits until another program has seen its real clock move.
func realTimePasses(t *testing.T) {
	t.Helper()
	p, _ := startScript(t, "sleep 0.1")
	<-p.Ended()
}

func TestAnHourPassesAcrossForksAndExecs(t *testing.T) {
	c := startShell(t, "date +%H:%M; sleep 3600; date +%H:%M; read x")
	c.advance(time.Hour - time.Millisecond)
	c.want("09:00\n")
	c.advance(time.Millisecond)
	c.want("09:00\n10:00\n")
	c.advance(day)
	c.wantElapsed(day + time.Hour)
}

func TestTheClockStandsBetweenAdvances(t *testing.T) {
	c := startProbe(t, "tick", "10ms")
	c.advance(30 * time.Millisecond)
	realTimePasses(t)
	c.advance(0)
	c.want("t1.t2.t3.")
	c.wantElapsed(30 * time.Millisecond)
}

func TestAStoppedAdvanceLeavesTheClockAtThatRest(t *testing.T) {
	c := startProbe(t, "tick", "1s")
	var stops []time.Duration
	c.advanceUntil(time.Hour, func() bool {
		stops = append(stops, c.Elapsed())
		return c.shows("t300.")()
	})
	c.wantEnding("t300.")
	if c.wantElapsed(300 * time.Second); len(stops) != 301 || stops[0] != 0 || stops[7] != 7*time.Second {
		t.Errorf("stop was called at %v", stops)
	}
}

func TestOutputIsStampedWithTheTimeAtWhichItWasWritten(t *testing.T) {
	var output transcript
	var c clocked
	c = startConfig(t, virtualConfig(func(chunk []byte) []byte {
		return output.add(fmt.Appendf(nil, "%s%v ", chunk, c.Elapsed()))
	}, probe(t), "tick", "3s"), &output)
	c.advance(10 * time.Second)
	c.want("t1.3s t2.6s t3.9s ")
	c.Close()
	if c.Elapsed() < 10*time.Second {
		t.Errorf("after Close it is %v", c.Elapsed())
	}
}

func TestATimerBehindATickerIsNeverMissed(t *testing.T) { startProbe(t, "debounce").neverStale(20) }

func TestBytesInAnInnerTerminalHoldTheClock(t *testing.T) {
	needsBorrowing(t)
	c := startProbe(t, "ping-pong")
	c.advance(day)
	c.want("took 0s")
	startProbe(t, "nest", probe(t), "nest", probe(t), "debounce").neverStale(3)
}

func TestAReplyIsReadBeforeTheClockMoves(t *testing.T) {
	var output transcript
	c := startConfig(t, virtualConfig(func(chunk []byte) []byte {
		output.add(chunk)
		return []byte(strings.Repeat("!", strings.Count(string(chunk), "?")))
	}, probe(t), "query"), &output)
	c.advance(day)
	c.want(strings.Repeat("?", 100))
	c.wantElapsed(100 * time.Second)
}

func TestAFloodIsDeliveredInFullAndTakesNoTime(t *testing.T) {
	c := startShell(t, "seq 50000; read x")
	c.advance(0)
	c.wantEnding("\n50000\n")
	c.wantElapsed(0)
}

func TestAnAdvanceCountsFromWhenTheInputIsRead(t *testing.T) {
	c := startProbe(t, "read-late", "300ms")
	c.advance(0)
	c.send("a")
	c.advance(time.Second / 2)
	c.want("n=1.")
	c.wantElapsed(800 * time.Millisecond)
}

func TestUnreadInputIsNotSettledButLetsTimePass(t *testing.T) {
	c := startProbe(t, "read-late", "1h")
	c.advance(0)
	// This is more than the terminal holds, so the write waits for the clock.
	written := make(chan error)
	go func() {
		_, err := c.Write(t.Context(), make([]byte, 100_000))
		written <- err
	}()
	eventually(t, "input", c.backend.hasUnreadInput)
	if c.Advance(t.Context(), time.Minute, nil) {
		t.Error("it settled")
	}
	c.advance(time.Hour)
	if err := <-written; err != nil || !c.shows("n=100000.")() {
		t.Errorf("the write gave %v", err)
	}
}

func TestInputDuringAnAdvanceIsReadBeforeTheClockMoves(t *testing.T) {
	c := startProbe(t, "stamp-keys")
	c.advance(0)
	cancel := c.inBackground(100*day, nil)
	for count := 1; count <= 200; count++ {
		c.send("a")
		sentBy := c.Elapsed()
		eventually(t, "a stamp", func() bool { return strings.Count(c.text(), "key at") == count })
		var readAt int64
		text := c.text()
		if _, _ = fmt.Sscanf(text[strings.LastIndex(text, "key at"):], "key at %d.", &readAt); readAt > sentBy.Milliseconds() {
			t.Fatalf("a key sent by %v was read at %d ms", sentBy, readAt)
		}
	}
	if cancel() {
		t.Error("a cancelled advance settled")
	}
	stoodAt := c.Elapsed()
	realTimePasses(t)
	c.wantElapsed(stoodAt)
}

func TestAdvancesShareTheClock(t *testing.T) {
	c := startProbe(t, "stamp-keys")
	c.advance(0)
	cancelEndless := c.inBackground(100*day, func() bool { return false })
	var group sync.WaitGroup
	group.Go(func() {
		if !c.Advance(t.Context(), 100*day, func() bool { return strings.Count(c.text(), "key at") == 20 }) {
			t.Error("the wait did not settle")
		}
	})
	for count := 1; count <= 20; count++ {
		before := c.Elapsed()
		c.send("a")
		if c.advance(time.Second / 10); c.Elapsed() < before+time.Second/10 || strings.Count(c.text(), "key at") != count {
			t.Fatalf("key %d took from %v to %v", count, before, c.Elapsed())
		}
		if count == 10 && cancelEndless() {
			t.Error("a cancelled advance settled")
		}
	}
	group.Wait()
}

func TestSpinningOnTheClockEndsAtTheSameTimeInEveryRun(t *testing.T) {
	for range 2 {
		c := startProbe(t, "spin")
		c.advance(0)
		c.send("a")
		c.advance(0)
		if c.want("n=1."); c.Elapsed() < 120*time.Millisecond || c.Elapsed() > 122*time.Millisecond {
			t.Errorf("it took %v", c.Elapsed())
		}
	}
	c := startProbe(t, "spin-on-system-call")
	c.advance(0)
	c.want("done")
}

func TestWorkThatWaitsForATimerEnds(t *testing.T) {
	c := startProbe(t, "compute-until-timer")
	c.advance(0)
	c.want("done")
}

func TestTimersFireBesideEndlessWorkWhichNeverSettles(t *testing.T) {
	c := startShell(t, "(while :; do :; done) & exec "+probe(t)+" tick 10ms")
	cancel := c.inBackground(0, func() bool { return true })
	eventually(t, c.output, c.shows("t5."))
	c.wantWhyNotSkipping("computing without a pause")
	if cancel() {
		t.Error("it settled")
	}
	stoodAt := c.Elapsed()
	realTimePasses(t)
	c.wantElapsed(stoodAt)
}

func TestWorkAndGarbageCollectionTakeNoTime(t *testing.T) {
	c := startProbe(t, "collect-garbage")
	c.advance(time.Second)
	c.want("took 0s")
}

func TestAHeavyStartTakesNoTime(t *testing.T) {
	// Those two fields are its processor time, in hundredths of a second.
	c := startShell(t, `while read -r stat </proc/$$/stat; set -- $stat; [ $((${14} + ${15})) -lt 230 ]; do :; done; echo up; read x`)
	c.advance(0)
	c.want("up\n")
	c.wantElapsed(0)
}

func TestAtRealSpeedTheClockRunsByItself(t *testing.T) {
	c := startProbe(t, "tick", "10ms")
	begun := time.Now()
	c.SetRealSpeed(true)
	eventually(t, c.output, c.shows("t3."))
	c.advance(50 * time.Millisecond)
	c.advanceUntil(day, c.shows("t20."))
	if c.Elapsed() > time.Since(begun) {
		t.Errorf("%v passed in %v", c.Elapsed(), time.Since(begun))
	}
	c.SetRealSpeed(false)
	c.advance(0)
	stoodAt := c.Elapsed()
	realTimePasses(t)
	c.wantElapsed(stoodAt)
}

func TestAnIdleSessionWakesNobody(t *testing.T) {
	// If the clock ran, this would tick many times in each stretch that is watched.
	c := startProbe(t, "tick", "5ms")
	c.advance(time.Second)
	switches := func() (all string) {
		for _, pid := range []int{c.PID(), c.backend.(*clockBackend).keeper.pid} {
			threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
			for _, thread := range threads {
				counts, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/schedstat", pid, thread.Name()))
				all += string(counts)
			}
		}
		return all
	}
	eventually(t, "stillness", func() bool {
		before := switches()
		realTimePasses(t)
		return switches() == before
	})
	c.wantElapsed(time.Second)
}

func TestSignalsAndResizesAreAnsweredBeforeARest(t *testing.T) {
	c := startClocked(t, testenv.Program(t, "perl"), "-e", `$|=1; $SIG{$_}=sub{print "$_[0] "} for qw(WINCH INT); sleep 100 while 1`)
	c.advance(0)
	for _, step := range []func() error{func() error { return c.Resize(9, 9) }, func() error { return c.Signal(syscall.SIGINT) }} {
		if err := step(); err != nil {
			t.Fatal(err)
		}
		c.advance(0)
	}
	c.want("WINCH INT ")
}

func TestJobControlWorksInAShell(t *testing.T) {
	c := startClocked(t, testenv.Program(t, "bash"), "--norc", "--noediting", "+o", "history", "-i")
	step := func(keys string, length time.Duration, text string, shown bool) {
		t.Helper()
		c.send(keys)
		if c.advance(length); c.shows(text)() != shown {
			t.Fatalf("%q in %q is not %v", text, c.text(), shown)
		}
	}
	step(probe(t)+" nap 100s\n", 10*time.Second, "awake", false)
	step("\x1a", 10*time.Second, "Stopped", true)
	step("fg\n", 79*time.Second, "awake", false)
	step("", time.Second, "awake", true)
	step("sleep 5; echo slept $((1+1))\n", time.Second, "slept 2", false)
	step("\x1a", 0, "slept 2", true)
	// Its time runs out while it is stopped.
	step("", time.Minute, "status 0", false)
	step("fg; echo status $?\n", 0, "status 0", true)
	step("sleep 5\n", time.Second, "status 130", false)
	step("\x03", 0, "status 130", false)
	step("echo status $?\n", 0, "status 130", true)
	step("read -t 60 x; echo status $?\n", time.Minute, "status 142", true)
}

func TestExitsAndCrashesAreReported(t *testing.T) {
	for script, exit := range map[string]Exit{
		"exit 3": {Code: 3}, "ulimit -c 0; kill -SEGV $$": {Signal: syscall.SIGSEGV}, "kill -KILL $$": {Signal: syscall.SIGKILL},
		"ulimit -c 0; kill -TRAP $$": {Signal: syscall.SIGTRAP}, "sh -c 'kill $$' 2>&-; exit $?": {Code: 143},
	} {
		c := startShell(t, "exec 2>&-; sleep 2; echo last; "+script)
		c.advance(day)
		c.want("last\n")
		c.wantExit(exit)
		c.wantElapsed(2 * time.Second)
	}
}

func TestOnTheRealClockAnAdvanceWaits(t *testing.T) {
	p, output := startScript(t, "read x; sleep 0.1; echo done; read x")
	if !p.Advance(t.Context(), 20*time.Millisecond, nil) || p.Elapsed() < 20*time.Millisecond {
		t.Errorf("it took %v", p.Elapsed())
	}
	_, _ = p.Write(t.Context(), []byte("\n"))
	if !p.Advance(t.Context(), day, func() bool { return strings.Contains(output.String(), "done") }) || output.String() != "\r\ndone\r\n" {
		t.Errorf("got %q", output)
	}
}

func TestInterpretersFollowTheClock(t *testing.T) {
	for program, arguments := range map[string][]string{
		"node": {"-e", `let n=0; process.stdin.setRawMode(true).on("data", () => setTimeout(() => process.stdout.write("n="+ ++n+"."), 400))`},
		"python3": {"-c", `
import asyncio, itertools, os, threading, time, tty
count = itertools.count(1)
def finish():
    end = time.monotonic() + .05
    while time.monotonic() < end: pass
    os.write(1, b"n=%d." % next(count))
async def main():
    loop = asyncio.get_running_loop()
    loop.add_reader(0, lambda: (os.read(0, 9), threading.Timer(.2, loop.call_soon_threadsafe, [loop.call_later, .2, finish]).start()))
    await asyncio.Future()
tty.setraw(0); asyncio.run(main())`},
		"perl": {"-e", `$|=1; system "stty raw -echo"; while (sysread STDIN, $k, 1) { $t=time; select undef,undef,undef,.4; print "n=", ++$n, "." if $t > 1893488399 }`},
	} {
		t.Run(program, func(t *testing.T) {
			startClocked(t, append([]string{testenv.Program(t, program)}, arguments...)...).neverStale(5)
		})
	}
}

func TestHandOversBetweenProcessesAreNeverTakenForARest(t *testing.T) {
	c := startShell(t, "i=0; while [ $i -lt 100 ]; do i=$(echo $((i+1)) | cat); done; sleep 0.001; echo $i; read x")
	for range 20 {
		c.advance(0)
	}
	c.advance(time.Millisecond)
	c.want("100\n")
}

func TestGoTimersWithinOneMillisecondFireInOrder(t *testing.T) {
	c := startProbe(t, "close-timers")
	c.advance(10 * time.Second)
	c.want(strings.Repeat("ab", 100))
}

func TestGoroutinesThatWaitForAProcessorRunBeforeARest(t *testing.T) {
	c := startProbe(t, "one-processor")
	c.advance(time.Second)
	for count := 1; count <= 3; count++ {
		c.send("a")
		c.advance(0)
		c.wantEnding(fmt.Sprintf("n=%d.", count))
	}
}

func TestAnAnimationIsTheSameInEveryRunWithEveryCoreBusy(t *testing.T) {
	program := built(t, "../tests/programs/teacounter", runtime.GOARCH)
	for range min(runtime.NumCPU(), 4) {
		startConfig(t, Config{Path: "/bin/sh", Args: []string{"sh", "-c", "while :; do :; done"}, Width: 1, Height: 1}, nil)
	}
	screens := map[string]bool{}
	for range 8 {
		// The program may draw again while it is closed.
		var mutex sync.Mutex
		terminal, _ := screen.New(screen.Builtin, 80, 24)
		c := startConfig(t, virtualConfig(func(output []byte) []byte {
			mutex.Lock()
			defer mutex.Unlock()
			terminal.Feed(output)
			return terminal.TakeReplies()
		}, program, "animated"), &transcript{})
		c.advance(time.Second / 2)
		for range 3 {
			c.send("a")
			c.advance(time.Second / 10)
		}
		mutex.Lock()
		text := terminal.Snapshot().Text()
		mutex.Unlock()
		if c.wantElapsed(800 * time.Millisecond); !strings.HasPrefix(text, "n=3.") {
			t.Fatalf("the screen is %q", text)
		}
		screens[text] = true
		c.Close()
	}
	if len(screens) != 1 {
		t.Errorf("the screens are %v", screens)
	}
}

func BenchmarkAKeyAndATenthOfASecondInBubbleTea(b *testing.B) {
	for _, manner := range []string{"plain", "animated"} {
		b.Run(manner, func(b *testing.B) {
			c := startClocked(b, built(b, "../tests/programs/teacounter", runtime.GOARCH), manner)
			c.advance(time.Second / 2)
			for b.Loop() {
				c.send("a")
				c.advance(time.Second / 10)
			}
		})
	}
}

func BenchmarkAnHourOfTicks(b *testing.B) {
	c := startProbe(b, "tick", "1s")
	for b.Loop() {
		c.advance(time.Hour)
	}
}

func BenchmarkAMillionLines(b *testing.B) {
	for name, start := range map[string]time.Time{"real": {}, "virtual": morning} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				config := virtualConfig(func([]byte) []byte { return nil }, "/bin/sh", "-c", "seq 1000000")
				config.VirtualTime = start
				c := startConfig(b, config, &transcript{})
				if c.onVirtualClock() {
					c.advance(0)
				}
				<-c.Ended()
			}
		})
	}
}
