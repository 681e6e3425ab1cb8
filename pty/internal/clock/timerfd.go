//go:build linux && (amd64 || arm64)

package clock

import (
	"strconv"
	"sync"
	"syscall"
	"unsafe"
)

// timerfdSetTicks is TFD_IOC_SET_TICKS, which makes a timerfd readable with a given count.
const timerfdSetTicks = 0x40085400

// fileTimer stands in for a timerfd, which stays disarmed in the kernel. Holding the file would keep it in the program's
// epoll sets after a close. So it is known by a tag, which the kernel keeps as its interval, through dup and fork.
type fileTimer struct {
	timer
	tag uint64
	// holder and fd are where the file was last seen.
	holder *process
	fd     int
}

type timerfdInfo struct {
	clock      int32
	ticks, tag uint64
}

func (s *Supervisor) timerfdInfo(p *process, fd int) (timerfdInfo, bool) {
	text := s.reader.File(p.path("fdinfo/" + strconv.Itoa(fd)))
	_, isTimer := cutAfter(text, "\nit_interval:")
	return timerfdInfo{int32(field(text, "clockid:", 10)), field(text, "ticks:", 10), field(text, "it_interval:", 10)}, isTimer
}

// canSetTicks is false on kernels built without CONFIG_CHECKPOINT_RESTORE.
var canSetTicks = sync.OnceValue(func() bool {
	fd, _, errno := syscall.RawSyscall(syscall.SYS_TIMERFD_CREATE, clockMonotonic, 0, 0)
	if errno != 0 {
		return false
	}
	defer closeFile(int(fd))
	return ioctl(int(fd), timerfdSetTicks, new(uint64(1)))
})

// Tags start above any interval that a program would set.
const firstTag = 1 << 32

func (s *Supervisor) timerfdSettime(t *thread) {
	const knownFlags = 3
	fd := int(t.intArg(0))
	to, valid := t.readSetting(t.arg(2), inTimespec)
	info, isTimer := s.timerfdInfo(t.process, fd)
	if !valid || !isTimer || t.intArg(1)&^knownFlags != 0 {
		t.proceed()
		return
	}
	timer := s.fileTimers[info.tag]
	if timer == nil {
		timer = &fileTimer{tag: firstTag + s.nextNumber()}
		timer.fire = func(expirations uint64) { s.addTicks(timer, expirations) }
	}
	// This also drops the ticks that have not been read, as the program's own call would.
	applyTag := func(fd int) {
		tagged := [2]splitTime{{seconds: int64(timer.tag)}}
		_, _, _ = syscall.RawSyscall6(syscall.SYS_TIMERFD_SETTIME, uintptr(fd), 0, uintptr(unsafe.Pointer(&tagged)), 0, 0, 0)
	}
	if !canSetTicks() || t.process.borrow(fd, applyTag) != 0 {
		s.leaveTimerToKernel(t, info.clock, to)
		return
	}
	timer.holder, timer.fd, s.fileTimers[timer.tag] = t.process, fd, timer
	s.answerSettime(t, &timer.timer, info.clock, to)
	s.dropIfSpent(timer)
}

// leaveTimerToKernel gives a deadline in the kernel's time for the length of the call.
func (s *Supervisor) leaveTimerToKernel(t *thread, clock int32, to setting) {
	if to.value != 0 && t.process.kernelTimer == nil {
		t.process.kernelTimer = newCause(KernelTimerfd, t.process)
	}
	if to.value == 0 || t.arg(1)&absoluteTime == 0 {
		t.proceed()
		return
	}
	s.page.setFlowing(true)
	left := max(s.page.timeAt(clock, to.value)-s.page.Now(), 0)
	t.writeSetting(t.arg(2), inTimespec, setting{to.interval, after(kernelTime(clock), left)})
	t.follow(func() {
		if t.arg(2) != t.arg(3) {
			t.writeSetting(t.arg(2), inTimespec, to)
		}
	})
}

func (s *Supervisor) timerfdGettime(t *thread) {
	info, _ := s.timerfdInfo(t.process, int(t.intArg(0)))
	if info.tag < firstTag {
		t.proceed()
		return
	}
	var current setting
	if timer := s.fileTimers[info.tag]; timer != nil {
		current = timer.setting(s.page.Now())
	}
	t.answerIfWritten(t.writeSetting(t.arg(1), inTimespec, current))
}

func (s *Supervisor) addTicks(timer *fileTimer, expirations uint64) {
	if info, found := s.findFile(timer); found {
		_ = timer.holder.borrow(timer.fd, func(fd int) { ioctl(fd, timerfdSetTicks, new(info.ticks+expirations)) })
	} else {
		s.schedule.set(&timer.timer, setting{}, 0)
	}
	s.dropIfSpent(timer)
}

func (s *Supervisor) dropIfSpent(timer *fileTimer) {
	if !timer.armed && timer.interval == 0 {
		delete(s.fileTimers, timer.tag)
	}
}

// findFile is false once every copy of the file has been closed.
func (s *Supervisor) findFile(timer *fileTimer) (timerfdInfo, bool) {
	if info, _ := s.timerfdInfo(timer.holder, timer.fd); info.tag == timer.tag && s.processes[timer.holder.pid] == timer.holder {
		return info, true
	}
	for file := range s.openFiles {
		if file.name != "anon_inode:[timerfd]" {
			continue
		}
		if info, _ := s.timerfdInfo(file.holder, file.fd); info.tag == timer.tag {
			timer.holder, timer.fd = file.holder, file.fd
			return info, true
		}
	}
	return timerfdInfo{}, false
}
