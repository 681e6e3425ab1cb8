package keeper

import (
	"os"
	"os/signal"
	"syscall"
)

// prepare readies this process to be the program's parent, and returns how to start the program.
func prepare() *syscall.SysProcAttr {
	// Under nohup or in a background job these arrive ignored. The program inherits that, but not a handler.
	signal.Notify(make(chan os.Signal, 1),
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
	return &syscall.SysProcAttr{Setsid: true, Setctty: true}
}

// ignoreTermination lets the keeper outlive a signal that was sent to it and the server alike, and clean up.
func ignoreTermination() {
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE)
}
