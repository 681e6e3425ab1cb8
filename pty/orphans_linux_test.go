package pty

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// denySubreaper answers as QEMU does, in this process and all that it starts.
func denySubreaper(t *testing.T) {
	const firstArgument = 16
	code := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.SYS_PRCTL, Jf: 4},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: firstArgument},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.PR_SET_CHILD_SUBREAPER, Jt: 1},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: unix.PR_GET_CHILD_SUBREAPER, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EINVAL)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		t.Skip("needs seccomp: ", errno)
	}
}

func TestCloseEndsAnOrphanThatTheKeeperCouldNotAdopt(t *testing.T) {
	if !inOwnProcess(t, nil) {
		return
	}
	if denySubreaper(t); !SystemLimits().LosesOrphans {
		t.Fatal("the limit was not noticed")
	}
	for _, end := range []string{"read x", "exit"} {
		p, output := startScript(t, `(trap '' HUP; setsid sleep 600 & echo "pid $!."); `+end)
		orphan := announcedPID(t, output)
		if p.Close(); p.Leftovers() != nil || !hasEnded(orphan) {
			_ = unix.Kill(orphan, unix.SIGKILL)
			t.Errorf("after %s the orphan has survived: %v", end, p.Leftovers())
		}
	}
}
