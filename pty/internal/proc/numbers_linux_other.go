//go:build linux && !amd64

package proc

import "syscall"

const sysProcessVMReadv = syscall.SYS_PROCESS_VM_READV

// Newer architectures have only the variants of these calls that take a signal mask.
const (
	sysPoll = -2 - iota
	sysSelect
	sysEpollWait
	sysPause
)
