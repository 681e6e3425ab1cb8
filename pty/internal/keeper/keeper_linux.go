package keeper

import (
	"syscall"
	"unsafe"
)

const (
	prSetChildSubreaper = 36
	defaultAction       = 0
	ignoreAction        = 1
)

// prepare readies this process to be the program's parent, and returns how to start the program.
func prepare() *syscall.SysProcAttr {
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, prSetChildSubreaper, 1, 0)
	name := []byte("tui-keeper\x00")
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(unsafe.Pointer(&name[0])), 0)
	// Under nohup or in a background job these arrive ignored, and the program would inherit that.
	setAction(defaultAction, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	return &syscall.SysProcAttr{Setsid: true, Setctty: true, Pdeathsig: syscall.SIGKILL}
}

// ignoreTermination lets the keeper outlive a signal that was sent to it and the server alike, and clean up.
func ignoreTermination() {
	setAction(ignoreAction, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE)
}

// setAction does without os/signal, which imports os.
func setAction(handler uintptr, signals ...syscall.Signal) {
	const maskSize = 8
	action := [5]uintptr{handler}
	for _, signal := range signals {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION,
			uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
	}
}
