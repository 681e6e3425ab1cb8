package proc

import (
	"syscall"
	"unsafe"
)

// CanAdoptOrphans is false where a process cannot become a subreaper, as under QEMU. An orphan then leaves its keeper's
// tree, and can be found only by its Mark.
func CanAdoptOrphans() bool {
	const getChildSubreaper = 37
	var isSubreaper int32
	_, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, getChildSubreaper, uintptr(unsafe.Pointer(&isSubreaper)), 0)
	return errno == 0
}
