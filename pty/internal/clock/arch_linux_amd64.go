package clock

import (
	"maps"
	"syscall"
	"time"
	"unsafe"
)

// This file and code_linux_amd64.s hold all that is particular to amd64.

const (
	auditArchitecture = 0xc000003e

	sysFstatat         = syscall.SYS_NEWFSTATAT
	sysSendmmsg        = 307
	sysProcessVMReadv  = 310
	sysProcessVMWritev = 311
	sysMemfdCreate     = 319
	sysStatx           = 332
	sysIOPgetevents    = 333
)

// adaptCalls adds the calls that newer architectures have dropped.
func adaptCalls(calls map[uint64]call) {
	stat := statCall{fd: noArg, path: 0, flags: noArg, result: 1, layout: statTimes}
	lstat := stat
	lstat.fixedFlags = atNoFollow
	maps.Copy(calls, map[uint64]call{
		syscall.SYS_TIME:       {handle: (*Supervisor).time},
		syscall.SYS_ALARM:      {handle: (*Supervisor).alarm},
		syscall.SYS_POLL:       waits(timeout{arg: 2, unit: inMilliseconds}, sturdy),
		syscall.SYS_SELECT:     waits(timeout{arg: 4, unit: inTimeval, countsDown: true, hasSets: true}, sturdy),
		syscall.SYS_EPOLL_WAIT: calls[syscall.SYS_EPOLL_PWAIT],
		syscall.SYS_STAT:       showsFileTimes(stat),
		syscall.SYS_LSTAT:      showsFileTimes(lstat),
		syscall.SYS_OPEN:       opensFile(1),
		syscall.SYS_CREAT:      {handle: (*Supervisor).noteFileWritten},
	})
}

func (s *Supervisor) time(t *thread) {
	seconds := int64(s.readClock(clockRealtimeCoarse) / time.Second)
	if t.arg(0) != 0 && !t.write(t.arg(0), bytesOf(&seconds)) {
		t.answerIfWritten(false)
		return
	}
	t.answer(seconds)
}

func (s *Supervisor) alarm(t *thread) {
	left := s.setAlarm(t.process, setting{value: time.Duration(uint32(t.arg(0))) * time.Second}).value
	if left > 0 {
		left = max(left.Round(time.Second), time.Second)
	}
	t.answer(int64(left / time.Second))
}

func makesProcess(number int) bool {
	return number == syscall.SYS_VFORK || number == syscall.SYS_CLONE || number == sysClone3
}

// registers are those of a stopped thread.
type registers struct{ syscall.PtraceRegs }

func (t *thread) loadRegs() bool {
	return t.exchange(syscall.PTRACE_GETREGS, 0, unsafe.Pointer(&t.regs))
}
func (t *thread) storeRegs() { t.exchange(syscall.PTRACE_SETREGS, 0, unsafe.Pointer(&t.regs)) }

func (r *registers) are64Bit() bool {
	const codeSegment64 = 0x33
	return r.Cs == codeSegment64
}

func (r *registers) number() uint64 { return r.Orig_rax }
func (r *registers) stack() uint64  { return r.Rsp }

func (r *registers) argument(index int) *uint64 {
	return [...]*uint64{&r.Rdi, &r.Rsi, &r.Rdx, &r.R10, &r.R8, &r.R9}[index]
}

func (r *registers) resultRegister() *uint64 { return &r.Rax }

// setCall changes the call that the thread is entering.
func (t *thread) setCall(number uint64) { t.regs.Orig_rax = number }

// sleepForever makes that call one which only a signal ends.
func (t *thread) sleepForever() { t.setCall(syscall.SYS_PAUSE) }

// The routine prepare takes two arguments, and leaves its result in place of the first.
func (r *registers) setPrepareArguments(pagePath, filter uint64) { r.R12, r.R13 = pagePath, filter }
func (r *registers) prepareResult() int64                        { return int64(r.R12) }

// restartsAtSignal says that an interrupted call can still be repeated when the signal stops its thread.
const restartsAtSignal = true

var vdsoFunctions = []vdsoFunction{
	{"__vdso_clock_gettime", syscall.SYS_CLOCK_GETTIME},
	{"__vdso_gettimeofday", syscall.SYS_GETTIMEOFDAY},
	{"__vdso_time", syscall.SYS_TIME},
}

func withOperand(opcode byte, operand uint64) []byte {
	return append([]byte{opcode}, bytesOf(new(uint32(operand)))...)
}

// loadNumber is code that gives readTime the number of a call.
func loadNumber(number uint64) []byte { return withOperand(0xb8, number) }

// jump is code that stands at from, and may be the start of a function.
func jump(from, to uint64) []byte {
	const length = 5
	return withOperand(0xe9, to-from-length)
}
