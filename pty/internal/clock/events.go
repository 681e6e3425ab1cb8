//go:build linux && (amd64 || arm64)

package clock

import (
	"slices"
	"strconv"
	"syscall"
	"unsafe"
)

const (
	eventSeccomp = 7
	eventStop    = 128
	returnStop   = syscall.SIGTRAP | 0x80
)

// WaitStatus.Stopped is not used, since on some systems it leaves out SIGSTOP.
func isStop(status syscall.WaitStatus) bool               { return status&0xff == 0x7f }
func stopSignal(status syscall.WaitStatus) syscall.Signal { return syscall.Signal(status >> 8 & 0xff) }

// takeEvent handles one stop or end of a thread, if there is one.
func (s *Supervisor) takeEvent() (taken bool) {
	var status syscall.WaitStatus
	id, _, errno := syscall.RawSyscall6(syscall.SYS_WAIT4, ^uintptr(0), uintptr(unsafe.Pointer(&status)), syscall.WALL|syscall.WNOHANG, 0, 0, 0)
	if errno != 0 || id == 0 {
		if errno == syscall.ECHILD {
			s.reach(finished)
		}
		return false
	}
	s.pace.unreviewed = true
	if tid := int(id); !isStop(status) {
		s.handleEnd(tid, status)
	} else if t := s.threadOf(tid); t != nil {
		s.suspect = t
		s.handleStop(t, status)
	}
	return true
}

func (s *Supervisor) handleStop(t *thread, status syscall.WaitStatus) {
	t.suspended = false
	switch signal := stopSignal(status); status >> 16 {
	case eventSeccomp:
		s.handleCall(t)
	case syscall.PTRACE_EVENT_FORK, syscall.PTRACE_EVENT_VFORK, syscall.PTRACE_EVENT_CLONE:
		// Until its own first stop, only this keeps the new thread from being overlooked.
		if tid := t.eventMessage(); tid != 0 {
			s.threadOf(tid)
		}
		t.proceed()
	case syscall.PTRACE_EVENT_EXEC:
		s.handleExec(t)
	case eventStop:
		if t.suspended = signal != syscall.SIGTRAP; t.suspended {
			_ = t.ptrace(ptraceListen, 0)
		} else {
			t.proceed()
		}
	default:
		if signal == returnStop {
			s.handleReturn(t)
		} else {
			s.handleSignal(t, signal)
		}
	}
}

func (s *Supervisor) handleCall(t *thread) {
	if !t.loadRegs() {
		return
	}
	switch handle := s.calls[t.regs.number()].handle; {
	case t.entry != nil:
		s.enterProgram(t)
	case handle == nil || t.process.foreign != nil:
		t.proceed()
	default:
		if t.regs.number() != syscall.SYS_RESTART_SYSCALL {
			t.wait = nil
		}
		handle(s, t)
	}
}

func (s *Supervisor) handleReturn(t *thread) {
	// A timed wait sees to that itself.
	if !restartsAtSignal && t.wait == nil {
		s.hideInterruption(t)
	}
	if onReturn := t.onReturn; onReturn != nil && t.loadRegs() {
		t.onReturn = nil
		before := t.regs
		if onReturn(); t.regs != before {
			t.storeRegs()
		}
	}
	t.proceed()
}

func (s *Supervisor) handleSignal(t *thread, signal syscall.Signal) {
	if t.entry != nil && signal == syscall.SIGILL && t.loadRegs() {
		// A filter of the program's own has refused the last call of the code that prepared it.
		s.enterProgram(t)
		return
	}
	if t.process.foreign == nil && restartsAtSignal {
		s.hideInterruption(t)
	}
	t.proceedWith(signal)
}

// hideInterruption tells the kernel to repeat a fragile call that has failed, which it does unless a signal handler runs.
func (s *Supervisor) hideInterruption(t *thread) {
	if t.loadRegs() && t.result() == failure(syscall.EINTR) && s.calls[t.regs.number()].fragile {
		t.setResult(failure(errRestartNoHand))
		t.storeRegs()
		if !restartsAtSignal {
			t.keepRestartPending()
		}
	}
}

func (s *Supervisor) handleExec(leader *thread) {
	// Whichever thread called exec has taken the leader's ID, and the others are gone.
	p := leader.process
	for _, t := range slices.Clone(p.threads) {
		s.forget(t)
	}
	s.deletePOSIXTimers(p)
	t := s.addThread(p.pid, p)
	s.page.beginCoarseSteps()
	p.stopsAtEveryCall, p.hasRing, p.goRuntime, p.foreign = false, false, nil, nil
	if s.prepareProgram(t, nil) != nil {
		p.foreign = newCause(ReadsRealClock, p)
	}
	if GainsRights(t.path("exe")) {
		s.page.hindrance.publish(newCause(LostRights, p))
	}
	t.proceed()
}

func (s *Supervisor) handleEnd(tid int, status syscall.WaitStatus) {
	if t := s.threadByID[tid]; t != nil {
		s.forget(t)
	}
	// A leader's end is reported after that of all its threads.
	p := s.processes[tid]
	if p == nil {
		return
	}
	s.schedule.disarm(&p.alarm)
	s.deletePOSIXTimers(p)
	delete(s.processes, tid)
	// A thread that is killed while it forks does not announce the child, which is now the keeper's.
	for _, orphan := range s.reader.AppendChildren(nil, syscall.Getpid(), syscall.Getpid()) {
		s.threadOf(orphan)
	}
	if tid != s.program {
		s.owner.Ended(tid, status)
		return
	}
	s.program = 0
	s.reach(outliving)
	// Holding the terminal would hide the end of its output.
	closeFile(s.files.Terminal)
	s.files.Terminal = -1
	s.owner.Exited(status)
}

// threadOf knows a thread from its first mention. It is nil for one that is no longer traced.
func (s *Supervisor) threadOf(tid int) *thread {
	if t := s.threadByID[tid]; t != nil {
		return t
	}
	status := s.reader.File("/proc/" + strconv.Itoa(tid) + "/status")
	pid, parent := int(field(status, "Tgid:", 10)), s.processes[int(field(status, "PPid:", 10))]
	hidden := status == nil && syscall.Kill(tid, 0) != syscall.ESRCH
	if hidden {
		pid = tid
	} else if field(status, "TracerPid:", 10) == 0 {
		return nil
	}
	p := s.processes[pid]
	if p == nil {
		p = &process{pid: pid, posixTimers: map[int32]*posixTimer{}}
		if parent != nil {
			p.stopsAtEveryCall = parent.stopsAtEveryCall
			p.vdso, p.foreign, p.kernelTimer = parent.vdso, parent.foreign, parent.kernelTimer
		} else if hidden {
			p.foreign = newCause(ReadsRealClock, p)
		}
		s.processes[pid] = p
	}
	return s.addThread(tid, p)
}

func (s *Supervisor) addThread(tid int, p *process) *thread {
	t := &thread{tid: tid, process: p, birth: s.nextNumber()}
	s.threads, p.threads, s.threadByID[tid] = append(s.threads, t), append(p.threads, t), t
	return t
}

func (s *Supervisor) forget(t *thread) {
	if t.wait != nil {
		s.schedule.disarm(&t.wait.timer)
	}
	t.view.close()
	delete(s.threadByID, t.tid)
	isIt := func(other *thread) bool { return other == t }
	s.threads, t.process.threads = slices.DeleteFunc(s.threads, isIt), slices.DeleteFunc(t.process.threads, isIt)
	if s.suspect == t {
		s.suspect = nil
	}
}
