//go:build linux && (amd64 || arm64)

package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var begun = time.Now()

func say(what ...any) { fmt.Println(append([]any{units(time.Since(begun))}, what...)...) }

func pass(count float64) { made(unix.SYS_NANOSLEEP, address(span(count))) }

func describe(s *unix.ItimerSpec) string {
	return fmt.Sprint("every ", units(time.Duration(s.Interval.Nano())), left(&s.Value))
}

func readClocks() {
	pass(90.5)
	for _, clock := range []int32{0, 1, 4, 5, 6, 7, 8, 9, 11} {
		var now unix.Timespec
		must(unix.ClockGettime(clock, &now))
		fmt.Print(now.Nano()/1e6, " ")
	}
	var bySystemCall unix.Timeval
	made(unix.SYS_GETTIMEOFDAY, address(&bySystemCall))
	byVDSO := timeOfDayByVDSO()
	seconds, stored := wholeSeconds()
	fmt.Println()
	fmt.Println(bySystemCall.Nano()/1e6, byVDSO.Nano()/1e6, time.Now().UnixMilli(), seconds, stored, made(unix.SYS_TIMES))
	var spent unix.Timespec
	must(unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &spent))
	fmt.Println(spent.Nano() > 0 && spent.Sec < 90)
}

func alarms() {
	rings := make(chan os.Signal, 1)
	signal.Notify(rings, syscall.SIGALRM)
	say(alarm(100))
	pass(10)
	say(alarm(5))
	say(<-rings)
	_, _ = unix.Setitimer(unix.ItimerReal, unix.MakeItimerval(2*unit, 5*unit))
	say(<-rings)
	say(<-rings)
	pass(0.5)
	current, _ := unix.Getitimer(unix.ItimerReal)
	old, _ := unix.Setitimer(unix.ItimerReal, unix.Itimerval{})
	say(current == old, old.Interval.Sec, left(&old.Value))
	pass(10)
	say(len(rings))
	// An alarm outlives exec, and by default ends the program.
	alarm(7)
	must(syscall.Exec("/bin/sleep", []string{"sleep", "100"}, nil))
}

func posixTimers() {
	const toProcess, toNobody, toThread, realtimeSignal = 0, 1, 4, 40
	create := func(clock uintptr, signal, notify int32) uintptr {
		var id int32
		made(unix.SYS_TIMER_CREATE, clock, address(&[16]int32{77, 0, signal, notify, int32(os.Getpid())}), address(&id))
		return uintptr(id)
	}
	blocked := address(new(uint64(1 << (realtimeSignal - 1))))
	made(unix.SYS_RT_SIGPROCMASK, unix.SIG_BLOCK, blocked, 0, 8)
	take := func(limit float64) string {
		var info [32]int32
		return fmt.Sprint(outcome(sys(unix.SYS_RT_SIGTIMEDWAIT, blocked, address(&info), address(span(limit)), 8)), " code ", info[2], " value ", info[6])
	}
	periodic := create(unix.CLOCK_MONOTONIC, realtimeSignal, toThread)
	made(unix.SYS_TIMER_SETTIME, periodic, 0, address(&unix.ItimerSpec{Interval: *span(2), Value: *span(5)}))
	say(take(100))
	pass(7)
	say(take(100), "overrun", made(unix.SYS_TIMER_GETOVERRUN, periodic))
	var current unix.ItimerSpec
	made(unix.SYS_TIMER_GETTIME, periodic, address(&current))
	say(describe(&current))
	made(unix.SYS_TIMER_DELETE, periodic)
	made(unix.SYS_TIMER_SETTIME, create(unix.CLOCK_MONOTONIC, realtimeSignal, toNobody), 0, address(&unix.ItimerSpec{Value: *span(1)}))
	say(take(8))

	rings := make(chan os.Signal, 1)
	signal.Notify(rings, syscall.SIGUSR1)
	absolute := create(unix.CLOCK_REALTIME, int32(syscall.SIGUSR1), toProcess)
	made(unix.SYS_TIMER_SETTIME, absolute, unix.TIMER_ABSTIME, address(&unix.ItimerSpec{Value: *deadline(unix.CLOCK_REALTIME, 10)}))
	say(<-rings)
	// Unlike an alarm, this ends at exec.
	made(unix.SYS_TIMER_SETTIME, absolute, 0, address(&unix.ItimerSpec{Value: *span(1)}))
	must(syscall.Exec("/bin/sleep", []string{"sleep", "2"}, nil))
}

func takeTicks(fd int) (count uint64) {
	made(unix.SYS_READ, uintptr(fd), address(&count), 8)
	return count
}

func timerfds() {
	fd := int(made(unix.SYS_TIMERFD_CREATE, unix.CLOCK_REALTIME))
	must(unix.TimerfdSettime(fd, 0, &unix.ItimerSpec{Interval: *span(2), Value: *span(5)}, nil))
	say(takeTicks(fd))
	moved, _ := unix.Dup(fd)
	must(unix.Close(fd))
	// This takes the first one's number.
	other := int(made(unix.SYS_TIMERFD_CREATE, unix.CLOCK_MONOTONIC, unix.O_NONBLOCK))
	pass(7)
	say(takeTicks(moved), outcome(sys(unix.SYS_READ, uintptr(other), address(new(uint64)), 8)))
	var current, old unix.ItimerSpec
	must(unix.TimerfdGettime(moved, &current))
	pass(2)
	must(unix.TimerfdSettime(moved, unix.TFD_TIMER_ABSTIME, &unix.ItimerSpec{Value: *deadline(unix.CLOCK_REALTIME, 6)}, &old))
	say(describe(&current), describe(&old))
	say(takeTicks(moved))
	must(unix.TimerfdGettime(moved, &current))
	say(describe(&current))

	epoll := made(unix.SYS_EPOLL_CREATE1)
	must(unix.EpollCtl(int(epoll), unix.EPOLL_CTL_ADD, moved, &unix.EpollEvent{Events: unix.EPOLLIN}))
	must(unix.TimerfdSettime(moved, 0, &unix.ItimerSpec{Value: *span(1)}, nil))
	must(unix.Close(moved))
	say(made(unix.SYS_EPOLL_PWAIT, epoll, address(new([4]uint64)), 1, uintptr(5*unit/time.Millisecond)))
}

// tickOnTheBeat starts a periodic timer long ago, as a clock does that wants to tick on the minute.
func tickOnTheBeat() {
	fd := int(made(unix.SYS_TIMERFD_CREATE, unix.CLOCK_REALTIME))
	must(unix.TimerfdSettime(fd, unix.TFD_TIMER_ABSTIME, &unix.ItimerSpec{Interval: *span(60), Value: *deadline(unix.CLOCK_REALTIME, -140)}, nil))
	say(takeTicks(fd))
	say(takeTicks(fd))
}

func init() {
	probes["timerfd-from-the-past"] = tickOnTheBeat
	probes["clocks"], probes["alarms"], probes["posix-timers"], probes["timerfds"] = readClocks, alarms, posixTimers, timerfds
}
