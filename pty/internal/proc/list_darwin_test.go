package proc

import (
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An array's length is part of its type, so go vet checks the layout on any system.
var (
	ours   process
	theirs unix.KinfoProc

	_ [unsafe.Sizeof(ours)]byte           = [unsafe.Sizeof(theirs)]byte{}
	_ [unsafe.Offsetof(ours.started)]byte = [unsafe.Offsetof(theirs.Proc.P_starttime)]byte{}
	_ [unsafe.Offsetof(ours.state)]byte   = [unsafe.Offsetof(theirs.Proc.P_stat)]byte{}
	_ [unsafe.Offsetof(ours.pid)]byte     = [unsafe.Offsetof(theirs.Proc.P_pid)]byte{}
	_ [unsafe.Offsetof(ours.parent)]byte  = [unsafe.Offsetof(theirs.Eproc) + unsafe.Offsetof(theirs.Eproc.Ppid)]byte{}
)

func TestThisProcessIsListedWithItsParent(t *testing.T) {
	if !slices.ContainsFunc(listProcesses(), func(p process) bool { return int(p.pid) == os.Getpid() && int(p.parent) == os.Getppid() }) {
		t.Error("it is not")
	}
}
