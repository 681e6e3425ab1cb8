//go:build linux && (amd64 || arm64)

package clock

import (
	"errors"
	"syscall"
)

const (
	traceSeccomp = 0x80
	killOnExit   = 0x100000
	traceOptions = syscall.PTRACE_O_TRACESYSGOOD | syscall.PTRACE_O_TRACEFORK | syscall.PTRACE_O_TRACEVFORK |
		syscall.PTRACE_O_TRACECLONE | syscall.PTRACE_O_TRACEEXEC | traceSeccomp | killOnExit
)

// Launch starts a program on the clock, and returns its process ID. If the error is an Unsupported, the program has run
// none of its code. The first call starts the program of the session, and any others start what runs beside it. The
// caller must stay on its thread, and call Run next.
func (s *Supervisor) Launch(path string, args []string, attributes *syscall.ProcAttr) (pid int, err error) {
	if s.page == nil {
		if s.page, err = mapPage(s.files.Page); err != nil {
			return 0, err
		}
		if err = watchChildEvents(); err != nil {
			return 0, err
		}
		s.noteDate()
	}
	attributes.Sys.Ptrace = true
	if pid, err = syscall.ForkExec(path, args, attributes); err != nil {
		return 0, blame(err, path, attributes.Dir)
	}
	started := &child{pid: pid}
	if err = s.takeOver(started); err != nil {
		// Once it has been reaped, its number is not ours to signal.
		for !started.reaped {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			started.await()
		}
		return 0, err
	}
	if s.program == 0 {
		s.program = pid
	}
	return pid, nil
}

// blame tells a refusal to trace from a refusal to execute, which have the same error numbers.
func blame(err error, path, dir string) error {
	const executable = 1
	if !hasPrefix(path, "/") {
		path = dir + "/" + path
	}
	var file syscall.Stat_t
	runnable := syscall.Stat(path, &file) == nil && file.Mode&syscall.S_IFMT == syscall.S_IFREG &&
		syscall.Access(path, executable) == nil && syscall.Access(dir, executable) == nil
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSYS) || errors.Is(err, syscall.EACCES) && runnable {
		return TracingDenied
	}
	return err
}

// child is a process that the supervisor has started itself.
type child struct {
	pid    int
	reaped bool
}

// await gives the child's next stop, or false at its end.
func (c *child) await() (status syscall.WaitStatus, stopped bool) {
	for {
		if _, err := syscall.Wait4(c.pid, &status, syscall.WALL|syscall.WUNTRACED, nil); err != syscall.EINTR {
			c.reaped = err != nil || !isStop(status)
			return status, !c.reaped
		}
	}
}

// takeOver starts with a program that has stopped after exec, and ends with one that is on the clock.
func (s *Supervisor) takeOver(started *child) error {
	if _, stopped := started.await(); !stopped {
		return TracingDenied
	}
	t := s.threadOf(started.pid)
	if t == nil {
		return Unreadable
	}
	if GainsRights(t.path("exe")) {
		return Privileged
	}
	if err := s.prepareProgram(t, compileFilter(s.calls)); err != nil {
		return err
	}
	// Only a tracer that seized a thread can interrupt it and leave job control intact, but Go starts a program with the
	// older PTRACE_TRACEME. A stop holds the program in between.
	if t.ptrace(syscall.PTRACE_DETACH, uintptr(syscall.SIGSTOP)) != 0 {
		return TracingDenied
	}
	if _, stopped := started.await(); !stopped || t.ptrace(ptraceSeize, traceOptions) != 0 {
		return TracingDenied
	}
	_ = syscall.Kill(started.pid, syscall.SIGCONT)
	for t.entry != nil {
		status, stopped := started.await()
		if !stopped || stopSignal(status) == syscall.SIGILL || stopSignal(status) == syscall.SIGSYS {
			return FilterDenied
		}
		s.handleStop(t, status)
	}
	return nil
}

// GainsRights says whether running a file gives rights that the caller lacks.
func GainsRights(path string) bool {
	var file syscall.Stat_t
	if syscall.Stat(path, &file) != nil {
		return false
	}
	_, err := syscall.Getxattr(path, "security.capability", nil)
	return file.Mode&syscall.S_ISUID != 0 && int(file.Uid) != syscall.Geteuid() ||
		file.Mode&syscall.S_ISGID != 0 && int(file.Gid) != syscall.Getegid() ||
		err == nil && syscall.Geteuid() != 0
}
