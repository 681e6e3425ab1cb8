package clock

import (
	"syscall"
	"unsafe"
)

// This file and code_linux_arm64.s hold all that is particular to arm64.

const (
	auditArchitecture = 0xc00000b7

	sysFstatat         = syscall.SYS_FSTATAT
	sysSendmmsg        = syscall.SYS_SENDMMSG
	sysProcessVMReadv  = syscall.SYS_PROCESS_VM_READV
	sysProcessVMWritev = syscall.SYS_PROCESS_VM_WRITEV
	sysMemfdCreate     = syscall.SYS_MEMFD_CREATE
	sysStatx           = 291
	sysIOPgetevents    = 292
)

// restartsAtSignal is false, since by the time that a signal stops a thread, its call's result has replaced the first
// argument. An interrupted call can be repeated only if the thread also stops at its return.
const restartsAtSignal = false

// adaptCalls follows the fragile waits also when they have no timeout. Calls on files are too frequent for that, and are
// left to stopsAtEveryCall.
func adaptCalls(calls map[uint64]call) {
	for number, c := range calls {
		if !c.fragile || c.kernelTimed != nil && number != sysIOUringEnter {
			continue
		}
		limit := c.timeout
		c.when, c.handle = nil, func(s *Supervisor, t *thread) {
			if limit != nil && t.hasTimeout(*limit) {
				s.beginWait(t, *limit)
			} else {
				t.follow(nil)
			}
		}
		if limit != nil && limit.unit == inMilliseconds {
			c.when = []condition{differs(limit.arg, 0)}
		}
		calls[number] = c
	}
}

func (t *thread) hasTimeout(limit timeout) bool {
	if limit.unit == inMilliseconds {
		return t.intArg(limit.arg) >= 0
	}
	return t.arg(limit.arg) != 0
}

func makesProcess(number int) bool { return number == syscall.SYS_CLONE || number == sysClone3 }

// These name sets of registers in elf.h: NT_PRSTATUS and NT_ARM_SYSTEM_CALL.
const generalSet, callNumberSet = 1, 0x404

// registers are those of a stopped thread.
type registers struct {
	syscall.PtraceRegs
	// size is how much of them the kernel has filled in.
	size uint64
}

func (t *thread) exchangeSet(request int, set uintptr, data []byte) (size uint64, ok bool) {
	vector := syscall.Iovec{Base: &data[0], Len: uint64(len(data))}
	ok = t.exchange(request, set, unsafe.Pointer(&vector))
	return vector.Len, ok
}

func (t *thread) loadRegs() (ok bool) {
	t.regs.size, ok = t.exchangeSet(syscall.PTRACE_GETREGSET, generalSet, bytesOf(&t.regs.PtraceRegs))
	return ok
}

func (t *thread) storeRegs() {
	t.exchangeSet(syscall.PTRACE_SETREGSET, generalSet, bytesOf(&t.regs.PtraceRegs))
}

func (r *registers) are64Bit() bool { return r.size == uint64(unsafe.Sizeof(r.PtraceRegs)) }

// number is that of the call which the thread has asked for.
func (r *registers) number() uint64 { return uint64(uint32(r.Regs[8])) }
func (r *registers) stack() uint64  { return r.Sp }

func (r *registers) argument(index int) *uint64 { return &r.Regs[index] }
func (r *registers) resultRegister() *uint64    { return &r.Regs[0] }

// setCall changes the call that the thread is entering.
func (t *thread) setCall(number uint64) {
	t.exchangeSet(syscall.PTRACE_SETREGSET, callNumberSet, bytesOf(new(int32(number))))
}

// sleepForever makes that call one which only a signal ends. There is no pause.
func (t *thread) sleepForever() {
	clear(t.regs.Regs[:4])
	t.setCall(syscall.SYS_PPOLL)
}

// The routine prepare takes two arguments, and leaves its result in place of the first.
func (r *registers) setPrepareArguments(pagePath, filter uint64) {
	r.Regs[19], r.Regs[20] = pagePath, filter
}
func (r *registers) prepareResult() int64 { return int64(r.Regs[19]) }

var vdsoFunctions = []vdsoFunction{
	{"__kernel_clock_gettime", syscall.SYS_CLOCK_GETTIME},
	{"__kernel_gettimeofday", syscall.SYS_GETTIMEOFDAY},
}

// loadNumber is code that gives readTime the number of a call.
func loadNumber(number uint64) []byte {
	const moveToR8 = 0xd2800008
	return bytesOf(new(moveToR8 | uint32(number)<<5))
}

// jump is code that stands at from, and may be the start of a function. With branch protection, only BTI can be that.
func jump(from, to uint64) []byte {
	const branchTarget, branch, distanceMask, size = 0xd503245f, 0x14000000, 1<<26 - 1, 4
	return bytesOf(&[2]uint32{branchTarget, branch | uint32((to-from-size)/size)&distanceMask})
}
