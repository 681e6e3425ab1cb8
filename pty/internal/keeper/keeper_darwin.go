package keeper

import (
	"os"
	"os/signal"
	"syscall"
	"unsafe"
)

// prepare readies this process to be the program's parent, and returns how to start the program.
func prepare() *syscall.SysProcAttr {
	// Go leaves these ignored if the host did. The program inherits that, but not a handler.
	signal.Notify(make(chan os.Signal, 1),
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU, syscall.SIGCONT)
	// The program also inherits the mask of this thread, to which init is locked.
	const setMask = 3
	var none uint32
	_, _, _ = syscall.RawSyscall(syscall.SYS___PTHREAD_SIGMASK, setMask, uintptr(unsafe.Pointer(&none)), 0)
	return &syscall.SysProcAttr{Setsid: true, Setctty: true}
}

// ignoreTermination lets the keeper outlive a signal that was sent to it and the server alike, and clean up.
func ignoreTermination() {
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE)
}
