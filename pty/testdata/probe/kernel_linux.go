//go:build linux && (amd64 || arm64)

package main

import (
	"fmt"
	"os"
	"os/signal"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const kernelTimeout = 100 * time.Millisecond

func timedSocket(option int) uintptr {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	must(err)
	must(unix.SetsockoptTimeval(pair[0], unix.SOL_SOCKET, option, new(unix.NsecToTimeval(int64(kernelTimeout)))))
	for option == unix.SO_SNDTIMEO && err == nil {
		err = unix.Send(pair[0], make([]byte, 4096), unix.MSG_DONTWAIT)
	}
	return uintptr(pair[0])
}

func timedListener() uintptr {
	fd := int(made(unix.SYS_SOCKET, unix.AF_UNIX, unix.SOCK_STREAM))
	must(unix.Bind(fd, &unix.SockaddrUnix{}))
	must(unix.Listen(fd, 0))
	must(unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_RCVTIMEO, new(unix.NsecToTimeval(int64(kernelTimeout)))))
	return uintptr(fd)
}

// waitInKernel waits on a timeout that cannot be taken over, and prints whether the clock kept pace with it.
func waitInKernel() {
	buffer := new([1]byte)
	vector := &unix.Iovec{Base: &buffer[0], Len: 1}
	message := address(&struct {
		unix.Msghdr
		length uint64
	}{Msghdr: unix.Msghdr{Iov: vector, Iovlen: 1}})
	in, out := timedSocket(unix.SO_RCVTIMEO), timedSocket(unix.SO_SNDTIMEO)
	wait := func(number uintptr, args ...uintptr) func() {
		return func() {
			if _, errno := sys(number, args...); errno != unix.EAGAIN {
				fmt.Println(errno)
			}
		}
	}
	run := map[string]func(){
		"read": wait(unix.SYS_READ, in, address(buffer), 1), "readv": wait(unix.SYS_READV, in, address(vector), 1),
		"recvfrom": wait(unix.SYS_RECVFROM, in, address(buffer), 1), "recvmsg": wait(unix.SYS_RECVMSG, in, message),
		"recvmmsg": wait(unix.SYS_RECVMMSG, in, message, 1),
		"write":    wait(unix.SYS_WRITE, out, address(buffer), 1), "writev": wait(unix.SYS_WRITEV, out, address(vector), 1),
		"sendto": wait(unix.SYS_SENDTO, out, address(buffer), 1), "sendmsg": wait(unix.SYS_SENDMSG, out, message),
		"sendmmsg": wait(unix.SYS_SENDMMSG, out, message, 1),
		"accept":   wait(unix.SYS_ACCEPT, timedListener()), "accept4": wait(unix.SYS_ACCEPT4, timedListener()),
		"VTIME": func() {
			makeRaw(0, 0, 1)
			sys(unix.SYS_READ, 0, address(buffer), 1)
		},
		"io_uring": func() {
			const getEvents, extendedArgument = 1, 8
			ring, errno := sys(unix.SYS_IO_URING_SETUP, 1, address(new([120]byte)))
			if errno != 0 {
				fmt.Println("ENOSYS")
				os.Exit(0)
			}
			argument := &[3]uintptr{2: address(new(unix.NsecToTimespec(int64(kernelTimeout))))}
			if _, errno = sys(unix.SYS_IO_URING_ENTER, ring, 0, 1, getEvents|extendedArgument, address(argument), unsafe.Sizeof(*argument)); errno != unix.ETIME {
				fmt.Println(errno)
			}
		},
		"timerfd": func() {
			fd := int(made(unix.SYS_TIMERFD_CREATE, unix.CLOCK_REALTIME))
			must(unix.TimerfdSettime(fd, unix.TFD_TIMER_ABSTIME, &unix.ItimerSpec{Value: *deadline(unix.CLOCK_REALTIME, 0.1)}, nil))
			takeTicks(fd)
		},
	}[os.Args[2]]
	time.AfterFunc(time.Hour, func() { fmt.Println("skipped ahead") })
	// An ignored signal must not end the wait. That with which Go preempts has a handler, and would.
	made(unix.SYS_RT_SIGPROCMASK, unix.SIG_BLOCK, address(new(uint64(1<<(unix.SIGURG-1)))), 0, 8)
	signal.Ignore(unix.SIGUSR2)
	time.AfterFunc(kernelTimeout/5, func() { must(unix.Tgkill(os.Getpid(), os.Getpid(), unix.SIGUSR2)) })
	run()
	fmt.Println("timed out")
	idle()
}

func init() { probes["kernel-timeout"] = waitInKernel }
