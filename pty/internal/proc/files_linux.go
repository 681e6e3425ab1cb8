package proc

import (
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

const sysPidfdGetfd = 438

// FileName is what a thread's descriptor leads to, such as "/dev/pts/3" or "socket:[81]". It is cut short, since only
// the names of special files matter. A process itself shows no files once its main thread has left, so this takes a
// thread.
func FileName(tid, fd int) string {
	var buffer [32]byte
	n, _ := syscall.Readlink(filePath(tid, fd), buffer[:])
	return string(buffer[:max(n, 0)])
}

func filePath(tid, fd int) string { return "/proc/" + strconv.Itoa(tid) + "/fd/" + strconv.Itoa(fd) }

// Borrow runs use on a descriptor for one of the open files of a process's thread. Containers often forbid that.
func Borrow(pid, tid, fd int, use func(fd int)) syscall.Errno {
	const ofThread = syscall.O_EXCL // PIDFD_THREAD, since Linux 6.9
	errno := borrowFrom(pid, 0, fd, use)
	if errno != 0 && errno != syscall.EPERM && tid != pid {
		return borrowFrom(tid, ofThread, fd, use)
	}
	return errno
}

func borrowFrom(id int, flags uintptr, fd int, use func(fd int)) syscall.Errno {
	pidfd, _, errno := syscall.RawSyscall(sysPidfdOpen, uintptr(id), flags, 0)
	if errno != 0 {
		return errno
	}
	defer syscall.Close(int(pidfd))
	borrowed, _, errno := syscall.RawSyscall(sysPidfdGetfd, pidfd, uintptr(fd), 0)
	if errno == 0 {
		defer syscall.Close(int(borrowed))
		use(int(borrowed))
	}
	return errno
}

// pollRequest is struct pollfd.
type pollRequest struct {
	fd             int32
	wanted, events int16
}

// FlushTerminal makes the kernel deliver what is on its way to one end of a terminal, which wakes its reader. Until
// then the writer and the reader are both asleep. It takes nothing from them, and says whether there is something to
// read.
func FlushTerminal(fd int) (readable bool) {
	const hangUp = 0x10
	request := pollRequest{fd: int32(fd), wanted: eventIn}
	// With nothing ready, a signal makes even this call fail.
	for errno := syscall.EINTR; errno == syscall.EINTR; {
		var atOnce syscall.Timespec
		_, _, errno = syscall.RawSyscall6(syscall.SYS_PPOLL,
			uintptr(unsafe.Pointer(&request)), 1, uintptr(unsafe.Pointer(&atOnce)), 0, 0, 0)
	}
	// A terminal that was hung up polls as readable for good.
	return request.events&(eventIn|hangUp) == eventIn
}

// TerminalTimeout is how long a read of a terminal may wait by its own settings (VTIME), or Forever. With a minimum of
// several bytes that time runs only between them, and with a minimum of one it never starts.
func TerminalTimeout(fd int) time.Duration {
	var settings syscall.Termios
	_, _, errno := syscall.RawSyscall(syscall.SYS_IOCTL,
		uintptr(fd), syscall.TCGETS, uintptr(unsafe.Pointer(&settings)))
	tenths, minimum := settings.Cc[syscall.VTIME], settings.Cc[syscall.VMIN]
	if errno != 0 || settings.Lflag&syscall.ICANON != 0 || tenths == 0 || minimum == 1 {
		return Forever
	}
	return time.Duration(tenths) * time.Second / 10
}

// TimerfdLeft is the time until a timerfd fires, or Forever. Its file has a line such as "it_value: (0, 49406829)".
func (r *Reader) TimerfdLeft(pid, tid, fd int) time.Duration {
	text := r.Task(pid, tid, "fdinfo/"+strconv.Itoa(fd))
	for word := []byte(nil); len(text) > 0 && string(word) != "it_value:"; {
		word, text = nextWord(text)
	}
	value := appendNumbers(nil, text)
	if len(value) < 2 || value[0]+value[1] == 0 || value[0] >= int(Forever/time.Second) {
		return Forever
	}
	return time.Duration(value[0])*time.Second + time.Duration(value[1])
}
