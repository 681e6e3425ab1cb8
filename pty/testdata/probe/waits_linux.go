//go:build linux && (amd64 || arm64)

package main

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// unit is a second. With a shorter one, the same probes show what the real kernel does.
var unit = func() time.Duration {
	if unit, err := time.ParseDuration(os.Getenv("PROBE_UNIT")); err == nil {
		return unit
	}
	return time.Second
}()

var pinned []any

// address keeps a value on the heap for good, so that a number can stand for it.
func address[T any](value *T) uintptr {
	pinned = append(pinned, value)
	return uintptr(unsafe.Pointer(value))
}

func sys(number uintptr, args ...uintptr) (uintptr, syscall.Errno) {
	args = append(args, make([]uintptr, 6)...)
	result, _, errno := syscall.Syscall6(number, args[0], args[1], args[2], args[3], args[4], args[5])
	return result, errno
}

// made is the result of a call that prepares for another. Where the kernel lacks it, so it does the other.
func made(number uintptr, args ...uintptr) uintptr {
	result, errno := sys(number, args...)
	if errno != 0 && errno != syscall.ENOSYS {
		panic(fmt.Sprint(number, errno))
	}
	return result
}

func outcome(result uintptr, errno syscall.Errno) string {
	if errno != 0 {
		return unix.ErrnoName(errno)
	}
	return fmt.Sprint(result)
}

// units leaves out what readings of the clock have added.
func units(d time.Duration) float64 { return float64(d.Round(time.Millisecond)) / float64(unit) }

func span(count float64) *unix.Timespec {
	return new(unix.NsecToTimespec(int64(count * float64(unit))))
}

func deadline(clock int32, count float64) *unix.Timespec {
	var now unix.Timespec
	must(unix.ClockGettime(clock, &now))
	return new(unix.NsecToTimespec(now.Nano() + span(count).Nano()))
}

func left(remainder interface{ Nano() int64 }) string {
	return fmt.Sprint(" left ", units(time.Duration(remainder.Nano())))
}

func pipe() (read, write uintptr) {
	var ends [2]int
	must(unix.Pipe(ends[:]))
	return uintptr(ends[0]), uintptr(ends[1])
}

type namedWait struct {
	name string
	wait func() string
}

// waitsFor gives every way to wait for 90 units. Those that can watch a file watch fd.
func waitsFor(fd uintptr) []namedWait {
	const futexWait, futexLockPI, futexWaitBitset, futexWaitRequeuePI, futexLockPI2, realtime, size32 = 0, 6, 9, 11, 13, 0x100, 2
	milliseconds := uintptr(90 * unit / time.Millisecond)
	length := func() uintptr { return address(span(90)) }
	until := func(clock int32) uintptr { return address(deadline(clock, 90)) }
	polled := func() uintptr { return address(&unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}) }
	epoll := made(unix.SYS_EPOLL_CREATE1)
	must(unix.EpollCtl(int(epoll), unix.EPOLL_CTL_ADD, int(fd), &unix.EpollEvent{Events: unix.EPOLLIN}))
	events, word, noSignals := address(new([4]uint64)), address(new(uint32)), address(new(uint64))
	ownedLock := func() uintptr { return address(new(uint32(os.Getpid()))) }
	selects := func(number, count uintptr, timeout uintptr, remainder interface{ Nano() int64 }) string {
		// What follows the set must stay as it is, however large the count.
		var memory struct {
			set   unix.FdSet
			after [1024]byte
		}
		memory.set.Set(int(fd))
		memory.after[0] = 1
		result := outcome(sys(number, count, address(&memory), 0, 0, timeout))
		return fmt.Sprint(result, left(remainder), " set ", memory.set.IsSet(int(fd)) == (memory.after[0] == 1))
	}
	queue := func() uintptr {
		name := address(new([32]byte([]byte(fmt.Sprintf("probe-%025d\x00", os.Getpid())))))
		defer sys(unix.SYS_MQ_UNLINK, name)
		return made(unix.SYS_MQ_OPEN, name, unix.O_RDWR|unix.O_CREAT, 0o600, address(&[8]int64{0, 1, 1}))
	}
	aio := func() uintptr {
		var context uintptr
		made(unix.SYS_IO_SETUP, 1, address(&context))
		return context
	}
	plain := func(number uintptr, args func() []uintptr) func() string {
		return func() string { return outcome(sys(number, args()...)) }
	}
	type list = []uintptr
	return []namedWait{
		{"nanosleep", func() string {
			remainder := span(0)
			return outcome(sys(unix.SYS_NANOSLEEP, length(), address(remainder))) + left(remainder)
		}},
		{"clock_nanosleep", func() string {
			remainder := span(0)
			return outcome(sys(unix.SYS_CLOCK_NANOSLEEP, unix.CLOCK_BOOTTIME, 0, length(), address(remainder))) + left(remainder)
		}},
		{"clock_nanosleep-absolute", func() string {
			remainder := span(0)
			return outcome(sys(unix.SYS_CLOCK_NANOSLEEP, unix.CLOCK_REALTIME, unix.TIMER_ABSTIME, until(unix.CLOCK_REALTIME), address(remainder))) + left(remainder)
		}},
		{"poll", plain(sysPoll, func() list { return list{polled(), 1, milliseconds} })},
		{"ppoll", func() string {
			timeout := span(90)
			return outcome(sys(unix.SYS_PPOLL, polled(), 1, address(timeout), noSignals, 8)) + left(timeout)
		}},
		{"select", func() string {
			timeout := &unix.Timeval{Usec: (90 * unit).Microseconds()}
			return selects(sysSelect, 8192, address(timeout), timeout)
		}},
		{"pselect6", func() string {
			timeout := span(90)
			return selects(unix.SYS_PSELECT6, fd+1, address(timeout), timeout)
		}},
		{"epoll_wait", plain(sysEpollWait, func() list { return list{epoll, events, 1, milliseconds} })},
		{"epoll_pwait", plain(unix.SYS_EPOLL_PWAIT, func() list { return list{epoll, events, 1, milliseconds, noSignals, 8} })},
		{"epoll_pwait2", plain(unix.SYS_EPOLL_PWAIT2, func() list { return list{epoll, events, 1, length()} })},
		{"rt_sigtimedwait", plain(unix.SYS_RT_SIGTIMEDWAIT, func() list { return list{noSignals, 0, length(), 8} })},
		{"semtimedop", func() string {
			set := made(unix.SYS_SEMGET, unix.IPC_PRIVATE, 1, 0o600)
			defer sys(unix.SYS_SEMCTL, set, 0, unix.IPC_RMID)
			return outcome(sys(unix.SYS_SEMTIMEDOP, set, address(&[3]int16{0, -1, 0}), 1, length()))
		}},
		{"io_getevents", plain(unix.SYS_IO_GETEVENTS, func() list { return list{aio(), 1, 1, events, length()} })},
		{"io_pgetevents", plain(unix.SYS_IO_PGETEVENTS, func() list { return list{aio(), 1, 1, events, length()} })},
		{"mq_timedreceive", plain(unix.SYS_MQ_TIMEDRECEIVE, func() list { return list{queue(), events, 1, 0, until(unix.CLOCK_REALTIME)} })},
		{"mq_timedsend", plain(unix.SYS_MQ_TIMEDSEND, func() list {
			full := queue()
			made(unix.SYS_MQ_TIMEDSEND, full, events, 1)
			return list{full, events, 1, 0, until(unix.CLOCK_REALTIME)}
		})},
		{"futex", plain(unix.SYS_FUTEX, func() list { return list{word, futexWait, 0, length()} })},
		{"futex-monotonic", plain(unix.SYS_FUTEX, func() list { return list{word, futexWaitBitset, 0, until(unix.CLOCK_MONOTONIC), 0, 1} })},
		{"futex-realtime", plain(unix.SYS_FUTEX, func() list { return list{word, futexWaitBitset | realtime, 0, until(unix.CLOCK_REALTIME), 0, 1} })},
		{"futex-lock_pi", plain(unix.SYS_FUTEX, func() list { return list{ownedLock(), futexLockPI, 0, until(unix.CLOCK_REALTIME)} })},
		{"futex-lock_pi2", plain(unix.SYS_FUTEX, func() list { return list{ownedLock(), futexLockPI2, 0, until(unix.CLOCK_MONOTONIC)} })},
		{"futex-requeue_pi", plain(unix.SYS_FUTEX, func() list { return list{word, futexWaitRequeuePI, 0, until(unix.CLOCK_MONOTONIC), ownedLock()} })},
		{"futex_waitv", plain(unix.SYS_FUTEX_WAITV, func() list {
			return list{address(&[3]uintptr{0, word, size32}), 1, 0, until(unix.CLOCK_MONOTONIC), unix.CLOCK_MONOTONIC}
		})},
		{"futex_wait", plain(unix.SYS_FUTEX_WAIT, func() list { return list{word, 0, 1, size32, until(unix.CLOCK_REALTIME), unix.CLOCK_REALTIME} })},
	}
}

// The main thread stays with main, so that the locks which it is said to own can be waited for.
func init() { runtime.LockOSThread() }

// runWaits prints how each wait ends, and when. What the second argument names happens 30 units into each.
func runWaits() {
	runtime.LockOSThread()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGUSR1)
	signal.Ignore(syscall.SIGUSR2)
	tid := unix.Gettid()
	read, write := pipe()
	must(unix.SetNonblock(int(read), true))
	disturb := map[string]func(){
		"nothing": func() {},
		"input":   func() { _, _ = unix.Write(int(write), []byte{0}) },
		"handled": func() { must(unix.Tgkill(os.Getpid(), tid, syscall.SIGUSR1)) },
		"ignored": func() { must(unix.Tgkill(os.Getpid(), tid, syscall.SIGUSR2)) },
	}[os.Args[2]]
	// Some calls lift this for as long as they wait.
	blocked := new(uint64(1 << (syscall.SIGWINCH - 1)))
	made(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, address(blocked), 0, 8)
	for _, w := range waitsFor(read) {
		begun, disturbance := time.Now(), time.AfterFunc(30*unit, disturb)
		result := w.wait()
		var mask uint64
		if made(unix.SYS_RT_SIGPROCMASK, unix.SIG_BLOCK, 0, address(&mask), 8); mask != *blocked {
			result += " with another mask"
		}
		fmt.Printf("%s: %s after %v\n", w.name, result, units(time.Since(begun)))
		disturbance.Stop()
		_, _ = unix.Read(int(read), make([]byte, 1))
	}
}

func init() {
	probes["waits"] = func() {
		done := make(chan bool)
		go func() { runWaits(); close(done) }()
		<-done
	}
	probes["odd-waits"] = func() {
		read, write := pipe()
		_, _ = unix.Write(int(write), []byte{0})
		word, past := address(new(uint32)), address(&unix.Timespec{Sec: 1})
		for _, call := range [][]uintptr{
			{unix.SYS_NANOSLEEP, 1},
			{unix.SYS_NANOSLEEP, address(&unix.Timespec{Nsec: 1e9})},
			{unix.SYS_NANOSLEEP, address(&unix.Timespec{Sec: -1})},
			{unix.SYS_NANOSLEEP, address(span(0))},
			{unix.SYS_CLOCK_NANOSLEEP, unix.CLOCK_MONOTONIC_RAW, 0, past},
			{unix.SYS_CLOCK_NANOSLEEP, unix.CLOCK_REALTIME, unix.TIMER_ABSTIME, past},
			{unix.SYS_FUTEX, word, 9, 0, past, 0, 1},
			{unix.SYS_FUTEX, word, 9, 1, past, 0, 1},
			{unix.SYS_PPOLL, address(&unix.PollFd{Fd: int32(read), Events: unix.POLLIN}), 1, address(&unix.Timespec{Sec: 1<<63 - 1})},
			{unix.SYS_CLOCK_GETTIME, unix.CLOCK_REALTIME, 1},
			{unix.SYS_TIMERFD_SETTIME, read, 0, address(&unix.ItimerSpec{})},
			{unix.SYS_TIMER_GETTIME, 7, address(&unix.ItimerSpec{})},
		} {
			fmt.Print(outcome(sys(call[0], call[1:]...)), " ")
		}
	}
	// A signal that is ignored wakes a traced thread, which a wait without a timeout must not show either.
	probes["untimed-waits"] = func() {
		signal.Ignore(syscall.SIGUSR2)
		read, write := pipe()
		epoll, set := made(unix.SYS_EPOLL_CREATE1), made(unix.SYS_SEMGET, unix.IPC_PRIVATE, 1, 0o600)
		must(unix.EpollCtl(int(epoll), unix.EPOLL_CTL_ADD, int(read), &unix.EpollEvent{Events: unix.EPOLLIN}))
		for _, at := range []time.Duration{1, 3} {
			time.AfterFunc(at*unit, func() { must(unix.Tgkill(os.Getpid(), os.Getpid(), syscall.SIGUSR2)) })
		}
		time.AfterFunc(2*unit, func() { _, _ = unix.Write(int(write), []byte{0}) })
		time.AfterFunc(4*unit, func() { sys(unix.SYS_SEMCTL, set, 0, unix.IPC_RMID) })
		fmt.Print(outcome(sys(unix.SYS_EPOLL_PWAIT, epoll, address(new([4]uint64)), 1, ^uintptr(0))), " ")
		fmt.Print(outcome(sys(unix.SYS_SEMOP, set, address(&[3]int16{0, -1, 0}), 1)))
	}
}
