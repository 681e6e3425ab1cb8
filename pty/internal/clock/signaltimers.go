//go:build linux && (amd64 || arm64)

package clock

import (
	"math"
	"syscall"
	"unsafe"
)

const itimerReal = 0

func (s *Supervisor) setAlarm(p *process, to setting) (old setting) {
	now := s.page.Now()
	old = p.alarm.setting(now)
	p.alarm.owner, p.alarm.set = p.pid, now
	p.alarm.fire = func(uint64) { _ = syscall.Kill(p.pid, syscall.SIGALRM) }
	if to.value == 0 {
		to.interval = 0
	}
	s.schedule.set(&p.alarm, to, now)
	return old
}

func (s *Supervisor) setitimer(t *thread) {
	to, valid := t.readSetting(t.arg(1), inTimeval)
	if t.arg(1) != 0 && !valid {
		t.proceed()
		return
	}
	old := s.setAlarm(t.process, to)
	t.answerIfWritten(t.arg(2) == 0 || t.writeSetting(t.arg(2), inTimeval, old))
}

func (s *Supervisor) getitimer(t *thread) {
	t.answerIfWritten(t.writeSetting(t.arg(1), inTimeval, t.process.alarm.setting(s.page.Now())))
}

// sigevent is the start of the kernel's struct.
type sigevent struct {
	value               uint64
	signal, notify, tid int32
}

const (
	notifyNobody = 1
	notifyThread = 4
)

// timerSiginfo is the kernel's siginfo for a timer.
type timerSiginfo struct {
	signal, errno, code, _ int32
	id, overrun            int32
	value                  uint64
	_                      [96]byte
}

// posixTimer stands in for a timer that the kernel has made, and that is never armed there.
type posixTimer struct {
	timer
	id, clock int32
	event     sigevent
	signalled bool
	overrun   uint64
}

func (s *Supervisor) timerCreate(t *thread) {
	created := &posixTimer{clock: t.intArg(0), event: sigevent{signal: int32(syscall.SIGALRM)}}
	if !isVirtual(created.clock) || t.arg(1) != 0 && !t.read(t.arg(1), bytesOf(&created.event)) {
		t.proceed()
		return
	}
	t.follow(func() {
		p := t.process
		if t.result() != 0 || !t.read(t.arg(2), bytesOf(&created.id)) {
			return
		}
		if t.arg(1) == 0 {
			created.event.value = uint64(created.id)
		}
		created.fire = func(expirations uint64) { s.signalExpiry(p, created, expirations) }
		p.posixTimers[created.id] = created
	})
}

func (s *Supervisor) signalExpiry(p *process, timer *posixTimer, expirations uint64) {
	const fromTimer = -2
	event := timer.event
	if event.notify == notifyNobody {
		return
	}
	tid, pendingLabel := p.pid, "ShdPnd:"
	if event.notify == notifyThread {
		tid, pendingLabel = int(event.tid), "SigPnd:"
	}
	// A timer has one signal in the queue at most.
	target := thread{tid: tid, process: p}
	if timer.signalled && field(s.reader.File(target.path("status")), pendingLabel, 16)&(1<<(event.signal-1)) != 0 {
		timer.overrun += expirations
		return
	}
	timer.signalled, timer.overrun = true, expirations-1
	info := timerSiginfo{signal: event.signal, code: fromTimer, id: timer.id, overrun: timer.overruns(), value: event.value}
	if event.notify == notifyThread {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_TGSIGQUEUEINFO,
			uintptr(p.pid), uintptr(tid), uintptr(event.signal), uintptr(unsafe.Pointer(&info)), 0, 0)
	} else {
		_, _, _ = syscall.RawSyscall(syscall.SYS_RT_SIGQUEUEINFO, uintptr(p.pid), uintptr(event.signal), uintptr(unsafe.Pointer(&info)))
	}
}

func (t *posixTimer) overruns() int32 { return int32(min(t.overrun, math.MaxInt32)) }

// onPOSIXTimer leaves timers on processor time, and IDs that mean nothing, to the kernel.
func onPOSIXTimer(handle func(*Supervisor, *thread, *posixTimer)) func(*Supervisor, *thread) {
	return func(s *Supervisor, t *thread) {
		if timer := t.process.posixTimers[t.intArg(0)]; timer != nil {
			handle(s, t, timer)
		} else {
			t.proceed()
		}
	}
}

func (s *Supervisor) timerSettime(t *thread, timer *posixTimer) {
	to, valid := t.readSetting(t.arg(2), inTimespec)
	if !valid {
		t.proceed()
		return
	}
	timer.signalled, timer.overrun = false, 0
	s.answerSettime(t, &timer.timer, timer.clock, to)
}

// answerSettime serves timer_settime and timerfd_settime, whose arguments are alike.
func (s *Supervisor) answerSettime(t *thread, timer *timer, clock int32, to setting) {
	now := s.page.Now()
	old, from := timer.setting(now), now
	if t.arg(1)&absoluteTime != 0 {
		from = -s.page.origin(clock)
	}
	timer.owner, timer.set = t.process.pid, now
	s.schedule.set(timer, to, from)
	t.answerIfWritten(t.arg(3) == 0 || t.writeSetting(t.arg(3), inTimespec, old))
}

func (s *Supervisor) timerGettime(t *thread, timer *posixTimer) {
	t.answerIfWritten(t.writeSetting(t.arg(1), inTimespec, timer.setting(s.page.Now())))
}

func (*Supervisor) timerGetoverrun(t *thread, timer *posixTimer) { t.answer(int64(timer.overruns())) }

func (s *Supervisor) timerDelete(t *thread, timer *posixTimer) {
	s.schedule.disarm(&timer.timer)
	delete(t.process.posixTimers, timer.id)
	t.proceed()
}

func (s *Supervisor) deletePOSIXTimers(p *process) {
	for _, timer := range p.posixTimers {
		s.schedule.disarm(&timer.timer)
	}
	clear(p.posixTimers)
}
