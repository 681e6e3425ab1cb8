package pty

import (
	"sync"
	"syscall"
	"unsafe"
)

// These are from XNU's sys/proc_info.h.
const (
	callListPIDs = 1
	callPIDInfo  = 2
	listByGroup  = 2
	listByParent = 6
	infoOfTask   = 4
)

// procTaskInfo is struct proc_taskinfo.
type procTaskInfo struct {
	_                          [6]uint64
	_                          [8]int32
	switches, threads, running int32
	_                          int32
}

// The call is private to libproc, which takes cgo, so it is tried before it is trusted.
var kernelShowsTasks = sync.OnceValue(func() bool { return showsThisProcess(procInfo{}) })

func newInspector(_, program int, _ *terminal) inspector {
	if !kernelShowsTasks() {
		return blindInspector{}
	}
	return taskInspector{table: procInfo{}, program: program}
}

// procInfo asks the system call proc_info.
type procInfo struct{}

func (procInfo) children(pid int) []int { return listPIDs(listByParent, pid) }
func (procInfo) group(leader int) []int { return listPIDs(listByGroup, leader) }

func (procInfo) task(pid int) (task, error) {
	var info procTaskInfo
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO,
		callPIDInfo, uintptr(pid), infoOfTask, 0, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 {
		return task{}, errno
	}
	return task{threads: int(info.threads), running: int(info.running), switches: int(info.switches)}, nil
}

func listPIDs(kind uintptr, id int) (pids []int) {
	const pidSize = 4
	for room := 64; ; room *= 4 {
		buffer := make([]int32, room)
		size, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO,
			callListPIDs, kind, uintptr(id), 0, uintptr(unsafe.Pointer(&buffer[0])), uintptr(room*pidSize))
		if errno != 0 {
			return nil
		}
		if count := int(size) / pidSize; count < room {
			for _, pid := range buffer[:count] {
				pids = append(pids, int(pid))
			}
			return pids
		}
	}
}
