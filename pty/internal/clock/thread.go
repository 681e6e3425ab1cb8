//go:build linux && (amd64 || arm64)

package clock

import (
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

const (
	ptraceSeize     = 0x4206
	ptraceInterrupt = 0x4207
	ptraceListen    = 0x4208
)

// process is a traced thread group.
type process struct {
	pid     int
	threads []*thread
	// vdso is where that is in its memory.
	vdso uint64
	// foreign is set if its vDSO could not be patched. It reads the real clock, so its waits are left alone.
	foreign *Cause
	// kernelTimer is set if one of its timers had to be left to the kernel.
	kernelTimer *Cause
	// stopsAtEveryCall takes the place of restartsAtSignal, once it has given a socket a timeout.
	stopsAtEveryCall bool
	// hasRing means that it may have io_uring's threads, which cannot be traced.
	hasRing bool

	// goRuntime is nil for a program in another language.
	goRuntime *goRuntime

	alarm       timer
	posixTimers map[int32]*posixTimer

	// spent is the processor time that it had used when that was last read.
	spent time.Duration
}

// thread is a traced thread.
type thread struct {
	tid     int
	process *process
	// birth orders threads alike in every run, which their IDs do not.
	birth uint64

	// regs is valid while the thread is stopped at a system call.
	regs registers
	// onReturn is run when the present call returns, and may change regs.
	onReturn func()
	// wait is the timed wait that the thread is in, or that a signal has just taken it out of.
	wait *wait
	// entry holds the registers with which a new program starts, while the code that prepares it runs.
	entry *registers
	// suspended means stopped by job control.
	suspended bool

	view threadView
}

// ptrace fails only for a thread that has been killed, whose end is reported next.
func (t *thread) ptrace(request int, data uintptr) syscall.Errno {
	_, _, errno := syscall.RawSyscall6(syscall.SYS_PTRACE, uintptr(request), uintptr(t.tid), 0, data, 0, 0)
	return errno
}

func (t *thread) exchange(request int, address uintptr, data unsafe.Pointer) bool {
	_, _, errno := syscall.RawSyscall6(syscall.SYS_PTRACE, uintptr(request), uintptr(t.tid), address, uintptr(data), 0, 0)
	return errno == 0
}

// eventMessage is 0 if the thread has been killed since it stopped.
func (t *thread) eventMessage() int {
	var message uint64
	t.exchange(syscall.PTRACE_GETEVENTMSG, 0, unsafe.Pointer(&message))
	return int(message)
}

func (t *thread) arg(index int) uint64 { return *t.regs.argument(index) }

// intArg reads an argument of C's type int, whose upper half is arbitrary.
func (t *thread) intArg(index int) int32 { return int32(t.arg(index)) }

func (t *thread) result() int64          { return int64(*t.regs.resultRegister()) }
func (t *thread) setResult(result int64) { *t.regs.resultRegister() = uint64(result) }

func failure(errno syscall.Errno) int64 { return -int64(errno) }

// proceed lets the thread go on as it meant to.
func (t *thread) proceed() { t.proceedWith(0) }

func (t *thread) proceedWith(signal syscall.Signal) {
	request := syscall.PTRACE_CONT
	if t.process.stopsAtEveryCall {
		request = syscall.PTRACE_SYSCALL
	}
	_ = t.ptrace(request, uintptr(signal))
}

// answer skips the call that the thread is entering.
func (t *thread) answer(result int64) {
	t.setCall(^uint64(0))
	t.setResult(result)
	t.storeRegs()
	t.proceed()
}

// answerIfWritten answers a call whose only work is to fill in the caller's memory.
func (t *thread) answerIfWritten(written bool) {
	if written {
		t.answer(0)
	} else {
		t.answer(failure(syscall.EFAULT))
	}
}

// follow lets the call go on, and stops the thread again at its return. Without onReturn, that is to hide an interruption.
func (t *thread) follow(onReturn func()) {
	t.onReturn = onReturn
	_ = t.ptrace(syscall.PTRACE_SYSCALL, 0)
}

func (t *thread) path(name string) string {
	return "/proc/" + strconv.Itoa(t.process.pid) + "/task/" + strconv.Itoa(t.tid) + "/" + name
}

// living is the ID under which /proc shows the process's files. Its own shows none once the main thread has left.
func (p *process) living() int {
	for _, t := range p.threads {
		if len(p.threads) == 1 || t.state() != 'Z' {
			return t.tid
		}
	}
	return p.pid
}

func (p *process) path(name string) string { return "/proc/" + strconv.Itoa(p.living()) + "/" + name }

// borrow gives a descriptor for one of the process's open files. Containers often forbid that.
func (p *process) borrow(fd int, use func(fd int)) syscall.Errno {
	return proc.Borrow(p.pid, p.living(), fd, use)
}

func closeFile(fd int) { _, _, _ = syscall.RawSyscall(syscall.SYS_CLOSE, uintptr(fd), 0, 0) }

func ioctl[T any](fd int, request uintptr, value *T) bool {
	_, _, errno := syscall.RawSyscall(syscall.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(value)))
	return errno == 0
}
