//go:build linux && (amd64 || arm64)

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// leaveEarlyReadings reads the clock until its steps are fine ones.
func leaveEarlyReadings() {
	for begun, i := time.Now(), 0; i < 3000; i++ {
		_ = time.Since(begun)
	}
}

func countEqualReadings() {
	begun := time.Now()
	var equal int
	for _, read := range []func() int64{
		func() int64 { return int64(time.Since(begun)) },
		func() int64 { return time.Now().UnixMicro() },
		func() int64 { return deadline(unix.CLOCK_BOOTTIME, 0).Nano() },
	} {
		for last, i := read(), 0; i < 250; i++ {
			now := read()
			if now <= last {
				equal++
			}
			last = now
		}
	}
	fmt.Print(equal, " equal")
	idle()
}

func countEarlySleeps() {
	var early int
	for i := range 20 {
		if i == 10 {
			leaveEarlyReadings()
		}
		begun := time.Now()
		if pass(0.1); time.Since(begun) <= unit/10 {
			early++
		}
	}
	fmt.Print(early, " early")
}

var sink int

func work(rounds int) {
	for i := range rounds {
		sink = sink*31 + i
	}
}

// calibrate doubles some work until it takes long enough, and gives the processor time of the last round.
func calibrate(enough time.Duration) {
	runtime.LockOSThread()
	used := func() time.Duration { return time.Duration(deadline(unix.CLOCK_THREAD_CPUTIME_ID, 0).Nano()) }
	leaveEarlyReadings()
	for rounds := 1000; ; rounds *= 2 {
		before, begun := used(), time.Now()
		if work(rounds); time.Since(begun) > enough {
			fmt.Print(int64(used() - before))
			return
		}
	}
}

func init() {
	probes["equal-readings"], probes["early-sleeps"] = countEqualReadings, countEarlySleeps
	probes["calibrate"] = func() { calibrate(duration(2)) }
	probes["naps"] = func() {
		for range 150 {
			made(unix.SYS_NANOSLEEP, address(&unix.Timespec{Nsec: 10_000}))
		}
		fmt.Print("done")
		for {
			made(unix.SYS_NANOSLEEP, address(&unix.Timespec{Nsec: 10_000}))
		}
	}
	probes["trace"] = func() {
		_, _ = sys(unix.SYS_PTRACE, unix.PTRACE_TRACEME)
	}
	// Each goroutine that blocks with a thread of its own makes the runtime start another.
	probes["exit-while-starting-threads"] = func() {
		var started atomic.Int32
		for range 64 {
			go func() {
				if runtime.LockOSThread(); started.Add(1) == 8 {
					syscall.Exit(0)
				}
				select {}
			}()
		}
		select {}
	}
	probes["run-short-children"] = func() {
		eachKey(func(count int) {
			must(exec.Command(os.Args[0], "exit-while-starting-threads").Run())
			fmt.Printf("n=%d.", count)
		})
	}
}
