//go:build linux && (amd64 || arm64)

package pty

import (
	"net"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The outcomes here are those of the real kernel, which the probes show when they are run with PROBE_UNIT=10ms.

func TestEveryWaitEndsAsItWouldUntraced(t *testing.T) {
	const interrupted, ready = "EINTR after 30", "1 after 30"
	// An empty outcome is the same as the timeout.
	type outcomes struct{ timeout, input, handled string }
	sleep := outcomes{"0 left 0 after 90", "", "EINTR left 60 after 30"}
	poll := outcomes{"0 after 90", ready, interrupted}
	selects := outcomes{"0 left 0 set false after 90", "1 left 60 set true after 30", "EINTR left 60 set true after 30"}
	futex, restarting := outcomes{"ETIMEDOUT after 90", "", interrupted}, outcomes{timeout: "ETIMEDOUT after 90"}
	waits := map[string]outcomes{
		"nanosleep": sleep, "clock_nanosleep": sleep, "clock_nanosleep-absolute": {sleep.timeout, "", "EINTR left 0 after 30"},
		"poll": poll, "ppoll": {sleep.timeout, "1 left 60 after 30", sleep.handled}, "select": selects, "pselect6": selects,
		"epoll_wait": poll, "epoll_pwait": poll, "epoll_pwait2": poll,
		"rt_sigtimedwait": {"EAGAIN after 90", "", interrupted}, "semtimedop": {"EAGAIN after 90", "", interrupted},
		"io_getevents": {poll.timeout, "", interrupted}, "io_pgetevents": {poll.timeout, "", interrupted},
		"mq_timedreceive": restarting, "mq_timedsend": restarting,
		"futex": futex, "futex-monotonic": futex, "futex-realtime": futex,
		"futex-lock_pi": restarting, "futex-lock_pi2": restarting, "futex-requeue_pi": restarting,
		"futex_waitv": restarting, "futex_wait": restarting,
	}
	for _, event := range []string{"nothing", "input", "handled", "ignored"} {
		// The signal with which Go preempts a slow goroutine would end a wait too.
		c := startShell(t, "GODEBUG=asyncpreemptoff=1 exec "+probe(t)+" waits "+event)
		c.advance(day)
		lines := strings.Split(strings.TrimSpace(c.text()), "\n")
		if len(lines) != len(waits) {
			t.Fatalf("with %s:\n%s", event, c.text())
		}
		for _, line := range lines {
			name, got, _ := strings.Cut(line, ": ")
			want := map[string]string{"input": waits[name].input, "handled": waits[name].handled}[event]
			if want == "" {
				want = waits[name].timeout
			}
			if event == "ignored" && waits[name] == sleep {
				// The remainder means nothing after a success, and is also written when a sleep is stopped and continued.
				got = strings.Replace(got, "left 60", "left 0", 1)
			}
			// Older kernels lack some, and newer architectures others.
			if got != want && !strings.HasPrefix(got, "ENOSYS ") {
				t.Errorf("%s with %s: %s, want %s", name, event, got, want)
			}
		}
	}
}

func TestClocksAndTimersBehaveAsTheKernelsDo(t *testing.T) {
	const date, uptime = "1893488490500 ", "1090500 "
	for name, want := range map[string]struct {
		output  string
		elapsed time.Duration
		exit    Exit
	}{
		"clocks": {
			output: date + uptime + uptime + date + uptime + uptime + date + uptime + date + "\n" +
				date + date + date + "1893488490 1893488490 109050\ntrue\n",
			elapsed: 90500 * time.Millisecond,
		},
		"odd-waits":     {output: "EFAULT EINVAL EINVAL 0 ENOTSUP 0 ETIMEDOUT EAGAIN 1 EFAULT EINVAL EINVAL "},
		"untimed-waits": {output: "1 EIDRM", elapsed: 4 * time.Second},
		"alarms": {
			"0 0\n10 90\n15 alarm clock\n20 alarm clock\n22 alarm clock\n22.5 true 2  left 1.5\n32.5 0\n",
			39500 * time.Millisecond, Exit{Signal: syscall.SIGALRM},
		},
		"posix-timers": {
			output: "5 40 code -2 value 77\n12 40 code -2 value 77 overrun 2\n12 every 2 left 1\n20 EAGAIN code 0 value 0\n" +
				"30 user defined signal 1\n",
			elapsed: 32 * time.Second,
		},
		"timerfds": {
			output:  "5 1\n12 3 EAGAIN\n14 every 2 left 1 every 2 left 1\n20 1\n20 every 0 left 0\n25 0\n",
			elapsed: 25 * time.Second,
		},
		"timerfd-from-the-past": {output: "0 3\n40 1\n", elapsed: 40 * time.Second},
		"exec-from-thread":      {output: "awake\n", elapsed: 2 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			if strings.HasPrefix(name, "timerfd") {
				needsBorrowing(t)
			}
			c := startProbe(t, name)
			c.advance(day)
			c.want(want.output)
			c.wantElapsed(want.elapsed)
			c.wantExit(want.exit)
		})
	}
}

func TestATimerfdFiresAfterTheMainThreadHasLeft(t *testing.T) {
	c := startProbe(t, "leaderless", "kernel-timeout", "timerfd")
	c.advanceUntil(day, c.shows("\n"))
	c.want("timed out\n")
}

func wantKernelTimeout(t *testing.T, name string) clocked {
	t.Helper()
	c := startProbe(t, "kernel-timeout", name)
	c.advanceUntil(day, c.shows("\n"))
	if c.text() == "ENOSYS\n" {
		t.Skip("needs " + name)
	}
	c.want("timed out\n")
	c.wantNoSkipping()
	return c
}

func TestTheClockKeepsPaceWithATimeoutThatItCannotTakeOver(t *testing.T) {
	for name := range strings.FieldsSeq("VTIME io_uring read readv recvfrom recvmsg recvmmsg write writev sendto sendmsg sendmmsg accept accept4") {
		t.Run(name, func(t *testing.T) {
			c := wantKernelTimeout(t, name)
			c.advance(time.Hour)
			c.wantEnding("skipped ahead\n")
		})
	}
}

// answerLate lets real time pass before it answers, and then keeps the connection open.
func answerLate(t *testing.T, c clocked, peer string, answer func()) {
	t.Helper()
	cancel := c.inBackground(day, nil)
	eventually(t, "the clock", func() bool { return c.Elapsed() > 50*time.Millisecond })
	cancel()
	// It also runs between advances.
	eventually(t, "the clock", func() bool { return c.Elapsed() > 100*time.Millisecond })
	c.wantNoSkipping()
	c.wantWhyNotSkipping("has a connection to " + peer)
	answer()
	c.advanceUntil(day, c.shows("later"))
	c.want("answer. <nil>\nan hour later\n")
	c.wantWhyNotSkipping("")
}

func TestAPeerOutsideTheTreeIsNotTimedOut(t *testing.T) {
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": filepath.Join(t.TempDir(), "s")} {
		t.Run(network, func(t *testing.T) {
			listener, err := net.Listen(network, address)
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			c := startProbe(t, "ask", network, listener.Addr().String())
			answerLate(t, c, listener.Addr().String(), func() {
				peer, _ := listener.Accept()
				t.Cleanup(func() { _ = peer.Close() })
				_, _ = peer.Write([]byte("answer."))
			})
		})
	}
	for _, asker := range []string{"ask udp", "ask-unconnected", "leaderless ask udp"} {
		t.Run(asker, func(t *testing.T) {
			server, err := net.ListenPacket("udp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer server.Close()
			address := server.LocalAddr().String()
			answerLate(t, startProbe(t, append(strings.Fields(asker), address)...), address, func() {
				_, peer, _ := server.ReadFrom(make([]byte, 1))
				_, _ = server.WriteTo([]byte("answer."), peer)
			})
		})
	}
	t.Run("accepted", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "s")
		c := startProbe(t, "serve", path)
		c.advance(0)
		peer, err := net.Dial("unix", path)
		if err != nil {
			t.Fatal(err)
		}
		defer peer.Close()
		answerLate(t, c, "a peer", func() { _, _ = peer.Write([]byte("answer.")) })
	})
}

func TestAConnectionWithinTheTreeLeavesTheClockAlone(t *testing.T) {
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": filepath.Join(t.TempDir(), "s")} {
		c := startProbe(t, "ask-self", network, address)
		c.advanceUntil(day, c.shows("\n"))
		c.want("answer. <nil>\n")
		c.wantElapsed(50 * time.Second)
	}
}

func TestBytesThatTCPHoldsBackAreNotTimedOut(t *testing.T) {
	c := startProbe(t, "chat")
	c.advance(day)
	c.want("done\n")
	c.wantElapsed(0)
}
