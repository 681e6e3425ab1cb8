package proc

import "syscall"

const (
	sysPoll           = syscall.SYS_POLL
	sysSelect         = syscall.SYS_SELECT
	sysEpollWait      = syscall.SYS_EPOLL_WAIT
	sysPause          = syscall.SYS_PAUSE
	sysProcessVMReadv = 310
)
