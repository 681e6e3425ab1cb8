package pty

import (
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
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
	_                          [2]uint64
	user, system               uint64
	_                          [2]uint64
	_                          [8]int32
	switches, threads, running int32
	_                          int32
}

// The call is private to libproc, which takes cgo, so it is tried before it is trusted.
var kernelShowsTasks = sync.OnceValue(func() bool { return showsThisProcess(procInfo{}) })

func newInspector(b *unixBackend) inspector {
	if !kernelShowsTasks() {
		return blindInspector{}
	}
	in := taskInspector{table: procInfo{}, program: b.program, foreground: b.foregroundGroup}
	for _, companion := range b.keeper.companions {
		in.companions = append(in.companions, companion.pid)
	}
	return in
}

// ticksPerSecond is the unit of a task's processor time, which on Apple's own processors is not the nanosecond.
var ticksPerSecond = sync.OnceValue(func() float64 {
	frequency, err := unix.SysctlUint64("hw.tbfrequency")
	if err != nil || frequency == 0 {
		return float64(time.Second)
	}
	return float64(frequency)
})

// procInfo asks the system call proc_info.
type procInfo struct{}

func (procInfo) children(pid int) []int { return listPIDs(listByParent, pid) }
func (procInfo) group(leader int) []int { return listPIDs(listByGroup, leader) }

func (procInfo) task(pid int) (found task, err error) {
	if process, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		found.name = unix.ByteSliceToString(process.Proc.P_comm[:])
		found.parent, found.group = int(process.Eproc.Ppid), int(process.Eproc.Pgid)
	}
	var info procTaskInfo
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO,
		callPIDInfo, uintptr(pid), infoOfTask, 0, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 {
		return found, errno
	}
	found.threads, found.running, found.switches = int(info.threads), int(info.running), int(info.switches)
	found.used = time.Duration(float64(info.user+info.system) / ticksPerSecond() * float64(time.Second))
	return found, nil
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
