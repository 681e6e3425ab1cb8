package proc

import (
	"syscall"
	"unsafe"
)

// process is struct kinfo_proc. Package unix has it too, but its imports would delay the keeper's init.
type process struct {
	started syscall.Timeval
	_       [20]byte
	state   int8
	pid     int32
	_       [516]byte
	parent  int32
	_       [84]byte
}

// listProcesses reads the sysctl kern.proc.all. It is empty if that fails.
func listProcesses() []process {
	const kernel, processes, all = 1, 14, 0
	name := [...]int32{kernel, processes, all}
	for room := 1024; ; room *= 2 {
		list := make([]process, room)
		size := uintptr(room) * unsafe.Sizeof(list[0])
		_, _, errno := syscall.Syscall6(syscall.SYS___SYSCTL,
			uintptr(unsafe.Pointer(&name)), uintptr(len(name)), uintptr(unsafe.Pointer(&list[0])), uintptr(unsafe.Pointer(&size)), 0, 0)
		if errno == 0 {
			return list[:size/unsafe.Sizeof(list[0])]
		} else if errno != syscall.ENOMEM {
			return nil
		}
	}
}
