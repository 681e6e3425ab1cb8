package keeper

import (
	"syscall"
	"unsafe"
)

const (
	defaultAction = 0
	ignoreAction  = 1
	setMask       = 3
	lastSignal    = 31
)

// prepare readies this process to be the program's parent, and returns how to start the program.
func prepare() *syscall.SysProcAttr {
	// In a child, Go resets only the signals that it handles, so what the host ignored would stay ignored.
	for signal := syscall.Signal(1); signal <= lastSignal; signal++ {
		var action [2]uintptr
		_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)))
		if action[0] == ignoreAction {
			setAction(defaultAction, signal)
		}
	}
	// The program also inherits the mask of this thread, to which init is locked.
	var none uint32
	_, _, _ = syscall.RawSyscall(syscall.SYS___PTHREAD_SIGMASK, setMask, uintptr(unsafe.Pointer(&none)), 0)
	return &syscall.SysProcAttr{Setsid: true, Setctty: true}
}

// ignoreTermination lets the keeper outlive a signal that was sent to it and the server alike, and clean up.
func ignoreTermination() {
	setAction(ignoreAction, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE)
}

// setAction does without os/signal, which imports os. The kernel's struct also has a trampoline, which only a function needs.
func setAction(handler uintptr, signals ...syscall.Signal) {
	action := [3]uintptr{handler}
	for _, signal := range signals {
		_, _, _ = syscall.RawSyscall(syscall.SYS_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0)
	}
}

// losesOrphans is false since there is no mark by which to find them. The tree follows them as far as it can.
func losesOrphans() bool { return false }
