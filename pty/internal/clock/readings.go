//go:build linux && amd64

package clock

import "time"

// A read that stops the thread takes about as long as this many in the vDSO.
const systemCallWeight = 200

func (s *Supervisor) readClock(clock int32) time.Duration {
	origin, _ := s.page.origin(clock)
	return origin + s.page.read(systemCallWeight)
}

func (s *Supervisor) clockGettime(t *thread) {
	t.answerIfWritten(t.writeTime(t.arg(1), inTimespec, s.readClock(t.intArg(0))))
}

func (s *Supervisor) gettimeofday(t *thread) {
	now, zone := t.arg(0), t.arg(1)
	t.answerIfWritten((now == 0 || t.writeTime(now, inTimeval, s.readClock(clockRealtime))) &&
		(zone == 0 || t.write(zone, make([]byte, 8))))
}

func (s *Supervisor) time(t *thread) {
	seconds := int64(s.readClock(clockRealtime) / time.Second)
	if t.arg(0) != 0 && !t.write(t.arg(0), bytesOf(&seconds)) {
		t.answerIfWritten(false)
		return
	}
	t.answer(seconds)
}

// times keeps the processor times that the kernel fills in.
func (s *Supervisor) times(t *thread) {
	const tick = time.Second / 100
	t.follow(func() {
		if t.result() >= 0 {
			t.setResult(int64(s.readClock(clockMonotonic) / tick))
		}
	})
}
