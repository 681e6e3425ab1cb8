package keeper

import (
	"syscall"
	"unsafe"

	"github.com/mcp-tui-test/mcp-tui-test/pty/internal/proc"
)

const (
	prSetChildSubreaper = 36
	defaultAction       = 0
	ignoreAction        = 1
	setMask             = 2
	maskSize            = 8
	lastSignal          = 64
)

// prepare readies this process to be the program's parent, and returns how to start the program.
func prepare() *syscall.SysProcAttr {
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, prSetChildSubreaper, 1, 0)
	name := []byte("tui-keeper\x00")
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(unsafe.Pointer(&name[0])), 0)
	resetSignals()
	return &syscall.SysProcAttr{Setsid: true, Setctty: true, Pdeathsig: syscall.SIGKILL}
}

func losesOrphans() bool { return !proc.CanAdoptOrphans() }

// resetSignals undoes what the host ignored or blocked. In a child, Go resets only the signals that it handles, and
// restores the mask of the thread that forked: this one, to which init is locked.
func resetSignals() {
	for signal := syscall.Signal(1); signal <= lastSignal; signal++ {
		var action [5]uintptr
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION,
			uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), maskSize, 0, 0)
		if action[0] == ignoreAction {
			setAction(defaultAction, signal)
		}
	}
	var none uint64
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGPROCMASK, setMask, uintptr(unsafe.Pointer(&none)), 0, maskSize, 0, 0)
}

// ignoreTermination lets the keeper outlive a signal that was sent to it and the server alike, and clean up.
func ignoreTermination() {
	setAction(ignoreAction, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE)
}

// setAction does without os/signal, which imports os.
func setAction(handler uintptr, signals ...syscall.Signal) {
	action := [5]uintptr{handler}
	for _, signal := range signals {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION,
			uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
	}
}
