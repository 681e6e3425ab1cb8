//go:build linux && (amd64 || arm64)

package clock

import (
	"slices"
	"syscall"
	"time"
	"unsafe"
)

func (t *thread) transfer(call uintptr, address uint64, data []byte) syscall.Errno {
	local := syscall.Iovec{Base: unsafe.SliceData(data), Len: uint64(len(data))}
	remote := [2]uint64{address, uint64(len(data))}
	n, _, errno := syscall.RawSyscall6(call, uintptr(t.tid), uintptr(unsafe.Pointer(&local)), 1, uintptr(unsafe.Pointer(&remote)), 1, 0)
	if errno == syscall.EPERM {
		// It has changed user, and is out of reach from now on.
		t.process.foreign = newCause(ReadsRealClock, t.process)
	}
	if errno == 0 && int(n) < len(data) {
		return syscall.EFAULT
	}
	return errno
}

func (t *thread) read(address uint64, data []byte) bool {
	return t.transfer(sysProcessVMReadv, address, data) == 0
}

func (t *thread) write(address uint64, data []byte) bool {
	return t.transfer(sysProcessVMWritev, address, data) == 0
}

// readName reads a string of C, unless it is long.
func (t *thread) readName(address uint64) (name string, whole bool) {
	var buffer [256]byte
	// The next page may not be there.
	inPage := min(uint64(len(buffer)), pageSize-address%pageSize)
	for _, length := range [...]uint64{inPage, uint64(len(buffer))} {
		if !t.read(address, buffer[:length]) {
			break
		}
		if end := slices.Index(buffer[:length], 0); end >= 0 {
			return string(buffer[:end]), true
		}
	}
	return "", false
}

// bytesOf is the memory of a value that is laid out as the kernel's.
func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// unit is how a call gives a time: the length of its smallest part.
type unit uint8

const (
	inTimespec unit = iota
	inTimeval
	inMilliseconds
)

// splitTime is a timespec or a timeval.
type splitTime struct{ seconds, fraction int64 }

func (u unit) fraction() time.Duration {
	if u == inTimeval {
		return time.Microsecond
	}
	return time.Nanosecond
}

func (u unit) split(d time.Duration) splitTime {
	return splitTime{int64(d / time.Second), int64(d % time.Second / u.fraction())}
}

// join is false for a value that the kernel refuses.
func (u unit) join(t splitTime) (time.Duration, bool) {
	if t.seconds < 0 || t.fraction < 0 || t.fraction >= int64(time.Second/u.fraction()) {
		return 0, false
	}
	if t.seconds >= int64(Never/time.Second) {
		return Never, true
	}
	return time.Duration(t.seconds)*time.Second + time.Duration(t.fraction)*u.fraction(), true
}

func (t *thread) writeTime(address uint64, u unit, d time.Duration) bool {
	value := u.split(d)
	return t.write(address, bytesOf(&value))
}

// setting is an itimerspec or an itimerval. A value of 0 means disarmed.
type setting struct{ interval, value time.Duration }

// readSetting is false if the kernel would refuse the setting, and so had better be left to do that.
func (t *thread) readSetting(address uint64, u unit) (setting, bool) {
	var raw [2]splitTime
	read := t.read(address, bytesOf(&raw))
	interval, validInterval := u.join(raw[0])
	value, validValue := u.join(raw[1])
	return setting{interval, value}, read && validInterval && validValue
}

func (t *thread) writeSetting(address uint64, u unit, s setting) bool {
	return t.write(address, bytesOf(&[2]splitTime{u.split(s.interval), u.split(s.value)}))
}
